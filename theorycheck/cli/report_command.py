from argparse import ArgumentParser, Namespace
from pathlib import Path

SUMMARY = "render stored results again, computing nothing"
EXAMPLE = "theorycheck report reports/results.json --out reports/latest"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("results", metavar="RESULTS.json", help="as written by run --out")
    parser.add_argument("--out", metavar="DIR", help="default: beside the results")


def show(files: list[Path], arguments: Namespace) -> None:
    print(*files, sep="\n")
