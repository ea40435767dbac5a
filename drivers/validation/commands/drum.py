"""Reruns the rotating drum of Koziara, "A projected quasi-Newton method for dynamic multibody
frictional contact problems", and prints Markdown tables with the paper's figures beside Cairn's.

Each run takes one core. Progress goes to standard error. The exit status is 1 if a run ends in an
error; one that is cut off is only shown as such.
"""

import argparse
import csv
import json
import math
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]

# The paper's γ and n, from its Table 1.
TOLERANCE = 1e-8
MOST_ITERATIONS = 1000

# How long a run that is cut off may take to finish its step and write its summary.
GRACE_SECONDS = 20

# Solfec 1.0's centre of mass of the ellipsoids, as (t, x, z). Its rigid and pseudo-rigid runs agree
# within 0.03.
REFERENCE_CENTRES = [(1.0, -0.04, -0.66), (2.0, -0.22, -0.645), (2.5, -0.48, -0.48),
                     (3.0, -0.60, -0.26), (3.5, -0.50, -0.325)]


@dataclass(frozen=True)
class Drum:
    name: str
    deck: str
    changes: tuple[str, ...] = ()


RIGID = Drum("rigid ellipsoids", "drum.xml")
PSEUDO_RIGID = Drum("pseudo-rigid ellipsoids", "drum-pseudo-rigid.xml")
RIGID_SPHERES = Drum("rigid spheres", "drum-spheres.xml")
PSEUDO_RIGID_SPHERES = Drum("pseudo-rigid spheres", "drum-spheres.xml",
                            ("Bodies/particles/Kinematics=Pseudo-Rigid",))


@dataclass(frozen=True)
class Solver:
    name: str
    changes: tuple[str, ...] = ()
    fails_by_fallback: bool = False  # otherwise a step fails by missing the tolerance


REPORT_FORM = ("Solver/PQN/Form=Report", f"Solver/Tolerance={TOLERANCE}",
               f"Solver/Maximum Iterations={MOST_ITERATIONS}")
DEFAULT = Solver("Cairn's defaults")
GAUSS_SEIDEL = Solver("Gauss–Seidel", ("Solver/Method=Gauss-Seidel", *REPORT_FORM))


def pqn(delta: float, scale: str, epsilon: float, m: int) -> Solver:
    unit = "" if scale == "Absolute" else f" · {scale.lower()} Wᵢᵢ"
    changes = ("Solver/Method=PQN", *REPORT_FORM, f"Solver/PQN/Delta={delta}",
               f"Solver/PQN/Delta Scale={scale}", f"Solver/PQN/Linear Tolerance={epsilon}",
               f"Solver/PQN/Linear Iterations={m}")
    return Solver(f"PQN, δ = {delta:g}{unit}, ε = {epsilon:g}, m = {m}", changes, True)


@dataclass(frozen=True)
class Run:
    drum: Drum
    solver: Solver


@dataclass(frozen=True)
class Figures:
    seconds: float | None = None
    solver_share: float | None = None
    iterations: float | None = None  # the mean over the converged steps
    failed_steps: int | None = None


@dataclass(frozen=True)
class Outcome:
    figures: Figures = Figures()
    centres: Sequence[tuple[float, float, float]] = ()  # (t, x, z) after each step
    note: str = ""  # why the run did not reach its end
    is_error: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    runs: list[Run]


TABLE_2_PQN = {
    Run(RIGID, pqn(1e-4, "Absolute", 0.25, 15)): Figures(525, 0.78, 10, 0),
    Run(PSEUDO_RIGID, pqn(1e-13, "Absolute", 0.25, 20)): Figures(356, 0.64, 5, 0),
}
TABLE_3_PQN = {
    Run(RIGID, pqn(0.01, "Mean", 0.25, 10)): Figures(467, 0.77, 9, 0),
    Run(PSEUDO_RIGID, pqn(0.01, "Mean", 0.01, 5)): Figures(352, 0.65, 5, 0),
}
TABLES_2_AND_3_GAUSS_SEIDEL = {
    Run(RIGID, GAUSS_SEIDEL): Figures(495, 0.85, 112, 20),
    Run(PSEUDO_RIGID, GAUSS_SEIDEL): Figures(482, 0.45, 18, 0),
    Run(RIGID_SPHERES, GAUSS_SEIDEL): Figures(462, 0.96, 174, 330),
    Run(PSEUDO_RIGID_SPHERES, GAUSS_SEIDEL): Figures(64, 0.64, 21, 0),
}
TABLE_4 = {
    Run(RIGID, pqn(0.025, "Least", 0.25, 15)): Figures(495),
    Run(RIGID, pqn(0.01, "Mean", 0.25, 10)): Figures(467),
    Run(RIGID, pqn(0.01, "Largest", 0.25, 20)): Figures(525),
    Run(PSEUDO_RIGID, pqn(0.1, "Least", 0.1, 20)): Figures(378),
    Run(PSEUDO_RIGID, pqn(0.01, "Mean", 0.01, 5)): Figures(352),
    Run(PSEUDO_RIGID, pqn(0.01, "Largest", 0.05, 10)): Figures(385),
}
# Table 3 repeats two runs of Table 4, with more figures.
PAPER = TABLE_4 | TABLE_2_PQN | TABLE_3_PQN | TABLES_2_AND_3_GAUSS_SEIDEL

