"""The entry point. A command's module loads the library only when that command runs."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import theorycheck
from theorycheck.core.errors import InputError

# A command calls the public function of its name, with its flags as keywords. Its module has
# SUMMARY, EXAMPLE, add_arguments(parser), show(result, arguments) and perhaps status(result).
# A flag whose name starts with _ is for `show` alone.
_NAMES = (
    "check",
    "run",
    "init",
    "report",
    "prove",
    "recheck",
    "derive",
    "law",
    "klinf",
    "simulate",
    "bounds",
)
_COMMANDS = {name: import_module(f"theorycheck.cli.{name}_command") for name in _NAMES}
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
    # SymPy and Numba load so many objects that each full collection is slow.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        arguments = _parser().parse_args(argv)
        if arguments.command is None:
            raise InputError("no command was given", f"use one of {', '.join(_COMMANDS)}")
        status = _execute(arguments)
        sys.stdout.flush()
    except InputError as error:
        print(*(f"error: {line}" for line in str(error).split("\n")), sep="\n", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more on exit, and would report the closed pipe then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    return status


def _execute(arguments: argparse.Namespace) -> int:
    from inspect import signature

    from theorycheck.cli.output import print_json, print_warnings, progress_bar

    command, function = _COMMANDS[arguments.command], getattr(theorycheck, arguments.command)
    options = {
        key: x
        for key, x in vars(arguments).items()
        if key not in ("command", "json") and key[0] != "_"
    }
    if "progress" in signature(function).parameters:
        with progress_bar() as progress:
            result = function(*options.pop("papers", ()), **options, progress=progress)
    else:
        result = function(**options)
    if arguments.json:
        print_json(result)
    else:
        command.show(result, arguments)
    print_warnings(getattr(result, "warnings", ()))
    return int(command.status(result)) if hasattr(command, "status") else 0


def _parser() -> _Parser:
    parser = _Parser(
        prog="theorycheck",
        description="A referee for bandit theory: proves, refutes or tests the claims of a paper.",
        epilog="example: theorycheck check paper.tex --out checked",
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
