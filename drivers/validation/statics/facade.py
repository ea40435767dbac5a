"""A dry wall of rigid stones. Its mesh stands on z = 0 along x, and has a heavy block "roof"."""

import argparse
import time
from pathlib import Path

from ..command import print_table
from ..deck import run_deck

GRAVITY = 9.81
# Friction that dilates gives the upper bound. Coulomb's does not, and lets a wall fall earlier.
LOWEST, UPPER_BOUND = 0.57, 0.593


def validate(options: argparse.Namespace, folder: Path) -> list[str]:
    deck = {
        "Gravity": [0, 0, -GRAVITY],
        "Stages": {"weight": {"Type": "Static", "Duration": 1, "Step": 1},
                   "push": {"Type": "Static", "Duration": 1, "Step": 0.05}},
        "Materials": {"stone": {"Density": 2200}, "roof": {"Density": 16666.667}},
        "Signals": {"ramp": {"Type": "Table", "Times": [1, 2], "Values": [0, 1]}},
        "Bodies": {"wall": {"Kinematics": "Rigid", "Mesh": str(options.mesh.resolve()),
                            "Material": "stone", "Block Materials": {"roof": "roof"}},
                   "ground": {"Kinematics": "Obstacle", "Shape": "Plane"}},
        "Loads": {"push": {"Group": "wall", "Type": "Acceleration", "Vector": [GRAVITY, 0, 0],
                           "Signal": "ramp"}},
        "Contact": {"Friction": 0.6}, "Output": {"Interval": 1}}
    start = time.perf_counter()
    _, summary = run_deck(options.cairn, folder, deck, options.ranks)
    multiplier = summary["time"] - 1
    print_table(["status", "multiplier", "bound of limit analysis", "seconds"],
                [[summary["status"], f"{multiplier:.4f}", str(UPPER_BOUND),
                  f"{time.perf_counter() - start:.1f}"]])
    is_right = summary["status"] == "collapsed" and LOWEST <= multiplier <= UPPER_BOUND
    return [] if is_right else [f"it does not collapse between {LOWEST} and {UPPER_BOUND}"]