TABLES = {
    "2": Table("Table 2: absolute δ", [*TABLE_2_PQN, *TABLES_2_AND_3_GAUSS_SEIDEL]),
    "3": Table("Table 3: δ relative to the mean Wᵢᵢ", [*TABLE_3_PQN, *TABLES_2_AND_3_GAUSS_SEIDEL]),
    "4": Table("Table 4: the three relative scales of δ", [*TABLE_4]),
    "sweep": Table("A sweep over δ, with Table 3's ε and m",
                   [Run(drum, pqn(delta, "Mean", epsilon, m))
                    for drum, epsilon, m in [(RIGID, 0.25, 10), (PSEUDO_RIGID, 0.01, 5)]
                    for delta in [1e-4, 1e-3, 0.01, 0.1, 1]]),
    "defaults": Table("Cairn's default settings",
                      [Run(drum, DEFAULT)
                       for drum in [RIGID, PSEUDO_RIGID, RIGID_SPHERES, PSEUDO_RIGID_SPHERES]]),
}


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number")
    return float(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES),
                        help="default: all")
    parser.add_argument("--end", type=positive, metavar="TIME",
                        help="of the simulation; default: the decks', which is the paper's 10")
    parser.add_argument("--jobs", type=int, default=1, help="runs side by side; default: 1")
    parser.add_argument("--limit", type=positive, default=600, metavar="SECONDS",
                        help="after which a run is cut off; default: 600")
    parser.add_argument("--cairn", type=Path, default=ROOT / "build" / "cairn",
                        help="the program; default: build/cairn")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="a new folder for the runs' results; default: they are deleted")
    options = parser.parse_args()
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    if not (options.cairn.is_file() and os.access(options.cairn, os.X_OK)):
        parser.error(f"{options.cairn} is not a program; build Cairn, or name it with --cairn")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists; --keep needs a new folder")
    return options


def command_of(run: Run, folder: Path, options: argparse.Namespace) -> list[str]:
    changes = ["Output/Formats={}", *run.drum.changes, *run.solver.changes]
    if options.end:
        changes.append(f"Time/End={options.end}")
    return [str(options.cairn.resolve()), "run", str(ROOT / "inputs" / run.drum.deck),
            "--output", str(folder), "--quiet",
            *(word for change in changes for word in ("--set", change))]


def read_columns(path: Path, *names: str) -> list[list[float]]:
    with path.open(newline="") as file:
        return [[float(row[name]) for name in names] for row in csv.DictReader(file)]


def read_outcome(solver: Solver, folder: Path, processor_seconds: float) -> Outcome:
    summary = json.loads((folder / "summary.json").read_text())
    phases = summary["phase_seconds"]
    seconds = summary["wall_seconds"] - phases["output"]
    steps = read_columns(folder / "history.csv", "iterations", "merit")
    # The sweeps of a fallback count as iterations, on top of the n that PQN has spent.
    most = MOST_ITERATIONS if solver.fails_by_fallback else math.inf
    converged = [count for count, merit in steps if merit <= TOLERANCE and count < most]
    failed = summary["fallback_steps" if solver.fails_by_fallback else "unconverged_steps"]
    centres = read_columns(folder / "groups" / "particles.csv", "time", "x", "z")
    return Outcome(Figures(seconds * processor_seconds / summary["wall_seconds"],
                           phases["solver"] / seconds,
                           statistics.fmean(converged) if converged else None, failed),
                   [(t, x, z) for t, x, z in centres],
                   "" if summary["status"] == "finished" else f"cut off at t = {summary['time']:g}")


