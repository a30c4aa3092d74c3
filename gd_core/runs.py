"""What a descent leaves behind."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gd_core.arrays import Array, Indices
from gd_core.errors import InputError
from gd_core.lazy import lazy
from gd_core.loop import Recipe
from gd_core.objective import Objective

#: The diagnosis reads this many consecutive steps at the start, the middle and the end of a run.
WINDOW = 16


def window_ends(steps: int) -> list[tuple[int, int]]:
    return [(max(0, last - WINDOW), last) for last in (min(steps, WINDOW), steps // 2, steps)]


def kept_steps(steps: int, about: int) -> Indices:
    """Which steps to keep of a long run: the early ones, the diagnosis's windows, and spread pairs.

    Pairs, because every other step of a zigzag would look like a calm path.
    """
    if steps <= about:
        return np.arange(steps + 1)
    early = about // 4
    spread = np.concatenate([np.geomspace(early + 1, steps, about // 8), np.linspace(1, steps, about // 6)])
    pairs = spread.astype(np.intp)
    windows = (np.arange(first, last + 1) for first, last in window_ends(steps))
    return np.unique(np.concatenate([np.arange(early + 1), pairs, pairs - 1, *windows]))


@dataclass(frozen=True, eq=False)
class Sweep:
    """Many runs side by side: `sweep[i]` is one of them.

    A lane that stopped early repeats its last finite row from then on.
    """

    objective: Objective
    recipe: Recipe
    rates: Array
    #: The step number of each kept row.
    steps: Indices
    #: Shape (lanes, rows, weights).
    paths: Array
    #: Shape (lanes, rows), as is `rates_used`, the rate of the step that leaves each row.
    values: Array
    rates_used: Array
    #: The last step of each lane at which all was finite.
    ends: Indices
    #: For a lane that stopped early, the point that it could not use.
    beyond: Array

    def __len__(self) -> int:
        return len(self.rates)

    def __getitem__(self, lane: int) -> "Run":
        if not isinstance(lane, int | np.integer):
            raise InputError("A sweep gives one run at a time, by its position. For several, use list(runs).")
        return Run(self, range(len(self))[lane])

    def __iter__(self) -> Iterator["Run"]:
        return (Run(self, lane) for lane in range(len(self)))

    def part(self, first: int, beyond: int) -> "Sweep":
        if first == 0 and beyond >= len(self):
            return self
        per_lane = ("rates", "paths", "values", "rates_used", "ends", "beyond")
        return replace(self, **{name: getattr(self, name)[first:beyond] for name in per_lane})

    @property
    def rates_halfway(self) -> Array:
        return self.rates_used[:, self.steps.searchsorted(self.recipe.steps // 2)]


class Run:
    """One descent. Row 0 is the start; the rows end early if a number stopped being finite."""

    def __init__(self, sweep: Sweep, position: int) -> None:
        self.sweep, self.position = sweep, position
        self.objective, self.recipe = sweep.objective, sweep.recipe

    @property
    def rate(self) -> float:
        return float(self.sweep.rates[self.position])

    @property
    def lane(self) -> Sweep:
        """This run as a sweep of its own."""
        return self.sweep.part(self.position, self.position + 1)

    @lazy
    def steps(self) -> Indices:
        end = self.sweep.ends[self.position]
        return np.minimum(self.sweep.steps[: self.sweep.steps.searchsorted(end) + 1], end)

    @lazy
    def path(self) -> Array:
        return self.sweep.paths[self.position, : len(self.steps)]

    @lazy
    def values(self) -> Array:
        return self.sweep.values[self.position, : len(self.steps)]

    @lazy
    def rates_used(self) -> Array:
        return self.sweep.rates_used[self.position, : len(self.steps)]

    def __repr__(self) -> str:
        return f"<Run of {self.steps[-1]:,} steps at rate {self.rate:g}, ending at {self.values[-1]:g}>"
