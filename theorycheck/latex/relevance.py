"""Which facts bear on a step, and whether its symbols are all accounted for."""

import re
from collections.abc import Collection, Iterable, Sequence

from theorycheck.formulas.logic import is_call, parts_of
from theorycheck.formulas.tree import Call, Constant, children, walk
from theorycheck.latex.chance import means_in, outside_means
from theorycheck.latex.facts import CHANCE, LAWS, LOGARITHM, Fact, Kind, is_of_reals, values_in
from theorycheck.latex.notation import shown, symbols_of
from theorycheck.latex.setting import Setting

_MOST_HYPOTHESES, _MOST_CLAIMS = 40, 4
_COUNTS = re.compile(r"[ijkmnKNT](?:_\w+)?|[dst]")


def hypotheses(
    symbols: Collection[str], setting: Setting, only_real: bool = False, is_for_proof: bool = False
) -> list[Fact]:
    """Those that bind the symbols, those that bind the other symbols of these, and so on."""
    known, found = setting.reach(symbols), dict[Fact, None]()
    pending = [fact for fact in reversed(setting.facts) if fact.kind in (Kind.GIVEN, Kind.LAW)]
    if is_for_proof:
        # The range of a name that is defined, and not in the step, seldom helps.
        idle = setting.definitions.keys() - known
        pending = [
            fact
            for fact in pending
            if "/" in min(fact.subjects, default="/") or not fact.subjects <= idle
        ]
    if only_real:
        pending = [fact for fact in pending if is_about_reals(fact.statement, setting)]
    while len(found) < _MOST_HYPOTHESES:
        fresh = [fact for fact in pending if fact not in found and _binds(fact, known, setting)]
        if is_for_proof:
            fresh = [fact for fact in fresh if _is_near(fact, known, setting)]
        if not fresh:
            break
        found |= dict.fromkeys(fresh[: _MOST_HYPOTHESES - len(found)])
        known |= setting.reach(symbol for fact in fresh for symbol in fact.symbols)
    return [fact for fact in setting.facts if fact in found]


def _is_near(fact: Fact, known: frozenset[str], setting: Setting) -> bool:
    """Whether it brings in no further family, but for the figures of a law."""
    new = {s for s in setting.reach(fact.bound) - known if "/" in s or s.startswith("?")}
    new -= setting.definitions.keys() if fact.kind == Kind.LAW else set()
    return (
        not new
        or (bool(fact.subjects & known) and len(new) == 1)
        or (len(new) == 1 and not fact.subjects)
    )


def _binds(fact: Fact, known: frozenset[str], setting: Setting) -> bool:
    if fact.kind == Kind.LAW and not setting.about(min(fact.subjects), Kind.RANDOM):
        return setting.reach(fact.bound) - setting.definitions.keys() - setting.indices <= known
    if fact.kind == Kind.LAW:
        is_tied = any(setting.about(s, Kind.GIVEN) and "/" in s for s in fact.subjects)
        is_tied &= bool(means_in(fact.statement))
        return bool(
            fact.subjects & known
            or (is_tied and setting.about(min(fact.subjects), Kind.RANDOM) and fact.bound & known)
        )
    if any(setting.about(s, Kind.DESCRIBED) for s in fact.subjects) and not fact.subjects & known:
        return False
    values, pending = set[str](), list(fact.bound)
    while pending:
        values.add(symbol := pending.pop())
        if definition := setting.definitions.get(symbol):
            pending += definition.bound - values
    return bool(values & known)


def is_about_reals(statement: Call, setting: Setting) -> bool:
    beneath = (setting.definitions.get(s) for s in setting.reach(symbols_of(statement)))
    return is_of_reals(statement) and all(is_of_reals(fact.statement) for fact in beneath if fact)


def is_made_of_exponentials(definition: Fact, setting: Setting) -> bool:
    """As weights are, which are then worth proving positive."""
    beneath = (setting.definitions.get(symbol) for symbol in setting.reach(definition.subjects))
    parts = (part for fact in beneath if fact for part in walk(fact.statement))
    return any(is_call(part, "exp") or part == Constant("E") for part in parts)


def within(facts: Iterable[Fact], symbols: Collection[str], setting: Setting) -> list[Fact]:
    """Those that bring in no further symbol, but for defined ones."""
    idle = {*symbols, *setting.definitions}
    return [
        fact
        for fact in facts
        if setting.reach(fact.bound) & {*symbols} and setting.reach(fact.bound) <= idle
    ]


def nearest(
    claims: Sequence[Fact], goal: Call, cites: Collection[str], setting: Setting
) -> list[Fact]:
    """The earlier claims that are most like the step, the likest first."""
    own = values_in(goal) - {*setting.indices}
    wide = setting.reach(own)

    def is_opaque(symbol: str) -> bool:
        is_parameter = setting.about(symbol, Kind.FREE) or symbol in setting.definitions
        return "/" in symbol or not is_parameter or bool(setting.about(symbol, Kind.RANDOM))

    def likeness(fact: Fact) -> float:
        shared = fact.bound & own
        is_inside = all(s in wide or s in setting.indices for s in fact.bound)
        if not (any(map(is_opaque, shared)) or (shared and is_inside and is_of_reals(goal))):
            return 0
        if len(fact.steps) == 1 and fact.statement.arguments[-1:] == goal.arguments[:1]:
            return 0  # the link before, in its own chain
        sides = shared_sides(fact, goal)
        return len(shared) / len(fact.bound | own) + bool(fact.labels & {*cites}) + sides / 2

    scored = [
        (likeness(fact) and likeness(fact) + place / len(claims) / 2, fact)
        for place, fact in enumerate(claims)
    ]
    best = sorted((pair for pair in scored if pair[0]), key=lambda pair: -pair[0])[:_MOST_CLAIMS]
    cited = [fact for _, fact in best if fact.labels & {*cites}]
    return [fact for _, fact in best if not cited or fact in cited or shared_sides(fact, goal)]