def perform(run: Run, folder: Path, options: argparse.Namespace) -> Outcome:
    with subprocess.Popen(command_of(run, folder, options), stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, errors="replace",
                          env=os.environ | {"OMP_NUM_THREADS": "1"}) as process:
        stop = threading.Timer(options.limit, os.kill, (process.pid, signal.SIGTERM))
        kill = threading.Timer(options.limit + GRACE_SECONDS, os.kill,
                               (process.pid, signal.SIGKILL))
        stop.start()
        kill.start()
        messages = process.stderr.read() if process.stderr else ""
        cut_off = stop.finished.is_set()
        stop.cancel()
        kill.cancel()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0 and not cut_off:
        reason = " ".join(messages.split()) or f"exit status {process.returncode}"
        return Outcome(note=f"error: {reason}", is_error=True)
    if cut_off and not (folder / "summary.json").exists():
        return Outcome(note=f"cut off after {options.limit:g} s")
    try:
        return read_outcome(run.solver, folder, usage.ru_utime + usage.ru_stime)
    except (OSError, ValueError, KeyError) as error:
        return Outcome(note=f"error: cannot read the results: {error}", is_error=True)


def perform_all(runs: list[Run], folder: Path, options: argparse.Namespace) -> dict[Run, Outcome]:
    def perform_one(number: int, run: Run) -> Outcome:
        outcome = perform(run, folder / f"{number:02}", options)
        result = outcome.note or f"{outcome.figures.seconds:.1f} s"
        sys.stderr.write(f"run {number:02} of {len(runs)}: {run.drum.name}, {run.solver.name}: "
                         f"{result}\n")
        return outcome

    with ThreadPoolExecutor(options.jobs) as pool:
        return dict(zip(runs, pool.map(perform_one, range(1, len(runs) + 1), runs)))


def print_markdown(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n### {title}\n")
    for cells in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")


def pair(paper: float | None, cairn: float | None, style: str) -> str:
    return " / ".join(["–" if paper is None else f"{paper:g}",
                       "–" if cairn is None else format(cairn, style)])


def print_table(table: Table, outcomes: dict[Run, Outcome]) -> None:
    has_notes = any(outcomes[run].note for run in table.runs)
    rows = []
    for run in table.runs:
        paper, cairn = PAPER.get(run, Figures()), outcomes[run].figures
        rows.append([run.drum.name, run.solver.name,
                     pair(paper.seconds, cairn.seconds, ".1f"),
                     pair(paper.solver_share, cairn.solver_share, ".2f"),
                     pair(paper.iterations, cairn.iterations, ".1f"),
                     pair(paper.failed_steps, cairn.failed_steps, "d"),
                     *([outcomes[run].note] if has_notes else [])])
    header = ["bodies", "solver", "seconds", "solver's share", "iterations a step", "failed steps"]
    print_markdown(table.title, header + (["note"] if has_notes else []), rows)


def centre_cells(outcome: Outcome, time: float, x: float, z: float) -> list[str]:
    """The centre of mass at the first step that reaches `time`, and its distance from (x, z)."""
    for step_time, found_x, found_z in outcome.centres:
        if step_time >= time - 1e-9:
            return [f"{found_x:.3f}, {found_z:.3f}", f"{math.hypot(found_x - x, found_z - z):.3f}"]
    return ["–", "–"]


def print_centres(outcomes: dict[Run, Outcome]) -> None:
    header = ["t", "Solfec 1.0", RIGID.name, "distance", PSEUDO_RIGID.name, "distance"]
    print_markdown("The centre of mass (x, z), with Cairn's default settings", header,
                   ([f"{t:g}", f"{x:g}, {z:g}",
                     *centre_cells(outcomes[Run(RIGID, DEFAULT)], t, x, z),
                     *centre_cells(outcomes[Run(PSEUDO_RIGID, DEFAULT)], t, x, z)]
                    for t, x, z in REFERENCE_CENTRES))


def compare_with_report() -> int:
    options = parse_options()
    tables = [table for name, table in TABLES.items() if name in options.tables]
    runs = list(dict.fromkeys(run for table in tables for run in table.runs))
    with tempfile.TemporaryDirectory() as scratch:
        outcomes = perform_all(runs, options.keep or Path(scratch), options)

    print("Each cell gives the paper's figure / Cairn's. "
          "Cairn's seconds are processor time, output aside.\n"
          "Iterations are the mean over the converged steps. A step of the paper's PQN fails if\n"
          "it falls back on Gauss–Seidel, and any other if it misses the tolerance.")
    if options.end:
        print(f"Cairn's runs end at t = {options.end:g}, and the paper's at 10.")
    for table in tables:
        print_table(table, outcomes)
    if "defaults" in options.tables:
        print_centres(outcomes)
    return 1 if any(outcome.is_error for outcome in outcomes.values()) else 0


def main() -> None:
    try:
        sys.exit(compare_with_report())
    except KeyboardInterrupt:
        sys.exit("validate_drum.py: interrupted")
