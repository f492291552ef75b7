"""How long a walk stays between two straight lines, but for a chance exp(-rarity) on each side."""

import math

from theorycheck.formulas.native import Record, call, floats_at, helper, record_viewer, struct
from theorycheck.laws.variates import binomial, rng_at

LAW = struct(
    # The sub-gamma constants of a reward; and those of its squared distance from the mean.
    struct(floats="mean variance tail_scale square_variance square_scale"),
    # The shortest leap that is worth its cost.
    struct(floats="shortest", integers="is_normal"),
    # The table of `draw_sum`, and that of the law's atoms alone if it has few enough.
    struct(integers="table rows atom_table atoms common_atoms"),
    # For a constant plus normal and gamma terms: how many terms reach upwards, and downwards.
    struct(floats="upward downward"),
)
law_at = record_viewer(LAW)


@helper
def safe_length(
    distance: float, drift: float, variance: float, scale: float, rarity: float
) -> float:
    """The largest h with h*drift + sqrt(2*variance*h*rarity) + scale*rarity <= distance, given a
    walk's distance from a line and its drift towards it. Drift away from it is not relied on.
    """
    room, spread = distance - scale * rarity, math.sqrt(2 * variance * rarity)
    if not room > 0:
        return 0.0
    if drift > 0:
        root = 2 * room / (spread + math.sqrt(spread * spread + 4 * drift * room))
    else:
        root = room / spread
    return root * root


@helper
def length_between(
    low: float, high: float, total: float, pulls: float, walk: tuple[float, float, float, float]
) -> float:
    """For total/pulls between two limits. `walk` is the mean, variance, scale and rarity."""
    mean, variance, scale, rarity = walk
    down = safe_length(total - low * pulls, low - mean, variance, scale, rarity)
    up = safe_length(high * pulls - total, mean - high, variance, scale, rarity)
    return down if down < up else up


@helper
def whole_rounds(length: float, left: float) -> float:
    return float(int(length)) if length < left else left


@helper
def count_in(arm: Record, rewards: float) -> None:
    """After a leap has added to the total."""
    arm.pulls += rewards
    if not arm.floor * arm.pulls <= arm.total + arm.total_error <= arm.ceiling * arm.pulls:
        arm.escaped = 1


@helper
def absorb_atoms(game: Record, address: int, law: Record, count: float) -> None:
    """Deal so many rewards out to a finite law's atoms, and hand them to the estimator."""
    table, rng = floats_at(law.atom_table), rng_at(game.rng)
    for atom in range(law.atoms):
        copies = binomial(rng, count, table[3 * atom + 2])
        if copies > 0:
            call(game.copies, (address, table[3 * atom + 1], copies))
            count -= copies
            if count == 0:
                break
