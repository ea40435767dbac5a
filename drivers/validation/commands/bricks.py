"""Shakes the array of 81 graphite bricks through its sweep of frequencies, and compares four bricks
with the shaking-table test of the National Nuclear Corporation (1985). It prints a Markdown table
of the peaks, and takes over an hour to 7 Hz.

DATA holds the mesh 81array.exo, with the blocks frame, FB, IB and LK; the frame's velocity.csv; and
for each brick a table of frequency and speed ratio, such as FB2-2-2.csv. With --keep, a second call
goes on from where the first ended. The exit status is 1 if a verdict on the run is bad.
"""

import argparse
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from validation.command import print_table, run_command
from validation.deck import Deck, parameter_list

Numbers = NDArray[np.float64]

STEP, FRICTION = 1e-4, 0.1
GRAPHITE = {"Young Modulus": 11.8e9, "Poisson Ratio": 0.21, "Damping": 1e-7}
DENSITIES = {"FB": 1687.71, "IB": 1637.39, "LK": 1740.0}  # fuel bricks, interstitial bricks, keys

# The test's bricks could move only in their plane. Two smooth walls keep these within PLAY of it.
HEIGHT, PLAY = 0.907, 0.002

# The frame dwells at the first frequency, which then rises by one window in each second.
FIRST_HZ, DWELL, WINDOW_HZ = 3.0, 2.0, 0.1

# The group of each measured brick, and its place in that.
BRICKS = {"FB2-2-2": ("FB", 28), "FB2-2-3": ("FB", 29), "FB1-3-4": ("FB", 11),
          "IB2-3-2": ("IB", 32)}


@dataclass(frozen=True)
class Response:
    """A brick's peak speed along the shaking, over the frame's."""
    frequencies: Numbers
    ratios: Numbers

    def peak(self) -> tuple[float, float]:
        top = int(np.argmax(self.ratios))
        return float(self.frequencies[top]), float(self.ratios[top])

    def mean_between(self, low: float, high: float) -> float:
        return float(np.interp(np.linspace(low, high, 50), self.frequencies, self.ratios).mean())


def make_deck(data: Path, end: float) -> Deck:
    def part(block: str, kinematics: str) -> Deck:
        return {"Kinematics": kinematics, "Mesh": str(data / "81array.exo"),
                "Blocks": f"{{{block}}}"}

    bodies: dict[str, Deck] = {name: {**part(name, "Finite Element"), "Material": name}
                               for name in DENSITIES}
    bodies["frame"] = {**part("frame", "Obstacle"),
                       "Motion": {"Direction": [1, 0, 0], "Velocity": "table"}}
    for name, up, height in (("floor", 1, -PLAY), ("lid", -1, HEIGHT + PLAY)):
        bodies[name] = {"Kinematics": "Obstacle", "Shape": "Plane", "Normal": [0, 0, up],
                        "Position": [0, 0, height]}
    smooth = {f"{group} on {plane}": {"Groups": f"{{{group}, {plane}}}", "Friction": 0}
              for group in DENSITIES for plane in ("floor", "lid")}
    return {"Time": {"Step": STEP, "End": end},
            "Materials": {name: {"Density": rho, **GRAPHITE} for name, rho in DENSITIES.items()},
            "Signals": {"table": {"Type": "File", "File": str(data / "velocity.csv")}},
            "Bodies": bodies, "Contact": {"Friction": FRICTION, "Pairs": smooth},
            "Probes": {name: {"Group": group, "Body": str(body)}
                       for name, (group, body) in BRICKS.items()},
            "Output": {"Interval": DWELL}}


def shake(program: Path, data: Path, folder: Path, end: float) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    deck = parameter_list("Cairn", make_deck(data, end))
    ElementTree.ElementTree(deck).write(folder / "deck.xml")
    results = folder / "results"
    status = subprocess.run([program, "run", folder / "deck.xml", "--output", results, "--restart"],
                            check=False).returncode
    if status != 0:
        raise RuntimeError(f"cairn ended with status {status}")
    return results


def columns(table: Path, *names: str) -> Numbers:
    with table.open() as lines:
        header = lines.readline().strip().split(",")
        return np.loadtxt(lines, delimiter=",", usecols=[header.index(name) for name in names]).T


def window_peaks(history: Numbers, windows: int) -> Numbers:
    times, speeds = history
    window = np.floor(times - DWELL)
    return np.array([np.abs(speeds[window == k]).max() for k in range(windows)])


def computed(data: Path, results: Path, brick: str, windows: int) -> Response:
    own = window_peaks(columns(results / "probes" / f"{brick}.csv", "time", "vx"), windows)
    frame = window_peaks(columns(data / "velocity.csv", "time", "velocity"), windows)
    return Response(FIRST_HZ + WINDOW_HZ * (np.arange(windows) + 0.5), own / frame)


def measured(data: Path, brick: str) -> Response:
    frequencies, ratios = np.loadtxt(data / f"{brick}.csv", delimiter=",").T
    return Response(frequencies, ratios)


def draw(responses: dict[str, tuple[Response, Response]], last_hz: float, picture: Path) -> None:
    from matplotlib.figure import Figure
    figure = Figure(figsize=(9, 6), layout="constrained")
    panels = figure.subplots(2, 2, sharex=True, sharey=True).flat
    for panel, (brick, (test, cairn)) in zip(panels, responses.items()):
        panel.plot(test.frequencies, test.ratios, "o-", color="0.45", markersize=3,
                   label="measured")
        panel.plot(cairn.frequencies, cairn.ratios, color="tab:blue", linewidth=2, label="Cairn")
        panel.set(title=brick, xlim=(FIRST_HZ, last_hz))
        panel.grid(alpha=0.3)
    figure.axes[0].set_ylim(bottom=0)
    figure.axes[0].legend()
    figure.supxlabel("frequency, Hz")
    figure.supylabel("the brick's peak speed over the frame's")
    figure.savefig(picture, dpi=100)


def validate(options: argparse.Namespace, folder: Path) -> list[str]:
    data = options.data.resolve()
    tests = {brick: measured(data, brick) for brick in BRICKS}
    windows = round((options.to - FIRST_HZ) / WINDOW_HZ)
    if not 1 <= windows <= 70:
        raise RuntimeError("--to must be from 3.1 to 10")
    results = shake(options.cairn, data, folder, DWELL + windows)
    responses = {brick: (test, computed(data, results, brick, windows))
                 for brick, test in tests.items()}

    bands = [(low, low + 1) for low in range(int(FIRST_HZ), int(options.to))]
    print_table(["brick", "source", "peak at, Hz", "its height",
                 *(f"mean, {low} to {high} Hz" for low, high in bands)],
                ([brick, source, f"{one.peak()[0]:.2f}", f"{one.peak()[1]:.2f}",
                  *(f"{one.mean_between(*band):.2f}" for band in bands)]
                 for brick, both in responses.items()
                 for source, one in zip(("measured", "Cairn"), both)))
    summary = json.loads((results / "summary.json").read_text())
    print(f"\n{summary['unconverged_steps']} of {summary['steps']} steps did not converge, and the "
          f"deepest overlap was {1e3 * summary['penetration_max']:.3f} mm.")
    if options.picture:
        draw(responses, options.to, options.picture)
    return [f"the verdict on {topic} is bad. {verdict['text']}"
            for topic, verdict in summary["verdicts"].items() if verdict["level"] == "bad"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of the test's data")
    parser.add_argument("--to", type=float, default=7.0, metavar="HZ",
                        help="the last frequency; default: 7")
    parser.add_argument("--picture", type=Path, metavar="PNG", help="plot the responses there")
    run_command(parser, validate)
