"""Each regression's formulas, in LaTeX and in the lecture's notation."""

from typing import NamedTuple

_SCORE = r"w_1 x_1 + \dots + w_n x_n + w_{n+1}"
_FACTORS = {"sum": "", "mean": r"\frac{1}{m}", "half_mean": r"\frac{1}{2m}"}


class Formulas(NamedTuple):
    model: str
    loss: str
    slope: str


# @ stands for the score, and # for the reduction's factor.
_TEMPLATES = {
    "linear": Formulas(
        "h_w(x) = @",
        r"E = #\sum_j \bigl(y_j - h_w(x_j)\bigr)^2",
        r"\frac{\partial E}{\partial w_i} = #\sum_j 2\bigl(y_j - h_w(x_j)\bigr)(-x_{j,i})",
    ),
    "logistic": Formulas(
        r"f(x) = \frac{1}{1 + e^{-h_w(x)}}, \quad h_w(x) = @",
        r"J = -#\sum_j \bigl[y_j \log f(x_j) + (1 - y_j) \log(1 - f(x_j))\bigr]",
        r"\frac{\partial J}{\partial w_i} = #\sum_j \bigl(f(x_j) - y_j\bigr) x_{j,i}",
    ),
    "softmax": Formulas(
        r"\bar y_{j,q} = \frac{e^{h_{w_q}(x_j)}}{\sum_l e^{h_{w_l}(x_j)}}",
        r"J = -#\sum_j \sum_q y_{j,q} \log \bar y_{j,q}",
        r"\frac{\partial J}{\partial w_{q,i}} = #\sum_j (\bar y_{j,q} - y_{j,q})\, x_{j,i}",
    ),
}


def formulas_of(kind: str, reduction: str = "sum", score: str = _SCORE) -> Formulas:
    return Formulas(*(each.replace("#", _FACTORS[reduction]).replace("@", score) for each in _TEMPLATES[kind]))
