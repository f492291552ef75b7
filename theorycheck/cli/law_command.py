from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theorycheck.api.law import LawSummary

SUMMARY = "moments and class memberships of a law"
EXAMPLE = "theorycheck law 'normal(0, 1) + 4*bernoulli(0.1)'"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("law", metavar="LAW", help="such as 'pareto(3, 1)'")
    parser.add_argument(
        "--class",
        dest="classes",
        metavar="CLASS",
        action="append",
        default=[],
        help="a further class to test, such as 'kurtosis(9)'; may be repeated",
    )


def show(summary: "LawSummary", arguments: Namespace) -> None:
    from theorycheck.cli.output import figure, print_table

    names = ("mean", "variance", "skewness", "kurtosis")
    print_table([summary.law, ""], [(name, figure(getattr(summary, name), 10)) for name in names])
    print()
    rows = [(name, found.answer, found.reason) for name, found in summary.classes.items()]
    print_table(["class", "member", "because"], rows)
