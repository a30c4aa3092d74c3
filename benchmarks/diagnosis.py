"""Diagnosing a sweep beside the sweep itself: python -m benchmarks.diagnosis"""

from collections.abc import Iterator
from functools import partial

import numpy as np

import gd_core as gd
from benchmarks.core import built_in, seconds
from gd_core.arrays import Array
from gd_core.diagnosis import judge, remedies_for
from gd_core.objective import Objective
from gd_ui.gallery import GALLERY

#: Rates and steps: the usual sweep, a wide one, a long one, and the one that the app opens with.
SHAPES = ((121, 200), (1000, 200), (81, 1000), (81, 50))
#: Cheap to descend and dear to probe.
AWKWARD = ("|x|+|y|", "x-ln x+y^2", "sqrt(x)+y^2", "1/x+y^2", "y-sqrt(x+y)", "x^3+y^2", "cos(x+y)")


def problems() -> Iterator[tuple[str, Objective, Array | None, float]]:
    for name, example in GALLERY.items():
        yield name, gd.Function(example.formula), np.array(example.start), 20 * example.rate
    for formula in AWKWARD:
        yield formula, gd.Function(formula), np.array([1.3, 0.5]), 2.0
    for dataset, target, model in (("engel", "food spending", "linear"), ("hours", "passed", "logistic")):
        objective = built_in(dataset, target, model).model
        yield f"{dataset}, {model}", objective, None, 10 / objective.spectrum.L


def verdicts_and_fixes(runs: gd.Sweep) -> list[object]:
    """All that a page asks for. Unlike gd.diagnose, it remembers nothing between calls."""
    return [remedies_for(verdict, runs) for verdict in judge(runs)]


def main() -> None:
    print(f"{'Diagnosis / sweep, in ms':26}" + "".join(f"{f'{rates} rates × {steps}':>24}" for rates, steps in SHAPES))
    for name, objective, start, highest in problems():
        print(f"{name:26}", end="")
        for rates, steps in SHAPES:
            sweep = partial(gd.sweep, objective, start, np.geomspace(highest / 1e4, highest, rates), steps)
            judging, sweeping = seconds(partial(verdicts_and_fixes, sweep()), sweep)
            print(f"{1e3 * judging:9.1f} /{1e3 * sweeping:6.1f} {judging / sweeping:5.2f}×", end="")
        print()


if __name__ == "__main__":
    main()
