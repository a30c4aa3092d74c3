"""The three pointwise losses.

Each takes scores h of shape (..., k, m), which it may overwrite, and targets y of shape (k, m),
where k is 1 except for softmax. It returns the loss summed over the m rows and ∂loss/∂h.
"""

import numpy as np

from gd_core.arrays import Array

# numpy takes twice as long over a small sum if it must first convert Python's 1.
_ONE = np.array(1.0)


def squared_error(h: Array, y: Array) -> tuple[Array, Array]:
    """(y − h)², whose slope is 2 (h − y)."""
    h -= y
    return np.vecdot(h, h)[..., 0], h + h


def log_loss(h: Array, y: Array) -> tuple[Array, Array]:
    """−y log f − (1 − y) log(1 − f) with f = 1 / (1 + e^−h), whose slope is f − y."""
    # With z = −h where y = 1 and z = h where y = 0, the loss is log(1 + e^z) and |f − y| is σ(z).
    flip = -2.0 * y
    flip += 1.0
    z = np.multiply(h, flip, out=h)
    excess = 0.0
    if not z.max(initial=0.0) <= 40:  # past 40, log(1 + e^z) is z to the last digit
        excess = np.maximum(z - 40, 0).sum(axis=(-2, -1))
        z = np.minimum(z, 40.0)
    odds = np.exp(z, out=z)
    loss = excess + sum_of_log1p(odds[..., 0, :])
    odds /= odds + 1.0
    odds *= flip
    return loss, odds


def cross_entropy(h: Array, y: Array) -> tuple[Array, Array]:
    """−Σ y log ȳ with ȳ the softmax of h, whose slope is ȳ − y."""
    h -= h.max(axis=-2, keepdims=True)  # changes no ȳ, and e^h can no longer overflow
    shortfall = -np.einsum("...km,km->...", h, y)
    powers = np.exp(h, out=h)
    # Σ e^h − 1, arranged so that a confident right answer keeps its tiny loss.
    rest = (powers - y).sum(axis=-2)
    powers *= 1 / (1 + rest[..., None, :])
    powers -= y
    return shortfall + sum_of_log1p(rest), powers


def sum_of_log1p(a: Array) -> Array:
    """Σ log(1 + a) along the last axis. Logarithms are slow, so (1 + a)(1 + b) pairs terms first."""
    if a.size <= 2048:
        return np.log1p(a).sum(axis=-1)
    total = np.zeros(a.shape[:-1])
    for _ in range(3):
        half = a.shape[-1] // 2
        if a.shape[-1] % 2:
            total += np.log1p(a[..., -1])
        left, right = a[..., :half], a[..., half : 2 * half]
        a = left * right
        a += left
        a += right
    return total + np.log1p(a).sum(axis=-1)


def sigmoid(h: Array) -> Array:
    """Where e^−h overflows, the result is still right: zero."""
    return _ONE / (_ONE + np.exp(-h))


def softmax(h: Array) -> Array:
    powers = np.exp(h - h.max(axis=-2, keepdims=True))
    return powers / powers.sum(axis=-2, keepdims=True)
