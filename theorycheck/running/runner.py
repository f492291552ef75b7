"""Checks the chosen claims of some papers."""

import platform
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from importlib.metadata import version
from pathlib import Path

from theorycheck.claims.claim import Claim, Paper
from theorycheck.claims.context import Context
from theorycheck.core.errors import InputError, shorten, suggest
from theorycheck.core.verdicts import Verdict
from theorycheck.running.cache import ResultCache
from theorycheck.running.certificates import save_certificate
from theorycheck.running.checking import Checked, check_claim
from theorycheck.running.processes import check_in_processes
from theorycheck.running.results import FORMAT, ClaimResult, PaperResult, Results

_PACKAGES = ("theorycheck", "sympy", "z3-solver", "python-flint", "numpy", "scipy", "numba")
_WORTH_PROCESSES = 30
"""Fewer claims than this seldom repay the seconds that a new process takes to start."""


def run_papers(
    papers: Mapping[str, Paper],
    only: Sequence[str],
    context: Context,
    cached: Collection[str] = (),
    portable: Collection[str] = (),
    workers: int = 1,
    out: Path | None = None,
) -> Results:
    """`papers` is keyed by what the user typed to get each. With no `only`, all claims run.

    Only the papers named in `cached` may reuse the results of earlier runs. Only those in
    `portable`, which bring no code of their own, may be checked in other processes. The
    certificates of the proved claims are written to the folder `out`.
    """
    versions = {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}
    chosen = _select(papers, only)
    ids = {papers[source].full_id(c.id): c for source in chosen for c in chosen[source]}
    found: dict[str, Checked] = {}

    def note(checked: Checked) -> None:
        found[checked.result.id] = checked
        context.progress(checked.result.id, len(found), len(ids))

    context.progress("checking", 0, len(ids))
    sent = [
        (claim, papers[source])
        for source in chosen
        for claim in chosen[source]
        if source in portable
    ]
    if workers > 1 and len(sent) >= _WORTH_PROCESSES:
        check_in_processes(sent, context, workers, note)
    for source, claims in chosen.items():
        paper = papers[source]
        cache = ResultCache(paper, context, versions) if source in cached else None
        for claim in [claim for claim in claims if paper.full_id(claim.id) not in found]:
            context.progress(paper.full_id(claim.id), len(found), len(ids))
            check = partial(check_claim, claim, paper, context)
            note(cache.result(claim, check) if cache else check())
    results = {claim_id: found[claim_id].result for claim_id in ids}
    for claim_id, result in results.items():
        if out is not None and result.verdict == Verdict.PROVED:
            saved = save_certificate(out, claim_id, ids[claim_id], found[claim_id].proofs)
            results[claim_id] = replace(result, certificate=saved)
    return Results(
        format=FORMAT,
        effort=context.effort,
        seed=context.seed,
        versions=versions,
        papers=[
            PaperResult(source, paper.title, paper.citation, [paper.full_id(c.id) for c in claims])
            for source, paper in papers.items()
            if (claims := chosen[source])
        ],
        claims=[
            replace(result, rests_on_refuted=_refuted_beneath(result, results))
            for result in results.values()
        ],
    )


def _select(papers: Mapping[str, Paper], only: Sequence[str]) -> dict[str, list[Claim]]:
    ids = [paper.full_id(claim.id) for paper in papers.values() for claim in paper.claims]
    if repeated := [claim_id for claim_id in ids if ids.count(claim_id) > 1]:
        raise InputError(f"two claims have the id {shorten(repeated[0])}", "rename one of them")

    def matches(paper: Paper, claim: Claim, pattern: str) -> bool:
        names = paper.full_id(claim.id), claim.id
        return pattern in names or any(fnmatchcase(name, pattern) for name in names)

    for pattern in only:
        if not any(matches(p, claim, pattern) for p in papers.values() for claim in p.claims):
            nearest = suggest(pattern, ids)
            fix = nearest if nearest.endswith("?") else f"give an id or a pattern, as in {ids[0]}*"
            raise InputError(f"no claim matches {shorten(pattern)}", fix)
    return {
        source: [c for c in paper.in_order() if not only or any(matches(paper, c, p) for p in only)]
        for source, paper in papers.items()
    }


def _refuted_beneath(result: ClaimResult, results: Mapping[str, ClaimResult]) -> list[str]:
    beneath, pending = set[str](), list(result.depends_on)
    while pending:
        if (claim_id := pending.pop()) in results and claim_id not in beneath:
            beneath.add(claim_id)
            pending.extend(results[claim_id].depends_on)
    return [i for i, other in results.items() if i in beneath and other.verdict == Verdict.REFUTED]
