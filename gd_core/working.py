"""One step of a run with its numbers put in, as a student would work it by hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from inspect import signature
from itertools import islice
from string import Template
from typing import Any

import numpy as np

from gd_core.arrays import Array, Indices, quiet, same_points
from gd_core.lone import lone_form
from gd_core.loop import Moment, batches, iterate
from gd_core.notation import tex, tex_factor
from gd_core.optimizers import Optimizer
from gd_core.progress import report
from gd_core.regression import Regression
from gd_core.runs import Run


@dataclass(frozen=True, eq=False)
class Step:
    """The step that leaves the point reached after `number` steps."""

    run: Run
    number: int
    w: Array
    gradient: Array
    rate: float
    state: dict[str, Any]
    batch: Indices | None
    next_w: Array
    next_state: dict[str, Any]


def work_step(run: Run, number: int) -> Step:
    """Work a kept step. For a run's last point, it is the step that led there."""
    recipe, objective = run.recipe, run.objective
    number = max(0, min(number, int(run.steps[-1]) - 1))
    row = int(np.searchsorted(run.steps, number))
    with quiet():
        if len(recipe.optimizer.rule) == 1 and run.steps[row] == number:  # no state, so no need to replay
            w, rate, state, batch = run.path[row], run.rates_used[row], dict[str, Any](), None
            if recipe.batch_size:
                batch = next(islice(batches(objective.rows, recipe.batch_size, recipe.seed), number, None))
            gradient = (objective if batch is None else objective.on_batch(batch)).gradient(w)
        else:
            w, _, gradient, rate, state, batch = _replay(run, number)
        rate = float(np.ravel(rate)[0])
        next_w, next_state = recipe.optimizer.update(w, recipe.sign * gradient, rate, number + 1, **state)
    return Step(run, number, w, gradient, rate, state, batch, next_w, next_state)


def _replay(run: Run, number: int) -> Moment:
    """The moment before a step of this very run.

    A chaotic run turns a difference in rounding into another path. If a replay by itself strays from the record,
    the run is replayed just as it was made: beside the other lanes of its sweep.
    """
    recipe, runs = run.recipe, run.sweep
    ground, start, rate = lone_form(run.objective, run.path[0], run.rate, recipe, in_arrays=True)
    moment = _moment(iterate(ground, start, rate, recipe), number)
    if len(runs) == 1 or same_points(moment[0], run.path[run.steps == number]):
        return moment

    def own(numbers: Any) -> Any:
        return numbers[run.position] if np.ndim(numbers) == 2 else numbers

    moments = iterate(run.objective, runs.paths[:, 0].copy(), runs.rates[:, None], recipe)
    w, _, gradient, rate, state, batch = _moment(moments, number)
    return own(w), None, own(gradient), own(rate), {key: own(value) for key, value in state.items()}, batch


def _moment(moments: Iterator[Moment], number: int) -> Moment:
    for taken, _ in enumerate(islice(moments, number)):
        report("Replaying the run", taken / number)
    return next(moments)


def rule_lines(optimizer: Optimizer, maximize: bool = False) -> list[str]:
    """The update rule in symbols, with g for the gradient."""
    symbols = {name: f"{{{name}}}" for name in [*optimizer.rule, "g", "t"]} | {"rate": r"{\lambda}"}
    symbols |= {name: f"{{{allowed.latex}}}" for name, allowed in optimizer.ranges().items()}
    rules = _rules(optimizer, maximize)
    return [rf"{name} \leftarrow {Template(rule).substitute(symbols)}" for name, rule in rules.items()]


def _rules(optimizer: Optimizer, maximize: bool) -> dict[str, str]:
    if not maximize:
        return optimizer.rule
    if len(optimizer.rule) == 1:
        return {"w": optimizer.rule["w"].replace("- $rate", "+ $rate")}
    return {name: rule.replace("$g", "(-$g)") for name, rule in optimizer.rule.items()}


def worked_lines(step: Step, weight: int, name: str, digits: int = 6) -> list[str]:
    """The rule for one weight, called `name`, with the numbers put in and each line's result."""
    optimizer = step.run.recipe.optimizer

    def own(value: Any) -> float:
        return float(np.broadcast_to(value, step.w.shape)[weight])

    initial = {key: each.default for key, each in signature(optimizer.update).parameters.items()}
    before = {key: step.state.get(key, initial[key]) for key in step.next_state}
    known = before | {"w": step.w, "g": step.gradient, "rate": step.rate, "t": step.number + 1}
    known |= {setting: getattr(optimizer, setting) for setting in optimizer.ranges()}
    results, lines = step.next_state | {"w": step.next_w}, []
    for key, rule in _rules(optimizer, step.run.recipe.maximize).items():
        numbers = {symbol: f"{{{tex_factor(own(value), digits)}}}" for symbol, value in known.items()}
        worked = Template(rule).substitute(numbers)
        lines.append(rf"{name if key == 'w' else key} \leftarrow {worked} = {tex(own(results[key]), digits)}")
        known[key] = results[key]
    return lines


@dataclass(frozen=True, eq=False)
class RowWorking:
    """The first rows in full, and the rest summed. Arrays have a leading axis of rows."""

    rows: Indices
    x: Array
    #: Each of shape (rows, k).
    y: Array
    h: Array
    prediction: Array
    error: Array
    #: Each row's share of the gradient: `factor` × error × x. Shape (rows, weights).
    shares: Array
    factor: float
    others: int
    rest: Array
    penalty: Array


def work_rows(step: Step, shown: int = 8) -> RowWorking:
    """The shares of the shown rows, the rest and the penalty add up to the step's gradient."""
    model = step.run.objective
    assert isinstance(model, Regression)
    used = np.arange(model.rows) if step.batch is None else step.batch
    first, others = model.on_batch(used[:shown]), used[shown:]
    scale = model.scale * model.rows / len(used)
    factor = scale * model.error_factor
    with quiet():
        h = first.scores(step.w)
        prediction = model.link(h)
        error = (prediction - first.targets).T
        shares = (factor * error[:, :, None] * first.columns.T[:, None, :]).reshape(first.rows, -1)
        rest: Array = np.zeros(model.size)
        if len(others):
            rest = model.on_batch(others).variant(scale=scale, l2=0.0).gradient(step.w)
        penalty = model.penalty * step.w
    x, y = first.columns[:-1].T, first.targets.T
    return RowWorking(used[:shown], x, y, h.T, prediction.T, error, shares, factor, len(others), rest, penalty)
