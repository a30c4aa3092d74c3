"""The parts that a verdict's sentence is filled with, written for many lanes at once."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat
from string import Formatter

import numpy as np

from gd_core.arrays import Array, Indices
from gd_core.diagnosis.motion import Motion
from gd_core.diagnosis.terrain import Terrain
from gd_core.notation import number, numbers
from gd_core.runs import Sweep


@lru_cache(maxsize=128)
def _pieces(template: str) -> list[tuple[str, str | None]]:
    return [(words, name) for words, name, _, _ in Formatter().parse(template)]


def _steps(count: int) -> str:
    return f"{count:,} step" + "s" * (count != 1)


class Phrases:
    """Each {name} of a template is an attribute here: the same words for every lane, or a method of the lanes."""

    def __init__(self, runs: Sweep, motion: Motion, terrain: Terrain) -> None:
        self._runs, self._motion, self._terrain = runs, motion, terrain
        self.F = runs.objective.symbol
        self.steps = _steps(runs.recipe.steps)
        self.batch_size = f"{runs.recipe.batch_size or 0:,}"
        self.best, self.worst, self.falling = (
            ("maximum", "minimum", "rising") if runs.recipe.maximize else ("minimum", "maximum", "falling")
        )

    def fill(self, template: str, lanes: Indices) -> Iterator[str]:
        columns: list[Iterable[str]] = []
        words = ""
        for more, name in _pieces(template):
            phrase = getattr(self, name) if name else ""
            if isinstance(phrase, str):
                words += more + phrase
            else:
                columns += [repeat(words + more), phrase(lanes)]
                words = ""
        return map("".join, zip(*columns, repeat(words, len(lanes)), strict=False))

    def change(self, lanes: Indices, digits: int = 4) -> list[str]:
        """With as many digits as it takes to tell the two values apart."""
        firsts, lasts = self._runs.values[lanes, 0].tolist(), self._runs.values[lanes, -1].tolist()
        befores = [number(firsts[0], digits)] * len(lanes) if len(set(firsts)) == 1 else numbers(firsts, digits)
        afters = numbers(lasts, digits)
        changes = [f"{self.F} has gone from {was} to {now}" for was, now in zip(befores, afters, strict=True)]
        if alike := [i for i, now in enumerate(afters) if now == befores[i]]:
            finer = self.change(lanes[alike], digits + 2) if digits < 8 else None
            for position, i in enumerate(alike):
                changes[i] = finer[position] if finer else f"{self.F} is still {afters[i]}"
        return changes

    def value(self, lanes: Indices) -> list[str]:
        return numbers(self._runs.values[lanes, -1].tolist(), 6 if self._runs.objective.rows else 4)

    def _points(self, points: Array) -> list[str]:
        if getattr(self._runs.objective, "of_x_alone", False):
            return [f"x = {x}" for x in numbers(points[:, 0].tolist())]
        written = numbers(points.ravel().tolist())
        return [f"({x}, {y})" for x, y in zip(written[::2], written[1::2], strict=True)]

    def place(self, lanes: Indices) -> list[str]:
        return self._points(self._runs.paths[lanes, -1])

    def resting_place(self, lanes: Indices) -> list[str]:
        """Digits far below the tolerance of the stopping test would only distract."""
        points = self._runs.paths[lanes, -1]
        sizes = np.abs(points)
        scale = np.maximum(self._motion.travelled[lanes], np.maximum(sizes[:, 0], sizes[:, 1]))
        points[sizes < 1e-6 * scale[:, None]] = 0
        return self._points(points)

    def beyond(self, lanes: Indices) -> list[str]:
        return self._points(self._runs.beyond[lanes])

    def pole(self, lanes: Indices) -> list[str]:
        return self._points(self._terrain.pole[lanes])

    def arrival(self, lanes: Indices) -> list[str]:
        return [f"by step {step:,}" if step else "from the start" for step in self._terrain.settled_at[lanes].tolist()]

    def last_step(self, lanes: Indices) -> list[str]:
        return [f"{end:,}" for end in self._runs.ends[lanes].tolist()]

    def next_step(self, lanes: Indices) -> list[str]:
        return [f"{end + 1:,}" for end in self._runs.ends[lanes].tolist()]

    def steps_taken(self, lanes: Indices) -> list[str]:
        ends, stopped = self._runs.ends[lanes].tolist(), self._motion.stopped[lanes].tolist()
        return [
            f"{_steps(end)}, then overflows" if early else self.steps for end, early in zip(ends, stopped, strict=True)
        ]

    def rate(self, lanes: Indices) -> list[str]:
        return numbers(self._runs.rates[lanes].tolist(), 6)

    def rate_halfway(self, lanes: Indices) -> list[str]:
        return numbers(self._runs.rates_halfway[lanes].tolist(), 2)

    def limit(self, lanes: Indices) -> Iterable[str]:
        """A clause on 2/L, where it applies and explains."""
        if not (self._runs.objective.quadratic and self._runs.recipe.is_plain):
            return repeat("")
        L = self._terrain.L[lanes]
        clauses = {each: f" (plain descent needs λ < 2/L = {number(2 / each, 5)})" for each in set(L.tolist()) if each}
        return [clauses.get(each, "") for each in (L * (self._runs.rates[lanes] * L >= 2 - 1e-6)).tolist()]

    def slope(self, lanes: Indices) -> list[str]:
        return numbers(self._terrain.slope[lanes].tolist(), 2)

    def kappa(self, lanes: Indices) -> list[str]:
        return numbers((self._terrain.L[lanes] / self._terrain.mu[lanes]).tolist(), 3)

    def lowest(self, lanes: Indices) -> list[str]:
        return numbers(self._motion.tail.heights[lanes].min(axis=1).tolist(), 5)

    def highest(self, lanes: Indices) -> list[str]:
        return numbers(self._motion.tail.heights[lanes].max(axis=1).tolist(), 5)

    def least(self, lanes: Indices) -> list[str]:
        return numbers((self._runs.values[lanes, -1] - self._terrain.gap[lanes]).tolist(), 5)
