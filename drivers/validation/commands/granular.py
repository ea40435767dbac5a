"""Runs the granular scenes of inputs/granular, prints a Markdown table of their figures beside
their bounds, and draws a plot for each. It needs numpy and matplotlib.

The exit status is 1 if a figure misses its bound. Runs whose results are already in the --keep
folder are not made again.
"""

import argparse
from pathlib import Path

from validation.command import ROOT, print_table, run_command
from validation.granular import crater, heap, mass_flow, shaker, silo
from validation.granular.bench import Bench

PARTS = {"shaker": shaker.validate, "silo": silo.validate, "mass-flow": mass_flow.validate,
         "crater": crater.validate, "heap": heap.validate}


def validate(options: argparse.Namespace, folder: Path) -> list[str]:
    bench = Bench(options.cairn, folder, options.plots, options.jobs)
    checks = [(part, check) for part in options.parts for check in PARTS[part](bench)]
    print_table(["scene", "figure", "measured", "bound", ""],
                ([part, check.name, check.figure, check.bound, "" if check.holds else "MISSED"]
                 for part, check in checks))
    return [f"{part}: {check.name} is {check.figure}; the bound is {check.bound}"
            for part, check in checks if not check.holds]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(PARTS),
                        help="default: all")
    parser.add_argument("--jobs", type=positive, default=2,
                        help="runs side by side, on a core each; default: 2")
    parser.add_argument("--plots", type=Path, default=ROOT / "doc", metavar="DIR",
                        help="where the plots go; default: doc")
    run_command(parser, validate)
