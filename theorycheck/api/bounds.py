"""The `bounds` command."""

from collections.abc import Sequence
from dataclasses import replace

from theorycheck.advice.assessment import Question, assess
from theorycheck.advice.findings import Findings
from theorycheck.claims.files.loading import load_paper
from theorycheck.core.counts import whole_number
from theorycheck.core.files import StrPath, writable_folder
from theorycheck.core.progress import Progress, silent
from theorycheck.data.reading import Rewards, rewards_instead_of
from theorycheck.data.tables import DataOptions
from theorycheck.engines.simulation import LONGEST_COUNTED
from theorycheck.laws.base import Law
from theorycheck.laws.classes import read_class
from theorycheck.laws.reading import read_law
from theorycheck.papers import BUILT_IN, EXAMPLES
from theorycheck.policies.reading import read_policy
from theorycheck.prover import worker


def bounds(
    arms: Sequence[object] = (),
    *,
    horizon: float | str = 10_000,
    data: object = None,
    policies: str | Sequence[str] = (),
    classes: str | Sequence[str] = (),
    runs: int | str | None = None,
    seed: int | str = 0,
    out: StrPath | None = None,
    arm_column: str | None = None,
    reward_column: str | None = None,
    wide: bool = False,
    sheet: str | None = None,
    header_line: int | None = None,
    decimal: str | None = None,
    progress: Progress = silent,
) -> Findings:
    """Every known bound on the regret of one instance, and the policies simulated on it.

    Give `arms` as laws, or `data` as a file, a data frame or a dictionary of rewards. `policies`
    replace the proposed tuning of the same policy, and `classes` add assumptions. `runs=0` skips
    the simulation. With `out`, a page, tables and the plot are written to that folder.
    """
    question = Question(
        whole_number("the horizon", horizon, 1, LONGEST_COUNTED),
        [*map(read_policy, _listed(policies))],
        [*map(read_class, _listed(classes))],
        None if runs is None else whole_number("the number of runs", runs, 0),
        whole_number("the seed", seed, 0),
    )
    folder = None if out is None else writable_folder(out)
    options = DataOptions(arm_column, reward_column, wide, sheet, header_line, decimal)
    worker.start_early()
    progress("reading the arms", 0, 1)
    source: Rewards | list[Law] = rewards_instead_of(arms, data, options) or [
        *map(read_law, [arms] if isinstance(arms, str) else arms)
    ]
    examples = (replace(load_paper(EXAMPLES[name], vet=False), id=name) for name in EXAMPLES)
    papers = [*BUILT_IN.values(), *examples]
    findings = assess(source, question, papers, progress)
    if folder is not None:
        from theorycheck.render.findings import write_findings  # Matplotlib is slow to load

        write_findings(findings, folder)
    return findings


def _listed(texts: str | Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts
