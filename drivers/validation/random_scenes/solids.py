"""How deeply solids overlap, by brute force. It shares no method with Cairn's search."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass
class HalfSpace:
    point: Array
    normal: Array


@dataclass
class Ellipsoid:
    """The points centre + axes @ u, with |u| ≤ 1."""
    centre: Array
    axes: Array

    def extents(self, directions: Array) -> Array:
        return np.asarray(np.linalg.norm(directions @ self.axes, axis=-1))

    def bounds(self) -> Array:
        return np.array([self.centre + sign * self.extents(np.eye(3)) for sign in (-1, 1)])


@dataclass
class Polyhedron:
    """A closed surface, which need not be convex. `triangles` is n × 3 corners × 3."""
    triangles: Array

    def bounds(self) -> Array:
        return np.array([self.triangles.min((0, 1)), self.triangles.max((0, 1))])

    def near(self, bounds: Array) -> Array:
        corners = self.triangles
        return np.asarray(
            corners[((corners.max(1) >= bounds[0]) & (corners.min(1) <= bounds[1])).all(1)])

    def contains(self, points: Array) -> Array:
        """By the solid angle that the surface subtends (Van Oosterom and Strackee)."""
        a, b, c = (self.triangles[None, :, k] - points[:, None] for k in range(3))
        la, lb, lc = (np.linalg.norm(arm, axis=-1) for arm in (a, b, c))
        below = la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb
        return np.asarray(abs(np.arctan2(dot(a, np.cross(b, c)), below).sum(1)) > np.pi)


Body = Ellipsoid | Polyhedron
Solid = Body | HalfSpace


def dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("...i,...i", a, b))


def sides_of(triangles: Array) -> tuple[Array, Array]:
    """The start and the vector of each side."""
    return triangles, np.roll(triangles, -1, axis=1) - triangles


def is_over(points: Array, triangles: Array) -> Array:
    """`points` is m × n × 3, for the n triangles."""
    starts, sides = sides_of(triangles)
    inward = np.cross(np.cross(sides[:, 0], sides[:, 1])[:, None], sides)
    return np.asarray((dot(points[:, :, None] - starts, inward) >= 0).all(-1))


def shortest_arms(points: Array, triangles: Array) -> Array:
    """From each point to the nearest point of the triangles."""
    starts, sides = sides_of(triangles)
    arms = starts - points[:, None, None]
    to_sides = arms + np.clip(-dot(arms, sides) / dot(sides, sides), 0, 1)[..., None] * sides
    normals = np.cross(sides[:, 0], sides[:, 1])
    to_planes = (dot(arms[:, :, 0], normals) / dot(normals, normals))[..., None] * normals
    to_planes[~is_over(points[:, None] + to_planes, triangles)] = np.inf
    both = np.concatenate([to_sides.reshape(len(points), -1, 3), to_planes], axis=1)
    return np.asarray(both[np.arange(len(points)), dot(both, both).argmin(1)])


def edge_depth(edges: Polyhedron, solid: Polyhedron) -> float:
    """The deepest of the corners, and of the middles of the stretches between two piercings."""
    starts, sides = (part.reshape(-1, 3) for part in sides_of(edges.near(solid.bounds())))
    once = dot(sides, np.array([0.36, 0.48, 0.8])) >= 0
    starts, sides = starts[once], sides[once]
    points = np.concatenate([starts, starts + sides])
    if len(faces := solid.near(edges.bounds())) > 0:
        normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = (dot(faces[:, 0], normals) - starts @ normals.T) / (sides @ normals.T)
        shares[~((shares > 0) & (shares < 1))] = np.nan
        meets = np.isfinite(shares).any(1)
        shares, starts, sides = shares[meets], starts[meets], sides[meets]
        shares[~is_over(starts[:, None] + shares[..., None] * sides[:, None], faces)] = np.nan
        shares = np.sort(shares, axis=1)
        rows, columns = np.nonzero(np.isfinite(shares[:, 1:]))
        middles = (shares[rows, columns] + shares[rows, columns + 1]) / 2
        points = np.concatenate([points, starts[rows] + middles[:, None] * sides[rows]])
    lower, upper = solid.bounds()
    points = np.unique(points[((points > lower) & (points < upper)).all(1)], axis=0)
    points = points[solid.contains(points)]
    if len(points) == 0:
        return 0
    return float(np.linalg.norm(shortest_arms(points, solid.triangles), axis=1).max())


def round_depth(ellipsoid: Ellipsoid, solid: Polyhedron) -> float:
    if solid.contains(ellipsoid.centre[None])[0]:
        return float(np.linalg.svd(ellipsoid.axes)[1].min())
    if len(faces := solid.near(ellipsoid.bounds())) == 0:
        return 0
    inverse = np.linalg.inv(ellipsoid.axes)
    arm = shortest_arms(np.zeros((1, 3)), (faces - ellipsoid.centre) @ inverse.T)[0]
    distance = np.linalg.norm(arm)
    return float((1 - distance) / np.linalg.norm(arm / distance @ inverse))


def depth_of_ellipsoids(a: Ellipsoid, b: Ellipsoid) -> float:
    """The least overlap along any direction, from ever closer clouds of directions."""
    cloud = np.random.default_rng(0).normal(size=(300, 3))
    best = (a.centre - b.centre) / np.linalg.norm(a.centre - b.centre)
    for spread in (1, 0.2, 0.04, 0.008):
        directions = np.concatenate([best[None], best + spread * cloud])
        directions /= np.linalg.norm(directions, axis=1)[:, None]
        depths = a.extents(directions) + b.extents(directions) - directions @ (a.centre - b.centre)
        best = directions[depths.argmin()]
    return float(depths.min())


def overlap(body: Body, other: Solid) -> float:
    """Zero or less if they are apart."""
    if isinstance(other, HalfSpace):
        if isinstance(body, Ellipsoid):
            return float(body.extents(other.normal) - (body.centre - other.point) @ other.normal)
        return float(((other.point - body.triangles) @ other.normal).max())
    if (body.bounds()[0] > other.bounds()[1]).any() or (other.bounds()[0] > body.bounds()[1]).any():
        return 0
    if isinstance(body, Ellipsoid):
        return (depth_of_ellipsoids(body, other) if isinstance(other, Ellipsoid)
                else round_depth(body, other))
    if isinstance(other, Ellipsoid):
        return round_depth(other, body)
    return max(edge_depth(body, other), edge_depth(other, body))
