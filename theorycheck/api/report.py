"""The `report` command."""

from pathlib import Path

from theorycheck.core.files import StrPath, writable_folder
from theorycheck.render.documents import write_documents
from theorycheck.running.storage import load_results


def report(results: StrPath, *, out: StrPath | None = None) -> list[Path]:
    """Render a stored `results.json` again, computing nothing, and return the files written.

    They go beside it unless `out` names another folder.
    """
    path = Path(results)
    stored = load_results(path)
    beside = path if path.is_dir() else path.parent
    return write_documents(stored, writable_folder(beside if out is None else out))
