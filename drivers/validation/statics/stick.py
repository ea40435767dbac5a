"""A cylinder on a block of like material, in plane strain, is pressed by P, sheared by Q, and let
go again. Each stage is added by a restart. Johnson, Contact Mechanics, sections 7.2 and 7.4:

  on loading      c / a = √(1 − Q / μP)
  on unloading    c / a = √(1 − (Q* − Q) / 2μP), from the greatest shear Q*
"""

import argparse
import math
from pathlib import Path
from xml.etree import ElementTree

from ..command import print_table
from ..deck import Deck, last_row, meshed_bodies, run_deck
from ..grid import Grid, Point
from ..picture import decode, pieces_of

YOUNG, POISSON, FRICTION = 210e9, 0.3, 0.3
RADIUS, THICKNESS, HALF_SIZE = 1.0, 0.02, 0.5
APPROACH = 8e-4  # of the cylinder's flat top, which gives a contact about this wide:
CONTACT_SCALE = 0.02
SHEAR = 1.5e5  # Q*, about 0.7 μP
SHARES = [0, 0.5, 1, 0.5, 0]  # of that, at the end of each stage

STICKS = 1  # a contact's state


def graded(share: float, length: float) -> float:
    """From 0 to `length`, in steps that are nearly even inside the contact and then grow."""
    return CONTACT_SCALE * math.sinh(share * math.asinh(length / CONTACT_SCALE))


def on_cylinder(u: float, v: float, w: float) -> Point:
    x = graded(2 * u - 1, HALF_SIZE)
    underside = RADIUS - math.sqrt(RADIUS**2 - x**2)
    return x, v * THICKNESS, underside + graded(w, HALF_SIZE) * (1 - underside / HALF_SIZE)


def on_block(u: float, v: float, w: float) -> Point:
    return graded(2 * u - 1, HALF_SIZE), v * THICKNESS, -graded(1 - w, HALF_SIZE)


def make_deck(stages: int) -> Deck:
    def support(group: str, face: str, components: str) -> Deck:
        return {"Group": group, "Side Set": face, "Type": "Fixed", "Components": components}

    loads = {f"{group} {face}": support(group, face, "y")
             for group in ("cylinder", "block") for face in ("ymin", "ymax")}
    loads["base"] = support("block", "zmin", "xz")
    loads["press"] = {**support("cylinder", "zmax", "z"), "Type": "Velocity",
                      "Vector": [0, 0, -APPROACH], "Signal": "press"}
    loads["shear"] = {"Group": "cylinder", "Side Set": "zmax", "Type": "Force",
                      "Vector": [SHEAR, 0, 0], "Signal": "shear"}
    return {"Stages": {f"stage {k}": {"Type": "Static", "Duration": 1, "Step": 0.25}
                       for k in range(stages)},
            "Signals": {"press": {"Type": "Table", "Times": [0, 1 - 1e-9, 1], "Values": [1, 1, 0]},
                        "shear": {"Type": "Table", "Times": list(range(1, len(SHARES) + 1)),
                                  "Values": SHARES}},
            "Loads": loads, "Contact": {"Friction": FRICTION}, "Output": {"Interval": 1}}


def contact_states(results: Path) -> list[tuple[float, int]]:
    """Along x, in the last picture."""
    frame = list(ElementTree.parse(results / "contacts.pvd").iter("DataSet"))[-1]
    states = []
    for piece in pieces_of(results / frame.attrib["file"]):
        arrays = {array.attrib["Name"]: array
                  for array in ElementTree.parse(piece).iter("DataArray")}
        states += [(x, int(state)) for (x, _, _), (state,) in
                   zip(decode(arrays["position"]), decode(arrays["state"]))]
    return sorted(states)


def stick_width(states: list[tuple[float, int]]) -> float:
    """Of the run of sticking contacts in the middle, out to halfway to their neighbours."""
    low = high = min(range(len(states)), key=lambda i: abs(states[i][0]))
    while low > 0 and states[low][1] == STICKS:
        low -= 1
    while high + 1 < len(states) and states[high][1] == STICKS:
        high += 1
    return (states[high][0] + states[high - 1][0] - states[low][0] - states[low + 1][0]) / 2


def validate(options: argparse.Namespace, folder: Path) -> list[str]:
    cylinder = Grid((128, 1, 20), on_cylinder)
    bodies = meshed_bodies(folder, {"Density": 7800, "Young Modulus": YOUNG,
                                    "Poisson Ratio": POISSON},
                           {"cylinder": cylinder, "block": Grid((112, 1, 18), on_block)})
    marks = [cylinder.nodes[node][0] for node in cylinder.nodes_on("zmin")[::2]]
    rows, failures = [], []
    for stage, share in enumerate(SHARES):
        results, summary = run_deck(options.cairn, folder, {**bodies, **make_deck(stage + 1)},
                                    options.ranks, restarts=stage > 0)
        if stage == 0:
            continue
        load = -last_row(results / "loads" / "press.csv")["fz"]
        half_width = math.sqrt(8 * load / THICKNESS * RADIUS * (1 - POISSON**2) / (math.pi * YOUNG))
        is_loading = share > SHARES[stage - 1]
        used = (share if is_loading else (1 - share) / 2) * SHEAR / (FRICTION * load)
        expected = half_width * math.sqrt(1 - used)
        found = stick_width(contact_states(results)) / 2
        element = next(b - a for a, b in zip(marks, marks[1:]) if b > expected)
        rows.append(["loading" if is_loading else "unloading",
                     f"{share * SHEAR / (FRICTION * load):.3f}", f"{1e3 * half_width:.2f}",
                     f"{1e3 * expected:.2f}", f"{1e3 * found:.2f}",
                     f"{(found - expected) / element:+.2f}"])
        if abs(found - expected) > element or summary["status"] != "finished":
            failures.append(f"the stick zone after stage {stage} is off by over an element")
    print_table(["path", "Q / μP", "a, mm", "c in theory, mm", "c, mm", "error, in elements"], rows)
    return failures
