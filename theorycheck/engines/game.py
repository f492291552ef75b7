"""Playing one run at a time: the state that the loop works on, and the rewards it asks for."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorycheck.engines import loop
from theorycheck.engines.arms import spreads_of
from theorycheck.engines.design import Design
from theorycheck.engines.feeds import Feeds
from theorycheck.engines.index import CompiledIndex, is_additive, rounding_unit, undefined_index
from theorycheck.engines.leaps.planning import Leaps
from theorycheck.engines.players import Counts
from theorycheck.engines.rewards import Rewards, Snapshot
from theorycheck.laws.sampling import sampler_of
from theorycheck.laws.variates import Rng
from theorycheck.policies.base import IndexPolicy

_FIRST_REACH = 8.0
_LARGEST_SNAPSHOT = 2**22
_GAME_STATE = ["round", "leader", "passed", "boldness"]
_ADDRESSES = ("store", "constants", "rng", "buffer", "law", "leap", "truncating_leap")


class Setup:
    """What all the runs of a design share, and none changes."""

    def __init__(self, design: Design[IndexPolicy], rule: CompiledIndex | None = None) -> None:
        self.design = design
        self.rule = rule or CompiledIndex(design.policy, design.horizon, len(design.arms))
        self.samplers = [sampler_of(law) for law in design.played]
        self.checkpoints = np.array(design.rounds, dtype=np.float64)
        self.play = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p)(loop.play.address)
        self._spreads = spreads_of(design.played)
        self.game, self.arms = self._new_game(), self._new_arms()
        if design.rarity is not None:
            self._leaps = Leaps(design.played, self.rule, design.rarity, self.arms)

    def player(self) -> "Game":
        return Game(self)

    def _new_game(self) -> NDArray[Any]:
        design, rule, estimator = self.design, self.rule, self.design.policy.estimator
        game = np.zeros(1, dtype=loop.GAME)
        game["k"], game["spacing"] = len(design.arms), estimator.record.itemsize
        game["round"], game["horizon"] = 1, design.horizon
        game["checkpoints"] = self.checkpoints.ctypes.data
        for name, compiled in ("index", rule.index), ("settings", rule.settings):
            if compiled is not None:
                game[name], game[f"{name}_numbers"] = compiled.address, compiled.numbers.ctypes.data
        game["enclose"], game["absorb"] = estimator.enclose.address, estimator.absorb.address
        game["forced_at_zero"] = rule.forced_at_zero
        game["stretches"] = design.stretches and not estimator.single_rounds
        game["against_best"] = estimator.against_best
        game["boldness"], game["additive"] = 0.9, is_additive(design.policy)
        game["unit"] = rounding_unit(design.policy, self._spreads)
        if design.rarity is not None:
            game["leaping"], game["rarity"] = True, design.rarity
            game["copies"] = estimator.absorb_copies.address if estimator.absorb_copies else 0
        return game

    def _new_arms(self) -> NDArray[Any]:
        arms = np.zeros(len(self.design.arms), dtype=self.design.policy.estimator.record)
        arms["idle_reach"] = arms["leading_reach"] = _FIRST_REACH
        arms["counted_up_to"] = np.inf
        arms["spread"] = self._spreads
        arms["constants"] = self.rule.constants.ctypes.data
        return arms


class Game:
    """One thread's `Player` of an index policy."""

    def __init__(self, setup: Setup) -> None:
        self._setup, self._estimator = setup, setup.design.policy.estimator
        k = len(setup.arms)
        self._rewards = Rewards(setup.design, setup.samplers)
        self._rng = Rng(self._rewards.dice)
        self._game, self._arms = setup.game.copy(), setup.arms.copy()
        self._pulls = np.zeros((len(setup.checkpoints), k))
        self._feeds, self._last = Feeds(setup.design.policy, self._arms), setup.design.horizon
        self._game["arms"], self._game["pulls"] = self._arms.ctypes.data, self._pulls.ctypes.data
        self._game["rng"] = self._arms["rng"] = self._rng.address
        self._address = self._game.ctypes.data
        # Views and bytes made once: looking up a field costs as much as playing twenty rounds.
        self._memories = [record.view(np.uint8) for record in (self._game, self._arms)]
        self._beginnings = [memory.copy() for memory in self._memories]
        self._leader, self._round = self._game["leader"], self._game["round"]

    @property
    def rounds_played(self) -> int:
        return int(self._round[0]) - 1

    @property
    def share_done(self) -> float:
        return self.rounds_played / self._setup.design.horizon

    @property
    def pulls(self) -> Counts:
        return self._pulls.astype(np.int64)

    def start(self, run: int, until: int | None = None) -> None:
        """`until` is a checkpoint at which to stop early."""
        self._feeds.release()
        for memory, beginning in zip(self._memories, self._beginnings, strict=True):
            memory[:] = beginning
        self._rewards.start(run)
        if until is not None:
            self.go_on_until(until)
        for arm in range(len(self._arms)):
            self._refill(arm)

    def go_on_until(self, checkpoint: int) -> None:
        self._game["horizon"] = self._last = checkpoint
        for arm in np.flatnonzero(self._arms["buffered"] == 0) if self.rounds_played else ():
            self._refill(int(arm))

    def advance(self) -> bool:
        status = self._setup.play(self._address)
        if status == loop.NEEDS_REWARDS:
            self._refill(self._leader[0])
        elif status == loop.UNDEFINED:
            pulls = int(self._arms["pulls"][self._leader[0]])
            raise undefined_index(self._setup.design.policy, self.rounds_played + 1, pulls)
        return bool(status == loop.FINISHED)

    def snapshot(self) -> Snapshot | None:
        """The run as it stands, or None if it holds too many rewards to be worth saving."""
        if self._arms["used"].sum() > _LARGEST_SNAPSHOT:
            return None
        saved = {"game": self._game.copy(), "arms": self._arms.copy(), "pulls": self._pulls.copy()}
        saved |= self._rewards.snapshot()
        saved["origin"] = np.array(self._setup.design.origin)
        return saved | self._feeds.snapshot()

    def restore(self, run: int, saved: Snapshot) -> None:
        self.start(run)
        if saved.get("origin", 0.0) != self._setup.design.origin:
            return  # its totals are measured from elsewhere, so the run starts again
        if len(saved["store0"]) != self._estimator.header_floats + saved["arms"]["used"][0]:
            return  # another version laid its stores out otherwise
        self._game[_GAME_STATE] = saved["game"][_GAME_STATE]
        state = [name for name in self._arms.dtype.names or () if name not in _ADDRESSES]
        self._arms[state] = saved["arms"][state]
        self._pulls[:] = saved["pulls"]
        self._rewards.restore(saved)
        self._feeds.restore(saved)

    def _refill(self, arm: int) -> None:
        self._feeds.refill(arm, self._rewards.draw(arm), self._last)
