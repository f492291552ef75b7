from dataclasses import replace

from theorycheck.formulas.tree import Formula
from theorycheck.policies.base import IndexPolicy, inequality
from theorycheck.policies.catalogue.r_ucb import r_ucb


def r_ucb_forced(f: Formula) -> IndexPolicy:
    """`r_ucb`, repaired for subexponential arms: each arm gets more than log t pulls."""
    return replace(r_ucb(f), infinite_while=inequality("u <= log(t)"))
