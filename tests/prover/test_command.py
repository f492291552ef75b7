"""The command, and the process behind it."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import theorycheck
from theorycheck.core.workers import new_worker
from theorycheck.prover import worker

HARD = "sin(a*b)*exp(c*d) + cos(a + c)*log(2 + b^2*d^2) <= exp(c*d) + log(2 + b^2*d^2) + sin(n)^2"


def test_exit_statuses_and_keys(cli):
    proved = cli("prove", "exp(x) >= 1 + x", "--json")
    assert (proved.status, proved.json["witness"]) == (0, None)
    assert "Z3" in proved.json["trusts"]
    refuted = cli("prove", "n^2 > n", "--given", "n > 0", "--integer", "n", "--json")
    assert (refuted.status, refuted.json["witness"]) == (1, {"n": "1"})


def test_an_undefined_point_and_a_contradiction(cli):
    undefined = cli("prove", "x/x == 1")
    assert undefined.status == 3
    assert "undefined at x = 0" in undefined.out
    vacuous = cli("prove", "x > 1", "--given", "x < 0", "--given", "x > 0")
    assert vacuous.status == 3
    assert "hypotheses are contradictory" in vacuous.out


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        (["sin(x)/x", "--limit", "x", "--at", "0"], "1"),
        (["log(t) == o(t)", "--for-large", "t"], "0"),
        (["t^2 > 50", "--threshold", "t", "--integer", "t"], "8"),
        (["x*(1 - x) <= C", "--least", "C"], "1/4"),
        (["x^2 + 1 >= C*x", "--greatest", "C", "--given", "x > 0"], "2"),
    ],
)
def test_other_questions(cli, arguments, value):
    assert cli("prove", *arguments, "--json").json["value"] == value


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["9^9^9^9 > 0"], "digits"),
        (["x + 1"], "compares nothing"),
        (["ln(x) < x"], "write log"),
        (["x > 0", "--timeout", "0"], "above 0"),
        (["x > 0", "--timeout", "nan"], "above 0"),
        (["x > 0", "--limit", "y"], "no variable y"),
        (["x > 0", "--limit", "x", "--least", "x"], "different questions"),
        (["x == O(x)"], "--for-large"),
        (["x > 0", "--at", "0"], "--limit"),
        (["x > 0", "--substitute", "x < y"], "x == exp(y)"),
        (["n^2 >= n", "--integer", "m"], "no variable m"),
        (["atan(x) == pi/2", "--limit", "x", "--at", "oo"], "write inf"),
        (["log(x) == 1", "--limit", "x", "--at", "e"], "write E"),
        (["x", "--limit", "x", "--at", "2*x"], "fixed point"),
        (["(1 + 1/n)^n <= e", "--given", "n >= 1"], "write E"),
        (["log(e + t) >= 1", "--given", "t >= 0"], "write E"),
        (["e*x <= exp(x)"], "write E"),
        (["2*e > 5"], "write E"),
    ],
)
def test_bad_input(cli, arguments, says):
    assert says in cli("prove", *arguments).error


@pytest.mark.parametrize("relation", ["exp(e) >= 1 + e", "2*d*e <= d^2 + e^2"])
def test_e_can_be_a_variable(relation):
    decision = theorycheck.prove(relation)
    assert (decision.verdict, "e" in decision.free_variables) == ("proved", True)


def test_the_point_of_a_limit_is_a_free_variable():
    decision = theorycheck.prove("x^2", limit="x", at="a")
    assert (decision.value, decision.free_variables) == ("a^2", ("a",))


@pytest.mark.parametrize(
    "relation",
    [
        "2^abs(10^100) < 0",
        "exp(exp(exp(100))) < 0",
        "(a + b + c + d + 1)^1000 < 0",
        "1^(10^400*x) < 0",
    ],
)
def test_huge_values_do_no_harm(relation):
    decision = theorycheck.prove(relation, timeout=3)
    assert decision.verdict != "proved"
    assert "fault" not in decision.reason


def test_an_overrun_is_cut_short_and_the_next_call_works(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(worker, "backstop", lambda _: 0.001)
        assert theorycheck.prove(HARD).reason.startswith("out of time: the backstop clock struck")
    assert theorycheck.prove("x^2 >= 0", timeout=900).verdict == "proved"


def test_answers_do_not_depend_on_the_thread_or_on_earlier_calls():
    def answer(relation):
        return theorycheck.prove(relation, "x > 0")

    asked = ["log(1 + x) <= x/sqrt(1 + x)", "x*exp(-x^2) <= 0.4288", "atan(x) < x"]
    alone = [answer(relation) for relation in asked]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(answer, asked[::-1])) == alone[::-1]


def test_a_worker_is_deaf_to_ctrl_c_from_its_start():
    with new_worker() as pool:
        (starting,) = pool._processes
        os.kill(starting, signal.SIGINT)
        assert pool.submit(abs, -1).result() == 1
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, ())


def test_a_killed_script_leaves_no_process(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "import theorycheck\n"
        "print(theorycheck.prove('x^2 >= 0', timeout=900).verdict, flush=True)\n"
        f"theorycheck.prove({HARD!r}, timeout=1)\n"
        "input()\n"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, script], **pipes) as parent:
        assert parent.stdout.readline() == "proved\n"
        workers = psutil.Process(parent.pid).children()
        parent.kill()
    assert workers
    deadline = time.monotonic() + 900  # Only so that a failure does not hang.
    while any(map(is_alive, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
