"""Certificates of true statements, altered at random, and an independent judge of the result."""

import copy
import json
import random
import re
from pathlib import Path

import msgspec

from theorycheck import InputError
from theorycheck.prover import certificates, transcripts, worker
from theorycheck.prover.deciding import decide
from theorycheck.prover.kernel.checking import RULE_MODULES  # noqa: F401
from theorycheck.prover.kernel.proofs import RULES

STANDARD = json.loads(Path(__file__).with_name("standard_inequalities.json").read_text("utf-8"))
_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_SIGNS = {"<=": ["<", ">=", "=="], ">=": [">", "<=", "=="], "<": [">"], ">": ["<"], "==": ["<"]}


def certified(case):
    """The certificate as JSON, or None if the relation is not proved."""
    with transcripts.recording() as kept:
        found = decide(case["relation"], case["given"], integers=case["integers"])
    return json.loads(msgspec.json.encode(kept[0])) if found.verdict == "proved" else None


def verdict_of(stored):
    """As `recheck` gives it, but in this process."""
    try:
        certificate = msgspec.convert(stored, certificates.Certificate)
        question = certificates.question_of(certificate.statement)
        return worker.answer_here(worker.KERNEL, question, (certificate.proof,)).verdict
    except (msgspec.ValidationError, InputError):
        return "refused"


def altered(case, stored, others, chance: random.Random):
    """The altered certificate, and whether its statement is known to be false."""
    stored, how = copy.deepcopy(stored), chance.random()
    if how < 0.5:
        stored["statement"]["relation"] = [case["nudged"]]
    elif how < 0.85:
        _alter_statement(stored["statement"], chance)
    for _ in range(chance.randrange(how >= 0.85, 4)):
        _alter_proof(stored["proof"], chance.choice(others)["proof"], chance)
    return stored, how < 0.5


def is_refuted(statement):
    """By a witness, which owes nothing to the rules that the certificate used."""
    given, integers = statement.get("given", ()), statement.get("integers", ())
    return decide(statement["relation"], given, integers=integers, timeout=2).verdict == "refuted"


def _alter_statement(statement, chance):
    key = chance.choice([key for key in ("relation", "given", "integers") if statement.get(key)])
    texts = statement[key]
    place = chance.randrange(len(texts))
    numbers = list(_NUMBER.finditer(texts[place]))
    if key != "relation" and (key == "integers" or chance.random() < 0.5):
        del texts[place]
    elif numbers and chance.random() < 0.7:
        found = chance.choice(numbers)
        moved = f"({found[0]} {chance.choice('+-')} {chance.choice(['1', '0.1', '1e-9'])})"
        texts[place] = texts[place][: found.start()] + moved + texts[place][found.end() :]
    else:
        texts[place] = re.sub("[<>=]=?", lambda s: chance.choice(_SIGNS[s[0]]), texts[place])


def _steps(step):
    yield step
    for premise in step.get("premises", ()):
        yield from _steps(premise)


def _alter_proof(proof, other, chance):
    step, how = chance.choice(list(_steps(proof))), chance.random()
    premises = step.setdefault("premises", [])
    if how < 0.15 and premises:
        del premises[chance.randrange(len(premises))]
    elif how < 0.25:
        chance.shuffle(premises)
    elif how < 0.35:
        step["rule"] = chance.choice(sorted(RULES))
    elif how < 0.55:
        graft = copy.deepcopy(chance.choice([*_steps(other), *_steps(proof)]))
        step.clear()
        step.update(graft)
    elif leaves := list(_leaves(step.get("arguments", {}))):
        holder, key = chance.choice(leaves)
        holder[key] = _changed(holder[key], chance)


def _leaves(holder):
    for key, item in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield from _leaves(item) if isinstance(item, dict | list) else [(holder, key)]


def _changed(value, chance):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return chance.choice([-value, 0, value + 1, value - 1])
    return chance.choice(["0", "1", "-1", "1/2", "x", ">", ">=", "==", f"-{value}", None])
