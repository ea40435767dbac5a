"""What is asked of the scenes: their cost, their speed-ups, and the cost of their output."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .measure import STEPPING_PHASES, Measurement, Timer
from .scenes import Scene

Record = dict[str, Any]  # what the JSON file holds of one scene
Rows = list[list[str]]


@dataclass(frozen=True)
class Study:
    scenes: tuple[str, ...]  # unless others are named
    header: list[str]
    run: Callable[[Timer, Scene, Path], tuple[Record, Rows]]


def figure(value: float) -> str:
    """Three digits, or all that stand before the point."""
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:.3g}"


def steps_taken(run: Measurement) -> str:
    return f"{run.steps:,}" + ("" if run.status == "finished" else f", {run.status}")


def cost(timer: Timer, scene: Scene, folder: Path) -> tuple[Record, Rows]:
    run = timer.measure(scene, folder)
    phases = (1e3 * run.phase_seconds[name] / run.steps for name in STEPPING_PHASES)
    figures = (run.seconds, run.ms_per_step, *phases, run.contacts, run.iterations, run.products)
    return asdict(run), [[f"{run.bodies:,}", steps_taken(run), *map(figure, figures),
                          f"{run.unconverged_steps:,}", f"{run.merit:.1e}", f"{run.overlap:.1e}",
                          figure(run.peak_memory_bytes / 1e6)]]


def speedup(timer: Timer, scene: Scene, folder: Path) -> tuple[Record, Rows]:
    runs = dict(zip(("one core", "two threads", "two ranks"),
                    timer.in_turns([lambda once: once.on(1, 1).measure(scene, folder),
                                    lambda once: once.on(2, 1).measure(scene, folder),
                                    lambda once: once.on(1, 2).measure(scene, folder)])))
    record, rows = {}, []
    for name, run in runs.items():
        gain = runs["one core"].ms_per_step / run.ms_per_step
        record[name] = {**asdict(run), "speedup": gain}
        phases = (1e3 * run.phase_seconds[phase] / run.steps for phase in STEPPING_PHASES)
        rows.append([name, steps_taken(run), figure(run.ms_per_step), f"{gain:.2f}",
                     *map(figure, (*phases, run.iterations)), f"{run.unconverged_steps:,}"])
    return record, rows


def output_cost(timer: Timer, scene: Scene, folder: Path) -> tuple[Record, Rows]:
    """Two whole runs differ by the machine's noise too. The share of one run's own time that it
    spends on output does not, but misses what output costs the other phases."""
    off, on = timer.in_turns([lambda once: once.measure(scene, folder),
                              lambda once: once.measure(scene, folder, output=True)])
    added = on.wall_seconds / off.wall_seconds - 1
    share = on.phase_seconds["output"] / (on.wall_seconds - on.phase_seconds["output"])
    record = {"off": asdict(off), "default": asdict(on), "added": added, "output_share": share}
    return record, [[steps_taken(on), figure(off.wall_seconds), figure(on.wall_seconds),
                     f"{added:.1%}", f"{share:.1%}"]]


COST = Study(("drum", "drum-pseudo-rigid", "cubes"),
             ["bodies", "steps", "seconds", "ms a step", *(f"{p}, ms" for p in STEPPING_PHASES),
              "contacts", "iterations", "products", "unconverged", "merit", "overlap", "MB"], cost)
SPEEDUP = Study(("drum-spheres-32000", "cubes-1000"),
                ["on", "steps", "ms a step", "speed-up", *(f"{p}, ms" for p in STEPPING_PHASES),
                 "iterations", "unconverged"], speedup)
OUTPUT_COST = Study(("drum", "cubes"),
                    ["steps", "seconds, off", "seconds, default", "added", "output over the rest"],
                    output_cost)
