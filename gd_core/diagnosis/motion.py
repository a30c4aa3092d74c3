"""Evidence from the recorded path alone, for all lanes at once. Each piece is worked out when a rule asks."""

import numpy as np

from gd_core.arrays import Array, Flags, dot, length, rounding_of
from gd_core.lazy import lazy
from gd_core.runs import Sweep, window_ends


def mean(rows: Array) -> Array:
    """The mean of each row, several times quicker than numpy's own for short rows."""
    return np.einsum("lr->l", rows) / rows.shape[1]


class Window:
    """Some consecutive steps. `heights` are values with the sign that makes lower better."""

    def __init__(self, runs: Sweep, first_step: int, last_step: int) -> None:
        last = int(runs.steps.searchsorted(last_step))
        rows = slice(last - (last_step - first_step), last + 1) if last_step else [0, 0]  # no steps: it stands still
        self.points, values = runs.paths[:, rows], runs.values[:, rows]
        self.heights = -values if runs.recipe.maximize else values

    @lazy
    def moves(self) -> Array:
        return self.points[:, 1:] - self.points[:, :-1]

    @lazy
    def strides(self) -> Array:
        return length(self.moves)

    @lazy
    def visible(self) -> Flags:
        """Near an optimum, the last digits jitter. That is neither a turn nor a rise."""
        return self.strides > 1e-12 * length(self.points[:, -1:])

    @lazy
    def turns(self) -> Flags:
        """For each stride after the first, whether it turns back on the one before."""
        return (dot(self.moves[:, 1:], self.moves[:, :-1]) < 0) & self.visible[:, 1:]


class Motion:
    """One entry for each lane."""

    def __init__(self, runs: Sweep) -> None:
        self._steps = runs.recipe.steps
        self.head, self.middle, self.tail = (Window(runs, *ends) for ends in window_ends(self._steps))
        self._first, self._last = self.head.heights[:, 0], self.tail.heights[:, -1]
        self._slack = rounding_of(self._first)
        self.started = np.isfinite(self._first)
        self.stopped = (runs.ends < self._steps) | ~self.started
        self.travelled = length(runs.paths[:, -1] - runs.paths[:, 0])
        #: It ended worse off than it began.
        self.worse = self._last > self._first + self._slack

    @lazy
    def _gained(self) -> Array:
        return mean(self.middle.heights) - mean(self.tail.heights)

    @lazy
    def falling(self) -> Flags:
        """It got better on the whole, and was still doing so at the end."""
        return ~self.worse & (self._gained >= -self._slack)

    @lazy
    def recovering(self) -> Flags:
        """It is better off at the end than halfway through."""
        return self._gained > self._slack

    @lazy
    def rises(self) -> Flags:
        """At the end its value goes up as well as down."""
        heights = self.tail.heights
        return ((heights[:, 1:] - heights[:, :-1] > rounding_of(heights[:, 1:])) & self.tail.visible).any(axis=1)

    @lazy
    def zigzags(self) -> Flags:
        """At the end its steps keep turning back."""
        return self.tail.turns.sum(axis=1) >= max(1, self.tail.turns.shape[1] // 3)

    @lazy
    def overshot(self) -> Flags:
        """Its first steps kept turning back."""
        head = self.head
        wide_turns = head.turns & (head.strides[:, 1:] > 5e-4 * head.strides[:, :1])
        return wide_turns.sum(axis=1) >= min(3, max(1, head.turns.shape[1]))

    @lazy
    def shrink(self) -> Array:
        """The last stride over the one two steps before."""
        strides = self.tail.strides
        return strides[:, -1] / strides[:, max(-3, -strides.shape[1])]

    @lazy
    def swing(self) -> Array:
        """The range of its values at the end."""
        return self.tail.heights.max(axis=1) - self.tail.heights.min(axis=1)

    @lazy
    def stalled(self) -> Flags:
        """It swings as widely at the end as halfway through, and is no better off."""
        as_wide = mean(self.tail.strides) >= 0.7 * mean(self.middle.strides)
        return as_wide & (self._gained <= self.swing + self._slack) & (self._steps >= 40)
