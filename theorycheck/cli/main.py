"""The entry point. A command's module loads the library only when that command runs."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from theorycheck.cli import (
    bounds_command,
    init_command,
    klinf_command,
    law_command,
    prove_command,
    recheck_command,
    report_command,
    run_command,
    simulate_command,
)
from theorycheck.core.errors import InputError

# Each module has SUMMARY, EXAMPLE, add_arguments(parser) and execute(arguments) -> exit status.
_COMMANDS = {
    "run": run_command,
    "init": init_command,
    "report": report_command,
    "prove": prove_command,
    "recheck": recheck_command,
    "law": law_command,
    "klinf": klinf_command,
    "simulate": simulate_command,
    "bounds": bounds_command,
}
_BAD_INPUT, _INTERRUPTED, _BROKEN_PIPE = 2, 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        fix = f"see {self.prog} --help"
        if "expected one argument" in message or "arguments are required" in message:
            fix += " (a value that starts with a minus sign goes after -- or as --flag=VALUE)"
        raise InputError(message, fix)


def main(argv: Sequence[str] | None = None) -> int:
    # A terminal or a pipe may lack a letter of some name, which should not cost the answer.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = _parser().parse_args(argv)
        if arguments.command is None:
            raise InputError("no command was given", f"use one of {', '.join(_COMMANDS)}")
        status: int = _COMMANDS[arguments.command].execute(arguments)
        sys.stdout.flush()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more on exit, and would report the closed pipe then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    return status


def _parser() -> _Parser:
    parser = _Parser(
        prog="theorycheck",
        description="A referee for bandit theory: proves, refutes or tests the claims of a paper.",
        epilog="example: theorycheck run --out reports/latest",
        allow_abbrev=False,
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, module in _COMMANDS.items():
        command = commands.add_parser(
            name,
            help=module.SUMMARY,
            description=module.SUMMARY,
            epilog=f"example:\n  {module.EXAMPLE}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.add_argument("--json", action="store_true", help="print one JSON object")
    return parser
