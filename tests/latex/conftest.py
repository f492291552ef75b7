import pytest

import theorycheck
from theorycheck.latex.expansion import expanded
from theorycheck.latex.sources import opened
from theorycheck.latex.steps import read_document


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("theorycheck.core.cache.cache_folder", lambda: tmp_path)


@pytest.fixture
def paper(tmp_path):
    def write(text):
        (path := tmp_path / "paper.tex").write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def last_step(paper):
    return lambda text: theorycheck.check(paper(text), workers=1, cache=False).steps[-1]


@pytest.fixture
def read(paper):
    """A text as a document, with no prover asked."""
    return lambda text: read_document(expanded(*opened(paper(text))))
