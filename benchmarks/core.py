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
from gd_core.regression import Regression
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
    for steps in (50, 5000):
        ours, theirs = partial(gd.descend, function), partial(textbook_loop, himmelblau)
        yield Race(
            f"The same, {steps:,} steps", partial(ours, start, 0.01, steps), partial(theirs, start, 0.01, steps), 2
        )
    yield Race("121 rates, function", lambda: gd.sweep(function, start, rates, STEPS), by_hand, 15, 121)

    random = np.random.default_rng(0)
    X = random.normal(size=(ROWS, FEATURES))
    y = X @ random.normal(size=FEATURES) + random.normal(size=ROWS)
    yield Race(
        f"121 rates, linear, {ROWS:,} × {FEATURES}",
        lambda: gd.sweep(gd.Linear(X, y, "mean"), None, 50 * rates, STEPS),
        partial(textbook_loop, partial(linear, with_bias(X), y), np.zeros(FEATURES + 1), 0.1, STEPS),
        200,
        121,
    )
    passed = (y + random.logistic(size=ROWS) > 0).astype(float)
    labels = (X[:, :CLASSES] + random.gumbel(size=(ROWS, CLASSES))).argmax(axis=1)
    for model, by_the_book, given, encoded in (
        (gd.Linear, linear, y, y),
        (gd.Logistic, logistic, passed, passed),
        (gd.Softmax, softmax, labels, np.eye(CLASSES)[labels]),
    ):
        for m, n in ((100, 2), (3_000, 5), (ROWS, FEATURES)):
            part, zeros = X[:m, :n].copy(), np.zeros((n + 1, *encoded.shape[1:]))
            yield Race(
                f"One run, {by_the_book.__name__}, {m:,} × {n}",
                partial(build_and_descend, model, part, given[:m]),
                partial(textbook_loop, partial(by_the_book, with_bias(part), encoded[:m]), zeros, 0.1, STEPS),
                2,
            )


def build_and_descend(model: type[Regression], X: Array, y: Array) -> gd.Run:
    return gd.descend(model(X, y, "mean"), None, 0.1, STEPS)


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
