"""Writes a deck from nested dictionaries, and runs it."""

import csv
import json
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from .command import launcher
from .exodus import write_exodus
from .grid import Grid

Deck = Mapping[str, Any]


def parameter_list(name: str, entries: Deck) -> ElementTree.Element:
    """A list of numbers becomes an Array(double), and any single number a double."""
    element = ElementTree.Element("ParameterList", name=name)
    for key, value in entries.items():
        if isinstance(value, Mapping):
            element.append(parameter_list(key, value))
        elif isinstance(value, list):
            ElementTree.SubElement(element, "Parameter", name=key, type="Array(double)",
                                   value="{" + ", ".join(map(str, value)) + "}")
        else:
            ElementTree.SubElement(element, "Parameter", name=key, value=str(value),
                                   type="string" if isinstance(value, str) else "double")
    return element


def smooth_ramp(start: float, end: float) -> Deck:
    """A signal from 0 to 1 with no slope at either end, so that it excites little vibration."""
    shares = [i / 100 for i in range(101)]
    return {"Type": "Table", "Times": [start + s * (end - start) for s in shares],
            "Values": [s * s * (3 - 2 * s) for s in shares]}


def run_file(program: Path, deck: Path, results: Path, ranks: int = 1,
             restarts: bool = False) -> dict[str, Any]:
    """Gives the summary."""
    status = subprocess.run([*launcher(ranks), program, "run", deck, "--output", results,
                             "--restart" if restarts else "--overwrite", "--quiet"],
                            check=False).returncode
    if status != 0:
        raise RuntimeError(f"cairn ended with status {status} on {deck}")
    summary: dict[str, Any] = json.loads((results / "summary.json").read_text())
    return summary


def run_deck(program: Path, folder: Path, deck: Deck, ranks: int = 1,
             restarts: bool = False) -> tuple[Path, dict[str, Any]]:
    """Gives the results and their summary."""
    folder.mkdir(parents=True, exist_ok=True)
    root = parameter_list("Cairn", deck)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(folder / "deck.xml")

    results = folder / "results"
    return results, run_file(program, folder / "deck.xml", results, ranks, restarts)


def meshed_bodies(folder: Path, material: Deck, grids: Mapping[str, Grid]) -> Deck:
    """The part of a deck in `folder` that has a finite-element body for each grid."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, grid in grids.items():
        write_exodus(folder / f"{name}.exo", grid)
    return {"Materials": {"solid": material},
            "Bodies": {name: {"Kinematics": "Finite Element", "Mesh": f"{name}.exo",
                              "Material": "solid"} for name in grids}}


def run_cairn(program: Path, folder: Path, material: Deck, grids: Mapping[str, Grid],
              deck: Deck, ranks: int = 1) -> tuple[Path, dict[str, Any]]:
    """Runs `deck` with those bodies, and with a picture at its end."""
    return run_deck(program, folder, {**meshed_bodies(folder, material, grids),
                                      "Output": {"Interval": deck["Time"]["End"]}, **deck}, ranks)


def last_row(table: Path) -> dict[str, float]:
    with table.open() as lines:
        return {name: float(value) for name, value in list(csv.DictReader(lines))[-1].items()}
