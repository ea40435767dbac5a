"""Presses a block on a wider, held one, pushes it sideways to half of its friction limit, and
prints Markdown tables of the stresses in Cairn and in CalculiX, on the same non-matching meshes.

It needs Debian's calculix-ccx. The exit status is 1 if a step of Cairn's does not converge, or if
the elements' stresses in either body differ by over 5% RMS.
"""

import argparse
import math
import shutil
from collections import Counter
from pathlib import Path

from validation.calculix import Part, cell_stresses, line, nodal_stresses, run_calculix
from validation.command import print_table, run_command
from validation.deck import Deck, run_cairn, smooth_ramp
from validation.grid import Grid, Point
from validation.picture import Picture, Tuples

# Steel, in SI units. The interface is at z = 0.
YOUNG, POISSON, DENSITY = 210e9, 0.3, 7800
WIDTH, HEIGHT = 0.1, 0.05
FRICTION, PRESSURE = 0.3, 10e6
PUSH = FRICTION * PRESSURE * WIDTH**2 / 2  # along x, spread evenly over the top

BLOCK = Part("block", Grid((8, 8, 4), lambda u, v, w: (
    WIDTH * (u - 0.5), WIDTH * (v - 0.5), HEIGHT * w)), first=1)
BASE = Part("base", Grid((11, 9, 4), lambda u, v, w: (
    0.18 * (u - 0.5), 0.15 * (v - 0.5), HEIGHT * (w - 1))), first=1001)
PARTS = [BLOCK, BASE]

# The block rocks at about 40,000 rad/s. Each load rises over six periods, and rests for three.
STEP, DAMPING, RISE, REST = 1e-5, 2e-5, 1e-3, 5e-4

# CalculiX's contact is by penalty. This one yields as much as a hundredth of an element's height.
PENALTY = 100 * YOUNG / (HEIGHT / 4)

# Each stands for the element whose centre is nearest.
PLACES: list[tuple[str, Part, Point]] = [
    ("block, middle of the interface", BLOCK, (0.005, 0.005, 0)),
    ("block, leading edge", BLOCK, (0.05, 0.005, 0)),
    ("block, trailing edge", BLOCK, (-0.05, 0.005, 0)),
    ("block, leading corner", BLOCK, (0.05, 0.05, 0)),
    ("base, middle of the interface", BASE, (0, 0, 0)),
    ("base, under the leading edge", BASE, (0.05, 0, 0)),
    ("base, middle of the support", BASE, (0, 0, -HEIGHT)),
]
COMPONENTS = {"σxx": 0, "σzz": 2, "σxz": 5}


def cairn_deck(method: str) -> Deck:
    top = {"Group": BLOCK.name, "Side Set": "zmax"}
    return {"Time": {"Step": STEP, "End": 2 * (RISE + REST)},
            "Signals": {"first": smooth_ramp(0, RISE),
                        "second": smooth_ramp(RISE + REST, 2 * RISE + REST)},
            "Loads": {"support": {"Group": BASE.name, "Side Set": "zmin", "Type": "Fixed"},
                      "press": {**top, "Type": "Pressure", "Value": PRESSURE, "Signal": "first"},
                      "push": {**top, "Type": "Force", "Vector": [PUSH, 0, 0], "Signal": "second"}},
            "Contact": {"Method": method, "Friction": FRICTION}}


def nodal_pushes() -> list[str]:
    """Each of the top's equal faces gives a quarter of its share to each corner."""
    cells = BLOCK.grid.cells_on("zmax")
    faces_at = Counter(node for cell in cells for node in BLOCK.grid.cells[cell][4:])
    return [line(BLOCK.first + node, 1, PUSH * faces / (4 * len(cells)))
            for node, faces in faces_at.items()]


