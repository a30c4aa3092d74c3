"""A run as a short script that needs only NumPy.

The update rule, the schedule, the batches and the loss are lifted from this library's own source.
A user's text enters the script only through `repr`, so it can never become code.
"""

import ast
import inspect
import io
import re
import textwrap
import zipfile
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

import numpy as np

from gd_core.arrays import Array, quiet
from gd_core.errors import InputError
from gd_core.fitting import Training
from gd_core.formula import Function
from gd_core.loop import batches
from gd_core.regression import Regression
from gd_core.runs import Run
from gd_core.scaling import Scaling
from gd_core.schedules import Constant

MAX_EMBEDDED_NUMBERS = 200_000
SCRIPT_NAME = "descent.py"
DATA_NAME = "data.npz"

_WIDTH = 100
_SCALES = {"sum": "", "mean": " / m", "half_mean": " / (2 * m)"}


def fits_in_script(run: Run) -> bool:
    model = run.objective
    return not isinstance(model, Regression) or model.columns.size <= MAX_EMBEDDED_NUMBERS


def numpy_script(run: Run, *, training: Training | None = None) -> str:
    """A script that repeats the run, and leaves every step of it in `path` and `values`.

    With the `training` that the run descended, it starts from the rows as the file has them.
    """
    if not fits_in_script(run):
        raise InputError(
            f"The table is too large for a script, which holds at most {MAX_EMBEDDED_NUMBERS:,} numbers. "
            "Download the script with its data as a zip file instead."
        )
    return _script(run, training, embed=True)


