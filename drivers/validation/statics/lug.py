"""A steel pin in a lug, in millimetres and newtons. Their mesh has the blocks lug and pin of TET10,
and the side sets root and pinends. The pin lies along z, and the root is the face of least x.

CalculiX moves the pin's ends, as it cannot take a body that nothing holds. Cairn is then given the
force that this took, and must move the pin as far.
"""

import argparse
import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..calculix import JOB, line, run_calculix
from ..command import print_table
from ..deck import Deck, last_row, run_deck
from ..grid import Point

YOUNG, POISSON, FRICTION = 210e3, 0.3, 0.2
TRAVEL = 0.1
PENALTY = 50 * YOUNG  # the top of the range that CalculiX's manual advises
TETRAHEDRON_FACES = [(0, 1, 2), (0, 3, 1), (1, 3, 2), (2, 3, 0)]  # in CalculiX's order


@dataclass(frozen=True)
class Solid:
    name: str
    nodes: dict[int, Point]
    cells: dict[int, list[int]]

    def mesh(self) -> list[str]:
        return ["*NODE", *(line(n, *place) for n, place in self.nodes.items()),
                f"*ELEMENT, TYPE=C3D10, ELSET={self.name}",
                *(line(n, *cell) for n, cell in self.cells.items())]

    def node_set(self, name: str, has: Callable[[Point], bool]) -> list[str]:
        return [f"*NSET, NSET={name}", *(str(n) for n, place in self.nodes.items() if has(place))]

    def cylinder(self, radius: float) -> list[str]:
        """The surface of its faces at that distance from the axis."""
        faces = [(n, side, frozenset(cell[c] for c in corners)) for n, cell in self.cells.items()
                 for side, corners in enumerate(TETRAHEDRON_FACES, 1)]
        uses = Counter(corners for *_, corners in faces)

        def lies_on_it(corners: frozenset[int]) -> bool:
            places = [self.nodes[n] for n in corners]
            return (all(math.isclose(math.hypot(x, y), radius, rel_tol=1e-4) for x, y, _ in places)
                    and len({round(z, 6) for *_, z in places}) > 1)

        return [f"*SURFACE, NAME={self.name}face",
                *(line(n, f"S{side}") for n, side, corners in faces
                  if uses[corners] == 1 and lies_on_it(corners))]

    def radii(self) -> list[float]:
        return [math.hypot(x, y) for x, y, _ in self.nodes.values()]


def read_solids(mesh: Path) -> dict[str, Solid]:
    from vtkmodules.vtkIOExodus import vtkExodusIIReader
    reader = vtkExodusIIReader()
    reader.SetFileName(str(mesh))
    reader.Update()
    blocks = reader.GetOutput().GetBlock(0)
    if blocks is None:
        raise RuntimeError(f"{mesh} is no Exodus mesh")
    solids = {}
    for k in range(blocks.GetNumberOfBlocks()):
        grid, name, first = blocks.GetBlock(k), reader.GetElementBlockArrayName(k), 1 + k * 10**6
        solids[name] = Solid(
            name, {first + n: grid.GetPoint(n) for n in range(grid.GetNumberOfPoints())},
            {first + c: [first + grid.GetCell(c).GetPointId(i) for i in range(10)]
             for c in range(grid.GetNumberOfCells())})
    return solids


def calculix_deck(lug: Solid, pin: Solid) -> list[str]:
    root = min(x for x, _, _ in lug.nodes.values())
    heights = [z for *_, z in pin.nodes.values()]
    ends = min(heights), max(heights)
    return [*lug.mesh(), *pin.mesh(), *lug.cylinder(min(lug.radii())),
            *pin.cylinder(max(pin.radii())),
            *lug.node_set("root", lambda place: place[0] < root + 1e-4),
            *pin.node_set("ends", lambda place: any(abs(place[2] - z) < 1e-4 for z in ends)),
            "*MATERIAL, NAME=steel", "*ELASTIC", line(YOUNG, POISSON),
            *(f"*SOLID SECTION, ELSET={name}, MATERIAL=steel" for name in ("lug", "pin")),
            "*SURFACE INTERACTION, NAME=dry", "*SURFACE BEHAVIOR, PRESSURE-OVERCLOSURE=LINEAR",
            line(PENALTY), "*FRICTION", line(FRICTION, PENALTY / 10),
            "*CONTACT PAIR, INTERACTION=dry, TYPE=SURFACE TO SURFACE", "pinface, lugface",
            "*STEP, INC=1000", "*STATIC", line(0.25, 1.0, 1e-5, 0.25),
            "*BOUNDARY", "root, 1, 3", "ends, 2, 3", line("ends", 1, 1, TRAVEL),
            "*NODE PRINT, NSET=ends, TOTALS=ONLY", "RF", "*END STEP"]


def cairn_deck(mesh: Path, force: float, end: Point) -> Deck:
    return {
        "Stages": {"pull": {"Type": "Static", "Duration": 1, "Step": 0.25}},
        "Materials": {"steel": {"Density": 7.85e-9, "Young Modulus": YOUNG,
                                "Poisson Ratio": POISSON}},
        "Signals": {"ramp": {"Type": "Table", "Times": [0, 1], "Values": [0, 1]}},
        "Bodies": {name: {"Kinematics": "Finite Element", "Mesh": str(mesh),
                          "Blocks": f"{{{name}}}", "Material": "steel"} for name in ("lug", "pin")},
        "Loads": {"root": {"Group": "lug", "Side Set": "root", "Type": "Fixed"},
                  "pull": {"Group": "pin", "Side Set": "pinends", "Type": "Force",
                           "Vector": [force, 0, 0], "Signal": "ramp"}},
        "Probes": {"end": {"Group": "pin", "Point": list(end)}},
        "Contact": {"Friction": FRICTION}, "Output": {"Interval": 1}}


def validate(options: argparse.Namespace, folder: Path) -> list[str]:
    solids = read_solids(options.mesh)
    if solids.keys() != {"lug", "pin"}:
        raise RuntimeError(f"{options.mesh} must have the blocks lug and pin")
    lines = calculix_deck(solids["lug"], solids["pin"])
    end = 0.0, 0.0, max(z for *_, z in solids["pin"].nodes.values())

    start = time.perf_counter()
    run_calculix(options.ccx, folder / "calculix", lines)
    between = time.perf_counter()
    force = float((folder / "calculix" / f"{JOB}.dat").read_text().split()[-3])
    results, _ = run_deck(options.cairn, folder / "cairn",
                          cairn_deck(options.mesh.resolve(), force, end), options.ranks)
    theirs, ours = between - start, time.perf_counter() - between
    travel = last_row(results / "probes" / "end.csv")["ux"]
    print_table(["program", "force, N", "travel, mm", "seconds"],
                [["CalculiX", f"{force:.0f}", str(TRAVEL), f"{theirs:.1f}"],
                 ["Cairn", f"{force:.0f}", f"{travel:.5f}", f"{ours:.1f}"]])
    print(f"\nCairn is {theirs / ours:.1f} times as fast.")
    return [] if abs(travel / TRAVEL - 1) <= 0.02 else ["the travel is off by over 2%"]
