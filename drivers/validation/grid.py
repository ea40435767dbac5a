"""Structured meshes of hexahedra."""

import itertools
from collections.abc import Callable

Point = tuple[float, float, float]

# The faces of a grid, in the order of a hexahedron's sides in Exodus.
FACES = ["ymin", "xmax", "ymax", "xmin", "zmin", "zmax"]

CORNERS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]


class Grid:
    """The image under `place` of the unit cube, cut into `counts` cells. Numbers start at 0."""

    def __init__(self, counts: tuple[int, int, int],
                 place: Callable[[float, float, float], Point]) -> None:
        self.counts = counts
        self.node_indices = list(itertools.product(*(range(n + 1) for n in counts)))
        self.cell_indices = list(itertools.product(*(range(n) for n in counts)))
        self.nodes = [place(*(i / n for i, n in zip(index, counts))) for index in self.node_indices]
        number = {index: node for node, index in enumerate(self.node_indices)}
        self.cells = [[number[i + a, j + b, k + c] for a, b, c in CORNERS]
                      for i, j, k in self.cell_indices]

    def nodes_on(self, face: str) -> list[int]:
        return outermost(self.node_indices, face)

    def cells_on(self, face: str) -> list[int]:
        return outermost(self.cell_indices, face)


def outermost(indices: list[tuple[int, ...]], face: str) -> list[int]:
    axis = "xyz".index(face[0])
    end = indices[0 if face.endswith("min") else -1][axis]
    return [number for number, index in enumerate(indices) if index[axis] == end]
