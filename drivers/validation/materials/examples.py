"""Runs the examples of rubber and plastic flow as they are, and measures their results."""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ..command import ROOT, print_table
from ..deck import last_row, run_file
from ..picture import decode, pieces_of

Place = tuple[float, ...]


def run_example(name: str, options: argparse.Namespace,
                folder: Path) -> tuple[dict[str, Any], list[str]]:
    """Gives its summary, and the verdicts that are not good."""
    summary = run_file(options.cairn, ROOT / f"inputs/{name}.xml", folder, options.ranks)
    return summary, [f"the verdict on {topic} is {verdict['level']}"
                     for topic, verdict in summary["verdicts"].items()
                     if verdict["level"] != "good"]


def pictures(results: Path) -> Iterator[dict[Place, Place]]:
    """Where each node is, by where it started."""
    for frame in ElementTree.parse(results / "results.pvd").iter("DataSet"):
        places = {}
        for piece in pieces_of(results / frame.attrib["file"]):
            arrays = {array.attrib["Name"]: array
                      for array in ElementTree.parse(piece).iter("DataArray")}
            for now, shift in zip(decode(arrays["position"]), decode(arrays["displacement"])):
                places[tuple(round(x - d, 5) for x, d in zip(now, shift))] = now
        yield places


def taylor_bar(options: argparse.Namespace, folder: Path) -> list[str]:
    """The expected figures are those that are commonly quoted for this benchmark."""
    _, failures = run_example("taylor-bar", options, folder)
    foot, centre, top = (last_row(folder / "probes" / f"{name}.csv")
                         for name in ("foot", "centre", "top"))
    rows = [("length", 1e3 * (top["z"] - centre["z"]), 21.4), ("foot", 1e3 * foot["x"], 7.1)]
    print_table(["", "Cairn, mm", "expected, mm", "error"],
                [[name, f"{found:.2f}", str(expected), f"{found / expected - 1:+.1%}"]
                 for name, found, expected in rows])
    return failures + [f"the {name} is off by over 3%" for name, found, expected in rows
                       if abs(found / expected - 1) > 0.03]


def ironing(options: argparse.Namespace, folder: Path) -> list[str]:
    height = 10
    summary, failures = run_example("ironing", options, folder)
    lowest = [min(now[2] for (_, y, z), now in places.items() if z == height and y == 5)
              for places in pictures(folder)]
    strain = 1 - max(lowest[len(lowest) // 2:]) / height
    print_table(["increments", "not converged", "least strain under the sliding die", "seconds"],
                [[str(summary["steps"]), str(summary["unconverged_steps"]), f"{strain:.1%}",
                  f"{summary['wall_seconds']:.0f}"]])
    return failures + ([] if strain >= 0.3 else ["the strain is under 30%"])


def rubber_tube(options: argparse.Namespace, folder: Path) -> list[str]:
    """The tube is its own mirror image, so each node of its bore comes to lie on its twin."""
    bore, wall = 8, 2
    summary, failures = run_example("rubber-tube", options, folder)
    *_, places = pictures(folder)
    gaps = [now[2] - places[x, y, -z][2] for (x, y, z), now in places.items()
            if z > 0 and math.isclose(math.hypot(x, z), bore, rel_tol=1e-4)]
    closed = sum(gap < 0.01 * wall for gap in gaps) / len(gaps)
    overlap = max(-min(gaps), summary["penetration_max"]) / wall
    print_table(["share of the bore that is closed", "overlap, over the wall", "seconds"],
                [[f"{closed:.0%}", f"{overlap:.3%}", f"{summary['wall_seconds']:.0f}"]])
    return failures + ([] if overlap < 0.01 and closed > 0.5 else ["it does not close cleanly"])