def shared_sides(claim: Fact, goal: Call) -> int:
    """How many of its sides stand in the step."""
    parts = {part for part in walk(goal) if children(part)} | {*goal.arguments}
    return sum(side in parts for side in _conclusion(claim.statement).arguments)


def _conclusion(claim: Call) -> Call:
    return _conclusion(parts_of(claim)[-1]) if claim.name in ("forall", "implies") else claim


def lone(
    goal: Call, facts: Iterable[Fact], setting: Setting, kept: Collection[str]
) -> frozenset[str]:
    """The unknowns of one side that neither the other side nor any fact ties to something else.

    A step that has one is seldom true as it stands.
    """

    def reach(symbols: Iterable[str]) -> frozenset[str]:
        return frozenset().union(*({s} if s in kept else setting.reach([s]) for s in symbols))

    left, right = (reach(values_in(side)) for side in goal.arguments)
    tied = reach(
        s
        for f in facts
        if len(f.bound) > 1 or (not f.grounds and f.kind != Kind.LAW)
        for s in f.bound
    )
    written = setting.definitions.keys() - {*kept}
    return frozenset(
        s for s in (left ^ right) - tied - written - setting.indices if "/" in s or s[0] == "?"
    )


def is_one_sided(goal: Call, setting: Setting) -> bool:
    """Whether it bounds what an algorithm does: a random family of no known law, on one side."""
    left, right = (
        setting.reach(symbols_of(side)) - setting.definitions.keys() for side in goal.arguments
    )
    drawn = [
        s
        for s in left ^ right
        if "/" in s and (setting.about(s, Kind.RANDOM) or setting.about(s, Kind.DRAWN))
    ]
    has_law = any(fact.text for s in drawn for fact in setting.about(s, Kind.RANDOM))
    return bool(drawn) and not has_law and goal.name != "=="


def counts(symbols: Iterable[str], setting: Setting) -> list[str]:
    """The letters that are whole by custom, whether or not the text says so."""

    def is_said_real(name: str) -> bool:
        return any(fact.statement.name in "<>" for fact in setting.about(name, Kind.GIVEN))

    free = (s for s in sorted(symbols) if s not in setting.definitions and _COUNTS.fullmatch(s))
    return [s for s in free if s not in "dst" or not is_said_real(s)]


def unaccounted(symbols: Iterable[str], setting: Setting) -> list[str]:
    """Those that the text has neither defined nor left free to take any value."""
    implied = {
        s for fact in setting.facts if fact.is_implied and not fact.subjects for s in fact.symbols
    }
    return [
        symbol
        for symbol in sorted(symbols)
        if symbol not in setting.definitions
        and (
            setting.about(symbol, Kind.DESCRIBED)
            or not (
                setting.about(symbol, Kind.FREE)
                or (symbol in implied and symbol in setting.indices)
            )
        )
    ]


def doubt_of(goal: Call, facts: Sequence[Fact], lapsed: Sequence[Fact], setting: Setting) -> str:
    """Why a point that breaks the step, and meets these facts, may yet be excluded."""
    symbols = setting.reach(symbols_of(goal).union(*(fact.symbols for fact in facts)))
    definitions = [setting.definitions[s] for s in sorted(symbols) if s in setting.definitions]
    subjects = set(symbols)
    statements = [goal, *(fact.statement for fact in (*facts, *definitions))]
    if any(is_call(node, "log") for statement in statements for node in walk(statement)):
        subjects.add(LOGARITHM)
    if any(setting.about(s, Kind.RANDOM) for s in setting.reach(outside_means(goal))):
        subjects.add(CHANCE)
    if any(setting.about(symbol, Kind.RANDOM) for symbol in symbols):
        subjects.add(LAWS)
    free = symbols - setting.definitions.keys()
    live = set(setting.facts)
    for fact in (*setting.facts, *lapsed):
        is_doubt = fact.kind == Kind.DOUBT and (not fact.subjects or fact.subjects & subjects)
        is_described = fact.kind == Kind.DESCRIBED and fact.subjects & free
        if is_doubt or (is_described and (fact in live or not fact.subjects <= setting.indices)):
            return f"line {fact.at.line} was not fully understood: “{fact.text}”"
    if unknown := unaccounted(symbols, setting):
        names = ", ".join(dict.fromkeys(map(shown, unknown)))
        return f"the text may say more of {names}"
    guesses = (f for f in (*facts, *definitions) if f.text)
    return next((f"on line {fact.at.line}, {fact.text}" for fact in guesses), "")
