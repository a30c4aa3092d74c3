"""Whether typed numbers are some expected numbers, given the digits that were typed."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Array, Flags, quiet
from gd_core.practice.answers import Asked
from gd_core.regression import Classifier
from gd_core.typed import Typed
from gd_core.working import Step

#: Rounding may cost this share of an entry, and of the distance that a weight moves.
_SHARE_OF_ENTRY = 0.05
_SHARE_OF_MOVE = 0.25
#: A small entry beside large ones may be given to two decimals like them.
_TWO_DECIMALS = 0.005
_SHARE_OF_LARGEST = 0.02
#: How far a probability kept to three decimals may be out.
_PROBABILITY_ERROR = 0.0005


@dataclass(frozen=True, eq=False)
class Attempt:
    """Each test takes the expected numbers and answers entry by entry."""

    values: Array
    slack: Array
    #: What the computer's own rounding may amount to.
    noise: float
    #: What rounding the probabilities along the way may amount to.
    drift: Array
    #: The old weights, if the numbers are new weights.
    origin: Array | None

    @staticmethod
    def of(typed: list[Typed], step: Step, asked: Asked) -> "Attempt":
        count, per_gradient = len(typed), 1.0 if asked == "gradient" else step.rate
        size = max(np.abs(step.w).max(), per_gradient * np.abs(step.gradient).max())
        return Attempt(
            np.array([each.value for each in typed]),
            np.array([each.slack for each in typed]),
            noise=1e-12 * float(size) + 1e-14,
            drift=per_gradient * _gradient_drift(step)[:count],
            origin=step.w[:count] if asked == "weights" else None,
        )

    def equals(self, expected: Array) -> Flags:
        return np.abs(self.values - expected) <= self.noise

    def rounds(self, expected: Array) -> Flags:
        """Whether rounding, or cutting off the later digits, could give what was typed."""
        leeway = self.noise + self.drift
        rounded = np.abs(self.values - expected) <= self.slack + leeway
        cut_off = np.abs(expected) - np.abs(self.values)
        same_sign = np.sign(self.values) * np.sign(expected) >= 0
        return rounded | (same_sign & (cut_off > 0) & (cut_off < 2 * self.slack + self.drift - self.noise))

    def is_near(self, expected: Array) -> Flags:
        """Whether enough is left after rounding: 0 is 0.4 rounded, but says nothing of it."""
        near = self._within(_SHARE_OF_ENTRY, expected, expected)
        if self.origin is None:
            return near
        return near & self._within(_SHARE_OF_MOVE, expected - self.origin, expected)

    def _within(self, share: float, sizes: Array, expected: Array) -> Flags:
        negligible = min(_TWO_DECIMALS, _SHARE_OF_LARGEST * np.abs(sizes).max())
        return np.abs(self.values - expected) <= np.maximum(share * np.abs(sizes), negligible) + self.noise

    def can_separate(self, one: Array, other: Array) -> bool:
        """Whether more digits would tell two answers apart."""
        return bool((np.abs(one - other) > 2 * (self.noise + self.drift)).any())


def _gradient_drift(step: Step) -> Array:
    model = step.run.objective
    if not isinstance(model, Classifier):
        return np.zeros(model.size)
    with quiet():
        probabilities = model.link(model.scores(step.w))
    needs_rounding = np.abs(probabilities - probabilities.round(3)) > 1e-12
    return _PROBABILITY_ERROR * model.scale * (needs_rounding @ np.abs(model.columns.T)).ravel()
