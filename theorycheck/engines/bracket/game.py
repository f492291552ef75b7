"""One bracketed run: it is stepped until one arm leads clearly, and then only its rivals draw."""

import ctypes
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from theorycheck.core.errors import OutOfRangeError, shorten
from theorycheck.engines.arms import gaps_of
from theorycheck.engines.bracket import loop
from theorycheck.engines.bracket.planning import MOST_PULLS, Schedule
from theorycheck.engines.design import Design
from theorycheck.engines.feeds import Feeds
from theorycheck.engines.game import Game, Setup
from theorycheck.engines.index import CompiledIndex
from theorycheck.engines.players import Counts
from theorycheck.engines.rewards import Rewards, Snapshot
from theorycheck.formulas.floats import Floats
from theorycheck.policies.base import IndexPolicy

# A start is on trial for half as many rounds again. It fails if a rival's upper count grows by
# more than a fifth and a few; a later start, which cost more to reach, is allowed more.
_TRIAL, _GROWTH, _FEW, _DEAR_START = 1.5, 1.2, 10, 1e6
_STARVED_PULLS = 10**5
"""A rival that is better than the leader, and gains this many pulls, is taken to overtake it."""


class BracketSetup:
    """What all the runs of a design share, and none changes."""

    def __init__(self, design: Design[IndexPolicy], rule: CompiledIndex | None = None) -> None:
        self.design = design
        rule = rule or CompiledIndex(design.policy, design.horizon, len(design.arms))
        self.schedule, self.gaps = Schedule(design, rule), gaps_of(design.arms)
        starts = self.schedule.starts
        rounds = sorted({*starts, *(n for n in design.rounds if n < starts[-1])})
        self.stepping = Setup(replace(design, rounds=tuple(rounds), chance_wrong=None), rule)
        self.play = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p)(loop.play.address)

    def player(self) -> "BracketGame":
        return BracketGame(self)


