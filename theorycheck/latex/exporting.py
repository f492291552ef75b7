"""The steps as a claim file, to refine by hand."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from theorycheck.latex.referee import Judged


def claim_file(title: str, steps: Iterable[Judged]) -> str:
    """Each claim expects the verdict that its step has."""
    return "\n".join(["format = 1", f"title = {_string(title)}", *_claims(steps), ""])


def _claims(steps: Iterable[Judged]) -> Iterator[str]:
    seen = Counter[str]()
    for step, question in steps:
        if step.verdict == "definition":
            continue
        yield f"\n# {_string(step.place)[1:-1]}: {step.verdict}"
        if not question:
            yield f"# {_string(step.reason)[1:-1]}"
            continue
        name = re.sub(r"[^a-z0-9]+", "-", f"{PurePath(step.file).stem}-{step.line}".lower()).strip(
            "-"
        )
        seen[name] += 1
        keys = {
            "id": name + f"-{seen[name]}" * (seen[name] > 1),
            **vars(question),
            "uses": question.lemmas,
        }
        yield "[[claim]]"
        yield from (f"{key} = {_string(value)}" for key, value in keys.items() if value)
        if step.verdict == "refuted":
            yield 'expect = "refuted"'


def _string(value: object) -> str:
    """JSON's strings and lists are TOML's too."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "?")
