import pytest
from flint import ctx

from theorycheck.prover.kernel import work
from theorycheck.prover.kernel.enclosures import PRECISION


@pytest.fixture
def kernel():
    """Sets this process up as the prover's own is."""
    work.reset()
    with ctx.workprec(PRECISION):
        yield
