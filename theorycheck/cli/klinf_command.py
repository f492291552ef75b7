from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theorycheck.divergence.result import KlInf

SUMMARY = "the least KL from a law to the laws of a class whose mean is above a target"
EXAMPLE = "theorycheck klinf 'bernoulli(0.5)' --target 0.7 --class 'kurtosis(3)'"

_MOST_ATOMS_SHOWN = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("law", metavar="LAW", help="such as 'normal(0, 1)'")
    parser.add_argument("--target", metavar="M", required=True, help="the mean to exceed")
    parser.add_argument(
        "--class",
        dest="law_class",
        metavar="CLASS",
        required=True,
        help="such as 'kurtosis(9)', 'bounded(0, 1)', 'variance(2)' or normal",
    )


def show(found: "KlInf", arguments: Namespace) -> None:
    from theorycheck.cli.output import figure, print_table

    rows = [
        ("lower", repr(found.lower)),
        ("upper", repr(found.upper)),
        ("certified", "yes" if found.certified else "no"),
        ("method", found.method),
    ]
    witness = found.witness
    if witness and witness.density:
        rows.append(("witness", f"the law reweighted by {witness.density}"))
    elif witness and not witness.values:
        rows.append(("witness", str(witness.law)))
    print_table(["KL-inf", figure(found.value, 10)], rows)
    if witness and witness.values:
        atoms = zip(witness.values, witness.probabilities, strict=True)
        shown = [(figure(value, 12), figure(mass, 10)) for value, mass in atoms]
        if len(shown) > _MOST_ATOMS_SHOWN:
            shown[_MOST_ATOMS_SHOWN:] = [("…", "--json lists them all")]
        headings = ["added atom" if witness.density else "witness's value", "probability"]
        print()
        print_table(headings, shown, right=headings)
