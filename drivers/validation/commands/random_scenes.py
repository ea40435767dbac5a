"""Runs seeded random scenes, and checks their energy, momentum and overlaps independently.

A scene fails if it crashes, gains 1% of its energy, loses track of its momentum, is out of
balance in a static stage, or has an overlap of 1% of a body under a good verdict. With --keep, each
is in the folder of its seed.
"""

import argparse
import os
import shutil
import subprocess
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from validation.command import print_table, run_command
from validation.random_scenes.checks import Measures, measure
from validation.random_scenes.scenes import make_scene

GREATEST_GAIN = 0.01
GREATEST_DRIFT = 1e-6
GREATEST_IMBALANCE = 1e-3
GREATEST_HIDDEN_OVERLAP = 0.01
PATIENCE = 120  # seconds for a scene that takes about one


def try_scene(options: argparse.Namespace, scratch: Path, seed: int) -> Measures | str:
    """Gives the run's error in place of the measures, if it has one."""
    folder = scratch / str(seed)
    scene = make_scene(seed, folder)
    try:
        run = subprocess.run([options.cairn, "run", folder / "deck.yaml", "--output",
                              folder / "results", "--overwrite", "--quiet"],
                             env=os.environ | {"OMP_NUM_THREADS": "1"}, timeout=PATIENCE,
                             capture_output=True, text=True, check=False)
    except subprocess.TimeoutExpired:
        return "it did not end"
    outcome: Measures | str = (measure(scene, folder / "results") if run.returncode == 0
                               else f"status {run.returncode}: {run.stderr.strip()}")
    if not options.keep:
        shutil.rmtree(folder)
    return outcome


def faults_of(outcome: Measures | str) -> list[str]:
    if isinstance(outcome, str):
        return [outcome]
    is_hidden = outcome.overlap > GREATEST_HIDDEN_OVERLAP and outcome.verdicts["overlap"] == "good"
    return [text for text, is_fault in [
        (f"it gains {outcome.gain:.2%} of its energy", not outcome.gain <= GREATEST_GAIN),
        (f"its momentum drifts by {outcome.drift:.2g}", not outcome.drift <= GREATEST_DRIFT),
        (f"its forces are out of balance by {outcome.imbalance:.2g}",
         not outcome.imbalance <= GREATEST_IMBALANCE),
        (f"it hides an overlap of {outcome.overlap:.2%} of a body", is_hidden)] if is_fault]


def validate(options: argparse.Namespace, scratch: Path) -> list[str]:
    seeds = range(options.first, options.first + options.count)
    with ProcessPoolExecutor(options.jobs) as pool:
        outcomes = dict(zip(seeds, pool.map(partial(try_scene, options, scratch), seeds)))
    measured = {seed: one for seed, one in outcomes.items() if isinstance(one, Measures)}
    if measured:
        unwarned = {seed: one.overlap * (one.verdicts["overlap"] == "good")
                    for seed, one in measured.items()}
        worst = [("gain of energy", {seed: one.gain for seed, one in measured.items()}),
                 ("drift of momentum", {seed: one.drift for seed, one in measured.items()}),
                 ("static imbalance", {seed: one.imbalance for seed, one in measured.items()}),
                 ("overlap under a good verdict", unwarned)]
        print_table(["greatest share", "value", "seed"],
                    ([name, f"{max(shares.values()):.2g}", str(max(shares, key=shares.__getitem__))]
                     for name, shares in worst))
        counts = Counter(item for one in measured.values() for item in one.verdicts.items())
        levels = ["good", "warning", "bad"]
        print_table(["verdict", *levels],
                    ([topic, *(str(counts[topic, level]) for level in levels)]
                     for topic in ("convergence", "energy", "overlap", "step")))
    return [f"seed {seed}: {fault}" for seed, one in outcomes.items() for fault in faults_of(one)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="of scenes; default: 1000")
    parser.add_argument("--first", type=int, default=0, help="the first seed; default: 0")
    parser.add_argument("--jobs", type=int, help="scenes at a time; default: one for each core")
    run_command(parser, validate)
