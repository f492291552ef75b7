"""Each folder holds files as that format wrote them. Never renew one: add a folder."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import theorycheck
from theorycheck.claims.files.loading import load_paper
from theorycheck.engines.game import Game
from theorycheck.running.storage import load_results

FOLDERS = sorted(Path(__file__).parent.glob("[0-9]*"))
pytestmark = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def test_results_open_whole(folder):
    stored = json.loads((folder / "results.json").read_text("utf-8"))
    opened = load_results(folder).to_json()
    assert is_within(stored | {"format": opened["format"]}, opened)
    assert not is_within(stored | {"lost": 1}, opened)


def test_a_claim_file_opens(folder):
    path = folder / "claims.toml"
    assert len(load_paper(path).claims) == path.read_text("utf-8").count("\n[[claim]]") > 0


@pytest.mark.parametrize(
    ("policy", "horizon", "engine"), [("ucb1", 20_000, "step"), ("r_ucb(f=log(t)^2)", 1e7, "leap")]
)
def test_a_checkpoint_resumes(folder, policy, horizon, engine, tmp_path, monkeypatch):
    """Run 0 is finished, and run 1 under way. New draws may differ between versions of NumPy."""
    shutil.copytree(folder / "checkpoints", tmp_path / "checkpoints")
    restore, restored = Game.restore, []
    monkeypatch.setattr(Game, "restore", lambda *a: restored.append(a[1:]) or restore(*a))
    arms = ["normal(1, 1)", "normal(0, 1)"]
    simulation = theorycheck.simulate(arms, policy, horizon, runs=2, engine=engine, out=tmp_path)
    ((run, _),), (curve,) = restored, simulation.policies
    for path in (folder / "checkpoints").iterdir():
        with np.load(path) as before, np.load(tmp_path / "checkpoints" / path.name) as after:
            assert (before["pulls"][0] == after["pulls"][0]).all()
    assert (run, sum(curve.pulls)) == (1, horizon)
    assert 0 < curve.stderr[-1] < curve.regret[-1] / 2


def test_certificates_recheck(folder):
    assert {theorycheck.recheck(path).verdict for path in folder.glob("certificates/*")} == {
        "proved"
    }
