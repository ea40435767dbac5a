"""Reads the last picture of a run."""

import base64
import math
import struct
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

from .grid import Grid

Tuples = list[tuple[float, ...]]

LETTERS = {"Float64": "d", "Int64": "q", "Int32": "i", "UInt8": "B"}
HEADER_BYTES = 8


def decode(array: ElementTree.Element) -> Tuples:
    layout = f"={array.get('NumberOfComponents', '1')}{LETTERS[array.attrib['type']]}"
    return list(struct.iter_unpack(layout, base64.b64decode(array.text or "")[HEADER_BYTES:]))


class NodeFinder:
    """Gives the index of the node at a place, which may be off by round-off."""

    def __init__(self, nodes: Sequence[Sequence[float]]) -> None:
        self.slack = 1e-9 * math.dist(nodes[0], nodes[-1])
        self.indices: dict[tuple[int, ...], int] = {}
        for index, node in enumerate(nodes):
            for key in product(*((math.floor(x / self.slack), math.ceil(x / self.slack))
                                 for x in node)):
                self.indices[key] = index

    def __call__(self, place: Sequence[float]) -> int:
        return self.indices[tuple(round(x / self.slack) for x in place)]


def pieces_of(frame: Path) -> list[Path]:
    if frame.suffix != ".pvtu":
        return [frame]
    return [frame.parent / piece.attrib["Source"]
            for piece in ElementTree.parse(frame).iter("Piece")]


class Picture:
    """The fields on one body of hexahedra, in the order of the grid that it was made from."""

    def __init__(self, results: Path, body: int, grid: Grid) -> None:
        frame = list(ElementTree.parse(results / "results.pvd").iter("DataSet"))[-1]
        self.pieces = [{array.attrib["Name"]: array
                        for array in ElementTree.parse(file).iter("DataArray")}
                       for file in pieces_of(results / frame.attrib["file"])]
        # A split body is in several pieces, so a node is known by where it started.
        find_node = NodeFinder(grid.nodes)
        points, cells = {}, {}
        for piece, arrays in enumerate(self.pieces):
            connectivity = [int(point) for point, in decode(arrays["connectivity"])]
            starts = [[x - d for x, d in zip(now, shift)] for now, shift in
                      zip(decode(arrays["position"]), decode(arrays["displacement"]))]
            for cell, (owner,) in enumerate(decode(arrays["body"])):
                if owner == body:
                    corners = {find_node(starts[point]): (piece, point)
                               for point in connectivity[8 * cell:8 * cell + 8]}
                    points.update(corners)
                    cells[frozenset(corners)] = piece, cell
        self.points = [points[node] for node in range(len(grid.nodes))]
        self.cells = [cells[frozenset(nodes)] for nodes in grid.cells]

    def on_nodes(self, field: str) -> Tuples:
        values = [decode(arrays[field]) for arrays in self.pieces]
        return [values[piece][point] for piece, point in self.points]

    def on_cells(self, field: str) -> Tuples:
        values = [decode(arrays[field]) for arrays in self.pieces]
        return [values[piece][cell] for piece, cell in self.cells]
