"""Compares the methods on inputs/settled-spheres.xml, and prints a Markdown table of the products
with W and the seconds that each takes to the same merit.

It runs the scene, with and without friction, and writes the problem of a step at rest and of one in
the flow. Each method then solves those from zero, as in Anitescu's single-step tests, whose convex
model is the default here. The runs only prepare the piles, so they take a bounded count of SOR
sweeps, and warn of the steps that this leaves short of the tolerance.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmark import methods
from benchmark.scenes import sphere_box
from validation.command import ROOT, print_table, run_command

STEPS = {"at rest": 590, "flowing": 640}  # step 600 already sees the wall move
STEP = 5e-3
SETTLING = ["Solver/Method=SOR", "Solver/Maximum Iterations=2000"]


def write_problems(options: argparse.Namespace, friction: float, folder: Path) -> dict[str, Path]:
    output = folder / f"{options.spheres}-{friction}-{options.model}"
    files = {state: output / "problems" / f"step_{step:06}.hdf5" for state, step in STEPS.items()}
    if all(file.is_file() for file in files.values()):
        return files
    print(f"Settling {options.spheres} spheres with friction {friction}", file=sys.stderr)
    settings = [*SETTLING, f"Solver/Model={options.model}", *sphere_box(options.spheres, friction),
                f"Time/End={max(STEPS.values()) * STEP}", "Output/Formats={}",
                f"Output/Problem Steps={{{', '.join(map(str, STEPS.values()))}}}"]
    deck = ROOT / "inputs" / "settled-spheres.xml"
    if subprocess.run([str(options.cairn), "run", str(deck), "--output", str(output), "--quiet",
                       "--overwrite", *methods.set_options(settings)], check=False).returncode:
        raise RuntimeError("the scene did not run to its end")
    return files


def measure(options: argparse.Namespace, method: str, friction: float, problem: Path) -> str:
    if friction > 0 and method in methods.FRICTIONLESS:
        return ""
    outcome = methods.cairn_solve(
        options.cairn, problem,
        [*methods.ALL[method], f"Solver/Model={options.model}",
         f"Solver/Tolerance={options.tolerance}"],
        ["--merit", "--time-limit", str(options.time_limit), *["--guess"] * options.warm])
    cost = f"{outcome['matvecs']:,}; {outcome['seconds']:.2g} s"
    if outcome["factorisations"]:
        cost += f"; {outcome['factorisations']} LU"
    return cost if outcome["converged"] else f"g = {outcome['merit']:.0e} after {cost}"


def benchmark(options: argparse.Namespace, folder: Path) -> list[str]:
    cases = {f"μ = {friction}, {state}": (friction, file) for friction in (0, 0.25)
             for state, file in write_problems(options, friction, folder).items()}
    print_table(["method", *cases],
                ([method, *(measure(options, method, *case) for case in cases.values())]
                 for method in methods.ALL))
    return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spheres", type=int, default=1000, help="default: 1000")
    parser.add_argument("--model", choices=["Convex", "Coulomb"], default="Convex")
    parser.add_argument("--tolerance", type=float, default=1e-8, help="on the merit; default: 1e-8")
    parser.add_argument("--time-limit", type=float, default=10, help="in seconds; default: 10")
    parser.add_argument("--warm", action="store_true", help="start from the last step's impulses")
    run_command(parser, benchmark)
