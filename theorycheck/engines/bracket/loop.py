"""The compiled loop of the bracket engine, which goes over windows of rounds and over pulls.

The leader's index lies between two bars throughout a window. Each rival has two records, which
take in the same stack of rewards. The upper one goes on while its index may reach the lower bar,
so the true arm is never pulled past it. The lower one goes on while its index is surely above the
upper bar, so the leader is never pulled while the true arm is short of it.
"""

import math

from theorycheck.engines.loop import FORCED, GAME, INDEX, below, enclose_index
from theorycheck.estimators.base import arm_at
from theorycheck.formulas.native import (
    Record,
    call,
    floats_at,
    helper,
    native,
    record_viewer,
    struct,
)

WINDOW = struct(
    # Its rounds; and the fewest pulls of the leader for which the ranges below hold.
    struct(floats="first last fewest"),
    struct(floats="first_low first_high second_low second_high mean_low mean_high"),
    # The place of the checkpoint at its last round, or -1.
    struct(integers="checkpoint"),
)
# `arms` has k upper records, and then k lower ones. `turn` is the record that is moving, or -1
# before a window. Play stops before the window `stop`. Of a record's fields, `cap` is how far it
# may get in this window, and `doubt` how far at all.
BRACKET = struct(GAME, integers="windows window stop turn", floats="low_bar high_bar")
STOPPED, NEEDS_REWARDS, PAUSED, LEAD_LOST, TOO_MANY = range(5)

_WINDOWS_BETWEEN_PAUSES = 64
_WINDOW_SIZE = WINDOW.itemsize
_ROUNDINGS = 64.0
_SHORTEST_STRIDE = 4.0
_window_at = record_viewer(WINDOW)


@helper
def _record(game: Record, place: int) -> Record:
    return arm_at(game.arms + place * game.spacing)


@helper
def _rivals_pulls(game: Record, first: int) -> float:
    """The leader's own records have none."""
    total = 0.0
    for place in range(first, first + game.k):
        total += _record(game, place).pulls
    return total


@helper
def _set_bars(game: Record, window: Record, fewest: float) -> None:
    address = game.arms + game.leader * game.spacing
    arm = arm_at(address)
    arm.u_low, arm.u_high, arm.t_low, arm.t_high = fewest, window.last, window.first, window.last
    arm.first_low, arm.first_high = window.first_low, window.first_high
    arm.second_low, arm.second_high = window.second_low, window.second_high
    call(game.index, (address, game.index_numbers, address + INDEX))
    game.low_bar, game.high_bar = -math.inf, math.inf
    if arm.index_low <= arm.index_high:
        game.low_bar = below(game, arm.index_low, _ROUNDINGS)
        game.high_bar = -below(game, -arm.index_high, _ROUNDINGS)
    if game.settings:
        call(game.settings, (address, game.settings_numbers, address + FORCED))
        if not arm.forced_high < 0:
            game.high_bar = math.inf


@helper
def _stride(game: Record, address: int, bar: float, lead: float) -> int:
    """How many pulls keep the low end of the index above a bar, unless the arm escapes."""
    arm = arm_at(address)
    pulls = float(int(min(arm.idle_reach, arm.cap - arm.pulls, float(arm.buffered))))
    arm.idle_reach += 0.1
    if pulls < _SHORTEST_STRIDE:
        return 1
    enclose_index(game, address, pulls - 1, lead / 2 if lead < math.inf else 0.0)
    if arm.index_low > bar:
        arm.idle_reach = max(arm.idle_reach, 2 * pulls)
        return int(max(1.0, min(pulls, arm.lapses_at - arm.pulls)))
    arm.idle_reach = pulls / 4
    return 1


@helper
def _climb(game: Record, window: Record) -> bool:
    """Move one record as far as it goes in this window. False if it needs more rewards first."""
    address, is_upper = game.arms + game.turn * game.spacing, game.turn < game.k
    arm = arm_at(address)
    arm.t_low, arm.t_high = window.first, window.last
    while arm.pulls < arm.cap:
        if not arm.buffered:
            return False
        if game.against_best:
            best = window.mean_low if is_upper else window.mean_high
            arm.best_mean = max(best, (arm.total + arm.total_error) / arm.pulls)
        enclose_index(game, address, 0.0, 0.0)
        if is_upper:
            if arm.index_low == arm.index_low and arm.index_high < game.low_bar:
                break
            # To go too far is safe for this record, so its stride may take the range to be rigid.
            lead = arm.index_high - game.low_bar
            bar = arm.index_low - lead if lead < math.inf else game.low_bar
        else:
            if not arm.index_low > game.high_bar:
                break
            lead, bar = arm.index_low - game.high_bar, game.high_bar
        count = 1
        if arm.index_low == arm.index_low and not game.against_best:
            count = _stride(game, address, bar, lead)
        elif is_upper and game.against_best and lead < math.inf:
            # Each divergence is dear, and u times it grows about in proportion to u.
            pulls = min(arm.pulls * lead / (-2 * game.low_bar), arm.cap - arm.pulls)
            count = max(1, min(int(pulls), arm.buffered))
        arm.escaped = 0
        taken = int(call(game.absorb, (address, arm.buffer, count)))
        arm.buffer, arm.buffered = arm.buffer + 8 * taken, arm.buffered - taken
    return True


@helper
def _cap_lower_records(game: Record, length: float) -> None:
    """If the leader is not pulled in a window, a rival has the rounds that the others leave."""
    unsure = _rivals_pulls(game, 0) - _rivals_pulls(game, game.k)
    for place in range(game.k):
        upper, lower = _record(game, place), _record(game, game.k + place)
        others = unsure - (upper.pulls - lower.pulls)
        lower.cap = min(upper.pulls, lower.pulls + length - others)


@helper
def _write_down(game: Record, window: Record) -> None:
    pulls = floats_at(game.pulls + 16 * game.k * window.checkpoint)
    for place in range(game.k):
        pulls[2 * place] = _record(game, game.k + place).pulls
        pulls[2 * place + 1] = _record(game, place).pulls
    pulls[2 * game.leader] = max(0.0, window.last - _rivals_pulls(game, 0))
    pulls[2 * game.leader + 1] = window.last - _rivals_pulls(game, game.k)


@native(BRACKET)
def play(game: Record) -> float:
    """Go on from where the game stands, and say why it stopped. `turn` names the record."""
    for _ in range(_WINDOWS_BETWEEN_PAUSES):
        if game.window >= game.stop:
            return STOPPED
        window = _window_at(game.windows + game.window * _WINDOW_SIZE)
        length = window.last - window.first + 1
        if game.turn < 0:
            fewest = window.first - 1 - _rivals_pulls(game, 0)
            if fewest < window.fewest:
                return LEAD_LOST
            _set_bars(game, window, fewest)
            for place in range(game.k):
                arm = _record(game, place)
                arm.cap = 0.0 if place == game.leader else min(arm.pulls + length, arm.doubt)
            game.turn = 0
        while game.turn < 2 * game.k:
            if not _climb(game, window):
                return NEEDS_REWARDS
            arm = _record(game, game.turn)
            if game.turn < game.k and arm.pulls >= arm.doubt:
                return TOO_MANY
            game.turn += 1
            if game.turn == game.k:
                _cap_lower_records(game, length)
        if window.checkpoint >= 0:
            _write_down(game, window)
        game.window, game.turn = game.window + 1, -1
    return PAUSED
