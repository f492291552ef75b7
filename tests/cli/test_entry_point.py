import json
import os
import subprocess
import sys

import pytest

COMMANDS = ["run", "init", "report", "prove", "recheck", "law", "klinf", "simulate", "bounds"]


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(cli, capsys, command):
    with pytest.raises(SystemExit, match="0"):
        cli(command, "--help")
    assert f"example:\n  theorycheck {command}" in capsys.readouterr().out


def test_help_loads_no_heavy_library():
    loaded = python("-X", "importtime", "-m", "theorycheck", "--help").stderr
    assert "theorycheck.cli.main" in loaded
    assert [name for name in ("numpy", "sympy", "flint", "rich", "z3") if name in loaded] == []


def test_a_letter_that_the_output_cannot_hold_is_escaped():
    prove = "-m", "theorycheck", "prove", "Δ^2 > 0"
    plain = python(*prove, PYTHONIOENCODING="ascii")
    assert (plain.returncode, plain.stderr) == (1, "")
    assert "\\u0394 = 0" in plain.stdout
    strict = python(*prove, "--json", PYTHONIOENCODING="ascii")
    assert json.loads(strict.stdout)["witness"] == {"Δ": "0"}
