"""Runs Cairn's methods, and Siconos's where it is installed, over a folder of FCLIB problems. It
prints a Markdown table of their milliseconds, and draws a performance profile.

Each solve starts from zero in a new process, and only the solve is timed. It counts as solved if
the error that this script computes from the reactions passes the tolerance.
It needs Debian's python3-h5py, python3-scipy and python3-matplotlib, and for Siconos
libsiconos-numerics-dev.
"""

import argparse
import math
import os
import statistics
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmark import methods
from validation.command import print_table, run_command

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for Siconos, before anything loads the BLAS
try:
    import numpy as np

    from benchmark import siconos
    from benchmark.fclib import Problem
    from benchmark.profile import draw_profile
except ImportError as missing:
    sys.exit(f"{missing}. Run: apt-get install python3-h5py python3-scipy python3-matplotlib")

Attempt = Callable[[], tuple[float, Any] | None]

# A longer solve is not repeated, as the noise matters little beside it.
LONGEST_REPEATED = 0.1


def cairn_attempt(options: argparse.Namespace, file: Path, method: str,
                  solution: Path) -> tuple[float, Any]:
    outcome = methods.cairn_solve(
        options.cairn, file, [*methods.ALL[method], f"Solver/Tolerance={options.tolerance}"],
        ["--time-limit", str(options.time_limit), "--solution", str(solution)])
    return outcome["seconds"], np.loadtxt(solution)


def median_seconds(attempt: Attempt, problem: Problem, options: argparse.Namespace) -> float:
    times = []
    for _ in range(options.repeats):
        answer = attempt()
        if answer is None or not problem.error(answer[1]) <= options.tolerance:
            return math.inf
        times.append(answer[0])
        if answer[0] > LONGEST_REPEATED:
            break
    return statistics.median(times)


def measure(options: argparse.Namespace, file: Path, peers: list[str],
            folder: Path) -> dict[str, float]:
    print(file.name, file=sys.stderr)
    problem = Problem.read(file)
    seconds = dict.fromkeys(options.methods, math.inf)
    for name in options.methods:
        if name in methods.FRICTIONLESS and problem.mu.any():
            continue
        attempt = partial(cairn_attempt, options, file, name, folder / "reactions.txt")
        seconds[name] = median_seconds(attempt, problem, options)
    for name in peers:
        peer = partial(siconos.solve, problem, name, options.tolerance, options.time_limit)
        seconds[name] = median_seconds(peer, problem, options)
    return seconds


def compare_with_peers(rows: list[dict[str, float]], peers: list[str]) -> list[str]:
    pairs = [(row["PQN"], min(row[name] for name in peers)) for row in rows]
    ratios = [own / best for own, best in pairs if max(own, best) < math.inf]
    if ratios:
        print(f"\nOver the {len(ratios)} problems that both solve, PQN takes "
              f"{statistics.geometric_mean(ratios):.2f} of the time of Siconos's best solver for "
              "each, as a geometric mean.")
    missed = sum(best < own == math.inf for own, best in pairs)
    return [f"Siconos solves {missed} problems that PQN does not"] if missed else []


def benchmark(options: argparse.Namespace, folder: Path) -> list[str]:
    files = sorted(file for file in options.problems.iterdir() if file.suffix in (".hdf5", ".h5"))
    if not files:
        return [f"{options.problems} holds no .hdf5 file"]
    peers = [] if options.no_siconos or not siconos.LIBRARY else list(siconos.SOLVERS)
    if not siconos.LIBRARY:
        print("Siconos is not installed, so it is left out.", file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    rows = [measure(options, file, peers, folder) for file in files]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    columns = {name: times for name, times in columns.items()
               if name not in methods.FRICTIONLESS or min(times) < math.inf}

    def cell(seconds: float) -> str:
        return "–" if seconds == math.inf else f"{float(f'{1000 * seconds:.2g}'):g}"

    print_table(["problem", *columns],
                [*([file.stem, *(cell(row[name]) for name in columns)]
                   for file, row in zip(files, rows)),
                 ["solved", *(str(sum(map(math.isfinite, times))) for times in columns.values())]])
    draw_profile(columns, peers, options.profile)
    return compare_with_peers(rows, peers) if peers and "PQN" in columns else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=Path, help="the folder of .hdf5 files")
    parser.add_argument("--methods", nargs="+", choices=methods.ALL, default=list(methods.ALL),
                        metavar="NAME", help=f"default: all, which are {', '.join(methods.ALL)}")
    parser.add_argument("--no-siconos", action="store_true", help="leave Siconos out")
    parser.add_argument("--tolerance", type=float, default=1e-8, help="default: 1e-8")
    parser.add_argument("--time-limit", type=float, default=5, help="in seconds; default: 5")
    parser.add_argument("--repeats", type=int, default=3, choices=range(1, 100), metavar="N",
                        help="a short solve's time is the median of this many; default: 3")
    parser.add_argument("--profile", type=Path, default=Path("profile.png"),
                        help="the picture to write; default: profile.png")
    run_command(parser, benchmark)
