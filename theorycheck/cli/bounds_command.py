from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from theorycheck.cli.data_flags import add_arm_flags

if TYPE_CHECKING:
    from theorycheck.advice.findings import Findings

SUMMARY = "every known bound on your arms or data, and which policy does best"
EXAMPLE = "theorycheck bounds --data rewards.csv --horizon 1e6 --out results"


def add_arguments(parser: ArgumentParser) -> None:
    add_arm_flags(parser)
    add = parser.add_argument
    add("--horizon", default=10_000, metavar="N", help="such as 1e6 (default: 10000)")
    for flag, name, purpose in (
        ("policy", "policies", "a policy to simulate, or your own tuning of one with a bound"),
        ("class", "classes", "a further assumption to test, such as 'bounded(0, 100)'"),
    ):
        add(
            f"--{flag}",
            dest=name,
            action="extend",
            nargs="+",
            default=[],
            metavar=flag.upper(),
            help=purpose,
        )
    add(
        "--runs",
        metavar="R",
        help="for each policy; 0 skips them (default: a race shares them out)",
    )
    add("--seed", default=0, metavar="N", help="default: 0")
    add("--out", metavar="DIR", help="write bounds.html, the tables and the plot there")


def show(findings: "Findings", arguments: Namespace) -> None:
    from theorycheck.cli.output import print_table
    from theorycheck.render.finding_tables import FIGURES, finding_tables, race_key

    for table in finding_tables(findings):
        print(table.title)
        print_table(table.headings, table.rows, right=FIGURES)
        print()
    facts = findings.summary[len(findings.answer) :]
    key = [f"{word}: {meaning}" for word, meaning in race_key(findings).items()]
    print(*key, *findings.notes, *facts, sep="\n")
    if findings.answer:  # last, where a terminal leaves it in view
        print("", *findings.answer, sep="\n")
    if arguments.out is not None:
        print(f"Page: {Path(arguments.out, 'bounds.html')}")
