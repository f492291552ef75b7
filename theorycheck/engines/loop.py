"""The compiled loop that plays an index policy, for both stepping and leaping.

Most rounds pull the arm that led the round before. So each rival's index is capped over a window
of rounds, the leader's is bounded from below for as long as its mean stays in a corridor, and
while that bound clears the caps its rewards are taken in with no index computed. Windows and
corridors are guesses that are then checked, so they change the speed and never a choice.
"""

import math

from theorycheck.estimators.base import ARM, ROUNDING, arm_at
from theorycheck.formulas.native import (
    Record,
    call,
    floats_at,
    helper,
    native,
    offset_of,
    record_viewer,
    struct,
)
from theorycheck.laws.variates import rng_at, uniform

GAME = struct(
    # The arms' records lie `spacing` bytes apart. `round` is the next to be played.
    struct(integers="arms spacing k round horizon leader rng"),
    # The rounds after which pulls are written down, how many are past, and where they go.
    struct(integers="checkpoints passed pulls"),
    # Addresses of functions, or 0, and of the numbers in formulas.
    struct(integers="settings settings_numbers index index_numbers enclose absorb copies"),
    # Whether the index is infinite when `forced` is 0; whether stretches are tried at all; and
    # whether the index is the mean plus terms that do not depend on the rewards.
    struct(integers="forced_at_zero stretches additive leaping"),
    # Whether the index is IMED's, which reads the best mean of any arm.
    struct(integers="against_best"),
    # The share of the lead that a corridor takes, and -log of the chance that a leap is wrong.
    struct(floats="boldness rarity"),
    # Rounding is measured against an index's size plus this, since a mean near 0 hides its terms.
    struct(floats="unit"),
)
FINISHED, NEEDS_REWARDS, PAUSED, UNDEFINED = range(4)

_TURNS_BETWEEN_PAUSES = 20_000
_SHORTEST_WINDOW = 3.0
# Tuned by benchmark. Shares of a lead: the least and most that time may use up, the most that a
# corridor may, and how little of it is left when a cap is computed again.
_LEAST_SPENT, _MOST_SPENT, _BOLDEST, _DOUBTFUL = 0.5, 0.97, 0.99, 0.1
_NOISE_DEVIATIONS, _GROWTH = 1.5, 32.0
_SPENT_ON_NOISE = 0.75
FORCED, INDEX, _IDLE_PACE, _LEADING_PACE = (
    offset_of(name, ARM) for name in ("forced_low", "index_low", "idle_rate", "leading_rate")
)
# How fast an index was last seen to move in a round, and the longest window worth trying.
_pace_at = record_viewer(struct(floats="rate reach"))


@helper
def _enclose(game: Record, address: int, rounds: float, pulls: float, fall: float) -> None:
    """Over this round and `rounds` more."""
    arm = arm_at(address)
    arm.t_low, arm.t_high = game.round, game.round + rounds
    enclose_index(game, address, pulls, fall)


@helper
def enclose_index(game: Record, address: int, pulls: float, fall: float) -> None:
    """Set an arm's index range over its range of rounds, given up to `pulls` more pulls and a
    corridor that reaches `fall` below its mean. The low end is NaN if none is found.
    """
    arm = arm_at(address)
    arm.u_low, arm.u_high = arm.pulls, arm.pulls + pulls
    arm.fall, arm.rise, arm.lapses_at = fall, fall * (1e6 if game.additive else 3.0), math.inf
    if game.settings:
        call(game.settings, (address, game.settings_numbers, address + FORCED))
        if arm.forced_low > 0 or (game.forced_at_zero and arm.forced_low == 0):
            arm.index_low = arm.index_high = math.inf
            return
        if not (arm.forced_high < 0 or (arm.forced_high == 0 and not game.forced_at_zero)):
            arm.index_low = math.nan
            return
    call(game.enclose, (address,))
    call(game.index, (address, game.index_numbers, address + INDEX))
    if not arm.index_low <= arm.index_high:
        arm.index_low = math.nan


@helper
def below(game: Record, index: float, roundings: float) -> float:
    return index - roundings * ROUNDING * (abs(index) + game.unit) if index < math.inf else index


