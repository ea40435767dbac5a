"""Measures how Cairn shares a model among MPI ranks, and prints Markdown tables.

  balance   a column of 20,000 spheres collapses on 4 ranks, and cubes stand beside spheres
  speed     two ranks against one, on 20,000 spheres and on 1,000 cubes; it wants two idle cores
  traffic   memory and messages on 2 to 16 ranks with the same work each, and the model's constants
  size      memory and time from 10,000 spheres to a million, on one rank
  split     split bodies from 15,000 unknowns to a million, on 1, 2 and 8 ranks; it needs 8 GB

The exit status is 1 if a figure misses the bound that is printed beside it.
"""

import argparse
import json
import statistics
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from validation.command import ROOT, launcher, print_table, run_command

Summary = dict[str, Any]


class Bench:
    """Runs the decks of inputs/large, and notes the bounds that are missed."""

    def __init__(self, options: argparse.Namespace, folder: Path):
        self.options = options
        self.folder = folder
        self.failures: list[str] = []

    def run(self, deck: str, ranks: int, *settings: str) -> Summary:
        output = self.folder / "-".join([deck, str(ranks), *settings]).replace("/", " ")[:200]
        words = [self.options.cairn, "run", ROOT / "inputs" / "large" / f"{deck}.xml",
                 "--output", output, "--overwrite", "--quiet"]
        for setting in [*settings, *self.options.set]:
            words += ["--set", setting]
        done = subprocess.run([*launcher(ranks), *words], capture_output=True, text=True,
                              check=False)
        if done.returncode != 0:
            raise RuntimeError(f"{deck} on {ranks} ranks: {done.stderr}")
        summary: Summary = json.loads((output / "summary.json").read_text())
        return summary

    def bound(self, what: str, value: float, relation: str, limit: float) -> str:
        """The value and its bound, for a table. `relation` is < or >."""
        if not (value < limit if relation == "<" else value > limit):
            self.failures.append(f"{what} is {value:.3g}, and should be {relation} {limit:g}")
        return f"{value:.3f} ({relation} {limit:g})"


def step_seconds(summary: Summary) -> float:
    phases = summary["phase_seconds"]
    return float((summary["wall_seconds"] - phases["setup"] - phases["output"]) / summary["steps"])


def of_ranks(summary: Summary, key: str) -> list[float]:
    return [rank[key] for rank in summary["per_rank"]]


def lattice(counts: Sequence[int]) -> str:
    return "Bodies/grains/Array/Count={" + ", ".join(map(str, counts)) + "}"


def balance(bench: Bench) -> None:
    rows = []
    early = ["Time/Step=5e-4", "Time/End=0.1"]
    never = ["Parallel/Rebalance=Never"]
    scenes: list[tuple[str, list[str]]] = [
        ("column", early), ("column", early + never), ("column", []), ("column", never),
        ("cubes-and-spheres", [])]
    for deck, settings in scenes:
        summary = bench.run(deck, 4, *settings)
        name = ", ".join([deck, *settings])
        worst = max(summary["body_imbalance"], summary["constraint_imbalance"])
        relation, limit = (">", 1.5) if never[0] in settings else ("<", 1.15)
        # Without rebalancing the imbalance peaks early, and evens out as the ranks' bodies mix.
        verdict = f"{worst:.3f}" if settings == never else bench.bound(
            f"the imbalance of {name}", worst, relation, limit)
        rows.append([name, str(summary["rebalances"]), f"{summary['body_imbalance']:.3f}",
                     f"{summary['constraint_imbalance']:.3f}",
                     verdict,
                     *(", ".join(map(str, of_ranks(summary, key)))
                       for key in ("bodies", "ghosts"))])
    print_table(["scene", "rebalances", "body imbalance", "constraint imbalance", "the larger",
                 "bodies", "ghosts"], rows)


def speed(bench: Bench) -> None:
    rows = []
    pqn = ["Solver/Method=PQN", "Solver/Tolerance=1e-8", "Solver/Maximum Iterations=1000"]
    scenes: list[tuple[str, str, list[str]]] = [
        ("spheres, PQN", "spheres", pqn), ("spheres, SOR", "spheres", []),
        ("cubes, PQN", "cube-stack", [])]
    for name, deck, settings in scenes:
        # One rank and two take turns, so that a slow spell of the machine falls on both.
        runs = [[bench.run(deck, ranks, *settings) for ranks in (1, 2)]
                for _ in range(bench.options.repeat)]
        one, two = (statistics.median(map(step_seconds, same)) for same in zip(*runs))
        rows.append([name, f"{1e3 * one:.1f}", f"{1e3 * two:.1f}",
                     bench.bound(f"the speed-up of {name}", one / two, ">", 1.7),
                     ", ".join(f"{step_seconds(a) / step_seconds(b):.2f}" for a, b in runs),
                     " and ".join(str(summary["matvecs"]) for summary in runs[0])])
    print_table(["scene", "ms a step, one rank", "two ranks", "speed-up", "in each pair of runs",
                 "products with W"], rows)


