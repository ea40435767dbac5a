"""Times Cairn on the benchmark scenes, and prints a Markdown table: the time by phase, iterations,
products with W, unconverged steps, overlap and peak memory. doc/benchmarks.md has the method.

Large scenes are timed for some tens of steps, from a state that is made once and then kept.
"""

import argparse
import fnmatch
import json
import shlex
import subprocess
import sys
from pathlib import Path

from benchmark import studies
from benchmark.launch import Launcher
from benchmark.measure import Timer
from benchmark.scenes import SCENES, fixed_sweeps
from benchmark.states import States, default_cache
from validation.command import print_table, run_command


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not 1 or more")
    return int(text)


def matching_scenes(pattern: str) -> list[str]:
    names = fnmatch.filter(SCENES, pattern)
    if not names:
        raise argparse.ArgumentTypeError(f"there is no scene '{pattern}'; --help lists them")
    return names


def make_timer(options: argparse.Namespace) -> Timer:
    launcher = Launcher(options.cairn, options.threads, options.ranks, options.time_limit,
                        tuple(options.prefix), options.verbose)
    solver = fixed_sweeps(options.sweeps) if options.sweeps else ()
    states = States(options.cache, Launcher(options.cairn, verbose=options.verbose))
    return Timer(launcher, states, (*solver, *options.set), options.steps, options.repeats,
                 options.processor_time)


def chrono_study(options: argparse.Namespace) -> studies.Study:
    if subprocess.run([options.chrono, "-c", "import pychrono"], capture_output=True,
                      check=False).returncode:
        raise RuntimeError(f"{options.chrono} cannot import pychrono; see doc/benchmarks.md")
    try:
        from benchmark.chrono import compare
    except ImportError as error:
        raise RuntimeError(f"{error}; install python3-numpy and python3-scipy") from None
    return compare.side_by_side(compare.Ladders(options.chrono, options.chrono_solvers,
                                                options.chrono_iterations, options.cairn_methods,
                                                options.cairn_sweeps, not options.only_sweeps))


def benchmark(options: argparse.Namespace, folder: Path) -> list[str]:
    timer = make_timer(options)
    study = chrono_study(options) if options.chrono else options.study
    names = dict.fromkeys(sum(options.scenes, []) or study.scenes)
    if options.prepare:
        for scene in (timer.states.resolved(SCENES[name]) for name in names):
            if scene.stages:
                print(timer.states.prepared(scene))
        return []

    records, rows, failures = {}, [], []
    for name in names:
        print(f"Timing {name}", file=sys.stderr)
        try:
            records[name], cells = study.run(timer, SCENES[name], folder / name)
            rows += [[name, *row] for row in cells]
        except RuntimeError as error:
            records[name] = {"error": str(error)}
            failures.append(f"{name}: {error}")
    print_table(["scene", *study.header], rows)
    if options.json:
        options.json.write_text(json.dumps(
            {"command": sys.argv, "scenes": records}, indent=2) + "\n")
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="scenes: " + ", ".join(SCENES))
    parser.add_argument("scenes", nargs="*", type=matching_scenes, metavar="SCENE",
                        help="a name, or a pattern such as 'drum-*'; each study has its default")
    parser.set_defaults(study=studies.COST)
    study = parser.add_mutually_exclusive_group()
    study.add_argument("--speedup", dest="study", action="store_const", const=studies.SPEEDUP,
                       help="compare one core with two threads and two ranks")
    study.add_argument("--output-cost", dest="study", action="store_const",
                       const=studies.OUTPUT_COST, help="compare the default output with none")
    study.add_argument("--chrono", type=Path, metavar="PYTHON",
                       help="compare with Chrono, which this Python can import")
    parser.add_argument("--prepare", action="store_true", help="only make the scenes' states")
    parser.add_argument("--threads", type=positive, default=1, help="of each rank; default: 1")
    parser.add_argument("--ranks", type=positive, default=1, help="default: 1")
    parser.add_argument("--steps", type=positive, help="to time, in place of each scene's count")
    parser.add_argument("--sweeps", type=positive, metavar="N",
                        help="take N sweeps of SOR a step, in place of the deck's solver")
    parser.add_argument("--set", action="append", default=[], metavar="PATH=VALUE",
                        help="as for cairn run, in the timed steps only")
    parser.add_argument("--repeats", type=positive, default=1, help="report the median run")
    parser.add_argument("--time-limit", type=positive, metavar="SECONDS",
                        help="end a run after this long, and report the steps that it took")
    parser.add_argument("--processor-time", action="store_true",
                        help="in place of wall time, for one core of a busy machine")
    parser.add_argument("--prefix", type=shlex.split, default=[], metavar="COMMAND",
                        help="runs each timed cairn, such as 'perf record -o perf.data'")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write all figures there too")
    parser.add_argument("--cache", type=Path, default=default_cache(), metavar="DIR",
                        help="for the states; default: ~/.cache/cairn-benchmark")
    parser.add_argument("--verbose", action="store_true", help="print each command")
    ladders = parser.add_argument_group("with --chrono")
    ladders.add_argument("--chrono-solvers", nargs="+", metavar="NAME",
                         default=["PSOR", "PSOR-cold", "BB"],
                         choices=[name + start for name in ("PSOR", "BB", "APGD", "Jacobi")
                                  for start in ("", "-cold")],
                         help="of %(choices)s; default: PSOR PSOR-cold BB")
    ladders.add_argument("--chrono-iterations", nargs="+", type=positive, default=[10, 30, 100],
                         metavar="N", help="default: 10 30 100")
    ladders.add_argument("--cairn-methods", nargs="+", metavar="NAME",
                         choices=["SOR", "Accelerated Sweeps"],
                         default=["SOR", "Accelerated Sweeps"],
                         help="of %(choices)s; default: both")
    ladders.add_argument("--cairn-sweeps", nargs="+", type=positive, metavar="N",
                         default=[5, 10, 20, 40, 80, 160, 320], help="default: 5 10 20 ... 320")
    ladders.add_argument("--only-sweeps", action="store_true",
                         help="leave out Cairn's default solver, which may take minutes")
    run_command(parser, benchmark)
