"""`check` on drafts with planted errors, against their answer keys; and how its time grows.

python benchmarks/check_drafts.py [--scaling COPIES ... [--workers 2] [--without-prover]]
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import psutil

import theorycheck
from theorycheck.core.verdicts import Verdict
from theorycheck.latex.asking import Answer, Prover

FOLDER = Path(__file__).parents[1] / "tests" / "cases" / "drafts"
DRAFTS = sorted(key.with_suffix(".tex") for key in FOLDER.glob("*.json"))


def scored(draft):
    counts, keys = Counter(), json.loads(draft.with_suffix(".json").read_text())
    for step, key in zip(theorycheck.check(draft).steps, keys, strict=True):
        assert (Path(step.file).name, step.line) == (key["file"], key["line"])
        if key["kind"] in ("definition", "unclaimed"):
            counts["wrong"] += step.verdict == "refuted"
            continue
        right = "proved" if key["truth"] else "refuted"
        counts["wrong"] += step.verdict not in (right, "undecided", "unread")
        groups = ["true", *["true real"] * (key["kind"] == "real")] if key["truth"] else ["errors"]
        for group in groups:
            counts[group] += 1
            counts[f"{group} {right}"] += step.verdict == right
    return counts


def long_paper(copies):
    """The drafts in turn. Each copy has other letters, so that no question recurs."""
    parts = []
    for copy in range(copies):
        text = DRAFTS[copy % len(DRAFTS)].read_text()
        text = re.sub(r"\\input\{(.*)\}", lambda m: (FOLDER / f"{m[1]}.tex").read_text(), text)
        mark = "".join(chr(ord("a") + int(digit)) for digit in f"{copy:03}")
        head, _, body = text.replace(r"\end{document}", "").partition(r"\begin{document}")
        letters = r"\\(?:Delta|delta|eta|alpha|sigma|epsilon|theta|lambda)(?![a-z])"
        body = re.sub(letters, lambda m, mark=mark: rf"\mathit{{{m[0][1:]}{mark}}}", body)
        parts.append(rf"{head}\chapter{{Part}} In this section only, all is new. {body}")
    return "\n".join(parts)


def cpu_time():
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in (own, *own.children(True)))


def timed(work):
    start, spent = time.perf_counter(), cpu_time()
    work()
    return f"{time.perf_counter() - start:.1f} s wall, {cpu_time() - spent:.1f} s CPU"


def fresh(path, workers):
    steps = []
    times = timed(lambda: steps.extend(theorycheck.check(path, workers=workers).steps))
    return f"{len(steps)} steps: {times}"


def scaling(copies, workers):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["THEORYCHECK_CACHE"] = folder
        (path := Path(folder, "long.tex")).write_text(text := long_paper(copies))
        print("fresh,", fresh(path, workers), flush=True)
        path.write_text(text.replace(r"\le 9\sqrt", r"\le 10\sqrt", 1))
        # In a process of its own, as an author's second check is.
        command = [sys.executable, "-m", "theorycheck", "check", path, "--workers", str(workers)]
        print("after one edit:", timed(partial(subprocess.run, command, capture_output=True)))


def reading_alone(copies):
    """With every question left undecided at once."""
    Prover.ask = lambda *_, **__: Answer(Verdict.UNDECIDED, "not asked")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "long.tex")).write_text(long_paper(copies))
        print("without the prover,", fresh(path, 1), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--scaling", type=int, nargs="+", default=(), metavar="COPIES")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--without-prover", action="store_true")
    options = parser.parse_args()
    for copies in options.scaling:
        reading_alone(copies) if options.without_prover else scaling(copies, options.workers)
    for draft in () if options.scaling else DRAFTS:
        print(draft.stem, dict(sorted(scored(draft).items())))
