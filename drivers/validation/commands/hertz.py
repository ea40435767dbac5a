"""Presses an elastic cylinder on an elastic block, without friction and in plane strain, and prints
a Markdown table of the contact pressure against Hertz's, on finer and finer meshes.

The exit status is 1 unless, with mortar contact, every step converges, the half-width is within one
element on each mesh, the peak is within 5% on the finest, and the error falls with each refinement.
"""

import argparse
import math
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from validation.command import print_table, run_command
from validation.deck import Deck, run_cairn, smooth_ramp
from validation.grid import Grid, Point
from validation.picture import Picture

# Steel, in SI units. The half x ≥ 0 is meshed, one element thick along the axis y.
YOUNG, POISSON, DENSITY = 210e9, 0.3, 7800
RADIUS, THICKNESS = 1.0, 0.02
CYLINDER_WIDTH, BLOCK_WIDTH = 0.5, 0.7  # 25 and 35 half-widths, so each is nearly a half-space
LINE_LOAD = 36e6  # on the whole cylinder, per length

# Hertz's line contact between bodies of one material.
CONTACT_MODULUS = YOUNG / (2 * (1 - POISSON**2))
HALF_WIDTH = math.sqrt(4 * LINE_LOAD * RADIUS / (math.pi * CONTACT_MODULUS))
PEAK = 2 * LINE_LOAD / (math.pi * HALF_WIDTH)

# The cylinder bounces at about 3000 rad/s. The load rises over five periods, and rests for five.
STEP, DAMPING, END = 1e-4, 5e-4, 0.02

METHODS = ["Mortar", "Node To Surface"]


def graded(share: float, length: float) -> float:
    """From 0 to `length`, in steps that are nearly even inside the contact and then grow."""
    return HALF_WIDTH * math.sinh(share * math.asinh(length / HALF_WIDTH))


def on_cylinder(u: float, v: float, w: float) -> Point:
    """From the round underside up to the level of the axis."""
    x = graded(u, CYLINDER_WIDTH)
    underside = RADIUS - math.sqrt(RADIUS**2 - x**2)
    return x, v * THICKNESS, underside + graded(w, RADIUS) * (1 - underside / RADIUS)


def on_block(u: float, v: float, w: float) -> Point:
    return graded(u, BLOCK_WIDTH), v * THICKNESS, -graded(1 - w, BLOCK_WIDTH)


def make_deck(method: str) -> Deck:
    def fixed(group: str, face: str, components: str) -> Deck:
        return {"Group": group, "Side Set": face, "Type": "Fixed", "Components": components}

    loads = {f"{group} {face}": fixed(group, face, face[0])
             for group in ("cylinder", "block") for face in ("xmin", "ymin", "ymax")}
    loads["base"] = fixed("block", "zmin", "z")
    loads["push"] = {"Group": "cylinder", "Side Set": "zmax", "Type": "Force", "Signal": "ramp",
                     "Vector": [0, 0, -LINE_LOAD * THICKNESS / 2]}
    return {"Time": {"Step": STEP, "End": END}, "Signals": {"ramp": smooth_ramp(0, END / 2)},
            "Loads": loads, "Contact": {"Method": method}}


def hertz_pressure(x: float) -> float:
    return PEAK * math.sqrt(max(0.0, 1 - (x / HALF_WIDTH)**2))


