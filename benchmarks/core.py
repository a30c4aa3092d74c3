"""The numerical core beside the textbook numpy loop: python -m benchmarks.core"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

import gd_core as gd
from gd_core.arrays import Array, quiet
from gd_core.basins import find_basins
from gd_core.fitting import Training
from gd_core.loop import Recipe
from gd_core.plane import Plane
from gd_core.tables import make_design

STEPS = 200
ROWS, FEATURES, CLASSES = 100_000, 20, 5
HIMMELBLAU = "(x^2+y-11)^2+(x+y^2-7)^2"

Job = Callable[[], object]
#: The loss and its gradient at some weights.
Textbook = Callable[[Array], tuple[float, Array]]


def textbook_loop(problem: Textbook, w: Array, rate: float, steps: int) -> tuple[Array, list[float]]:
    losses = []
    for _ in range(steps):
        loss, gradient = problem(w)
        losses.append(loss)
        w = w - rate * gradient
    return w, losses


def himmelblau(w: Array) -> tuple[float, Array]:
    x, y = w
    gradient = [4 * x * (x**2 + y - 11) + 2 * (x + y**2 - 7), 2 * (x**2 + y - 11) + 4 * y * (x + y**2 - 7)]
    return (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2, np.array(gradient)


def linear(X: Array, y: Array, w: Array) -> tuple[float, Array]:
    error = X @ w - y
    return float(np.mean(error**2)), 2 * X.T.dot(error) / len(y)


def logistic(X: Array, y: Array, w: Array) -> tuple[float, Array]:
    f = 1 / (1 + np.exp(-(X @ w)))
    return -np.mean(y * np.log(f) + (1 - y) * np.log(1 - f)), X.T @ (f - y) / len(y)


def softmax(X: Array, Y: Array, W: Array) -> tuple[float, Array]:
    h = X @ W
    powers = np.exp(h - h.max(axis=1, keepdims=True))
    predicted = powers / powers.sum(axis=1, keepdims=True)
    return -np.sum(Y * np.log(predicted)) / len(Y), X.T @ (predicted - Y) / len(Y)


def seconds(*jobs: Job) -> list[float]:
    """The best time of each job. They take turns, so that a busy moment costs them alike."""
    times: list[list[float]] = []
    began = time.perf_counter()
    while len(times) < 3 or time.perf_counter() - began < 0.5:
        times.append([])
        for job in jobs:
            start = time.perf_counter()
            job()
            times[-1].append(time.perf_counter() - start)
    return [min(each) for each in zip(*times, strict=True)]


@dataclass(frozen=True)
class Race:
    name: str
    ours: Job
    textbook: Job
    target: float
    #: The textbook loop takes as long at every rate, so it is timed once and multiplied.
    rates: int = 1


def with_bias(X: Array) -> Array:
    return np.column_stack([X, np.ones(len(X))])


def races() -> Iterator[Race]:
    function, start, rates = gd.Function(HIMMELBLAU), np.array([1.0, 0.5]), np.geomspace(1e-5, 0.01, 121)
    by_hand = partial(textbook_loop, himmelblau, start, 0.01, STEPS)
    yield Race("One run, function", lambda: gd.descend(function, start, 0.01, STEPS), by_hand, 2)
    yield Race("121 rates, function", lambda: gd.sweep(function, start, rates, STEPS), by_hand, 15, 121)

    random = np.random.default_rng(0)
    X = random.normal(size=(ROWS, FEATURES))
    y = X @ random.normal(size=FEATURES) + random.normal(size=ROWS)
    zeros, A = np.zeros(FEATURES + 1), with_bias(X)
    small = gd.Linear(X[:100, :2], y[:100], "mean")
    by_hand = partial(textbook_loop, partial(linear, with_bias(X[:100, :2]), y[:100]), zeros[:3], 0.1, STEPS)
    yield Race("One run, linear, 100 × 2", lambda: gd.descend(small, None, 0.1, STEPS), by_hand, 2)
    passed = (y + random.logistic(size=ROWS) > 0).astype(float)
    few = gd.Logistic(X[:100, :2], passed[:100], "mean")
    by_hand = partial(textbook_loop, partial(logistic, with_bias(X[:100, :2]), passed[:100]), zeros[:3], 0.1, STEPS)
    yield Race("One run, logistic, 100 × 2", lambda: gd.descend(few, None, 0.1, STEPS), by_hand, 2)

    size = f"{ROWS:,} × {FEATURES}"
    yield Race(
        f"121 rates, linear, {size}",
        lambda: gd.sweep(gd.Linear(X, y, "mean"), None, 50 * rates, STEPS),
        partial(textbook_loop, partial(linear, A, y), zeros, 0.1, STEPS),
        200,
        121,
    )
    yield Race(
        f"One run, logistic, {size}",
        lambda: gd.descend(gd.Logistic(X, passed, "mean"), None, 0.1, STEPS),
        partial(textbook_loop, partial(logistic, A, passed), zeros, 0.1, STEPS),
        2,
    )
    labels = (X[:, :CLASSES] + random.gumbel(size=(ROWS, CLASSES))).argmax(axis=1)
    one_hot, matrix = np.eye(CLASSES)[labels], np.zeros((FEATURES + 1, CLASSES))
    yield Race(
        f"One run, softmax, {size}",
        lambda: gd.descend(gd.Softmax(X, labels, "mean"), None, 0.1, STEPS),
        partial(textbook_loop, partial(softmax, A, one_hot), matrix, 0.1, STEPS),
        2,
    )


def built_in(dataset: str, target: str, model: str) -> Training:
    design = make_design(gd.load_dataset(dataset), target=target, features=None, model=model)  # type: ignore[arg-type]
    return Training.of(design, model)


def main() -> None:
    print(f"{'Beside the textbook loop':36}{'ours':>10}{'textbook':>12}{'ratio':>9}{'target':>8}")
    for race in races():
        with quiet():
            ours, once = seconds(race.ours, race.textbook)
        theirs = once * race.rates
        print(f"{race.name:36}{1e3 * ours:7.2f} ms{1e3 * theirs:9.1f} ms{theirs / ours:8.1f}×{race.target:7}×")

    grid = np.stack(np.meshgrid(*[np.linspace(-5, 5, 100)] * 2), axis=-1)
    digits = built_in("digits", "digit", "softmax").model
    basins, plane = seconds(
        partial(find_basins, gd.Function(HIMMELBLAU), grid, 0.005, Recipe(STEPS)), lambda: Plane.of(digits.remade())
    )
    print(f"\nBasin map, 100 × 100, {STEPS} steps: {basins:.3f} s (target 0.3)")
    print(f"Reference, spectrum and plane of the digits: {plane:.3f} s (target 0.4)")


if __name__ == "__main__":
    main()