def calculix_input() -> list[str]:
    # Friction depends on the path, so each load comes in at least ten increments.
    step = ["*STEP, INC=1000", "*STATIC", line(0.1, 1.0, 1e-5, 0.1)]
    return [
        *BLOCK.mesh(), *BASE.mesh(),
        "*MATERIAL, NAME=steel", "*ELASTIC", line(YOUNG, POISSON),
        *(f"*SOLID SECTION, ELSET={part.name}, MATERIAL=steel" for part in PARTS),
        "*SURFACE, NAME=underside", *BLOCK.faces("zmin", "S"),
        "*SURFACE, NAME=top", *BASE.faces("zmax", "S"),
        "*SURFACE INTERACTION, NAME=rough",
        "*SURFACE BEHAVIOR, PRESSURE-OVERCLOSURE=LINEAR", line(PENALTY),
        "*FRICTION", line(FRICTION, PENALTY),
        "*CONTACT PAIR, INTERACTION=rough, TYPE=SURFACE TO SURFACE", "underside, top",
        "*BOUNDARY", *(line(BASE.first + node, 1, 3) for node in BASE.grid.nodes_on("zmin")),
        *step, "*DLOAD", *BLOCK.faces("zmax", "P", PRESSURE), "*END STEP",
        *step, "*CLOAD", *nodal_pushes(),
        *(f"*EL PRINT, ELSET={part.name}, FREQUENCY=1000\nS" for part in PARTS),
        "*EL FILE, FREQUENCY=1000", "S", "*END STEP"]


def centre(grid: Grid, cell: int) -> list[float]:
    return [sum(along) / 8 for along in zip(*(grid.nodes[node] for node in grid.cells[cell]))]


def place_row(name: str, grid: Grid, point: Point, ours: Tuples, theirs: Tuples) -> list[str]:
    cell = min(range(len(grid.cells)), key=lambda cell: math.dist(centre(grid, cell), point))
    return [name, ", ".join(str(round(1e3 * x)) for x in centre(grid, cell)),
            *(f"{ours[cell][i] / 1e6:.2f} / {theirs[cell][i] / 1e6:.2f}"
              for i in COMPONENTS.values())]


def rms_difference(ours: Tuples, theirs: Tuples) -> float:
    """Of the whole tensors in Frobenius's norm, over the RMS of CalculiX's."""
    terms = [(weight, a, b) for one, other in zip(ours, theirs, strict=True)
             for weight, a, b in zip((1, 1, 1, 2, 2, 2), one, other)]
    return math.sqrt(sum(w * (a - b)**2 for w, a, b in terms) / sum(w * b**2 for w, _, b in terms))


def validate(options: argparse.Namespace, folder: Path) -> list[str]:
    ccx = shutil.which(options.ccx)
    if ccx is None:
        raise RuntimeError(f"there is no {options.ccx}; install calculix-ccx, or give --ccx")
    material = {"Density": DENSITY, "Young Modulus": YOUNG, "Poisson Ratio": POISSON,
                "Damping": DAMPING}
    results, summary = run_cairn(options.cairn, folder / "cairn", material,
                                 {part.name: part.grid for part in PARTS},
                                 cairn_deck(options.method))
    peer = folder / "calculix"
    run_calculix(str(Path(ccx).resolve()), peer, calculix_input())

    pictures = {part: Picture(results, body, part.grid) for body, part in enumerate(PARTS)}
    in_cells = {part: (picture.on_cells("stress"), cell_stresses(peer, part))
                for part, picture in pictures.items()}
    at_nodes = {part: (picture.on_nodes("nodal_stress"), nodal_stresses(peer, part))
                for part, picture in pictures.items()}
    print("Each stress is the mean over an element, in MPa, as Cairn's / CalculiX's.")
    print_table(["place", "centre, mm", *COMPONENTS],
                (place_row(name, part.grid, point, *in_cells[part])
                 for name, part, point in PLACES))
    print_table(["body", "RMS difference in the elements", "at the nodes"],
                ([part.name, f"{rms_difference(*in_cells[part]):.2%}",
                  f"{rms_difference(*at_nodes[part]):.2%}"] for part in PARTS))

    failures = [f"the stresses in the {part.name} differ by over 5%" for part in PARTS
                if not rms_difference(*in_cells[part]) <= 0.05]
    if summary["unconverged_steps"] > 0:
        failures.append("some of Cairn's steps did not converge")
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ccx", default="ccx", help="CalculiX's program; default: ccx")
    parser.add_argument("--method", choices=["Mortar", "Node To Surface"], default="Mortar",
                        help="Cairn's Contact/Method; default: Mortar")
    run_command(parser, validate)
