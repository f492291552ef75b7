"""Claims about means, variances, skewness and kurtosis, derived from the laws themselves."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar

from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Outcome, trusted, undecided
from theorycheck.claims.faults import FaultError, under
from theorycheck.claims.kinds._algebra import AlgebraicClaim, Proposition, at, outcome_of, resolved
from theorycheck.core.errors import InputError, shorten
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.boxes import GREEK
from theorycheck.formulas.calls import bind, known_call
from theorycheck.formulas.functions import SIGNATURES
from theorycheck.formulas.pasted.rewriting import names_in
from theorycheck.formulas.pasted.symbols import spelling_key
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.reading import checked
from theorycheck.formulas.scopes import Part, Role, indices_of, names_of, subtrees
from theorycheck.formulas.tree import (
    Call,
    Formula,
    Relation,
    Variable,
    children,
    map_children,
    number,
    variables,
    walk,
)
from theorycheck.laws.expectations import ANY_LAW, STATISTICS, Expectations, worded
from theorycheck.laws.reading import PARAMETERS, law_of
from theorycheck.prover.deciding import decide

_RANDOM_CALLS = {**PARAMETERS, **dict.fromkeys(STATISTICS, ("X",)), "average": ("term", "count")}
_SYMBOLS = {"mu": "mean", "sigma": "sd", "kappa": "kurtosis"}


def _with_random_parts(node: Formula) -> None:
    """A formula that may have laws and their moments in it."""
    for call in (part for part in walk(node) if isinstance(part, Call)):
        if call.name in SIGNATURES:
            checked(map_children(call, lambda _: Variable("x")))
        else:
            known_call(call, "law or function", [*_RANDOM_CALLS, *SIGNATURES])
            bind(call, _RANDOM_CALLS[call.name])


def _moment_relation(definitions: Definitions, text: str) -> None:
    for link in definitions.chain(text):
        _with_random_parts(link.left)
        _with_random_parts(link.right)


def _law(definitions: Definitions, text: str) -> None:
    """Its parameters may be variables."""
    if (node := definitions.term(text)) != ANY_LAW:
        _with_random_parts(node)
        if isinstance(node, Variable) or not variables(node):
            law_of(node)
        if not _is_random(node):
            raise InputError(
                f"{shorten(text)} is a number, not a law",
                fix="name a law, such as exponential(1); a formula goes under where",
            )


def _is_random(node: Formula, laws: Iterable[str] = ()) -> bool:
    return bool(variables(node) & {*laws, ANY_LAW.name}) or any(
        isinstance(part, Call) and part.name in PARAMETERS for part in walk(node)
    )


_MomentText = Annotated[str, _moment_relation]
_LawText = Annotated[str, _law]


@dataclass(frozen=True, kw_only=True)
class MomentClaim(AlgebraicClaim):
    """With one law, the relation may say `kurtosis`; with `laws`, it says `kurtosis(X + Y)`.

    A law may have variables as parameters. The law "any" stands for every law with a variance
    above 0 and a finite fourth moment.
    """

    FIGURES: ClassVar[Sequence[str]] = ("sd",)  # the reader knows the others

    relation: _MomentText
    given: Sequence[_MomentText] = ()
    law: _LawText = ""
    laws: Mapping[str, _LawText] = field(default_factory=dict)

    def check(self, context: Context) -> Outcome:
        proposition = self.proposition()
        outcome = self._expanded(proposition)
        evidence = replace(
            outcome.evidence,
            summary=worded(outcome.evidence.summary),
            steps=list(map(worded, outcome.evidence.steps)),
        )
        return proposition.applied_to(replace(outcome, evidence=evidence))

    def proposition(self) -> Proposition:
        if self.law and "X" in self.laws:
            raise FaultError(("laws", "X"), "X is also the variable of law", "rename it")
        laws = self._law_trees()
        parameters = names_of(_parameters(laws.values()))
        shorthand = self._shorthand(parameters)
        definitions = Definitions(self.where, shorthand)
        # With `laws`, a definition or a parameter may take the name of a figure.
        taken = {*self.where, *parameters} if not self.law else set(STATISTICS) - shorthand.keys()
        scope = definitions.scope([ANY_LAW.name], [n for n in STATISTICS if n not in taken])
        for name in laws:
            with under("laws", name):
                scope.declare(name, Role.RANDOM)
        links = definitions.chain(self.relation)
        given = [link for text in self.given for link in definitions.chain(text)]
        parts = [*links, *given]
        if ANY_LAW.name in names_of(parts):
            raise InputError("any is a law with no name", 'name it, as in laws = { X = "any" }')
        parameters |= names_of(_parameters(parts))
        proposition = resolved(
            definitions,
            scope,
            links,
            given,
            self.integers,
            laws=laws.values(),
            meant=parameters,
            symbols=_SYMBOLS,
        )
        free = {*proposition.free} - {ANY_LAW.name}
        for index in sorted(indices_of(parts) & {*laws, *free}):
            raise InputError(
                f"{shorten(index)} is the index of a sum, and is also used outside it",
                "rename the index",
            )
        stated = names_of(map(_outside_moments, _sides(proposition.given)))
        unstated = free - stated - parameters - {*proposition.integers}
        for name in sorted(unstated & {*scope.named(Role.FIGURE)}):
            raise InputError(
                f"{name} does not say of what", f"write {name}({min(laws, default='X')})"
            )
        _refuse_lawless(parts, laws, unstated)
        self._refuse_shared_draws(definitions)
        return replace(proposition, free=tuple(sorted(free)))

    def _refuse_shared_draws(self, definitions: Definitions) -> None:
        """A definition is one random variable, yet the laws are independent of all else."""
        laws, claimed = self._laws.values(), " ".join([self.relation, *self.given])
        for name in self.where:
            users = [
                law for law in laws for word in names_in(law) if name in definitions.used_in(word)
            ]
            users += [claimed] * (name in definitions.used_in(claimed))
            if (
                len(users) > 1
                and {*users} != {name}
                and _is_random(_outside_moments(definitions.term(name)))
            ):
                raise InputError(
                    f"the random {shorten(name)} is used in a law and elsewhere, so it may be one "
                    "draw or several",
                    fix="put it under laws, and what is made from it under where",
                )

    def _law_trees(self) -> dict[str, Formula]:
        own = {
            name: Call(name, (Variable("X"),)) for name in STATISTICS if self.law and name != "sd"
        }
        definitions = Definitions(self.where, own)
        return {name: definitions.term(text) for name, text in self._laws.items()}

    def _shorthand(self, parameters: frozenset[str]) -> dict[str, Formula]:
        """The figures of the only law, but for those that name a parameter of it."""
        if not (self.law or len(self.laws) == 1):
            return {}
        only = Variable(next(iter(self._laws)))
        typed = set(re.findall(r"\w+", " ".join(self._laws.values()))) & {"sd"}
        return {
            name: Call(name, (only,)) for name in STATISTICS if name not in {*parameters, *typed}
        }

    def _expanded(self, proposition: Proposition) -> Outcome:
        algebra = Expectations(self._law_trees())
        typed, integers = proposition.given, proposition.integers
        given = [*map(algebra.rewrite, typed), *algebra.facts]
        links = list(map(algebra.rewrite, proposition.links))
        # A hypothesis about a moment cannot show that the moment exists.
        plain = [link for link in given if link in typed or link in algebra.facts]

        conditions = list(dict.fromkeys(algebra.conditions))
        # One question for all is quicker; each is asked alone only to name the one that fails.
        met = conditions and decide(conditions, plain, integers=integers, timeout=self.timeout)
        for condition in conditions if met and met.verdict != Verdict.PROVED else ():
            defined = decide([condition], plain, integers=integers, timeout=self.timeout)
            if defined.verdict != Verdict.PROVED:
                why = f"fails{at(defined.witness or {})}" if defined.witness else "is not shown"
                return undecided(
                    f"The moments are defined only if `{text_of(condition)}`, which {why}. "
                    "Add it as a hypothesis."
                )
        outcome = outcome_of(decide(links, given, integers=integers, timeout=self.timeout))
        values = {text: worded(text_of(value)) for text, value in algebra.values.items()}
        evidence = replace(
            outcome.evidence,
            steps=[*dict.fromkeys(algebra.steps), *outcome.evidence.steps],
            figures=values,
        )
        if outcome.verdict == Verdict.REFUTED:
            witness = algebra.with_laws(evidence.witness)
            evidence = replace(evidence, witness=witness, summary=_truth(algebra.values, witness))
        return Outcome(outcome.verdict, evidence, trusted(algebra.trusts, outcome.trusts))

    def formal(self) -> Sequence[str]:
        laws = [
            f"for `{name}` of any law with a variance above 0 and a finite fourth moment"
            if text == ANY_LAW.name
            else f"for `{name}` of law `{text}`"
            for name, text in self._laws.items()
        ]
        independent = ["all independent"] * (len(laws) > 1)
        setting = self.setting(self.relation, *self._laws.values())
        return [f"`{self.relation}`", *laws, *independent, *setting]

    @property
    def _laws(self) -> Mapping[str, str]:
        return {"X": self.law, **self.laws} if self.law else self.laws


def _parameters(parts: Iterable[Part]) -> Iterator[Formula]:
    """The arguments that can only be numbers."""
    for part in subtrees(parts):
        if isinstance(part, Call) and part.name in (*PARAMETERS, "average"):
            names = PARAMETERS.get(part.name, ("term", "count"))
            arguments = [*zip(names, part.arguments, strict=False), *part.keywords]
            yield from (value for name, value in arguments if name not in ("laws", "term"))


def _sides(links: Iterable[Relation]) -> list[Formula]:
    return [side for link in links for side in (link.left, link.right)]


def _outside_moments(node: Formula) -> Formula:
    is_moment = isinstance(node, Call) and node.name in STATISTICS
    return number(0) if is_moment else map_children(node, _outside_moments)


def _refuse_lawless(parts: Sequence[Part], laws: Mapping[str, Formula], unstated: set[str]) -> None:
    """A random variable whose law was forgotten would be taken for a number."""
    calls = (
        p for p in subtrees(parts) if isinstance(p, Call) and p.name in (*STATISTICS, "average")
    )
    for inside in [
        *laws.values(),
        *(argument for call in calls for argument in children(call)[:1]),
    ]:
        has_law = _is_random(inside, laws)
        for name in sorted(variables(inside)):
            if not has_law or (name in unstated and _looks_random(name, laws)):
                number = " or, if it is a number, a hypothesis under given" * has_law
                raise InputError(
                    f"{shorten(name)} stands in a moment, but has no law",
                    fix=f"give it one under laws{number}",
                )


def _looks_random(name: str, laws: Iterable[str]) -> bool:
    """A Latin capital, an estimate such as mu_hat, or a sibling of a name that has a law."""

    def stem(name: str) -> str:
        return re.sub("^[yz]$", "x", spelling_key(re.split(r"[_\d]", name)[0]))

    return (
        (name[0].isupper() and name[0].isascii() and stem(name) not in GREEK)
        or bool({"hat", "bar", "tilde"} & {*name.split("_")})
        or stem(name) in map(stem, laws)
    )


def _truth(values: Mapping[str, Formula], witness: Mapping[str, str]) -> str:
    constants = [f"`{text} == {text_of(v)}`" for text, v in values.items() if not variables(v)]
    if constants and len(constants) == len(values):
        return f"The true value is {' and '.join(constants)}."
    return f"It is false{at(witness)}."
