import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

SUMMARY = "write a commented claim file to start from"
EXAMPLE = "theorycheck init my_paper.toml"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default="claims.toml", metavar="FILE", help="default: claims.toml"
    )


def show(path: Path, arguments: Namespace) -> None:
    print(f"Wrote {path}. Check it with: theorycheck run {shlex.quote(str(path))}")
