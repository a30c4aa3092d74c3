"""A drawn problem written out in Markdown: the question, and a key with the working."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gd_core.arrays import Array, whole_number
from gd_core.formula import Function
from gd_core.lecture import formulas_of
from gd_core.loop import MAX_SEED
from gd_core.notation import tex
from gd_core.practice.drawing import draw_problem
from gd_core.practice.problem import Problem, check_kind, first_step
from gd_core.regression import Regression
from gd_core.working import Step, work_rows, worked_lines

_DIGITS = 5
#: What a prediction is called. For a line it is the score itself.
_PREDICTIONS = {"linear": "h", "logistic": "f", "softmax": r"\bar y"}


@dataclass(frozen=True)
class Exercise:
    problem: Problem
    seed: int
    #: Markdown with $LaTeX$, as is the key.
    question: str
    key: str

    def sheet(self) -> str:
        """One Markdown document, with the key after the question."""
        title = f"# Gradient descent by hand: {self.problem.kind} exercise {self.seed}"
        return _paragraphs(title, "## Question", self.question, "---", "## Key", self.key) + "\n"


def new_exercise(kind: str, seed: int) -> Exercise:
    """The same kind and seed always give the same problem."""
    check_kind(kind)
    seed = whole_number(seed, "The exercise number", 0, MAX_SEED)
    problem = draw_problem(kind, seed)
    step = first_step(problem)
    objective = step.run.objective
    if isinstance(objective, Regression):
        names = _weight_symbols(objective)
        setting, working = _regression_setting(objective, kind), _row_working(step, names, kind)
    else:
        assert isinstance(objective, Function)
        names = ["x", "y"]
        setting = _paragraphs("Minimise the function", _display(f"f(x, y) = {objective.latex}"))
        working = _display(rf"\nabla f = {_row(objective.gradient_latex)}")
    return Exercise(problem, seed, _paragraphs(setting, _task(step, names)), _key(step, names, working))


def _weight_symbols(model: Regression) -> list[str]:
    classes = [f"{q + 1}," for q in range(model.outputs)] if model.outputs > 1 else [""]
    return [f"w_{{{q}{i + 1}}}" for q in classes for i in range(len(model.columns))]


def _regression_setting(model: Regression, kind: str) -> str:
    X, several = model.columns[:-1].T, model.outputs > 1
    features = [f"x_{i + 1}" for i in range(X.shape[1])]
    terms = [f"w_{{{'q,' * several}{i + 1}}} {x}".strip() for i, x in enumerate([*features, ""])]
    y = model.targets.argmax(axis=0) + 1 if several else model.targets[0]
    samples = [[str(j + 1), *map(tex, X[j]), tex(y[j])] for j in range(model.rows)]
    one_hot = " Here $y_{j,q}$ is 1 if sample $j$ is of class $q$, and 0 otherwise." * several
    score = " + ".join(terms)
    formulas = formulas_of(kind, score=score)
    return _paragraphs(
        f"Fit a {kind} regression to these samples.",
        _table(["j", *features, r"\text{class}" if several else "y"], samples),
        "The model, whose last weight is the bias, is",
        _display(formulas.model + rf", \quad h_{{w_q}}(x) = {score}" * several),
        f"The loss is a sum over the samples, not a mean.{one_hot}",
        _display(formulas.loss),
    )


def _task(step: Step, names: list[str]) -> str:
    return (
        rf"Start at ${_row(names)} = {_numbers(step.w)}$ with learning rate $\lambda = {tex(step.rate)}$. "
        rf"Find the gradient $\nabla {step.run.objective.symbol}$ there, then ${_row(names)}$ after one step "
        "of gradient descent. Keep at least three decimals wherever you round."
    )


def _row_working(step: Step, names: list[str], kind: str) -> str:
    rows = work_rows(step, shown=step.run.objective.rows)
    columns = {"h": rows.h, _PREDICTIONS[kind]: rows.prediction, "y": rows.y}
    columns[f"{_PREDICTIONS[kind]} - y"] = rows.error
    numbered = [str(j + 1) for j in rows.rows]
    errors = [[j, *(_numbers(column[row]) for column in columns.values())] for row, j in enumerate(numbered)]
    shares = zip([*numbered, r"\text{sum}"], [*rows.shares, step.gradient], strict=True)
    return _paragraphs(
        "Work out each sample's prediction and error at the start.",
        _table(["j", *columns], errors),
        "Each sample adds one term to each partial derivative. For the bias, $x_{j,i} = 1$.",
        _display(formulas_of(kind).slope),
        _table(["j", *names], [[j, *(tex(each, _DIGITS) for each in share)] for j, share in shares]),
    )


def _key(step: Step, names: list[str], working: str) -> str:
    updates = [line for i, name in enumerate(names) for line in worked_lines(step, i, name, _DIGITS)]
    return _paragraphs(
        rf"**Gradient:** $\nabla {step.run.objective.symbol} = {_numbers(step.gradient)}$",
        f"**Next weights:** ${_row(names)} = {_numbers(step.next_w)}$",
        "**Working**",
        working,
        "Update every weight at once, from the gradient at the start.",
        *map(_display, updates),
    )


def _numbers(values: Array) -> str:
    texts = [tex(value, _DIGITS) for value in values.round(12)]  # or a 0 might show as 1e-17
    return _row(texts) if len(texts) > 1 else texts[0]


def _row(entries: Iterable[str]) -> str:
    return r"\left(" + r",\ ".join(entries) + r"\right)"


def _display(latex: str) -> str:
    return f"$$\n{latex}\n$$"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    first, *others = ("| " + " | ".join(f"${cell}$" for cell in row) + " |" for row in [header, *rows])
    return "\n".join([first, "|" + "---:|" * len(header), *others])


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(texts)
