"""Writing `results.json`, and reading it back with every field checked."""

from pathlib import Path

from theorycheck.core.errors import InputError, shorten
from theorycheck.core.files import write_atomically
from theorycheck.core.stored import read_stored, typed
from theorycheck.core.strict_json import dumps
from theorycheck.running.results import FORMAT, Results

FILE_NAME = "results.json"
_WRITE_AGAIN = "give a results.json that `theorycheck run --out DIR` wrote"


def save_results(results: Results, folder: Path) -> Path:
    write_atomically(folder / FILE_NAME, dumps(results) + "\n")
    return folder / FILE_NAME


def load_results(path: Path) -> Results:
    stored = read_stored(path / FILE_NAME if path.is_dir() else path, FORMAT, _WRITE_AGAIN)
    results = typed(stored, Results, path, _WRITE_AGAIN, strict=False)  # "inf" is a number
    listed = {claim_id for paper in results.papers for claim_id in paper.claims}
    if missing := listed ^ {claim.id for claim in results.claims}:
        raise InputError(f"{path}: the claim {shorten(min(missing))} is incomplete", _WRITE_AGAIN)
    return results
