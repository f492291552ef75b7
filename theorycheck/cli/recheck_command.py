from argparse import ArgumentParser, Namespace

import theorycheck

SUMMARY = "replay a proof from its certificate, with no search"
EXAMPLE = "theorycheck recheck proof.json"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="as written by prove --certificate")


def execute(arguments: Namespace) -> int:
    from theorycheck.cli.output import print_json

    found = theorycheck.recheck(arguments.file)
    if arguments.json:
        print_json(found.to_json())
    else:
        print(found)
    return int(found.verdict != "proved")
