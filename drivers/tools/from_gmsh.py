#!/usr/bin/python3 -B
"""Turns a Gmsh mesh into an Exodus file, and keeps the names and numbers of its physical groups.

A physical volume becomes a block, a physical surface a side set and a node set, and a physical
curve or point a node set. It needs Debian's python3-gmsh.
"""

import argparse
import itertools
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from meshing.exodus import Block, Mesh, NodeSet, SideSet, write_mesh

Sides = list[tuple[int, ...]]

# The corners of each side, in Exodus's order of the sides.
HEX: Sides = [(0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (0, 4, 7, 3), (0, 3, 2, 1), (4, 5, 6, 7)]
TET: Sides = [(0, 1, 3), (1, 2, 3), (0, 3, 2), (0, 2, 1)]
WEDGE: Sides = [(0, 1, 4, 3), (1, 2, 5, 4), (0, 3, 5, 2), (0, 2, 1), (3, 4, 5)]
PYRAMID: Sides = [(0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4), (0, 3, 2, 1)]


@dataclass(frozen=True)
class Solid:
    name: str
    order: list[int]  # Gmsh's place of each of Exodus's nodes
    sides: Sides


# By Gmsh's number of the type.
SOLIDS = {
    4: Solid("TETRA4", [*range(4)], TET),
    5: Solid("HEX8", [*range(8)], HEX),
    6: Solid("WEDGE6", [*range(6)], WEDGE),
    7: Solid("PYRAMID5", [*range(5)], PYRAMID),
    11: Solid("TETRA10", [*range(8), 9, 8], TET),
    17: Solid("HEX20", [*range(9), 11, 13, 9, 10, 12, 14, 15, 16, 18, 19, 17], HEX),
}
SIDES = {solid.name: solid.sides for solid in SOLIDS.values()}


class Converter:
    """Reads Gmsh's present model."""

    def __init__(self, model: Any, separate: bool) -> None:
        self.model = model
        self.separate = separate
        self.mesh = Mesh()
        tags, coordinates, _ = model.mesh.getNodes()
        values = list(map(float, coordinates))
        if not all(map(math.isfinite, values)):
            raise ValueError("a node has a coordinate that is not finite. Mesh it again")
        self.places = dict(zip(map(int, tags), zip(values[0::3], values[1::3], values[2::3])))
        self.numbers: dict[tuple[int, int], int] = {}  # by volume, or else 0, and by tag
        self.tags: list[int] = []  # of each of the mesh's nodes

    def elements(self, dimension: int, entity: int) -> Iterator[tuple[int, int, list[int]]]:
        """The type, the count of corners and the nodes' tags of each."""
        kinds, _, lists = self.model.mesh.getElements(dimension, entity)
        for kind, nodes in zip(kinds, lists):
            *_, count, _, corners = self.model.mesh.getElementProperties(kind)
            tags = list(map(int, nodes))
            for first in range(0, len(tags), count):
                yield int(kind), corners, tags[first:first + count]

    def node(self, volume: int, tag: int) -> int:
        key = (volume if self.separate else 0, tag)
        if key not in self.numbers:
            self.numbers[key] = len(self.tags)
            self.tags.append(tag)
            self.mesh.nodes.append(self.places[tag])
        return self.numbers[key]

    def solid(self, kind: int) -> Solid:
        if kind not in SOLIDS:
            raise ValueError(
                f"Cairn has no element like {self.model.mesh.getElementProperties(kind)[0]}. Mesh "
                "it in first order, or in second order with tetrahedra, or with hexahedra and "
                "Mesh.SecondOrderIncomplete = 1")
        return SOLIDS[kind]

    def add_blocks(self) -> None:
        """An Exodus block has one type, so each further type gets an id above the groups'."""
        groups = [tag for _, tag in self.model.getPhysicalGroups(3)]
        spare_ids = itertools.count(max(groups, default=0) + 1)
        blocks: dict[int, dict[int, Block]] = {}  # by group, or else minus the volume, and by type
        for _, volume in self.model.getEntities(3):
            group = int(min(self.model.getPhysicalGroupsForEntity(3, volume), default=-volume))
            name = self.model.getPhysicalName(3, group) if group > 0 else f"volume_{volume}"
            own = blocks.setdefault(group, {})
            for kind, _, tags in self.elements(3, volume):
                solid = self.solid(kind)
                if kind not in own:
                    own[kind] = Block(group if group > 0 and not own else next(spare_ids),
                                      f"{name}_{solid.name}" if own and name else name, solid.name)
                own[kind].elements.append([self.node(volume, tags[i]) for i in solid.order])
        self.mesh.blocks = [block for own in blocks.values() for block in own.values()]
        if not self.mesh.blocks:
            raise ValueError("it has no solid elements. Mesh it with gmsh -3, and if it has any "
                             "physical group, put the volumes in a Physical Volume too")

    def members(self, dimension: int, group: int) -> Iterator[tuple[int, int, list[int]]]:
        for entity in self.model.getEntitiesForPhysicalGroup(dimension, group):
            yield from self.elements(dimension, entity)

    def add_node_set(self, dimension: int, group: int, nodes: set[int]) -> None:
        """Gmsh numbers the groups of each dimension on their own, so an id may be taken."""
        name = self.model.getPhysicalName(dimension, group)
        if not nodes:
            print(f"warning: the physical group {name or group} is on no solid, and is left out",
                  file=sys.stderr)
            return
        if any(other.id == group for other in self.mesh.node_sets):
            group = 1 + max([tag for _, tag in self.model.getPhysicalGroups()]
                            + [other.id for other in self.mesh.node_sets])
        self.mesh.node_sets.append(NodeSet(group, name, sorted(nodes)))

    def add_surfaces(self) -> None:
        faces = {group: {frozenset(tags[:corners]): tags
                         for _, corners, tags in self.members(2, group)}
                 for _, group in self.model.getPhysicalGroups(2)}
        sides: dict[frozenset[int], list[tuple[int, int]]] = {
            key: [] for keys in faces.values() for key in keys}
        elements = [(nodes, SIDES[block.type])
                    for block in self.mesh.blocks for nodes in block.elements]
        for element, (nodes, own_sides) in enumerate(elements if sides else []):
            for side, corners in enumerate(own_sides):
                if (key := frozenset(self.tags[nodes[i]] for i in corners)) in sides:
                    sides[key].append((element, side))
        for group, own in faces.items():
            if found := [side for key in own for side in sides[key]]:
                name = self.model.getPhysicalName(2, group)
                self.mesh.side_sets.append(SideSet(group, name, found))
            self.add_node_set(2, group, {
                node for key, tags in own.items() for element, _ in sides[key]
                for node in elements[element][0] if self.tags[node] in tags})

    def convert(self) -> Mesh:
        self.add_blocks()
        self.add_surfaces()
        for dimension, group in self.model.getPhysicalGroups(1) + self.model.getPhysicalGroups(0):
            tags = {tag for *_, nodes in self.members(dimension, group) for tag in nodes}
            self.add_node_set(dimension, group,
                              {node for node, tag in enumerate(self.tags) if tag in tags})
        return self.mesh


def read_mesh(file: Path, separate: bool) -> Mesh:
    # Gmsh would take any other text for a script, and run it.
    with file.open("rb") as stream:
        if not stream.read(16).startswith(b"$MeshFormat"):
            raise ValueError("it is not a .msh file. Make one with gmsh -3 MODEL.geo")
        stream.seek(max(0, file.stat().st_size - 256))
        if not stream.read().split()[-1].startswith(b"$End"):
            raise ValueError("the file is cut short. Save it again")
    try:
        import gmsh
    except ImportError:
        raise ValueError("it needs Gmsh's Python module. Install python3-gmsh") from None
    gmsh.initialize([], False)
    gmsh.option.setNumber("General.Terminal", 0)
    try:
        gmsh.merge(str(file))
    except Exception as error:  # Gmsh raises no narrower kind
        raise ValueError(f"Gmsh cannot read it ({error}). Save it again") from None
    return Converter(gmsh.model, separate).convert()


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", type=Path, help="a .msh file: version 2 or 4, text or binary")
    parser.add_argument("exodus", type=Path, help="the file to write")
    parser.add_argument("--separate", action="store_true",
                        help="give each of Gmsh's volumes its own nodes, which makes it a body")
    parser.add_argument("--scale", type=positive, default=1.0, metavar="FACTOR",
                        help="multiply the coordinates, as by 0.001 from millimetres to metres")
    options = parser.parse_args()
    try:
        if options.exodus.exists() and options.exodus.samefile(options.mesh):
            raise ValueError("it is the output too. Name another file to write")
        mesh = read_mesh(options.mesh, options.separate)
        scale = options.scale
        mesh.nodes = [(scale * x, scale * y, scale * z) for x, y, z in mesh.nodes]
        write_mesh(options.exodus, mesh)
    except ValueError as error:
        parser.exit(2, f"{parser.prog}: error: {options.mesh}: {error}.\n")
    except OSError as error:
        parser.exit(2, f"{parser.prog}: error: {error.filename}: {error.strerror}.\n")


if __name__ == "__main__":
    main()
