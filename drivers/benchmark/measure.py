"""Times one scene, from the summary and the history that the run writes."""

import csv
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .launch import Launcher, read_summary
from .scenes import Scene
from .states import NO_PICTURES, States

STEPPING_PHASES = ("bodies", "contact", "solver", "balance")
OUTPUT_OFF = (NO_PICTURES, "Output/Final Checkpoint=No")


@dataclass(frozen=True)
class Measurement:
    """Of the timed steps alone. Iterations, products and contacts are means over them."""
    status: str
    threads: int
    ranks: int
    bodies: int
    steps: int
    seconds: float  # of stepping, without the set-up and the output
    ms_per_step: float
    wall_seconds: float  # from reading the deck to the end
    phase_seconds: dict[str, float]
    contacts: float
    iterations: float
    products: float
    unconverged_steps: int
    fallback_steps: int
    merit: float  # the largest
    overlap: float  # the deepest
    peak_memory_bytes: int


def default_output(scene: Scene) -> tuple[str, ...]:
    """Keeps the pictures as far apart as in the deck's whole run, whatever steps are timed."""
    whole_run = str(float(scene.value("Time/End")) / 100)
    return (f"Output/Interval={scene.value('Output/Interval', whole_run)}",)


def read_measurement(results: Path, before: Any) -> Measurement:
    """`before` is the summary of the state that the run went on from, whose totals it includes."""
    summary = read_summary(results)
    steps = summary["steps"] - summary["first_step"]
    if steps <= 0:
        raise RuntimeError("the run took no step")
    with open(results / "history.csv", newline="") as file:
        rows = list(csv.DictReader(file))[-steps:]

    def column(name: str) -> list[float]:
        return [float(row[name]) for row in rows]

    def added(name: str) -> int:
        return int(summary[name] - before.get(name, 0))

    phases = summary["phase_seconds"]
    seconds = summary["wall_seconds"] - phases["setup"] - phases["output"]
    return Measurement(
        status=summary["status"], threads=summary["threads"], ranks=summary["ranks"],
        bodies=summary["bodies"], steps=steps, seconds=seconds, ms_per_step=1e3 * seconds / steps,
        wall_seconds=summary["wall_seconds"], phase_seconds=phases,
        contacts=statistics.fmean(column("contacts")),
        iterations=statistics.fmean(column("iterations")), products=added("matvecs") / steps,
        unconverged_steps=added("unconverged_steps"), fallback_steps=added("fallback_steps"),
        merit=max(column("merit")), overlap=max(column("penetration")),
        peak_memory_bytes=summary["peak_memory_bytes"])


def in_processor_time(measured: Measurement, cpu_seconds: float) -> Measurement:
    """Shares `cpu_seconds` among the steps' phases and the output, as their wall times were."""
    factor = cpu_seconds / (measured.seconds + measured.phase_seconds["output"])
    return replace(measured, seconds=factor * measured.seconds,
                   ms_per_step=factor * measured.ms_per_step,
                   wall_seconds=factor * measured.wall_seconds,
                   phase_seconds={name: factor * seconds
                                  for name, seconds in measured.phase_seconds.items()})


def median_run(runs: Sequence[Measurement]) -> Measurement:
    return sorted(runs, key=lambda run: run.ms_per_step)[(len(runs) - 1) // 2]


@dataclass(frozen=True)
class Timer:
    """How every scene of one benchmark is timed."""
    launcher: Launcher
    states: States
    settings: tuple[str, ...] = ()  # for the timed steps only
    steps: int | None = None  # in place of each scene's own count
    repeats: int = 1
    processor_time: bool = False

    def on(self, threads: int, ranks: int) -> "Timer":
        return replace(self, launcher=replace(self.launcher, threads=threads, ranks=ranks))

    def measure(self, scene: Scene, results: Path, output: bool = False) -> Measurement:
        """The median of the repeats. With `output`, the run writes what it does by default."""
        scene = self.states.resolved(scene)
        before = read_summary(self.states.prepared(scene)) if scene.stages else {}
        settings = [*scene.settings, *(default_output(scene) if output else OUTPUT_OFF),
                    *self.settings]
        start = before.get("time", 0)
        steps = self.steps or scene.steps
        end = [f"Time/End={start + steps * float(scene.value('Time/Step')):.12g}"] if steps else []

        idle_cpu_seconds = 0.0
        if self.processor_time:
            self.states.copy(scene, results)
            idle_cpu_seconds = self.launcher.run(scene.path, [*settings, f"Time/End={start}"],
                                                 results)
        runs = []
        for _ in range(self.repeats):
            self.states.copy(scene, results)
            cpu_seconds = self.launcher.run(scene.path, [*settings, *end], results)
            run = read_measurement(results, before)
            runs.append(in_processor_time(run, cpu_seconds - idle_cpu_seconds)
                        if self.processor_time else run)
        return median_run(runs)

    def in_turns(self, ways: Sequence[Callable[["Timer"], Measurement]]) -> list[Measurement]:
        """The median of each way's repeats. They take turns, as a shared host's speed drifts."""
        once = replace(self, repeats=1)
        rounds = [[way(once) for way in ways] for _ in range(self.repeats)]
        return [median_run(runs) for runs in zip(*rounds)]
