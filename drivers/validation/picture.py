"""Reads the last picture of a run on one rank."""

import base64
import math
import struct
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from .grid import Grid

Tuples = list[tuple[float, ...]]

LETTERS = {"Float64": "d", "Int64": "q", "Int32": "i", "UInt8": "B"}
HEADER_BYTES = 8


def decode(array: ElementTree.Element) -> Tuples:
    layout = f"={array.get('NumberOfComponents', '1')}{LETTERS[array.attrib['type']]}"
    return list(struct.iter_unpack(layout, base64.b64decode(array.text or "")[HEADER_BYTES:]))


class Picture:
    """The fields on one body, in the order of the grid that it was made from."""

    def __init__(self, results: Path, body: int, grid: Grid) -> None:
        frame = list(ElementTree.parse(results / "results.pvd").iter("DataSet"))[-1]
        self.arrays = {array.attrib["Name"]: array for array in
                       ElementTree.parse(results / frame.attrib["file"]).iter("DataArray")}
        self.cells = [cell for cell, (owner,) in enumerate(decode(self.arrays["body"]))
                      if owner == body]
        connectivity = decode(self.arrays["connectivity"])
        points = {node: int(connectivity[8 * cell + corner][0])
                  for cell, nodes in zip(self.cells, grid.cells, strict=True)
                  for corner, node in enumerate(nodes)}
        self.points = [points[node] for node in range(len(grid.nodes))]
        self.require_start_at(grid.nodes)

    def on_nodes(self, field: str) -> Tuples:
        values = decode(self.arrays[field])
        return [values[point] for point in self.points]

    def on_cells(self, field: str) -> Tuples:
        values = decode(self.arrays[field])
        return [values[cell] for cell in self.cells]

    def require_start_at(self, nodes: Sequence[Sequence[float]]) -> None:
        slack = 1e-9 * math.dist(nodes[0], nodes[-1])
        for node, now, shift in zip(nodes, self.on_nodes("position"),
                                    self.on_nodes("displacement")):
            if math.dist(node, [x - d for x, d in zip(now, shift)]) > slack:
                raise RuntimeError("the picture's cells are not in the order of the mesh")