@helper
def _choose(game: Record) -> bool:
    """Make the leader an arm with the largest index; or return False, naming one with none."""
    best, place = -math.inf, game.leader
    for _ in range(game.k):
        address = game.arms + place * game.spacing
        arm = arm_at(address)
        if arm.until >= game.round and arm.doubt < below(game, best, 4.0):
            arm.index = arm.cap
        else:
            _enclose(game, address, 0.0, 0.0, 0.0)
            arm.index, arm.until = arm.index_low, 0
            if arm.index != arm.index:
                game.leader = place
                return False
            best = arm.index if arm.index > best else best
        place = place + 1 if place + 1 < game.k else 0
    tied, least = 0, below(game, best, 1.0)
    for place in range(game.k):
        if arm_at(game.arms + place * game.spacing).index >= least:
            tied += 1
    skipped = int(tied * uniform(rng_at(game.rng))) if tied > 1 else 0
    for place in range(game.k):
        if arm_at(game.arms + place * game.spacing).index >= least:
            if skipped == 0:
                game.leader = place
            skipped -= 1
    return True


@helper
def _window(pace: Record, wished: float, longest: float) -> float:
    """How many more rounds to bound an index over; 0 if too few to be worth it."""
    window = pace.reach if pace.reach < longest else longest
    window = wished if wished < window else window
    if window >= _SHORTEST_WINDOW:
        return float(int(window))
    # Grow hopeful again, or a pace that was once too fast would never be measured anew.
    pace.rate *= 0.98
    pace.reach += 0.25
    return 0.0


@helper
def _learn(pace: Record, window: float, moved: float) -> None:
    if moved < math.inf:
        pace.rate = moved / window
        pace.reach = max(_GROWTH * window, pace.reach)
    else:
        pace.reach = window / 8


@helper
def _allowance(leader: Record, lead: float, rate: float) -> float:
    """The part of a lead to spend on the passing of time. The rest is kept for the noise that
    the leader's mean will show meanwhile.
    """
    noise = _NOISE_DEVIATIONS * leader.spread * math.sqrt(lead / rate) / leader.pulls
    spare = _MOST_SPENT * lead - noise
    return spare if spare > _LEAST_SPENT * lead else _LEAST_SPENT * lead


@helper
def _cap_rivals(game: Record, leader: Record, own_rate: float) -> tuple[float, int]:
    """A value that no rival's index exceeds, and the last round for which that is known."""
    best, bar, until = leader.index, -math.inf, game.horizon
    for place in range(game.k):
        address = game.arms + place * game.spacing
        arm, pace = arm_at(address), _pace_at(address + _IDLE_PACE)
        if place == game.leader:
            continue
        if arm.until < game.round:
            arm.cap, arm.doubt, arm.until = arm.index, arm.index, game.round
            rate = pace.rate + own_rate + 1e-300
            rounds = _allowance(leader, best - arm.index, rate) / rate
            window = _window(pace, rounds, game.horizon - game.round) if arm.index < best else 0.0
            if window > 0:
                _enclose(game, address, window, 0.0, 0.0)
                cap = arm.index_high if arm.index_low == arm.index_low else math.inf
                _learn(pace, window, cap - arm.index if cap != arm.index else 0.0)
                if cap < best:
                    # A cap that the leader has nearly come down to is worth computing again.
                    arm.cap, arm.until = cap, game.round + int(window)
                    arm.doubt = cap + _DOUBTFUL * (best - cap) if best - cap < math.inf else cap
        bar = arm.cap if arm.cap > bar else bar
        until = arm.until if arm.until < until else until
    return bar, until


@helper
def _stretch(game: Record, address: int, last: int) -> int:
    """How many rounds from this one on the leader is sure to win, unless it escapes."""
    arm, pace = arm_at(address), _pace_at(address + _LEADING_PACE)
    bar, until = _cap_rivals(game, arm, pace.rate)
    longest = (until if until < last else last) - game.round
    if not game.leaping and longest > arm.buffered:
        longest = arm.buffered
    if not bar < arm.index < math.inf:
        return 1
    lead = below(game, arm.index, 8.0) - bar if bar > -math.inf else 1 + abs(arm.index)
    window = _window(pace, 0.9 * lead / (pace.rate + 1e-300), longest)
    if window == 0:
        return 1
    # Time alone takes about this much of the lead. Unless the index is additive, measure it.
    spent = 1.05 * pace.rate * window
    if not game.additive:
        _enclose(game, address, window, window, 0.0)
        spent = arm.index - arm.index_low
        _learn(pace, window, spent)
    for _ in range(3):
        if not spent < lead:
            break
        fall = game.boldness * (lead - spent)
        _enclose(game, address, window, window, fall)
        if game.additive:
            spent = abs(arm.index - arm.index_low - fall)
            _learn(pace, window, spent)
        if below(game, arm.index_low, 4.0) > bar:
            game.boldness = 1.05 * game.boldness if game.boldness < 0.9 else _BOLDEST
            lasts = arm.lapses_at - arm.pulls
            return int(lasts if lasts <= window else window + 1)
        if not game.additive and game.boldness > 1e-12:
            game.boldness /= 2
    return 1


