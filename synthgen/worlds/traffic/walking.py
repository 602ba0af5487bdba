"""People follow their routes and give way to what they foresee. Gains were tuned by eye.

Steering alone promises nothing, so each step is also cut short to keep within half of the free
space towards each neighbour (a buffered Voronoi cell), which rules out collisions.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from synthgen.geometry.vectors import Array, dot, norm, unit
from synthgen.worlds.street.centre_line import pointing
from synthgen.worlds.traffic.crowd import ROUTE_POINTS, ROUTE_STEP, Walker
from synthgen.worlds.traffic.driving import OnRoad, Traffic
from synthgen.worlds.traffic.parking import Site

_APART, _COMFORTABLE = 0.66, 0.85  # between two people's middles
_OFF_OBSTACLES, _OFF_VEHICLES, _OFF_LANES = 0.36, 0.55, 0.4
_NEIGHBOURS = 8
_LOOK_AHEAD = 4  # route points
_FORESIGHT, _RELAXATION, _DODGE = 4.0, 0.5, 5.0
_SLOWEST = 0.2  # anyone slower stands still
_TO_THE_RIGHT = np.array([[0, -1], [1, 0]])


class Walking:
    def __init__(self, site: Site, walkers: Sequence[Walker]) -> None:
        self._site, self._everyone = site, np.arange(len(walkers))
        routes = [np.broadcast_to(walker.route, (ROUTE_POINTS, 2)) for walker in walkers]
        self._routes = np.reshape(routes, (-1, ROUTE_POINTS, 2))
        rows = [(w.pace, w.crosses_to, w.wait_at, w.has_priority) for w in walkers]
        self._pace, self._crosses_to, self._wait_at, self._priority = np.reshape(rows, (-1, 4)).T
        self._reached = np.zeros(len(walkers), int)
        self.points = self._routes[:, 0]
        self._along, self._across = site.plan.line.to_street(self.points)
        self._is_crossing = self._to_wait() < 0
        self._velocity = self._wish()

    def _to_wait(self) -> Array:
        """How far each is from where they will look before crossing; infinite if they will not."""
        to_go = -self._crosses_to * self._across
        is_over = to_go < -self._site.road_edge - _OFF_LANES - 0.1
        return np.where((self._crosses_to == 0) | is_over, np.inf, to_go - self._wait_at)

    def on_road(self) -> OnRoad:
        shown = self._is_crossing | (self._priority > 0) & (self._to_wait() < 1.5)
        columns = self._along, self._across, self._crosses_to, ~self._is_crossing
        return OnRoad(*(column[shown] for column in columns))

    def advance(self, traffic: Traffic, step: float) -> None:
        if not len(self.points):
            return
        to_wait = self._to_wait()
        sets_off = (to_wait < 1.0) & traffic.lets_cross(self._along)
        self._is_crossing = (self._is_crossing | sets_off) & np.isfinite(to_wait)
        count = min(_NEIGHBOURS, len(self.points) - 1)
        others = KDTree(self.points).query(self.points, np.arange(count + 1) + 1)[1][:, 1:]
        wish = self._wish()
        pull = (wish - self._velocity) / _RELAXATION + self._dodge(others) + self._shy()
        velocity = self._velocity + step * pull
        velocity -= np.minimum(dot(velocity, unit(wish)), 0)[:, None] * unit(wish)
        velocity = unit(velocity) * np.minimum(norm(velocity), 1.2 * norm(wish))[:, None]
        self._velocity = _within(velocity, *self._limits(others, traffic, step))
        self.points = (
            self.points + step * self._velocity * (norm(self._velocity) > _SLOWEST)[:, None]
        )
        self._along, self._across = self._site.plan.line.to_street(self.points)

    def _wish(self) -> Array:
        near = np.minimum(self._reached[:, None] + np.arange(3), ROUTE_POINTS - 1)
        gaps = norm(self._routes[self._everyone[:, None], near] - self.points[:, None])
        self._reached = near[self._everyone, gaps.argmin(axis=1)]
        goal = np.minimum(self._reached + _LOOK_AHEAD, ROUTE_POINTS - 1)
        way = self._routes[self._everyone, goal] - self.points
        left = np.where(self._is_crossing, np.inf, self._to_wait().clip(0) + 0.1)
        speed = np.minimum(self._pace, np.minimum(norm(way) / ROUTE_STEP, 1.6 * left))
        return unit(way) * speed[:, None]

    def _dodge(self, others: Array) -> Array:
        """Away from where each neighbour will be when they are closest. Ties go to the right."""
        offset = self.points[:, None] - self.points[others]
        closing = self._velocity[:, None] - self._velocity[others]
        time = (-dot(offset, closing) / dot(closing, closing).clip(1e-6)).clip(0, _FORESIGHT)
        miss = offset + closing * time[..., None] + 0.08 * unit(closing) @ _TO_THE_RIGHT
        urge = (_COMFORTABLE - norm(miss)).clip(0) / (time + 0.5)
        return _DODGE * (unit(miss) * urge[..., None]).sum(axis=1)

    def _shy(self) -> Array:
        """Away from an obstacle that is about to be close."""
        soon = self.points + 0.3 * unit(self._velocity)
        distance, nearest = self._site.outlines.query(soon)
        away = unit(soon - self._site.outlines.data[nearest])
        return 12 * (0.55 - distance).clip(0)[:, None] * away

    def _limits(self, others: Array, traffic: Traffic, step: float) -> tuple[Array, Array]:
        """(N, K, 2) directions, and the (N, K) speeds that each person may have along them."""
        outlines = self._site.outlines
        to_people = self.points[others] - self.points[:, None]
        to_things = outlines.data[outlines.query(self.points, 4)[1]] - self.points[:, None]
        axes = pointing(self._site.plan.line.heading(self._along)[:, None] + [0, np.pi / 2])
        distance, to_vehicle = traffic.nearest(self._along, self._across)
        to_lanes = -np.sign(self._across)[:, None] * axes[:, 1]
        off_lanes = np.abs(self._across) - self._site.road_edge - _OFF_LANES
        directions = [
            unit(to_people),
            unit(to_things),
            to_vehicle[:, None] @ axes,
            to_lanes[:, None],
        ]
        room = [
            (norm(to_people) - _APART) / 2,
            norm(to_things) - _OFF_OBSTACLES,
            distance - _OFF_VEHICLES,
            np.where(self._is_crossing, np.inf, off_lanes),
        ]
        return np.hstack(directions), np.column_stack(room).clip(0) / step


def _within(velocity: Array, directions: Array, most: Array) -> Array:
    """Slides along the limits that it breaks most, then slows until it breaks none."""
    rows = np.arange(len(velocity))
    for _ in range(2):
        excess = dot(velocity[:, None], directions) - most
        worst = excess.argmax(axis=1)
        velocity = velocity - excess[rows, worst, None].clip(0) * directions[rows, worst]
    towards = dot(velocity[:, None], directions).clip(1e-9)
    return velocity * ((most + 1e-6) / towards).min(axis=1, initial=1)[:, None]