@dataclass(frozen=True)
class Outcome:
    profile: list[tuple[float, float]]  # (x, pressure) at the cylinder's nodes, outward
    unconverged_steps: int

    def peak(self) -> float:
        return max(pressure for _, pressure in self.profile)

    def half_width(self) -> float:
        """Midway from the last node with a pressure to the next."""
        round_off = 1e-12 * PEAK  # which the solver can leave on an open contact
        return max(((x + beyond) / 2 for (x, pressure), (beyond, _) in pairwise(self.profile)
                    if pressure > round_off), default=0)

    def element(self) -> float:
        """The width of the one in which Hertz's contact ends."""
        return next(b - a for (a, _), (b, _) in pairwise(self.profile) if b > HALF_WIDTH)

    def error(self) -> float:
        """The L² norm of the difference from Hertz's pressure, over that of Hertz's pressure."""
        samples = 100
        squares = sum(
            (p + s * (q - p) - hertz_pressure(a + s * (b - a)))**2 * (b - a) / samples
            for (a, p), (b, q) in pairwise(self.profile)
            for s in ((i + 0.5) / samples for i in range(samples)))
        return math.sqrt(squares / (2 / 3 * PEAK**2 * HALF_WIDTH))


def press(options: argparse.Namespace, folder: Path, method: str, level: int) -> Outcome:
    scale = 2**level
    cylinder = Grid((12 * scale, 1, 8 * scale), on_cylinder)
    block = Grid((10 * scale, 1, 7 * scale), on_block)
    material = {"Density": DENSITY, "Young Modulus": YOUNG, "Poisson Ratio": POISSON,
                "Damping": DAMPING}
    deck = {**make_deck(method),
            "Parallel": {"Split Bodies": "Always" if options.split else "Never"}}
    results, summary = run_cairn(options.cairn, folder / f"{method.split()[0].lower()}-{level + 1}",
                                 material, {"cylinder": cylinder, "block": block}, deck,
                                 options.split or 1)
    pressures = Picture(results, 0, cylinder).on_nodes("contact_pressure")
    underside = cylinder.nodes_on("zmin")
    # The two ends of the axis should agree, so each point of the profile is their mean.
    return Outcome([(cylinder.nodes[front][0], (pressures[front][0] + pressures[back][0]) / 2)
                    for front, back in zip(underside[::2], underside[1::2])],
                   summary["unconverged_steps"])


def row(method: str, outcome: Outcome) -> list[str]:
    return [method, f"{1e3 * outcome.element():.2f}", f"{outcome.peak() / 1e6:.0f}",
            f"{outcome.peak() / PEAK - 1:+.2%}", f"{1e3 * outcome.half_width():.2f}",
            f"{(outcome.half_width() - HALF_WIDTH) / outcome.element():+.2f}",
            f"{outcome.error():.1%}", str(outcome.unconverged_steps)]


def failed_checks(outcomes: list[Outcome]) -> list[str]:
    checks = {
        "some steps did not converge": all(o.unconverged_steps == 0 for o in outcomes),
        "the peak is off by over 5%": abs(outcomes[-1].peak() / PEAK - 1) <= 0.05,
        "the half-width is off by over an element":
            all(abs(o.half_width() - HALF_WIDTH) <= o.element() for o in outcomes),
        "the error does not fall": all(b.error() < a.error() for a, b in pairwise(outcomes)),
    }
    return [f"with mortar contact, {fault}" for fault, holds in checks.items() if not holds]


def validate(options: argparse.Namespace, folder: Path) -> list[str]:
    outcomes = {method: [press(options, folder, method, level)
                         for level in range(options.meshes)]
                for method in (METHODS[:1] if options.mortar_only else METHODS)}
    print(f"Hertz's peak is {PEAK / 1e6:.0f} MPa, and his half-width {1e3 * HALF_WIDTH:.2f} mm.")
    print_table(["method", "element, mm", "peak, MPa", "its error", "half-width, mm",
                 "its error, in elements", "L² error of the pressure", "unconverged steps"],
                (row(method, outcome) for method, some in outcomes.items() for outcome in some))
    return failed_checks(outcomes["Mortar"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--meshes", type=int, choices=range(2, 5), default=3,
                        help="how many, each twice as fine as the last; default: 3")
    parser.add_argument("--mortar-only", action="store_true", help="leave out Node To Surface")
    parser.add_argument("--split", type=int, choices=range(1, 65), metavar="RANKS",
                        help="split both bodies among so many ranks")
    run_command(parser, validate)