class BracketGame:
    """One thread's `Player`. A run that is stopped starts again."""

    def __init__(self, setup: BracketSetup) -> None:
        self._setup, self._k = setup, len(setup.design.arms)
        self._stepped = Game(setup.stepping)
        self._rewards = Rewards(setup.design, setup.stepping.samplers)
        self._game, self._arms = np.zeros(1, loop.BRACKET), np.tile(setup.stepping.arms, 2)
        for name in setup.stepping.game.dtype.names or ():
            self._game[name] = setup.stepping.game[name]
        self._pulls = np.zeros((len(setup.design.rounds), self._k, 2))
        self._game["arms"], self._game["pulls"] = self._arms.ctypes.data, self._pulls.ctypes.data
        self._feeds = Feeds(setup.design.policy, self._arms)
        self._drawn: list[deque[Floats]] = []
        self._steps: Iterator[None] = iter(())

    @property
    def share_done(self) -> float:
        return int(self._game["window"][0]) / (len(self._setup.schedule.lasts) + 1)

    @property
    def pulls(self) -> Counts:
        return self._pulls.copy()

    def start(self, run: int) -> None:
        self._steps, self._game["window"] = self._play(run), 0

    def advance(self) -> bool:
        return next(self._steps, True) is True

    def snapshot(self) -> None:
        return None

    def restore(self, run: int, saved: Snapshot) -> None:
        self.start(run)

    def _play(self, run: int) -> Iterator[None]:
        setup, starts = self._setup, self._setup.schedule.starts
        stepped_rounds, lost_in = setup.stepping.design.rounds, 0.0
        self._stepped.start(run, starts[0])
        for start in starts:
            if start < lost_in:
                continue
            self._stepped.go_on_until(start)
            while not self._stepped.advance():
                yield
            counts = self._stepped.pulls
            early = [stepped_rounds.index(n) for n in setup.design.rounds if n <= start]
            self._pulls[: len(early)] = counts[early, :, None]
            if start == setup.design.horizon:
                return
            lost_in = yield from self._bracket(run, start, counts[stepped_rounds.index(start)])
            if lost_in == np.inf:
                return
            if lost_in > starts[-1]:
                break
        self._leave_open(lost_in)

    def _bracket(self, run: int, start: int, counts: Counts) -> Generator[None, None, float]:
        """The first round of the window in which the lead was no longer shown; or infinity."""
        setup, game, leader = self._setup, self._game, int(counts.argmax())
        schedule, k = setup.schedule, self._k
        windows = schedule.windows_led_by(leader)
        game["windows"], game["leader"], game["turn"] = windows.ctypes.data, leader, -1
        game["window"] = first = schedule.window_after(start)
        is_last = start == schedule.starts[-1]
        if counts[leader] < windows["fewest"][first]:
            self._arms["pulls"] = np.tile(np.where(np.arange(k) == leader, 0, counts), 2)
            return start + 1.0
        self._take_in(run, start, counts, leader)
        is_worse = setup.gaps > setup.gaps[leader]
        stages = {len(windows): np.where(is_worse, MOST_PULLS, counts + _STARVED_PULLS)}
        if not is_last:
            on_trial = min(schedule.window_after(_TRIAL * start), len(windows))
            stages |= {on_trial: np.floor(counts * (_GROWTH + start / _DEAR_START)) + _FEW}
        for stop, most in sorted(stages.items()):
            game["stop"], self._arms["doubt"][:k] = stop, most
            while (status := setup.play(game.ctypes.data)) in (loop.NEEDS_REWARDS, loop.PAUSED):
                if status == loop.NEEDS_REWARDS:
                    self._refill(int(game["turn"][0]))
                yield
            if status == loop.TOO_MANY and most[game["turn"][0]] == MOST_PULLS:
                raise OutOfRangeError(
                    f"{shorten(setup.design.policy.text)} may pull a worse arm over "
                    f"{MOST_PULLS:.0e} times in a run, which is too many to bracket",
                    fix="lower the horizon",
                )
            if status != loop.STOPPED:
                return float(windows["first"][game["window"][0]])
        return np.inf

    def _take_in(self, run: int, start: int, counts: Counts, leader: int) -> None:
        """Bring both records of each rival to its stepped count, on the same rewards."""
        self._feeds.release()
        self._arms[:] = np.tile(self._setup.stepping.arms, 2)
        self._arms["t_low"], self._arms["floor"], self._arms["ceiling"] = start, -np.inf, np.inf
        self._arms["second_high"] = np.inf
        self._rewards.start(run)
        self._drawn = [deque() for _ in self._arms]
        absorb = ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_int64] * 3)(
            self._game["absorb"].item()
        )
        for place, arm in enumerate(self._arms):
            address = self._arms.ctypes.data + place * self._arms.itemsize
            while place % self._k != leader and (left := counts[place % self._k] - arm["pulls"]):
                if not arm["buffered"]:
                    self._refill(place)
                arm["escaped"] = 0
                taken = int(absorb(address, int(arm["buffer"]), int(min(left, arm["buffered"]))))
                arm["buffer"] += 8 * taken
                arm["buffered"] -= taken

    def _refill(self, place: int) -> None:
        if not self._drawn[place]:
            rewards = self._rewards.draw(arm := place % self._k)
            self._drawn[arm].append(rewards)
            self._drawn[self._k + arm].append(rewards)
        expected = 2 * int(self._arms["pulls"][place]) + 2**16
        self._feeds.refill(place, self._drawn[place].popleft(), expected)

    def _leave_open(self, lost_in: float) -> None:
        """From here on, all that is known is that counts do not fall."""
        most, fewest = self._arms["pulls"].reshape(2, -1).copy()
        fewest[self._game["leader"][0]] = max(0.0, lost_in - 1 - most.sum())
        later = np.array(self._setup.design.rounds, dtype=np.float64) >= lost_in
        self._pulls[later, :, 0], self._pulls[later, :, 1] = fewest, np.inf