@helper
def _pull(game: Record, address: int, rounds: int) -> None:
    """Pull the leader so many times, or until it escapes or its buffer of rewards runs out."""
    arm = arm_at(address)
    end, arm.escaped, arm.until = arm.pulls + rounds, 0, 0
    while arm.pulls < end and arm.buffered and not arm.escaped:
        steps = int(end - arm.pulls)
        # Rewards stay under `size`, but for a chance that the leap engine accounts for.
        leap = arm.leap if arm.size <= arm.counted_up_to else arm.truncating_leap
        if leap and steps > 1:
            steps = int(call(leap, (game, address, end)))
        if steps:
            steps = steps if steps < arm.buffered else arm.buffered
            taken = int(call(game.absorb, (address, arm.buffer, steps)))
            arm.buffer, arm.buffered = arm.buffer + 8 * taken, arm.buffered - taken
    game.round += rounds - int(end - arm.pulls)


@helper
def _share_best_mean(game: Record) -> None:
    """The arm that has it is the likely leader. A cap lapses if it is below the arm's `floor`."""
    best = -math.inf
    for place in range(game.k):
        arm = arm_at(game.arms + place * game.spacing)
        mean = (arm.total + arm.total_error) / arm.pulls
        game.leader = place if mean > best else game.leader
        best = mean if mean > best else best
    for place in range(game.k):
        arm = arm_at(game.arms + place * game.spacing)
        arm.best_mean, arm.until = best, arm.until if best > arm.floor else 0


@helper
def _cap_by_floor(game: Record, address: int, leader: Record) -> bool:
    """A divergence is about quadratic in the gap, which suggests a floor to try."""
    arm, best = arm_at(address), leader.best_mean
    mean = (arm.total + arm.total_error) / arm.pulls
    share = (leader.index - arm.index) / (2 * abs(arm.index + math.log(arm.pulls)))
    fall = (best - mean) * _SPENT_ON_NOISE * (share if share < 1 else 1.0)
    for _ in range(4):
        arm.best_mean = best - fall
        _enclose(game, address, 0.0, 0.0, 0.0)
        if arm.index_low < leader.index:
            arm.cap = arm.doubt = arm.index_low
            arm.floor, arm.until = best - fall, game.horizon
            return True
        fall /= 3
    return False


@helper
def _stretch_as_best(game: Record, leader: Record, last: int) -> int:
    """IMED's stretch. While the leader has the best mean its index is -log(u), and a rival's is
    at most what it would be with that mean at a floor.
    """
    mean = (leader.total + leader.total_error) / leader.pulls
    if not (mean == leader.best_mean and leader.index < math.inf):
        return 1
    bar = floor = -math.inf
    for place in range(game.k):
        address = game.arms + place * game.spacing
        arm = arm_at(address)
        if place == game.leader:
            continue
        if arm.until < game.round and not _cap_by_floor(game, address, leader):
            return 1
        bar, floor = arm.cap if arm.cap > bar else bar, arm.floor if arm.floor > floor else floor
    leader.floor, leader.ceiling = floor + 4 * ROUNDING * abs(floor), math.inf
    rounds = math.exp(-bar) * (1 - 1e-9) - leader.pulls
    return int(max(1.0, min(rounds, last - game.round + 1.0)))


@native(GAME)
def play(game: Record) -> float:
    """Play on from where the game stands, and say why play stopped. Unless the game is finished
    or paused, the arm concerned is `game.leader`.
    """
    checkpoints, pulls = floats_at(game.checkpoints), floats_at(game.pulls)
    for _ in range(_TURNS_BETWEEN_PAUSES):
        last, rounds = int(checkpoints[game.passed]), 1
        if game.round <= game.k:
            game.leader = game.round - 1
            arm_at(game.arms + game.leader * game.spacing).t_low = game.round
        else:
            if game.against_best:
                _share_best_mean(game)
            if not _choose(game):
                return UNDEFINED
            address = game.arms + game.leader * game.spacing
            if game.stretches and game.against_best:
                rounds = _stretch_as_best(game, arm_at(address), last)
            elif game.stretches:
                rounds = _stretch(game, address, last)
        address = game.arms + game.leader * game.spacing
        _pull(game, address, rounds)
        if game.round > last:
            for place in range(game.k):
                pulls[game.passed * game.k + place] = arm_at(game.arms + place * game.spacing).pulls
            game.passed += 1
            if game.round > game.horizon:
                return FINISHED
        if not arm_at(address).buffered:
            return NEEDS_REWARDS
    return PAUSED