def traffic(bench: Bench) -> None:
    side = 16  # of each rank's cube of spheres
    keys = ["neighbours", "ghosts", "messages_per_step", "bytes_per_step", "reductions_per_step",
            "peak_memory_bytes"]
    means, rows = {}, []
    for grid in ((2, 1, 1), (2, 2, 1), (2, 2, 2), (4, 2, 2)):
        ranks = grid[0] * grid[1] * grid[2]
        summary = bench.run("spheres", ranks, lattice([side * n for n in grid]), "Time/End=0.001")
        mean = means[ranks] = {key: statistics.mean(of_ranks(summary, key)) for key in keys}
        products = summary["matvecs"] / summary["steps"]
        rows.append([str(ranks), *(f"{mean[key]:.6g}" for key in keys), f"{products:.3g}",
                     f"{mean['messages_per_step'] / mean['neighbours']:.3g}",
                     f"{mean['bytes_per_step'] / mean['ghosts']:.4g}"])
    print_table(["ranks", *(key.replace("_", " ") for key in keys), "products and sweeps",
                 "messages a neighbour", "bytes a ghost"], rows)
    print_table(["key", "16 ranks over 8"],
                [[key, bench.bound(f"the ratio of {key}", means[16][key] / means[8][key], "<", 1.3)]
                 for key in ("peak_memory_bytes", "bytes_per_step")])


def size(bench: Bench) -> None:
    rows = []
    for name, pitch in (("columns", 0.03), ("lattice", 0.02)):
        spacing = f"Bodies/grains/Array/Spacing={{{pitch}, {pitch}, 0.02}}"
        small, large = (bench.run("spheres", 1, lattice(counts), spacing, "Time/End=0.0005")
                        for counts in ((40, 25, 10), (400, 250, 10)))
        few, many = (1e6 * step_seconds(run) / run["contacts_mean"] for run in (small, large))
        rows.append([name, f"{large['contacts_mean']:.0f}",
                     bench.bound(f"the GB of the {name}", large["peak_memory_bytes"] / 1e9, "<", 3),
                     f"{few:.2f}", f"{many:.2f}",
                     bench.bound(f"the growth of the {name}'s time", many / few, "<", 2)])
    print_table(["spheres in", "contacts of a million", "GB", "µs a step and a contact: 10,000",
                 "a million", "growth"], rows)


def split(bench: Bench) -> None:
    def run(deck: str, ranks: int, *settings: str) -> Summary:
        summary = bench.run(deck, ranks, "Parallel/Split Bodies=Always", "Time/End=0.005",
                            *settings)
        if summary["unconverged_steps"] > 0:
            bench.failures.append(f"{deck} with {settings} did not converge on {ranks} ranks")
        return summary

    def blocks(ranks: int, lower: str, upper: str) -> Summary:
        return run("two-blocks", ranks, f"Bodies/lower/Elements={{{lower}}}",
                   f"Bodies/upper/Elements={{{upper}}}")

    def tetrahedra(cells: int) -> Summary:
        return run("block", 2, "Bodies/block/Element Type=TET10",
                   f"Bodies/block/Elements={{{cells}, {cells}, {cells}}}")

    def plate(cells: int, layers: int) -> Summary:
        return run("block", 2, "Bodies/block/Size={1.6, 1.6, 0.016}",
                   "Bodies/block/Position={0, 0, 0.008}",
                   f"Bodies/block/Elements={{{cells}, {cells}, {layers}}}")

    small, middle = blocks(2, "14, 14, 11", "12, 12, 12"), blocks(2, "27, 27, 23", "24, 24, 23")
    # One rank and two take turns, so that a slow spell of the machine falls on both.
    pairs = [[run("two-blocks", ranks) for ranks in (1, 2)] for _ in range(bench.options.repeat)]
    one, two = (sorted(same, key=lambda s: float(s["wall_seconds"]))[len(same) // 2]
                for same in zip(*pairs))
    eight = run("two-blocks", 8)
    scenes = [*(("two blocks", summary) for summary in (small, middle, one, two, eight)),
              *(("TET10", tetrahedra(cells)) for cells in (8, 16, 28)),
              *(("thin plate", plate(*mesh)) for mesh in ((40, 2), (100, 2), (200, 3)))]
    print_table(["scene", "unknowns", "ranks", "set-up, s", "s a step", "Newton steps a step",
                 "GMRES iterations in each", "GB", "of the largest rank"],
                [[name, f"{s['dofs']:,}", str(s["ranks"]), f"{s['phase_seconds']['setup']:.1f}",
                  f"{step_seconds(s):.2f}", f"{s['iterations_mean']:.1f}",
                  f"{s['linear_iterations_mean']:.1f}", f"{s['peak_memory_bytes'] / 1e9:.2f}",
                  f"{max(of_ranks(s, 'peak_memory_bytes')) / 1e9:.2f}"] for name, s in scenes])

    iterations, seconds = "linear_iterations_mean", "wall_seconds"
    figures = [
        ("GB on two ranks", two["peak_memory_bytes"] / 1e9, "<", 8),
        ("time, a million over 100,000", two[seconds] / middle[seconds], "<", 15),
        ("iterations, a million over 15,000", two[iterations] / small[iterations], "<", 1.5),
        ("iterations, 8 ranks over 1", eight[iterations] / one[iterations], "<", 1.5),
        ("speed-up of two ranks", one[seconds] / two[seconds], ">", 1.6),
        ("memory of the largest of 8 ranks, over one rank's",
         max(of_ranks(eight, "peak_memory_bytes")) / one["peak_memory_bytes"], "<", 0.25)]
    print_table(["figure", "value"], [[figure[0], bench.bound(*figure)] for figure in figures])


PARTS: dict[str, Callable[[Bench], None]] = {
    "balance": balance, "speed": speed, "traffic": traffic, "size": size, "split": split}


def validate(options: argparse.Namespace, folder: Path) -> list[str]:
    bench = Bench(options, folder)
    PARTS[options.part](bench)
    return bench.failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--set", action="append", default=[], metavar="PATH=VALUE",
                        help="for every run, such as Parallel/Partitioner=RCB")
    parser.add_argument("--repeat", type=int, default=3, choices=range(1, 100), metavar="N",
                        help="the pairs of runs whose median `speed` and `split` take; default: 3")
    run_command(parser, validate)
