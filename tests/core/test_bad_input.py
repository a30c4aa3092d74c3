import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import gd_core as gd

F = gd.Function("x^2 + y^2")
X, Y = np.array([[1.0, 2], [2, 1], [3, 5], [4, 3]]), [0, 1, 0, 1]
FRAME, MODEL = pd.DataFrame(X, columns=["a", "b"]), gd.Linear(X, Y)

CALLS = {
    "zero rate": lambda: gd.descend(F, rate=0),
    "NaN rate": lambda: gd.descend(F, rate=np.nan),
    "several rates": lambda: gd.descend(F, rate=[0.1, 0.2]),
    "no rates": lambda: gd.sweep(F, rates=[]),
    "short start": lambda: gd.descend(F, 1),
    "missing start": lambda: gd.descend(F, (1, None)),
    "unequal lanes": lambda: gd.sweep(F, np.ones((2, 2)), [1, 2, 3]),
    "half a step": lambda: gd.descend(F, steps=2.5),
    "too much to record": lambda: gd.sweep(F, rates=np.ones(100), steps=10**7),
    "a class for an optimiser": lambda: gd.descend(F, optimizer=gd.Adam),
    "a word for a flag": lambda: gd.descend(F, maximize="no"),
    "text for an objective": lambda: gd.descend("x^2"),
    "batches of a function": lambda: gd.descend(F, batch_size=1),
    "empty batch": lambda: gd.descend(MODEL, batch_size=0),
    "large batch": lambda: gd.descend(MODEL, batch_size=5),
    "momentum of one": lambda: gd.Momentum(1),
    "huge momentum": lambda: gd.Momentum(10**400),
    "slice of a sweep": lambda: gd.sweep(F)[:1],
    "text feature": lambda: gd.Linear(FRAME.assign(c="x"), Y),
    "date feature": lambda: gd.Linear(np.array(["2020-01-01", "NaT"], "M8[D]"), [1, 2]),
    "missing feature": lambda: gd.Linear(FRAME.mask(FRAME > 4), Y),
    "transposed": lambda: gd.Linear(X.T, Y),
    "ragged y": lambda: gd.Linear(X, [1, 2, [3], 4]),
    "negative penalty": lambda: gd.Linear(X, Y, l2=-1),
    "half-mean classifier": lambda: gd.Logistic(X, Y, "half_mean"),
    "three classes": lambda: gd.Logistic(X, [0, 1, 2, 1]),
    "one class": lambda: gd.Softmax(X, ["a"] * 4),
    "NaN label": lambda: gd.Softmax(X, ["a", "b", "a", np.nan]),
    "NA label": lambda: gd.Softmax(X, pd.Series(["a", "b", "a", pd.NA], dtype="string")),
    "complex point": lambda: F.value(np.array([1j, 2])),
    "long point": lambda: MODEL.hessian([1, 2, 3, 4]),
    "a formula to diagnose": lambda: gd.diagnose("x^2"),
    "a path to fit": lambda: gd.fit("data.csv", "a"),
}


@pytest.mark.parametrize("name", CALLS)
def test_bad_input_gets_a_sentence(name):
    with pytest.raises(gd.InputError, match=r"\.$"):
        CALLS[name]()


def test_pandas_objects_work_as_arrays_do():
    run = gd.descend(gd.Linear(FRAME, pd.DataFrame(Y)), pd.Series([1, 2, 3]), 0.01)
    assert_array_equal(run.path, gd.descend(MODEL, (1, 2, 3), 0.01).path)
