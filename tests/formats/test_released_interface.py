"""A program written against a release keeps working."""

import inspect
import json
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

FOLDERS = sorted(Path(__file__).parent.glob("[0-9]*"))
EXAMPLES = [
    example
    for folder in FOLDERS
    for example in re.findall(
        "```python\n(.*?)```", (folder / "manual.md").read_text("utf-8"), re.S
    )
]
INTERFACES = [json.loads((folder / "interface.json").read_bytes()) for folder in FOLDERS]


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_of_a_released_manual_runs(example):
    """Most of them assert their own answer."""
    names = {}
    exec(example, names)
    assert names.keys() > {"__builtins__"}


@pytest.mark.parametrize("released", INTERFACES)
def test_every_name_keeps_its_parameters_and_their_places(released):
    for path, old in released["parameters"].items():
        new = inspect.signature(resolve_name(path)).parameters
        placed = [name for name, one in new.items() if one.kind == one.POSITIONAL_OR_KEYWORD]
        assert set(old) <= set(new), path
        kept = sum(name in old for name in placed)
        assert old[:kept] == placed[:kept], path


@pytest.mark.parametrize("released", INTERFACES)
def test_every_command_keeps_its_flags(released, cli, capsys):
    for command, flags in released["flags"].items():
        with pytest.raises(SystemExit, match="0"):
            cli(command, "--help")
        assert set(flags) <= set(re.findall(r"--[\w-]+", capsys.readouterr().out)), command
