"""A quarter of a smooth carbide ball is pressed into hardening steel, until the steel flows under
all of the contact. The units are millimetres and newtons. Both programs get the same meshes, and
the same increments.
"""

import argparse
import math
import time
from pathlib import Path

from ..calculix import JOB, Part, line, run_calculix
from ..command import print_table
from ..deck import Deck, last_row, meshed_bodies, run_deck
from ..grid import Grid, Point

STRENGTH, HARDENING = 400.0, 2000.0
STEEL = {"Density": 7.8e-9, "Young Modulus": 210e3, "Poisson Ratio": 0.3, "Model": "Plastic",
         "Yield Stress": STRENGTH, "Hardening Modulus": HARDENING}
CARBIDE = {"Density": 15e-9, "Young Modulus": 600e3, "Poisson Ratio": 0.22}
RADIUS, DEPTH, INCREMENTS = 10.0, 0.02, 10
BLOCK_SIZE, BALL_SIZE, CONTACT_SCALE = 5.0, 2.0, 0.4
PENALTY = 50 * 210e3 / 0.1  # CalculiX's manual advises up to 50 E, for elements of unit size


def graded(share: float, length: float) -> float:
    return CONTACT_SCALE * math.sinh(share * math.asinh(length / CONTACT_SCALE))


def in_block(u: float, v: float, w: float) -> Point:
    return graded(u, BLOCK_SIZE), graded(v, BLOCK_SIZE), -graded(1 - w, BLOCK_SIZE)


def in_ball(u: float, v: float, w: float) -> Point:
    x, y = graded(u, BALL_SIZE), graded(v, BALL_SIZE)
    underside = RADIUS - math.sqrt(RADIUS**2 - x**2 - y**2)
    return x, y, underside + graded(w, BALL_SIZE) * (1 - underside / BALL_SIZE)


def calculix_deck(block: Part, ball: Part) -> list[str]:
    def nodes(name: str, face: str, *parts: Part) -> list[str]:
        return [f"*NSET, NSET={name}",
                *(str(part.first + node) for part in parts for node in part.grid.nodes_on(face))]

    def material(part: Part, values: Deck) -> list[str]:
        return [f"*SOLID SECTION, ELSET={part.name}, MATERIAL={part.name}",
                f"*MATERIAL, NAME={part.name}", "*ELASTIC",
                line(values["Young Modulus"], values["Poisson Ratio"])]

    return [*block.mesh(), *ball.mesh(), *nodes("x0", "xmin", block, ball),
            *nodes("y0", "ymin", block, ball), *nodes("base", "zmin", block),
            *nodes("grip", "zmax", ball), *material(ball, CARBIDE), *material(block, STEEL),
            "*PLASTIC", line(STRENGTH, 0.0), line(STRENGTH + HARDENING, 1.0),
            "*SURFACE, NAME=top", *block.faces("zmax", "S"),
            "*SURFACE, NAME=tip", *ball.faces("zmin", "S"),
            "*SURFACE INTERACTION, NAME=smooth", "*SURFACE BEHAVIOR, PRESSURE-OVERCLOSURE=LINEAR",
            line(PENALTY), "*CONTACT PAIR, INTERACTION=smooth, TYPE=SURFACE TO SURFACE", "top, tip",
            "*STEP, INC=1000", "*STATIC", line(1 / INCREMENTS, 1.0, 1e-5, 1 / INCREMENTS),
            "*BOUNDARY", "x0, 1, 1", "y0, 2, 2", "base, 3, 3", line("grip", 3, 3, -DEPTH),
            "*NODE PRINT, NSET=grip, TOTALS=ONLY", "RF", "*END STEP"]


def cairn_deck(folder: Path, block: Grid, ball: Grid) -> Deck:
    def support(group: str, face: str) -> Deck:
        return {"Group": group, "Side Set": face, "Type": "Fixed", "Components": face[0]}

    bodies = meshed_bodies(folder, STEEL, {"block": block, "ball": ball})["Bodies"]
    bodies["ball"]["Material"] = "carbide"
    loads = {f"{group} {face}": support(group, face)
             for group in bodies for face in ("xmin", "ymin")}
    loads["base"] = support("block", "zmin")
    loads["grip"] = {**support("ball", "zmax"), "Type": "Velocity", "Vector": [0, 0, -DEPTH]}
    return {"Stages": {"press": {"Type": "Static", "Duration": 1, "Step": 1 / INCREMENTS}},
            "Materials": {"solid": STEEL, "carbide": CARBIDE}, "Bodies": bodies, "Loads": loads,
            "Contact": {"Friction": 0}, "Output": {"Interval": 1}}


def validate(options: argparse.Namespace, folder: Path) -> list[str]:
    block, ball = Grid((16, 16, 12), in_block), Grid((13, 13, 5), in_ball)
    lines = calculix_deck(Part("block", block, 1), Part("ball", ball, 1 + len(block.nodes)))
    deck = cairn_deck(folder / "cairn", block, ball)

    start = time.perf_counter()
    run_calculix(options.ccx, folder / "calculix", lines)
    between = time.perf_counter()
    results, _ = run_deck(options.cairn, folder / "cairn", deck, options.ranks)
    theirs, ours = between - start, time.perf_counter() - between

    expected = -4 * float((folder / "calculix" / f"{JOB}.dat").read_text().split()[-1])
    force = -4 * last_row(results / "loads" / "grip.csv")["fz"]
    print_table(["program", "force, N", "seconds"],
                [["CalculiX", f"{expected:.1f}", f"{theirs:.1f}"],
                 ["Cairn", f"{force:.1f}", f"{ours:.1f}"]])
    print(f"\nCairn is {theirs / ours:.1f} times as fast.")
    return [] if abs(force / expected - 1) <= 0.03 else ["the force is off by over 3%"]
