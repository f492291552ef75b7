"""The standard variables whose sums can be drawn in one go."""

from dataclasses import dataclass

BRANCH, NORMAL, GAMMA, POISSON, UNIFORM = range(5)
NORMAL_FROM = 2.0**53
"""From this mean on, a gamma or Poisson variable is a normal one but for its last bit or two."""
LARGEST_COUNT = 1e9
"""NumPy's test for accepting a count loses digits past this."""


@dataclass(frozen=True)
class Summand:
    """`scale` times a standard variable of the kind, with this shape or rate."""

    kind: int
    scale: float
    shape: float = 1.0

    @property
    def mean(self) -> float:
        return self.scale * {NORMAL: 0.0, UNIFORM: 0.5}.get(self.kind, self.shape)

    @property
    def variance(self) -> float:
        return self.scale**2 * (1 / 12 if self.kind == UNIFORM else self.shape)

    @property
    def tail_scale(self) -> float:
        shares = {NORMAL: 0.0, GAMMA: 1.0, POISSON: 1 / 3, UNIFORM: 1 / 6}
        return abs(self.scale) * shares[self.kind]
