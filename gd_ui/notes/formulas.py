"""The mathematics of a page, in the lecture's notation."""

import streamlit as st

from gd_core.diagnosis import STOPPING_TEST
from gd_core.lecture import formulas_of
from gd_core.mistakes import MISTAKES, Mistake
from gd_core.notation import number
from gd_core.schedules import Constant
from gd_core.working import rule_lines
from gd_ui.controls import widgets
from gd_ui.escaping import for_markdown
from gd_ui.notes.facts import function_lines, gradient_fits
from gd_ui.scenes import Scene
from gd_ui.settings import Settings


def _update(scene: Scene) -> list[str]:
    recipe, F = scene.settings.recipe, scene.problem.objective.symbol
    if recipe.is_plain:
        return [rf"w \leftarrow w {'+' if recipe.maximize else '-'} \lambda \nabla {F}"]
    lines = [rf"g = \nabla {F}" + r" \text{ from one batch}" * bool(recipe.batch_size)]
    lines += rule_lines(recipe.optimizer, recipe.maximize)
    if recipe.schedule != Constant():
        lines.append(rf"\text{{with }} \lambda_t = {recipe.schedule.latex}")
    return lines


def show_formulas(scene: Scene) -> None:
    settings = scene.settings
    if settings.is_function:
        lines = [] if gradient_fits(settings) else [function_lines(settings)[1]]
    else:
        model, loss, slope = formulas_of(settings.model, settings.reduction)
        if settings.l2:
            loss += r" + \frac{\alpha}{2} \sum_{i \le n} w_i^2"
            slope += r" + \alpha w_i \;\; (i \le n)"
        lines = [model, loss, slope]
    with st.container(key="formulas"):
        st.markdown(" ".join(rf"$\displaystyle {{{line}}}$" for line in lines + _update(scene)))


def sign_note(settings: Settings) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(
            "**Mind the sign.** J is *minus* the log-likelihood, so descending J is ascending the log-likelihood: "
            r"$w \leftarrow w + \lambda \sum_j (y_j - \text{prediction}_j)\, x_j$. "
            "With a minus there, every step walks away from the fit."
        )
        if settings.recipe.is_plain and settings.mistake != "log_likelihood":
            widgets.button("Run the wrong sign too", {"mistake": "log_likelihood"})


def show_mistake(mistake: Mistake) -> None:
    with st.container(border=True):
        st.markdown(f"**{mistake.title}.** {for_markdown(mistake.explanation)}")
        for column, title, formula in zip(
            st.columns(2), ("Right", "Wrong"), (mistake.right, mistake.wrong), strict=True
        ):
            column.markdown(rf"**{title}:** $\displaystyle {formula}$")


def chosen_mistake(settings: Settings) -> None:
    if settings.mistake:
        show_mistake(MISTAKES[settings.mistake])


def show_reasoning(scene: Scene) -> None:
    training = scene.problem.training
    st.markdown(f"**When it has converged.** {for_markdown(STOPPING_TEST)}")
    st.markdown(
        "**The limit on λ.** L is the largest curvature, μ the smallest, and κ = L/μ. On a quadratic, plain batch "
        "descent converges exactly when λ < 2/L. The rate 2/(L + μ) is the fastest only in the long run; when κ is "
        "large, 1/L does far better over a few hundred steps."
    )
    if not training:
        return
    model = training.model
    L, mu = model.spectrum.L, model.spectrum.mu
    kind = "exact" if model.quadratic else "estimates, from a bound on the curvature: higher rates often work too"
    st.markdown(
        f"Here L = {number(L, 5)} and μ = {number(mu, 5)}, so 1/L = {number(1 / L, 5)}, "
        f"2/(L + μ) = {number(2 / (L + mu), 5)} and 2/L = {number(2 / L, 5)}. These are {kind}."
    )
    if scene.settings.standardize:
        st.markdown(
            "**Coordinates.** Each feature is shifted to mean 0 and scaled to standard deviation 1. The surface, "
            "the map, λ and the worked step use those features. The data and the weights under the pictures are "
            "in the file's units."
        )
    if model.size > 2:
        st.markdown(
            f"**The projection.** {model.size} weights cannot be drawn. The contours are the loss on one plane, "
            "which holds zero, the optimum (or a good fit) and the first step. The path is the run's shadow on "
            "that plane, so the contours under it are not its loss. The curve is."
        )
    if model.outputs > 1:
        st.markdown(
            "**Softmax weights** are unique only up to a shift common to all classes. "
            "The optimum shown sums to zero over them."
        )
