"""The flags of every command that takes its arms either as laws or from a file."""

from argparse import ArgumentParser


def add_arm_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the arms").add_argument
    add(
        "--arm",
        dest="arms",
        action="extend",
        nargs="+",
        default=[],
        metavar="LAW",
        help="once for each arm",
    )
    add("--data", metavar="FILE", help="or rewards in CSV, TSV, Excel or Parquet")
    add("--arm-column", metavar="NAME", help="in long form, the column that names the arms")
    add("--reward-column", metavar="NAME", help="in long form, the column of rewards")
    add("--wide", action="store_true", help="each column of numbers is an arm")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header-line", metavar="N", help="where the header is; 0 if there is none")
    add("--decimal", metavar="point|comma", help="the decimal mark, if no cell settles it")
