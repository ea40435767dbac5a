"""The options, tables and exit status of a validation command."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def launcher(ranks: int) -> list[str]:
    """The words that start a program on so many ranks."""
    if ranks == 1:
        return []
    crowded = ["--oversubscribe", "--mca", "mpi_yield_when_idle", "1"]
    return ["mpirun", "--allow-run-as-root", "-np", str(ranks),
            *(crowded if ranks > len(os.sched_getaffinity(0)) else [])]


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    print()
    for cells in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(cells) + " |")


def run_command(parser: argparse.ArgumentParser,
                validate: Callable[[argparse.Namespace, Path], list[str]]) -> None:
    """`validate` works in the folder that it is given, and returns the checks that failed."""
    parser.add_argument("--cairn", type=Path, default=ROOT / "build" / "cairn",
                        help="the program; default: build/cairn")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="keep the meshes, decks and results in this folder")
    options = parser.parse_args()
    options.cairn = options.cairn.resolve()
    if not options.cairn.is_file():
        parser.error(f"{options.cairn} is not a program; build Cairn, or name it with --cairn")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            failures = validate(options, options.keep or Path(scratch))
    except (OSError, RuntimeError) as error:
        failures = [str(error)]
    except KeyboardInterrupt:
        failures = ["interrupted"]
    if failures:
        sys.exit("\n".join(f"{parser.prog}: {failure}" for failure in failures))
