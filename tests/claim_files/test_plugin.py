import os
import subprocess
import sys
import tomllib
from pathlib import Path

PLUGIN = "theorycheck.pytest_plugin"


def run_pytest(folder):
    alone = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "THEORYCHECK_CACHE": str(folder / ".cache")}
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-p",
        PLUGIN,
        "-v",
        "--continue-on-collection-errors",
    ]
    return subprocess.run(
        command, cwd=folder, env=os.environ | alone, capture_output=True, text=True
    ).stdout


def test_each_claim_is_a_test(write, tmp_path):
    claims = '[[claim]]\nid = "true[1]"\nrelation = "x^2 >= 0"\n'
    write(f'format = 1\n{claims}[[claim]]\nid = "false"\nrelation = "x^2 > 0"')
    write(f"format = 1\n{claims}gven = []", "broken.toml")
    code = "import theorycheck\nclaim = theorycheck.RelationClaim(id='coded', relation='1 > 0')"
    write(code, "claims_more.py")
    output = run_pytest(tmp_path)
    assert "paper.toml::true[1] PASSED" in output
    assert "claims_more.py::coded PASSED" in output
    assert "refuted, but expected to be proved" in output
    assert "broken.toml, line 5, key gven" in output
    assert "1 failed, 2 passed, 1 error" in output


def test_claims_take_marks(write, tmp_path):
    marks = ("skip", "skipif", "xfail")
    write("format = 1\n" + "".join(f'[[claim]]\nid = "{m}"\nrelation = "1 > 2"\n' for m in marks))
    hook = """
        import pytest

        def pytest_collection_modifyitems(items):
            for item in items:
                condition = [True] * (item.name == "skipif")
                item.add_marker(getattr(pytest.mark, item.name)(*condition, reason="open"))
    """
    write(hook, "conftest.py")
    assert " 2 skipped, 1 xfailed in " in run_pytest(tmp_path)


def test_a_project_without_claim_files_loads_and_runs_nothing(write, tmp_path):
    write('[project]\nname = "other"', "pyproject.toml")
    write("raise RuntimeError", "claims_of_insurance.py")
    test = """
        import sys

        def test_light():
            assert not {"numpy", "sympy", "theorycheck.claims"} & sys.modules.keys()
    """
    write(test, "test_light.py")
    assert " 1 passed in " in run_pytest(tmp_path)


def test_installing_the_package_installs_the_plugin():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert project["entry-points"]["pytest11"] == {"theorycheck": PLUGIN}