def script_bundle(run: Run, training: Training | None = None) -> bytes:
    """A zip of the script and the data that it loads from beside itself, for a table of any size."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        bundle.writestr(SCRIPT_NAME, _script(run, training, embed=False))
        if isinstance(run.objective, Regression):
            with bundle.open(zipfile.ZipInfo(DATA_NAME), "w") as file:
                np.savez(file, data=_samples(run.objective, training))
    return buffer.getvalue()


class _Script:
    """Blocks of code in order, and the imports that they need."""

    def __init__(self) -> None:
        self.imports = {"import numpy as np"}
        self.blocks: list[str] = []
        self.defined: set[str] = set()

    def add(self, *lines: str) -> None:
        """One block. Empty lines stand for what this run does not use."""
        self.blocks.append("\n".join(filter(None, lines)))

    def text(self, docstring: str) -> str:
        standard = sorted(self.imports - {"import numpy as np"}, reverse=True)
        head = filter(None, [f'"""{docstring}"""', "\n".join(standard), "import numpy as np"])
        return "\n\n".join([*head, *self.blocks]) + "\n"

    def lift(self, function: Callable[..., Any], name: str = "", summary: str | None = None) -> str:
        """Copy a function or a bound method with all that it calls, and return its name here.

        A method becomes a plain function, with its object's settings as default arguments.
        """
        name = name or function.__name__
        if name in self.defined:
            return name
        self.defined.add(name)
        owner = getattr(function, "__self__", None)
        source = textwrap.dedent(inspect.getsource(function))
        tree = ast.parse(source).body[0]
        assert isinstance(tree, ast.FunctionDef)
        for argument in ast.walk(tree.args):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        body = _body(source, tree)
        if owner is not None:
            del tree.args.args[0]
            body = self._unbind(function, owner, tree, body)
        if summary and not ast.get_docstring(tree):
            body = f'    """{summary.strip().splitlines()[0]}"""\n{body}'
        for used in dict.fromkeys(_names_read(tree)):
            if used in function.__globals__:
                self._provide(used, function.__globals__[used])
        self.add(f"def {name}({ast.unparse(tree.args)}):", body)
        return name

    def _unbind(self, method: Callable[..., Any], owner: Any, tree: ast.FunctionDef, body: str) -> str:
        taken = set(method.__code__.co_varnames) | set(_names_read(tree))
        for holder, attribute in dict.fromkeys(re.findall(r"\b(self|super\(\))\.(\w+)", body)):
            value = getattr(owner if holder == "self" else super(_home(method, owner), owner), attribute)
            if callable(value):
                plain = self.lift(value, value.__qualname__.replace("<locals>.", "").replace(".", "_").lower())
            else:
                plain = attribute + "_" * (attribute in taken)
                tree.args.args.append(ast.arg(plain))
                tree.args.defaults.append(ast.parse(repr(value), mode="eval").body)
            body = re.sub(rf"\b{re.escape(holder)}\.{attribute}\b", plain, body)
        return body

    def _provide(self, name: str, value: Any) -> None:
        if isinstance(value, ModuleType):
            self.imports.add(f"import {value.__name__}" + f" as {name}" * (name != value.__name__))
        elif isinstance(value, int | float | str | tuple):
            if name not in self.defined:
                self.defined.add(name)
                self.add(f"{name} = {value!r}")
        elif inspect.isfunction(value) and value.__module__.startswith("gd_core"):
            self.lift(value, name)
        else:
            self.imports.add(f"from {value.__module__} import {name}")


def _body(source: str, tree: ast.FunctionDef) -> str:
    """The lines below the signature, comments and all."""
    lines, first = source.splitlines(), tree.body[0].lineno - 1
    while lines[first - 1].lstrip().startswith("#"):
        first -= 1
    return "\n".join(lines[first:])


def _names_read(tree: ast.FunctionDef) -> list[str]:
    """The names that a function needs from outside itself. Annotations of locals are never evaluated."""
    nodes = [node for part in [tree.args, *tree.body] for node in ast.walk(part)]
    hints = {id(n) for node in nodes if isinstance(node, ast.AnnAssign) for n in ast.walk(node.annotation)}
    names = [node for node in nodes if isinstance(node, ast.Name) and id(node) not in hints]
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}
    local |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return [name.id for name in names if name.id not in local]


def _home(method: Any, owner: Any) -> Any:
    """The class that defines a method."""
    return next(kind for kind in type(owner).__mro__ if vars(kind).get(method.__name__) is method.__func__)


def _script(run: Run, training: Training | None, embed: bool) -> str:
    script, objective = _Script(), run.objective
    if isinstance(objective, Function):
        subject = "a function of x and y"
        _add_function(script, objective, run)
    elif isinstance(objective, Regression) and objective.has_usual_loss:
        subject = f"a {type(objective).__name__.lower()} regression"
        _add_data(script, objective, training, embed)
        _add_loss(script, objective, batched=bool(run.recipe.batch_size))
    else:
        raise InputError("Only a run on a function or a regression, made without a mistake, has a script.")
    _add_loop(script, run)
    script.add(
        'print("steps taken:", len(path) - 1)',
        'print("final weights:", path[-1].tolist())',
        f'print("final {objective.symbol}:", values[-1])',
    )
    if training and isinstance(objective, Regression):
        _add_file_units(script, training)
    return script.text(f"Gradient {'ascent' if run.recipe.maximize else 'descent'} on {subject}.")


def _add_function(script: _Script, function: Function, run: Run) -> None:
    def define(name: str, lines: tuple[str, ...], returned: str, *checks: str) -> None:
        *shared, last = ast.parse("\n".join(lines)).body
        assert isinstance(last, ast.Return) and isinstance(last.value, ast.Tuple)
        results = ", ".join(map(ast.unparse, last.value.elts))
        body = ["x, y = w", *checks, *map(ast.unparse, shared), f"return {returned.format(results)}"]
        script.add(f"def {name}(w):", *(f"    {line}" for line in body))

    # Most formulas turn to nan or ∞ outside their domain unaided, but not all: x/x is computed as 1.
    beyond, tests = run.lane.beyond[0], []
    if function.outside_domain(beyond) and np.isfinite(function.value_code.at(*beyond)[0]):
        for number, guard in enumerate(function._guards, start=1):
            define(f"outside_{number}", guard.lines, "{}")
            tests.append(f"outside_{number}(w)")
    checks = [f"if {' or '.join(tests)}:", "    return np.nan"] if tests else []
    define("value", function.value_code.lines, "{}", *checks)
    script.blocks[-1] = f"# The formula as typed: {function.text!r}\n{script.blocks[-1]}"
    define("gradient", function.gradient_code.lines, "np.array([{}], dtype=float)")


def _samples(model: Regression, training: Training | None) -> Array:
    """A row for each sample: its features, then y or the position of its class."""
    X = model.columns[:-1].T
    if training:
        if not np.array_equal(training.model.columns, model.columns):
            raise InputError("This run was made on other data than the training given with it.")
        X = training.design.X[training.rows]
    return np.column_stack([X, model.targets[0] if model.outputs == 1 else model.targets.argmax(axis=0)])


def _add_data(script: _Script, model: Regression, training: Training | None, embed: bool) -> None:
    samples = _samples(model, training)
    if embed:
        data = ["data = np.array([", *(f"    {row!r}," for row in samples.tolist()), "])"]
    else:
        script.imports.add("from pathlib import Path")
        data = [f'data = np.load(Path(__file__).with_name("{DATA_NAME}"))["data"]']
    classes = training.design.classes if training else model.classes
    script.add(
        f"features = {_listed(training.design.feature_names)}" if training else "",
        f"classes = {_listed(classes)}" if classes else "",
        f"# A row for each sample: its features, then {'its place in `classes`' if classes else 'y'}.",
        *data,
        "X, y, m = data[:, :-1], data[:, -1], len(data)",
    )
    if training and _rescales(training.scaling):
        script.add(
            "# Standardise. The descent runs in these coordinates.",
            *_scaling_lines(samples[:, :-1], training.scaling),
            "X = (X - centre) / spread",
        )
    script.add(
        "X = np.column_stack([X, np.ones(m)])  # the bias is the last weight",
        "Y = y[None]  # one row of targets"
        if model.outputs == 1
        else f"Y = np.eye({model.outputs})[:, y.astype(int)]  # one-hot, with a row for each class",
    )


def _listed(names: Iterable[Any]) -> str:
    return repr([str(name) for name in names])


def _rescales(scaling: Scaling) -> bool:
    return bool(scaling.centre.any() or (scaling.spread != 1).any())


def _scaling_lines(X: Array, scaling: Scaling) -> list[str]:
    """The textbook formulas, unless they fail on this table, as they do on a constant feature."""
    with quiet():
        errors = np.abs([X.mean(axis=0) - scaling.centre, X.std(axis=0) - scaling.spread])
    if (errors <= 1e-13 * scaling.spread).all():
        return ["centre, spread = X.mean(axis=0), X.std(axis=0)"]
    return [f"centre = {_array(scaling.centre)}", f"spread = {_array(scaling.spread)}"]


def _array(numbers: Array) -> str:
    lines = textwrap.wrap(repr(numbers.tolist()), _WIDTH, break_on_hyphens=False, subsequent_indent="    ")
    return "np.array(" + "\n".join(lines) + ")"


def _add_loss(script: _Script, model: Regression, batched: bool) -> None:
    loss, scale = script.lift(model.loss), _SCALES[model.reduction]
    arguments, X, Y = ("w, rows", "X[rows]", "Y[:, rows]") if batched else ("w", "X", "Y")
    if batched:  # a batch stands for all m rows
        scale = f" * (m / len(rows)){scale}"
    if model.l2:
        script.add(
            "# The L2 penalty on each weight. The bias goes free.",
            f"penalty = np.tile([{model.l2!r}] * (X.shape[1] - 1) + [0.0], len(Y))",
        )
    call = f"{loss}(w.reshape(len(Y), -1) @ {X}.T, {Y})"
    script.add(
        f"def value({arguments}):",
        f"    loss, _ = {call}",
        f"    return loss{scale}" + " + penalty @ w**2 / 2" * bool(model.l2),
    )
    script.add(
        f"def gradient({arguments}):",
        f"    _, slope = {call}",
        f"    return (slope @ {X}).ravel(){scale}" + " + penalty * w" * bool(model.l2),
    )


def _add_loop(script: _Script, run: Run) -> None:
    recipe = run.recipe
    rows = ", rows" if recipe.batch_size else ""
    searches = recipe.schedule.evaluations > 1
    script.lift(recipe.optimizer.update, "update", recipe.optimizer.__doc__)
    rate = "rate"
    if recipe.schedule != Constant():
        script.lift(recipe.schedule.rate, "rate_at", recipe.schedule.__doc__)
        rate = f"rate_at(rate, t, steps, {'trial' if searches else None})"
    if searches:
        ahead = f"value(ahead{rows})"
        fall = f"{ahead} - here" if recipe.maximize else f"here - {ahead}"
        script.add(
            "def trial(rate):",
            '    """What a step at this rate would gain, give or take rounding, and what g promises."""',
            "    ahead, _ = update(w, g, rate, t + 1, **state)",
            f"    return {fall} + 4 * np.finfo(float).eps * abs(here), g @ (w - ahead)",
        )
    dealt = f"dealt = {script.lift(batches)}(m, size={recipe.batch_size}, seed={recipe.seed})" if rows else ""
    script.add(
        f"w, rate, steps = {_array(run.path[0])}, {run.rate!r}, {recipe.steps}",
        dealt,
        "path, values, state = [], [], {}",
        'with np.errstate(all="ignore"):  # overflow ends the run, and needs no warning',
        "    for t in range(steps + 1):",
        "        rows = next(dealt)" if rows else "",
        f"        here = value(w{rows})",
        "        finite = np.isfinite([*w, here]).all()",
        "        if finite or t == 0:",
        "            path.append(w)",
        f"            values.append({'value(w, np.arange(m))' if rows else 'here'})",
        "        if not finite or t == steps:",
        "            break",
        f"        g = -gradient(w{rows})  # to climb" if recipe.maximize else f"        g = gradient(w{rows})",
        f"        w, state = update(w, g, {rate}, t + 1, **state)",
        "path, values = np.array(path), np.array(values, dtype=float)",
    )


def _add_file_units(script: _Script, training: Training) -> None:
    rescaled, several = _rescales(training.scaling), training.model.outputs > 1
    script.add(
        "# The same model for the features as the file has them.",
        "W = path[-1].reshape(len(Y), -1)",
        "coefficients = W[:, :-1]" + " / spread" * rescaled,
        "intercepts = W[:, -1]" + " - coefficients @ centre" * rescaled,
        'print("in the units of the file' + (', class by class:")' if several else ':")'),
        "for name, weights in zip([*features, 'intercept'], [*coefficients.T, intercepts]):",
        '    print(f"  {name!r}:", *weights)',
    )
