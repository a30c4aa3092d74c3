"""The rules, each over all lanes at once. They are tried in order, so a missing optimum is never blamed on the rate."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gd_core.arrays import Array, Flags
from gd_core.diagnosis.causes import Cause, Outcome, Remedy
from gd_core.diagnosis.motion import Motion, mean
from gd_core.diagnosis.probes import Shape
from gd_core.diagnosis.terrain import Terrain
from gd_core.lazy import lazy
from gd_core.optimizers import Plain
from gd_core.regression import Regression
from gd_core.runs import Sweep
from gd_core.schedules import Constant


class Finding(NamedTuple):
    """What is said of some lanes, unless an earlier finding covers them."""

    lanes: Flags
    cause: Cause
    outcome: Outcome
    #: A template for `Phrases.fill`.
    sentence: str
    #: As in a Verdict.
    remedies: tuple[Remedy, ...] | None = None


Findings = Iterator[Finding]

_PROGRESS = "{change} in {steps}"


def _too_high(lanes: Flags, outcome: Outcome, seen: str) -> Finding:
    sentence = "Rate too high: at λ = {rate} " + seen + "{limit}."
    return Finding(lanes, Cause.rate_too_high, outcome, sentence, (Remedy.lower_rate,))


class Rules:
    def __init__(self, runs: Sweep, motion: Motion, terrain: Terrain) -> None:
        self.runs, self.recipe, self.motion, self.terrain = runs, runs.recipe, motion, terrain
        self.model = runs.objective if isinstance(runs.objective, Regression) else None
        #: What is true of one place is true of the whole objective.
        self.known = bool(self.model) or runs.objective.quadratic
        #: The optimiser is Plain, whatever the schedule and the batches.
        self.bare = self.recipe.optimizer == Plain()
        #: The rate has no schedule.
        self.steady = self.recipe.schedule == Constant()

    def __iter__(self) -> Findings:
        whatever_the_rate = (self.undefined, self.separable, self.settled, self.unbounded)
        the_rest = (self.diverges, self.noise, self.kink, self.bounces, self.flat, self.slow, self.unfinished)
        for rule in (*whatever_the_rate, *the_rest):
            yield from rule()

    @lazy
    def pace(self) -> Array:
        """The plain rate that would give steps of the same length."""
        if self.bare:
            return self.runs.rates_halfway
        return np.maximum(mean(self.motion.middle.strides), mean(self.motion.tail.strides)) / self.terrain.slope

    @lazy
    def pace_times_L(self) -> Array:
        return self.pace * self.terrain.L

    @lazy
    def restless(self) -> Flags:
        return self.motion.zigzags | self.motion.rises

    @lazy
    def narrow(self) -> Flags:
        """Whether even the best plain rate would leave the gentlest direction unfinished."""
        steps, L, mu = self.recipe.steps, self.terrain.L, self.terrain.mu
        lasting = self.known or steps >= 20  # else κ may be a passing one
        return (mu > 0) & (L / mu > (max(25, steps / 5) if lasting else np.inf))

    def undefined(self) -> Findings:
        lanes, terrain = self.terrain.undefined, self.terrain
        if not np.count_nonzero(lanes):
            return
        start = "{F} has no finite value at the start, " + ("the weights given" if self.model else "{place}")
        gradient = "the gradient cannot be computed at {place}, so the run stops at step {last_step}"
        outside = "step {next_step} lands on {beyond}, outside the domain of {F}"
        for among, why, remedies in (
            (~self.motion.started, start, (Remedy.move_start,)),
            (~np.isfinite(terrain.slope), gradient, (Remedy.move_start,)),
            (terrain.edge | terrain.has_pole, outside + ", which keeps {falling} right up to its edge", None),
            (lanes, outside, (Remedy.lower_rate,)),
        ):
            yield Finding(lanes & among, Cause.undefined, Outcome.nowhere, f"Undefined: {why}.", remedies)

    def separable(self) -> Findings:
        if self.model and not self.recipe.maximize and (how := self.model.reference.separable):
            sentence = (
                f"Separable classes: a straight boundary splits them {how}, so J can always fall further and "
                f"has no minimum; {_PROGRESS}."
            )
            yield Finding(np.True_, Cause.separable, Outcome.nowhere, sentence, (Remedy.penalty,) * (not self.model.l2))

    def settled(self) -> Findings:
        settled, shape = self.terrain.settled, self.terrain.shape
        if not np.count_nonzero(settled):
            return
        at, value = "" if self.model else " at {resting_place}", "{F} = {value}"
        optimum = settled & (shape == Shape.optimum.value)
        converged = "Converged: it is at " + ("the" if self.known else "a local") + " {best}" + at + " {arrival}"
        if not self.recipe.batch_size:
            sentence = f"{converged}, after zigzagging, with {value}."
            yield Finding(optimum & self.motion.overshot, Cause.optimum, Outcome.oscillates, sentence, ())
        yield Finding(optimum, Cause.optimum, Outcome.converges, f"{converged}, with {value}.", ())
        if not np.count_nonzero(settled & ~optimum):
            return
        sentence = f"Flat ground: the slope{at} is zero as far as a computer can tell, so nothing moves."
        yield Finding(settled & (shape == Shape.flat) & ~self.motion.worse, Cause.flat, Outcome.slow, sentence)
        other = "Not a {best}: the gradient vanishes" + f"{at}, where {value}, but that is a "
        saddle, opposite = settled & (shape == Shape.saddle), settled & (shape == Shape.opposite)
        yield Finding(saddle, Cause.not_an_optimum, Outcome.nowhere, other + "saddle point.", (Remedy.move_start,))
        yield Finding(opposite, Cause.not_an_optimum, Outcome.nowhere, other + "{worst}.")

    def unbounded(self) -> Findings:
        sentence = "No {best} this way: {F} keeps {falling} towards a pole at {pole}; " + _PROGRESS + "."
        yield Finding(self.terrain.has_pole, Cause.unbounded, Outcome.nowhere, sentence)
        if not np.count_nonzero(lanes := self.terrain.bottomless):
            return
        seen = "{change} in {steps_taken}"
        if self.known:
            thrown = self.motion.worse | (self.runs.ends == 0)
            of_thrown = "No {best}: {F} can go on {falling} for ever, so no rate settles; " + seen + "."
            of_others = "No {best}: " + seen + ", and it can go on {falling} for ever, whatever the rate."
        else:
            thrown, probed = self.motion.worse, "keeps {falling} as far ahead as was probed"
            of_thrown = "No {best} this way: these steps overshoot, but with shorter ones {F} " + f"{probed}; {seen}."
            of_others = "No {best} this way: " + f"{seen}, and {probed}."
            overflows = lanes & self.motion.stopped & ~thrown
            yield Finding(overflows, Cause.unbounded, Outcome.nowhere, "No {best} this way: " + seen + ".")
        yield Finding(lanes & thrown, Cause.unbounded, Outcome.nowhere, of_thrown)
        yield Finding(lanes, Cause.unbounded, Outcome.nowhere, of_others)

    def diverges(self) -> Findings:
        motion, terrain = self.motion, self.terrain
        seen = "the steps grow until the numbers overflow at step {next_step}"
        yield _too_high(motion.stopped, Outcome.diverges, seen)
        if not np.count_nonzero(motion.worse):
            return
        lanes = motion.worse & ~(terrain.kink & (motion.shrink < 1.01))
        if self.recipe.batch_size:  # from a good start, noise alone makes things a little worse
            lanes &= ~(terrain.gap < 0.5 * self.runs.values[:, -1]) | (self.pace_times_L > 2)
        if not self.bare and self.recipe.steps < 50:  # momentum swings high and comes back
            lanes &= motion.zigzags | motion.stalled | (terrain.slope == 0) | ~motion.recovering
        grows = (motion.shrink > 1.0001) & ~motion.recovering
        seen = f"the steps overshoot, and {_PROGRESS}"
        yield _too_high(lanes & (grows | ~motion.zigzags), Outcome.diverges, seen)
        yield _too_high(lanes, Outcome.oscillates, seen)

    def noise(self) -> Findings:
        """What is left of the loss is no more than the batches' noise explains."""
        if not self.recipe.batch_size:
            return
        tail, lanes, explained = self.motion.tail, self.motion.rises, 4 * self.motion.swing
        if self.bare:  # steps of length s at rate λ hold the loss about s²/4λ too high
            rate = mean(self.runs.rates_used[:, -tail.heights.shape[1] :])
            explained = np.maximum(explained, 0.75 * mean(tail.strides**2) / rate)
            lanes = lanes & ~(self.pace_times_L > 2)
        lanes = lanes & (self.terrain.gap + mean(tail.heights) - tail.heights[:, -1] <= explained)
        sentence = (
            "Noise: with batches of {batch_size}, {F} jitters between {lowest} and {highest}, "
            "above its minimum of {least}."
        )
        remedies = (Remedy.decay,) * self.steady + (Remedy.all_rows,)
        yield Finding(lanes, Cause.noise, Outcome.oscillates, sentence, remedies)

    def kink(self) -> Findings:
        sentence = (
            "Kink: the slope jumps near {place} instead of shrinking to zero, so the steps hop across it, "
            "with {F} = {value}."
        )
        remedy = Remedy.decay if self.steady else Remedy.more_steps
        yield Finding(self.terrain.kink & self.restless, Cause.kink, Outcome.oscillates, sentence, (remedy,))

    def bounces(self) -> Findings:
        motion, recipe = self.motion, self.recipe
        if not recipe.steps:
            return
        for_ever = f"the steps keep overshooting and never settle; {_PROGRESS}"
        if recipe.is_plain:
            lanes = motion.rises | (motion.zigzags & (motion.shrink >= 0.999))
            if self.runs.objective.quadratic:
                lanes |= self.pace_times_L >= 2 - 1e-6
            yield _too_high(lanes, Outcome.oscillates, for_ever)
            seen = f"each step overshoots nearly as far as the last; {_PROGRESS}"
            yield _too_high(motion.zigzags & (motion.shrink > 0.8) & ~self.narrow, Outcome.oscillates, seen)
        elif recipe.batch_size:
            yield _too_high(motion.rises & (self.pace_times_L > 2) & self.bare, Outcome.oscillates, for_ever)
        elif recipe.schedule.evaluations == 1:
            yield _too_high(motion.zigzags & motion.stalled, Outcome.oscillates, for_ever)

    def flat(self) -> Findings:
        if self.known:
            return
        terrain, slope = self.terrain, "the slope at {place} is {slope}"
        lanes = terrain.plateau & (self.motion.travelled < 0.1 * terrain.remaining)
        sentence = f"Flat ground: {slope}, far gentler than it is further on, so the run barely moves."
        yield Finding(lanes & ~terrain.levels_off, Cause.flat, Outcome.slow, sentence, (Remedy.move_start,))
        yield Finding(lanes, Cause.flat, Outcome.slow, sentence)
        lanes = terrain.levels_off & (self.pace * terrain.steepest_L * self.recipe.steps > 0.5)
        sentence = f"Levelling off: {slope}" + ", and the ground ahead only flattens, with no {best} in sight."
        yield Finding(lanes, Cause.flat, Outcome.slow, sentence)

    def slow(self) -> Findings:
        motion, terrain = self.motion, self.terrain
        if not self.recipe.steps:
            return
        if self.bare and np.count_nonzero(lanes := self.narrow & (self.pace_times_L >= 0.04) & ~terrain.levels_off):
            sentence = (
                "Narrow valley: it curves {kappa} times more sharply across than along (κ), so a rate "
                f"that is safe across it crawls along it; {_PROGRESS}."
            )
            remedies = (Remedy.standardize,) * bool(self.model and not self.model.is_standardized) + (Remedy.momentum,)
            yield Finding(lanes & motion.zigzags, Cause.ill_conditioned, Outcome.oscillates, sentence, remedies)
            yield Finding(lanes, Cause.ill_conditioned, Outcome.slow, sentence, remedies)
        far_to_go = (terrain.remaining > 0.05 * (terrain.remaining + motion.travelled)) | terrain.levels_off
        lanes = far_to_go & (self.pace * terrain.steepest_L / 2 < np.where(self.narrow, 0.02, 0.05))
        if not self.recipe.batch_size:
            lanes &= ~self.restless
        seen = f" the steps are far shorter than is safe, and {_PROGRESS}."
        if self.bare and not self.steady:
            sentence = "Rate too low: with λ scheduled down to {rate_halfway} halfway," + seen
            decayed = lanes & (self.pace < 0.4 * self.runs.rates)
            yield Finding(decayed, Cause.rate_too_low, Outcome.slow, sentence, (Remedy.raise_rate,))
        yield Finding(
            lanes, Cause.rate_too_low, Outcome.slow, "Rate too low: at λ = {rate}" + seen, (Remedy.raise_rate,)
        )

    def unfinished(self) -> Findings:
        sentence, more = "Unfinished: after {steps} {change}, and the run has not settled.", (Remedy.more_steps,)
        # Steps that are normalised never shrink by themselves, so more of them would only jitter on.
        if self.steady and self.recipe.optimizer.stride is not None:
            yield Finding(self.motion.rises, Cause.unfinished, Outcome.oscillates, sentence, (Remedy.decay, *more))
        yield Finding(self.restless, Cause.unfinished, Outcome.oscillates, sentence, more)
        yield Finding(np.True_, Cause.unfinished, Outcome.slow, sentence, more)
