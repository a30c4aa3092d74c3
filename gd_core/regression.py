"""One linear model with three pointwise losses.

    scores    h = W x                       x ends in 1, so the bias is the last weight
    value     c Σ_j loss(h_j, y_j) + α/2 Σ w²    c is 1, 1/m or 1/2m; the bias is not penalised
    gradient  c Σ_j ∂loss/∂h_j x_j + α w

W has one row (k = 1), or one per class for softmax, and is flattened into the weights.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core import losses
from gd_core.arrays import Array, Indices, finite_array, quiet
from gd_core.errors import InputError
from gd_core.lazy import lazy
from gd_core.objective import Objective
from gd_core.progress import report
from gd_core.reference import Reference, least_squares, newton
from gd_core.scaling import Scaling
from gd_core.spectrum import Spectrum, triangular_factor
from gd_core.tables import MAX_CLASSES

# Scores are worked on in pieces that stay in the processor's cache.
_PIECE = 1 << 16
_PIECE_OF_ONE_LANE = 1 << 17


def _labels(y: ArrayLike) -> NDArray[Any]:
    try:
        labels = np.asarray(y)
        # Among text, numpy would turn a NaN into a class called "nan".
        entries = np.asarray(y, dtype=object).ravel().tolist() if labels.dtype.kind in "OU" else []
        missing = any(entry is None or entry != entry for entry in entries)
    except ValueError:
        raise InputError("y must be a flat list, with one value for each row.") from None
    except TypeError:  # pandas' NA will not say whether it equals itself
        missing = True
    if missing:
        raise InputError("y has a missing value. Leave its row out.")
    return labels


def _scores(w: Array, columns: Array, outputs: int) -> Array:
    """h of shape (..., k, m), by one matrix product however many lanes there are."""
    width, m = columns.shape
    return (w.reshape(-1, width) @ columns).reshape((*w.shape[:-1], outputs, m))


class Regression(Objective):
    loss: Callable[[Array, Array], tuple[Array, Array]]
    reductions: ClassVar[tuple[str, ...]] = ("sum", "mean")
    #: The most that the pointwise loss can curve.
    steepest_bend: ClassVar[float]
    #: ∂loss/∂h is this times the error, prediction − y.
    error_factor: ClassVar[float] = 1
    symbol = "J"

    def __init__(self, X: ArrayLike, y: ArrayLike, reduction: str = "sum", l2: float = 0.0) -> None:
        features = finite_array(X, "The features X")
        features = features[:, None] if features.ndim == 1 else features
        if features.ndim != 2 or not len(features):
            raise InputError("X must be a table with one row for each sample, and at least one row.")
        if reduction not in self.reductions:
            raise InputError(f"The reduction must be {' or '.join(self.reductions)}, not {reduction!r}.")
        if (strength := finite_array(l2, "The L2 penalty")).ndim or strength < 0:
            raise InputError("The L2 penalty must be one number, zero or more.")
        self.rows, n = features.shape
        labels = _labels(y)
        if labels.shape not in ((self.rows,), (self.rows, 1)):
            raise InputError(f"X has {self.rows:,} rows, so y needs as many values, not shape {labels.shape}.")
        self.classes: tuple[Any, ...] = ()
        #: Shape (k, m).
        self.targets = self._encode(labels.ravel())
        #: Shape (n + 1, m): the features, then a row of ones.
        self.columns = np.ones((n + 1, self.rows))
        for first in range(0, self.rows, 1024):
            self.columns[:n, first : first + 1024] = features[first : first + 1024].T
        if max(self.columns.max(), -self.columns.min(), np.abs(self.targets).max()) > 1e150:
            raise InputError("The data hold a number beyond 1e150, whose square would overflow.")
        self.reduction, self.l2 = reduction, float(l2)
        self.scale = {"sum": 1.0, "mean": 1 / self.rows, "half_mean": 0.5 / self.rows}[reduction]
        self.outputs = len(self.targets)
        self.size = self.outputs * (n + 1)
        self.penalty = np.tile([self.l2] * n + [0.0], self.outputs)

    @abstractmethod
    def _encode(self, y: NDArray[Any]) -> Array: ...

    @abstractmethod
    def link(self, h: Array) -> Array:
        """Scores to predictions: h itself, f or ȳ. Run it under `quiet()`."""

    @abstractmethod
    def _bend(self, h: Array) -> Array:
        """The diagonal part of ∂²loss/∂h²."""

    @lazy
    def factor(self) -> Array:
        """R of the QR factorisation of [X 1]."""
        return triangular_factor(self.columns)

    @lazy
    def spectrum(self) -> Spectrum:
        return Spectrum.of(self)

    @lazy
    def reference(self) -> Reference:
        """The optimum by a direct solver, to show beside a descent."""
        return newton(self)

    @lazy
    def is_standardized(self) -> bool:
        scaling = Scaling.standard(self.columns[:-1].T)
        return np.allclose(scaling.centre, 0, atol=1e-6) and np.allclose(scaling.spread, 1)

    @property
    def has_usual_loss(self) -> bool:
        """Not so in a variant that shows a mistake."""
        return self.loss is type(self).loss

    def remade(self, standardize: bool = False, l2: float | None = None) -> Self:
        """The same data as a new problem."""
        X = self.columns[:-1].T
        y = self.targets[0] if self.outputs == 1 else np.array(self.classes)[self.targets.argmax(axis=0)]
        X = Scaling.standard(X).apply(X) if standardize else X
        return type(self)(X, y, self.reduction, self.l2 if l2 is None else l2)

    def variant(self, **changes: Any) -> Self:
        """A copy with some attributes replaced and nothing cached."""
        other = object.__new__(type(self))
        cached = ("factor", "spectrum", "reference", "is_standardized", "_summary", "_reduced")
        vars(other).update({k: v for k, v in vars(self).items() if k not in cached} | changes)
        return other

    def on_batch(self, rows: Indices) -> Self:
        scale = self.scale * self.rows / len(rows)
        columns, targets = self.columns.take(rows, axis=1), self.targets.take(rows, axis=1)
        return self.variant(columns=columns, targets=targets, rows=len(rows), scale=scale, _is_batch=True)

    def matrix(self, w: Array) -> Array:
        """Weights as (..., k, n + 1)."""
        return w.reshape(*w.shape[:-1], self.outputs, len(self.columns))

    def scores(self, w: Array) -> Array:
        """h for every row, of shape (..., k, m)."""
        return _scores(w, self.columns, self.outputs)

    def data(self) -> tuple[Array, Array]:
        """The columns and targets to work on: the table's own, or fewer that give the same sums."""
        return self.columns, self.targets

    def _tiles(self, lanes: int, m: int) -> Iterator[tuple[slice, slice]]:
        """Which lanes and which rows to take together."""
        rows = min(m, _PIECE_OF_ONE_LANE // self.outputs)
        together = max(1, _PIECE // (rows * self.outputs))
        for low in range(0, m, rows):
            if lanes * m * self.size > 3e8:
                report("Working through the rows", low / m)
            for first in range(0, lanes, together):
                yield slice(first, first + together), slice(low, low + rows)

    def pieces(self, lanes: Array, columns: Array) -> Iterator[tuple[slice, slice, Array]]:
        """Which lanes, which rows, and their scores."""
        for these, some in self._tiles(len(lanes), columns.shape[1]):
            yield these, some, _scores(lanes[these], columns[:, some], self.outputs)

    def _sums(self, w: Array, columns: Array, targets: Array, with_gradient: bool) -> tuple[Any, Any]:
        """Σ loss and Σ ∂loss/∂h x over some rows."""
        loss, slope = self.loss(_scores(w, columns, self.outputs), targets)
        if not with_gradient:
            return loss, 0.0
        return loss, (columns @ slope.reshape(-1, columns.shape[1]).T).T.reshape(w.shape)

    def _pass(self, w: Array, with_gradient: bool) -> tuple[Array, Array]:
        columns, targets = self.data()
        if w.size // self.size * targets.size <= _PIECE:
            value, gradient = self._sums(w, columns, targets, with_gradient)
        else:
            lanes = w.reshape(-1, self.size)
            value, gradient = np.zeros(len(lanes)), np.zeros(lanes.shape)
            for these, some in self._tiles(len(lanes), columns.shape[1]):
                loss, slope = self._sums(lanes[these], columns[:, some], targets[:, some], with_gradient)
                value[these] += loss
                gradient[these] += slope
            value, gradient = value.reshape(w.shape[:-1]), gradient.reshape(w.shape)
        if self.scale != 1:
            value, gradient = self.scale * value, self.scale * gradient
        if self.l2:
            value, gradient = value + w**2 @ self.penalty / 2, gradient + self.penalty * w
        return value, gradient

    def evaluate(self, w: Array) -> Array:
        return self._pass(w, with_gradient=False)[0]

    def differentiate(self, w: Array) -> tuple[Array, Array]:
        return self._pass(w, with_gradient=True)

    def hessian(self, w: Array) -> Array:
        w, (columns, _) = self._weights(w), self.data()
        lanes, k, width = w.reshape(-1, self.size), self.outputs, len(columns)
        total = np.zeros((len(lanes), k, width, k, width))
        with quiet():
            for these, some, h in self.pieces(lanes, columns):
                x = columns[:, some]
                bent = self._bend(h)[:, :, None, :] * x
                for q in range(k):
                    total[these, q, :, q, :] += bent[:, q] @ x.T
                if k > 1:  # the classes of a softmax pull on each other
                    flat = bent.reshape(len(h), self.size, -1)
                    total[these] -= (flat @ flat.swapaxes(1, 2)).reshape(-1, k, width, k, width)
            return self.scale * total.reshape(*w.shape, self.size) + np.diag(self.penalty)

    def curvature_along(self, w: Array, direction: Array) -> float:
        """dᵀHd, without forming H."""
        columns, _ = self.data()
        change, bend = self.matrix(direction) @ columns, self._bend(self.matrix(w) @ columns)
        if self.outputs > 1:
            change -= (bend * change).sum(axis=0)
        return float(self.scale * (bend * change**2).sum() + direction**2 @ self.penalty)

    def work(self, lanes: int) -> float:
        m = self.data()[0].shape[1]
        return 1.3e-5 + m * len(self.columns) * 4e-10 + lanes * m * (1.1e-8 * self.outputs + 1.5e-10 * self.size)


class Linear(Regression):
    """E = Σ (y − h)²."""

    loss = staticmethod(losses.squared_error)
    reductions = ("sum", "mean", "half_mean")
    steepest_bend = 2.0
    error_factor = 2
    symbol = "E"
    quadratic = True
    _is_batch = False

    def _encode(self, y: NDArray[Any]) -> Array:
        return finite_array(y, "The targets y")[None]

    def link(self, h: Array) -> Array:
        return h

    def _bend(self, h: Array) -> Array:
        return np.full_like(h, 2.0)

    @lazy
    def _summary(self) -> Array:
        """R of [X 1 y]. Its n + 2 rows have the same squared error as the m rows, for any weights."""
        return triangular_factor(self.columns, self.targets)

    @lazy
    def factor(self) -> Array:
        return self._summary[:, :-1]

    def data(self) -> tuple[Array, Array]:
        if self._is_batch or self.rows <= 32:  # small tables keep the very digits of work by hand
            return self.columns, self.targets
        return self._reduced

    @lazy
    def _reduced(self) -> tuple[Array, Array]:
        return self.factor.T.copy(), self._summary[None, :, -1].copy()

    @lazy
    def reference(self) -> Reference:
        return least_squares(self, self._summary[:, -1])


class Classifier(Regression):
    def _classes_of(self, y: NDArray[Any]) -> Indices:
        if y.dtype.kind in "fc":
            finite_array(y, "The labels y")
        try:
            classes, indices = np.unique(y, return_inverse=True)
        except TypeError:
            raise InputError("The labels y must be all numbers or all text, with none missing.") from None
        if len(classes) < 2:
            raise InputError("y holds one class only, so there is nothing to tell apart.")
        if len(classes) > MAX_CLASSES:
            raise InputError(f"y holds {len(classes):,} different values; the limit is {MAX_CLASSES} classes.")
        self.classes = tuple(classes.tolist())
        return indices

    def choose(self, h: Array) -> Indices:
        """The class that scores of shape (..., k, m) predict. A tie goes to the first."""
        if self.outputs == 1:
            return (h[..., 0, :] > 0).astype(np.intp)
        chosen, best = np.zeros_like(h[..., 0, :], dtype=np.intp), h[..., 0, :]
        for q in range(1, self.outputs):  # far quicker than argmax along a short middle axis
            np.maximum(chosen, (h[..., q, :] > best) * q, out=chosen)
            best = np.maximum(best, h[..., q, :])
        return chosen

    def confusion(self, w: Array) -> Indices:
        """Counts of shape (..., actual class, predicted class)."""
        k, lanes = len(self.classes), w.reshape(-1, self.size)
        counts, actual = np.zeros((len(lanes), k * k), dtype=np.intp), self.choose(self.targets) * k
        with quiet():
            for these, some, h in self.pieces(lanes, self.columns):
                cells = self.choose(h) + actual[some] + np.arange(len(h))[:, None] * k * k
                counts[these] += np.bincount(cells.ravel(), minlength=len(h) * k * k).reshape(len(h), -1)
        return counts.reshape(*w.shape[:-1], k, k)


class Logistic(Classifier):
    """J = −Σ [y log f + (1 − y) log(1 − f)]. Of two labels other than 0 and 1, the later is 1."""

    loss = staticmethod(losses.log_loss)
    steepest_bend = 0.25

    def _encode(self, y: NDArray[Any]) -> Array:
        if y.dtype.kind in "biuf" and ((y == 0) | (y == 1)).all():
            self.classes = (0, 1)
            return y.astype(float)[None]
        indices = self._classes_of(y)
        if len(self.classes) > 2:
            raise InputError(f"y holds {len(self.classes)} classes, but logistic takes two. Use softmax.")
        return indices.astype(float)[None]

    def link(self, h: Array) -> Array:
        return losses.sigmoid(h)

    def _bend(self, h: Array) -> Array:
        odds = np.exp(-np.abs(h))
        return odds / (1 + odds) ** 2


class Softmax(Classifier):
    """J = −Σ Σ y log ȳ. The weights are k rows of n + 1, flattened, with the classes sorted."""

    loss = staticmethod(losses.cross_entropy)
    steepest_bend = 0.5

    def _encode(self, y: NDArray[Any]) -> Array:
        indices = self._classes_of(y)
        return (indices == np.arange(len(self.classes))[:, None]).astype(float)

    def link(self, h: Array) -> Array:
        return losses.softmax(h)

    def _bend(self, h: Array) -> Array:
        return losses.softmax(h)


MODELS: dict[str, type[Regression]] = {"linear": Linear, "logistic": Logistic, "softmax": Softmax}
