"""The one loop. It advances any number of lanes at once, each with its own start and rate."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import repeat
from typing import Any, Protocol

import numpy as np

from gd_core.arrays import EPSILON, Array, Indices, dot, whole_number
from gd_core.errors import InputError
from gd_core.lazy import lazy
from gd_core.objective import Objective
from gd_core.optimizers import Optimizer, Plain
from gd_core.schedules import Constant, Schedule

MAX_STEPS = 10_000_000
MAX_SEED = 2**32 - 1

#: Where a step begins: weights, value (if free), gradient, rate, optimiser state and batch rows.
Moment = tuple[Array, Array | None, Array, Any, dict[str, Any], Indices | None]


class Sloped(Protocol):
    def differentiate(self, w: Any) -> tuple[Any, Any]: ...


@dataclass(frozen=True)
class Recipe:
    """Everything about a run except its objective, start and rate."""

    steps: int
    maximize: bool = False
    optimizer: Optimizer = field(default_factory=Plain)
    schedule: Schedule = field(default_factory=Constant)
    batch_size: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "steps", whole_number(self.steps, "The number of steps", 0, MAX_STEPS))
        object.__setattr__(self, "seed", whole_number(self.seed, "The seed", 0, MAX_SEED))
        if self.maximize not in (True, False):
            raise InputError(f"maximize must be True or False, not {self.maximize!r}.")
        if not isinstance(self.optimizer, Optimizer):
            raise InputError("The optimizer must be one such as gd.Adam(), with its brackets.")
        if not isinstance(self.schedule, Schedule):
            raise InputError("The schedule must be one such as gd.Cosine(), with its brackets.")

    @property
    def sign(self) -> int:
        """Times this, the objective is always to be made smaller."""
        return -1 if self.maximize else 1

    @lazy
    def is_plain(self) -> bool:
        """Plain batch descent at a constant rate: the only kind that 2/L limits."""
        return self.optimizer == Plain() and self.schedule == Constant() and self.batch_size is None

    def work(self, objective: Objective, lanes: int) -> float:
        """Roughly the seconds that one step takes."""
        gradient = objective.work(lanes)
        if self.batch_size:
            gradient = 2.5e-5 + lanes * (3e-7 + self.batch_size * (1.2e-8 + 5e-10 * objective.size))
        operations = sum(line.count("$") for line in self.optimizer.rule.values()) or 20
        numbers = lanes * objective.size
        update = 2e-6 + 6e-9 * numbers + operations * (4e-7 + 1.5e-9 * numbers)
        return self.schedule.evaluations * (gradient + update)


def batches(rows: int, size: int, seed: int) -> Iterator[Indices]:
    """Each epoch deals every row once, in a fresh order. Its last batch may be smaller."""
    generator = np.random.default_rng(seed)
    while True:
        order = generator.permutation(rows)
        for first in range(0, rows, size):
            yield order[first : first + size]


def iterate(objective: Any, w: Any, base_rate: Any, recipe: Recipe) -> Iterator[Moment]:
    """The moment before each step, then the one after the last. Run it under `quiet()`.

    Without batches or a line search, the objective need only be `Sloped`.
    """
    update, rate_at, steps = recipe.optimizer.update, recipe.schedule.rate, recipe.steps
    maximize, searches = recipe.maximize, recipe.schedule.evaluations > 1
    dealt = batches(objective.rows, recipe.batch_size, recipe.seed) if recipe.batch_size else repeat(None)
    state: dict[str, Any] = {}
    trial: Any = None
    for t, rows in zip(range(steps + 1), dealt, strict=False):
        seen = objective if rows is None else objective.on_batch(rows)
        value, gradient = seen.differentiate(w)
        g = -gradient if maximize else gradient
        if searches:
            value = seen.evaluate(w) if value is None else value
            trial = partial(_try_rate, seen, recipe, w, value, g, t, state)
        rate = rate_at(base_rate, t, steps, trial)
        yield w, value, gradient, rate, state, rows
        w, state = update(w, g, rate, t + 1, **state)


def _try_rate(
    seen: Objective, recipe: Recipe, w: Array, value: Array, g: Array, t: int, state: Any, rate: Any
) -> tuple[Array, Array]:
    ahead, _ = recipe.optimizer.update(w, g, rate, t + 1, **state)
    rounding = 4 * EPSILON * np.abs(value)
    fall = recipe.sign * (value - seen.evaluate(ahead)) + rounding
    return fall[..., None], dot(g, w - ahead)[..., None]
