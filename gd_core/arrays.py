"""Array types, and the checks that turn a user's numbers into them."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core.errors import InputError

Array = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
#: Booleans. numpy's stubs cannot tell a reduction along an axis from one to a scalar.
Flags = Any

EPSILON = float(np.finfo(float).eps)


def quiet() -> np.errstate:
    """Overflow is a result here, so numpy must not warn of it."""
    return np.errstate(all="ignore")


def real_array(numbers: ArrayLike, what: str) -> Array:
    try:
        array = np.asarray(numbers)
        if array.dtype.kind in "cmM":  # complex numbers and times would convert, to something else
            raise TypeError
        return array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{what} must be real numbers, in rows of equal length.") from None


def finite_array(numbers: ArrayLike, what: str) -> Array:
    array = real_array(numbers, what)
    if not np.isfinite(array).all():
        raise InputError(f"{what} must be finite, with no missing values.")
    return array


def whole_number(number: Any, what: str, low: int, high: int) -> int:
    is_whole = isinstance(number, Integral) or (isinstance(number, float) and number.is_integer())
    if not is_whole or not low <= int(number) <= high:
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {number}.")
    return int(number)


def rounding_of(values: Array | float) -> Array:
    """Differences of value below this mean nothing."""
    return 32 * EPSILON * np.abs(values)


def length(vectors: Array) -> Array:
    """Euclidean length along the last axis, without the overflow or underflow of squaring."""
    if vectors.shape[-1] == 2:  # the modulus of x + iy is several times quicker than hypot
        return np.abs(np.ascontiguousarray(vectors, dtype=float).view(complex)[..., 0])
    lengths = np.sqrt(dot(vectors, vectors))
    if not np.count_nonzero(extreme := ~((lengths > 1e-150) & (lengths < 1e150))):
        return lengths
    lengths = np.asarray(lengths)
    lengths[extreme] = np.hypot.reduce(vectors[extreme], axis=-1, initial=0.0)
    return lengths[()]


def dot(left: Array, right: Array) -> Array:
    if left.shape[-1] == 2:
        return left[..., 0] * right[..., 0] + left[..., 1] * right[..., 1]
    return np.einsum("...i,...i->...", left, right)


def same_points(left: Array, right: Array) -> bool:
    """Whether they differ by rounding alone. Each point is judged whole, since a weight near zero keeps no digits."""
    return bool(np.all(np.abs(left - right) <= 1e-10 * np.abs(right).max(axis=-1, keepdims=True)))


def unit(vectors: Array) -> Array:
    """The direction of each vector; zero for a vector that has none."""
    with quiet():
        directions = vectors / length(vectors)[..., None]
    return np.where(np.isfinite(directions), directions, 0.0)
