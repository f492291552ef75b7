from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theorycheck.api.recheck import Recheck

SUMMARY = "replay a proof from its certificate, with no search"
EXAMPLE = "theorycheck recheck proof.json"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="as written by prove --certificate, or by run --out"
    )


def status(found: "Recheck") -> int:
    return int(found.verdict != "proved")


def show(found: "Recheck", arguments: Namespace) -> None:
    print(found)
