"""What lies along straight lines downhill from points of a function, many points at once."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Array, Flags, Indices, rounding_of
from gd_core.diagnosis.ground import Bowl, Ground, direction, inner, norm

_NEAR = np.linspace(0, 1, 20)[:, None]
_FAR = 64.0 ** np.arange(1, 9)[:, None]
#: Any further, and rounding alone would take a slanting ray out of the valley that it follows.
_FAR_ASLANT = _FAR**0.75
_SIXTEENTHS = np.linspace(0, 1, 17)[:, None]
_AXES = np.eye(2)[:, :, None]


class _Profile:
    """Samples along rays. Origins and headings have shape (2, rays), and the samples (samples, rays)."""

    def __init__(self, ground: Ground, origins: Array, headings: Array, distances: Array) -> None:
        self.ground, self.origins, self.headings, self.distances = ground, origins, headings, distances
        spots = distances * headings[:, None]
        spots += origins[:, None]
        self.heights = heights = ground.height(spots)
        parts = ground.gradient(spots)
        parts *= -headings[:, None]
        if ground.function.additive:  # a ray along one axis must not be spoilt by an overflow along the other
            parts.swapaxes(1, 2)[headings == 0] = 0
        #: How steeply the ground falls along the ray.
        self.falls = falls = parts[0] + parts[1]
        if not ground.function.additive:  # two slopes that cancel leave only rounding
            falls[np.abs(falls) < 1e-9 * np.abs(parts[0])] = 0

        sinks, before, after = np.zeros(heights.shape, dtype=bool), heights[:-1], heights[1:]
        sinks[:-1] = (after - before <= rounding_of(before)) & ~(falls[1:] < 0)
        self.plunges = heights < -1e300
        if np.count_nonzero(self.plunges):
            sinks[:-1] |= np.logical_or.accumulate(self.plunges)[1:]
        #: The last sample of each ray up to which it has not stopped falling.
        self.last = sinks.argmin(axis=0)

    def zoom(self, rays: Indices, first: Indices, last: Indices) -> "_Profile":
        """A closer look at some of the rays, between two samples of each."""
        low, high = self.distances[first, rays], self.distances[last, rays]
        origins, headings = self.origins.take(rays, axis=1), self.headings.take(rays, axis=1)
        return _Profile(self.ground, origins, headings, low + (high - low) * _SIXTEENTHS)

    @property
    def endless(self) -> Flags:
        return self.last == len(self.distances) - 1

    def stop_at_hidden_hollows(self, rays: Indices) -> None:
        """A ray that seems to fall all the way may rise between two samples, where its slope dips."""
        falls = np.fmin(self.falls.take(rays, axis=1), 1e308)
        before, after = np.maximum.accumulate(falls), np.maximum.accumulate(falls[::-1])[::-1]
        dips = np.fmin(falls / np.minimum(before, after), 1)
        suspect = dips.min(axis=0) < 0.999
        rays, deepest = rays[suspect], dips.argmin(axis=0)[suspect]
        closer, chosen, dip = self, rays, deepest
        for _ in range(5):
            if not rays.size:
                break
            dip = np.minimum(np.maximum(dip, 1), len(closer.distances) - 2)
            closer = closer.zoom(chosen, dip - 1, dip + 1)
            hollow = ~closer.endless
            self.last[rays[hollow]] = deepest[hollow] - 1
            # Once the slope hardly varies across the stretch, there is no room left for a hollow.
            falls = np.fmin(closer.falls, 1e308)
            chosen = (~hollow & (falls.min(axis=0) < 0.9 * falls.max(axis=0))).nonzero()[0]
            rays, deepest, dip = rays[chosen], deepest[chosen], falls.argmin(axis=0)[chosen]

    def endings(self, rays: Indices) -> tuple[Indices, Array, Indices]:
        """Of rays that stop falling: those that do so at a pole, where, and those that leave the domain."""
        closer, chosen, last, gentlest = self, rays, self.last[rays], np.zeros(len(rays))
        for _ in range(7):
            closer = closer.zoom(chosen, last, last + 1)
            before, gentlest = gentlest, np.abs(closer.falls).min(axis=0)
            # Near a pole even the gentlest slope steepens at each closer look. In a hollow or a kink it does not.
            chosen = (~(gentlest <= 2 * before) | np.isnan(closer.heights[-1])).nonzero()[0]
            if not chosen.size:
                return chosen, np.empty((2, 0)), chosen
            rays, gentlest, last = rays[chosen], gentlest[chosen], np.minimum(closer.last[chosen], len(_SIXTEENTHS) - 2)
        here, there = closer.distances[last, chosen], closer.distances[last + 1, chosen]
        origins, headings = self.origins.take(rays, axis=1), self.headings.take(rays, axis=1)
        # On the way to a minimum, each closer look finds less height left to lose; at a pole it never does.
        backs = (there - here) * np.array([[16.0], [16.0**5]])
        near, far = _Profile(self.ground, origins, headings, there - backs).falls * backs
        pole, spot = (near > 0.7 * far) & (far > 0), origins + there * headings
        spot[np.abs(spot) < 1e-5 * here] = 0
        return rays[pole], spot[:, pole], rays[np.isnan(closer.heights[last + 1, chosen])]


@dataclass(frozen=True, eq=False)
class View:
    """One entry for each point. The rays reach out to 10¹² times its size, or more."""

    bottomless: Flags
    levels_off: Flags
    #: Downhill leads out of the domain.
    edge: Flags
    #: Where downhill leads to a pole, of shape (2, points); NaN if it does not.
    pole: Array
    #: Along −∇F: how far the ground keeps falling, and its steepest slope on the way.
    turn: Array
    steepest: Array

    @staticmethod
    def unknown(points: int) -> "View":
        flags, unknown = np.zeros((3, points), dtype=bool), np.full((3, points), np.nan)
        return View(flags[0], flags[1], flags[2], unknown[:2], unknown[2], np.zeros(points))

    def look(self, ground: Ground, points: Indices, bowl: Bowl, drift: Array, travelled: Array) -> None:
        """Fill in some points. The other arguments cover just those; `drift` is where their runs head."""
        slope, own = norm(bowl.g), slice(len(points))
        rays = _rays(ground, bowl, drift)
        # So slight a slant would barely leave the spot in the ray's whole length, and pass for an endless slope.
        rays[np.abs(rays) < 1e-12] = 0
        wanted = (rays[0] != 0) | (rays[1] != 0)
        wanted[0] = True
        each, headings = wanted.nonzero()[1], rays.reshape(2, -1).compress(wanted.ravel(), axis=1)
        far = _FAR if ground.function.additive else _FAR_ASLANT
        distances = _distances(norm(bowl.w), travelled, slope / bowl.L, far).take(each, axis=1)
        profile, point = _Profile(ground, bowl.w.take(each, axis=1), headings, distances), points[each]
        falls = profile.falls

        heads = norm(headings) > 0
        if (suspects := (profile.endless & heads).nonzero()[0]).size:
            profile.stop_at_hidden_hollows(suspects)
            endless = profile.endless & heads
            # A fall that levels off loses less and less over each further stretch; even ln x does not.
            keeps_pace = (falls[-1] * distances[-1] > 0.25 * falls[-4] * distances[-4]) | profile.plunges.any(axis=0)
            self.bottomless[point[endless & keeps_pace]] = True
            # Along an axis, it levels off only once the run has little else left to do.
            main = (falls[0] > 0.5 * slope[each]) | (inner(headings, drift.take(each, axis=1)) > 0.9)
            main[own] = True
            main &= (falls[-1] > 0) | ground.function.smooth  # relu's slope ends, at a true minimum
            self.levels_off[point[endless & ~keeps_pace & main]] = True

        last = profile.last[own]
        self.turn[points] = distances[last, each[own]]
        on_the_way = (np.arange(len(falls))[:, None] <= last) & np.isfinite(falls[:, own])
        self.steepest[points] = np.where(on_the_way, falls[:, own], 0.0).max(axis=0)

        # Where x and y descend independently, what a slanting ray meets need not be in the run's way.
        followed = (headings[0] * headings[1] == 0) | (not ground.function.additive)
        if ground.function.restricted and (turning := (followed & ~profile.endless).nonzero()[0]).size:
            poles, spots, edges = profile.endings(turning)
            self.pole[:, point[poles]] = spots
            self.edge[point[edges]] = True


def _rays(ground: Ground, bowl: Bowl, drift: Array) -> Array:
    """Headings of shape (2, rays, points): −∇F, then others that the run is bound to follow. A zero is no ray."""
    downhill = direction(-bowl.g)[:, None]
    if ground.function.additive:  # x and y descend independently, each along its own axis
        both_move = (bowl.g[0] != 0) & (bowl.g[1] != 0)
        return np.concatenate([downhill, _AXES * (np.sign(downhill) * both_move)], axis=1)
    axes = bowl.axes * np.sign(inner(bowl.axes, downhill))
    others = np.concatenate([drift[:, None], axes * (inner(axes, drift) > 0.9)], axis=1)
    return np.concatenate([downhill, others * (inner(others, downhill) > 0)], axis=1)


def _distances(size: Array, travelled: Array, bend_length: Array, far: Array) -> Array:
    """Zero, then from well within the distance over which the slope changes to far beyond the run."""
    reach = np.maximum(np.maximum(size, travelled), np.fmin(bend_length, 1))
    reach[reach == 0] = 1
    high = 32 * reach
    low = np.maximum(np.where(bend_length <= reach, bend_length / 16, travelled / 4), 1e-9 * high)
    near = low * np.exp(np.log(high / low) * _NEAR)
    return np.concatenate([np.zeros((1, len(size))), near, np.maximum(high, 1) * far])
