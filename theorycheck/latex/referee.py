"""The verdict on each step. A proof may leave facts out; a witness must meet them all."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from theorycheck.core.progress import Progress
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.logic import TRUE
from theorycheck.formulas.pasted.rewriting import names_in
from theorycheck.formulas.tree import Call
from theorycheck.latex import relevance
from theorycheck.latex.asking import Prover
from theorycheck.latex.chance import means_in
from theorycheck.latex.facts import Fact, Kind, is_of_reals
from theorycheck.latex.needs import needed
from theorycheck.latex.notation import shown, symbols_of
from theorycheck.latex.proofs import Asked, Proofs
from theorycheck.latex.questions import Question, reading_of
from theorycheck.latex.results import DEFINED, NOT_RANDOM, CheckedStep, Given, StepVerdict
from theorycheck.latex.setting import Setting
from theorycheck.latex.steps import Document, Step
from theorycheck.latex.vocabulary import COPIES
from theorycheck.latex.witnesses import refutation

_ROLES = {Kind.GIVEN: "hypothesis", Kind.LAW: "hypothesis", Kind.DEFINED: "definition"}
Judged = tuple[CheckedStep, Question | None]
"""With the question that states it best."""


def judged(
    document: Document,
    prover: Prover,
    path_of: Callable[[str], str],
    workers: int,
    progress: Progress,
) -> list[Judged]:
    """A step waits only for earlier ones, which have started before it."""
    pending: list[Future[Judged]] = []

    def case(step: Step) -> _Case:
        return _Case(step, document, prover, path_of, lambda n: pending[n].result()[0])

    def judge(step: Step) -> Judged:
        return case(step).judged()

    def conclude(step: Step, first: Future[Judged]) -> Judged:
        result, _ = found = first.result()
        if (result.verdict != "undecided" and not result.trusts) or not (argued := step.argued):
            return found
        return case(replace(step, facts=[*step.facts, *argued])).concluded(found, argued)

    pool = ThreadPoolExecutor(workers)
    try:
        pending += (pool.submit(judge, step) for step in document.steps)
        for done, future in enumerate(pending):
            progress(f"line {document.steps[done].at.line}", done, len(pending))
            future.result()
        # A statement may follow from its proof, which stands after it.
        again = [pool.submit(conclude, *pair) for pair in zip(document.steps, pending, strict=True)]
        return [future.result() for future in again]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class _Case:
    def __init__(
        self,
        step: Step,
        document: Document,
        prover: Prover,
        path_of: Callable[[str], str],
        earlier: Callable[[int], CheckedStep],
    ) -> None:
        self._step, self._prover, self._path_of, self._earlier = step, prover, path_of, earlier
        self._setting = Setting(step.facts, document.indices)
        tree = step.reading.tree if step.reading else TRUE
        self._goal = tree if isinstance(tree, Call) else TRUE
        self._proofs = Proofs(self._goal, self._setting, prover)
        self._result = CheckedStep(
            path_of(step.at.file), step.at.line, "undecided", step.source, step.heading
        )
        self._document = document
        if step.reading:
            reading, parts = reading_of(self._goal, self._setting)
            self._result = replace(self._result, reading=reading, parts=parts)

    def judged(self) -> Judged:
        step, proofs = self._step, self._proofs
        if step.role:
            return replace(self._result, verdict="definition", reason=step.role), None
        if not step.reading:
            return replace(self._result, verdict="unread", reason=_sentence(step.fault)), None
        if not (plain := proofs.best([])):
            return replace(self._result, reason="It is too large for the prover."), None
        if plain.is_proved:
            return self._proved(plain)
        if found := self._under_one_law():
            return found
        proved, open_, refuted = self._claims(step.facts)
        if (proved or open_) and (asked := proofs.best([*proved, *open_])) and asked.is_proved:
            sound = proofs.best(proved) if proved and open_ else None
            return self._proved(sound if sound and sound.is_proved else asked)
        result, asked = self._unproved(plain, open_)
        return self._resting(result, refuted), asked.posed.question

    def concluded(self, first: Judged, argued: list[Fact]) -> Judged:
        """A statement takes nothing on trust from its own proof."""
        proved, _, refuted = self._claims(argued)
        proved *= any(relevance.shared_sides(fact, self._goal) for fact in proved)
        if proved and (asked := self._proofs.best(proved)) and asked.is_proved:
            return self._proved(asked)
        return (
            first
            if first[0].rests_on or first[0].trusts
            else (self._resting(first[0], refuted), first[1])
        )

    def _under_one_law(self) -> Judged | None:
        """What holds under every law holds under this one, of which nothing else is known."""
        if not self._step.under_one_law:
            return None
        kept = (f for f in self._step.facts if f.kind != Kind.LAW and not means_in(f.statement))
        facts = [replace(f, text="") if f.kind == Kind.RANDOM else f for f in kept]
        step = replace(self._step, reading=self._step.under_one_law, facts=facts)
        case = _Case(step, self._document, self._prover, self._path_of, self._earlier)
        if not ((asked := case._proofs.best([])) and asked.is_proved):
            return None
        result, question = case._proved(asked)
        return replace(
            result, reason="Each mean and chance is under its one condition or law."
        ), question

    def _claims(self, facts: Iterable[Fact]) -> tuple[list[Fact], list[Fact], list[Fact]]:
        """The claims that bear on it: the proved, the open and the refuted."""
        setting = self._setting
        claims = [fact for fact in facts if fact.kind == Kind.CLAIMED]
        if self._proofs.is_real:
            claims = [fact for fact in claims if relevance.is_about_reals(fact.statement, setting)]
        proved, open_, refuted = list[Fact](), list[Fact](), list[Fact]()
        for fact in relevance.nearest(claims, self._goal, self._step.cites, setting):
            is_broken = self._refuted_in(fact)
            (refuted if is_broken else proved if self._is_sound(fact) else open_).append(fact)
        return proved, open_, refuted

    def _refuted_in(self, claim: Fact) -> list[Given]:
        found = list[Given]()
        for step in map(self._earlier, claim.steps):
            own = Given(step.file, step.line, step.reading or "", "earlier step")
            found += [own] if step.verdict == "refuted" else step.rests_on
        return found

    def _is_sound(self, claim: Fact) -> bool:
        """Whether it was proved, with nothing taken on trust."""
        steps = map(self._earlier, claim.steps)
        return bool(claim.steps) and all(s.verdict == "proved" and not s.trusts for s in steps)

    def _cited(self, fact: Fact) -> Given:
        name = min(fact.subjects, default="").partition("/")[0]
        role = _ROLES.get(fact.kind, "declaration")
        if fact.kind == Kind.CLAIMED:
            role = "earlier step" if fact.steps else "remark"
        law = "independent copies" if fact.text == COPIES else fact.text
        text = {Kind.WHOLE: f"{name} is whole", Kind.RANDOM: f"{name}: {law}"}.get(fact.kind)
        text = text or reading_of(fact.statement, self._setting)[0]
        file = self._path_of(fact.at.file)
        return Given(file, fact.at.line, text, "custom" if fact.is_implied else role)

    def _with(self, verdict: StepVerdict, asked: Asked, reason: str) -> CheckedStep:
        here, sources = self._result, asked.posed.sources
        given = [*map(self._cited, asked.facts)]
        if any(not fact and text not in asked.answer.unused for text, fact in sources.items()):
            given.append(Given(here.file, here.line, DEFINED, "custom"))
        if verdict == "proved" and (names := dict.fromkeys(map(shown, asked.posed.constants))):
            given.append(Given(here.file, here.line, f"{NOT_RANDOM}: {', '.join(names)}", "custom"))
        given = sorted(dict.fromkeys(given), key=lambda x: (x.role == "custom", x.file, x.line))
        random = asked.posed.question.random
        return replace(here, verdict=verdict, reason=reason, given=tuple(given), random=random)

    def _proved(self, asked: Asked) -> Judged:
        claims = (fact for fact in asked.facts if fact.kind == Kind.CLAIMED)
        trusts = tuple(self._cited(claim) for claim in claims if not self._is_sound(claim))
        reason = f"It follows from {_lines(trusts)}, taken on trust." if trusts else ""
        return replace(self._with("proved", asked, reason), trusts=trusts), asked.posed.question

    def _unproved(self, plain: Asked, claims: list[Fact]) -> tuple[CheckedStep, Asked]:
        step, goal, setting = self._step, self._goal, self._setting
        facts = relevance.hypotheses(symbols_of(goal), setting)
        doubt = step.doubt or relevance.doubt_of(goal, facts, step.lapsed, setting)
        is_likely = plain.answer.verdict == Verdict.REFUTED
        found = None if doubt else refutation(step, goal, claims, setting, self._prover, is_likely)
        point = (found or plain).answer.witness or {}
        if found:
            own = {*names_in(found.posed.question.relation), "chances"}
            listed = (name for name in point if name.partition("[")[0] in own)
            place = ", ".join(f"`{name} == {point[name]}`" for name in listed)
            result = self._with("refuted", found, f"It is false{f' at {place}' * bool(place)}.")
            result = replace(result, witness=point)
        elif plain.answer.verdict == Verdict.REFUTED:
            doubt = doubt or "no point was found that also meets all that the text may mean"
            reason = f"It does not follow from what was read: {doubt}."
            result = replace(self._with("undecided", plain, reason), doubt=point)
        else:
            reason = _sentence(plain.answer.reason) + f" Note that {doubt}." * bool(doubt)
            return self._with("undecided", plain, reason), plain
        reached = setting.reach(symbols_of(goal).union(*(fact.symbols for fact in facts)))
        lapsed = (fact for fact in step.lapsed if fact.kind in (Kind.GIVEN, Kind.DEFINED))
        offered = [
            reading_of(fact.statement, setting)[0]
            for fact in relevance.within(lapsed, reached, setting)
            if is_of_reals(fact.statement) and not fact.is_implied
        ]
        unknown = relevance.unaccounted(reached, setting)
        form = found.posed if found and found.posed.is_real else plain.posed
        if needs := needed(form, point, offered, unknown, self._prover, bool(found)):
            result = replace(
                result, needs=needs, reason=f"{result.reason} It is true if `{needs}`."
            )
        return result, found or plain

    def _resting(self, result: CheckedStep, refuted: list[Fact]) -> CheckedStep:
        """Marked, if it cites a refuted step or follows from one."""
        cites = self._step.cites - self._step.labels
        claims = [fact for fact in self._step.facts if fact.labels & cites]
        if refuted and (asked := self._proofs.best(refuted)) and asked.is_proved:
            claims += [fact for fact in refuted if fact in asked.facts]
        if not (beneath := tuple(dict.fromkeys(x for f in claims for x in self._refuted_in(f)))):
            return result
        reason = f"{result.reason} It rests on the refuted {_lines(beneath)}."
        return replace(result, rests_on=beneath, reason=reason)


def _lines(facts: Iterable[Given]) -> str:
    listed = sorted({fact.line for fact in facts})
    return f"line{'s' * (len(listed) > 1)} {', '.join(map(str, listed))}"


def _sentence(text: str) -> str:
    is_word = re.match(r"(?:a|it|no|one|the|two|tried|stuck|out|there) ", text)
    return f"{text[0].upper() + text[1:] if is_word else text}."
