"""Checks static stages, and prints a Markdown table for each check.

stick: the stick zone under a cylinder, on loading and unloading, against Cattaneo's and Mindlin's.
lug: a pin that is pulled across its clearance into a lug, against CalculiX in answer and time.
facade: the sideways acceleration at which a dry wall with openings falls, against limit analysis.

The exit status is 1 if an answer is out of its bounds.
"""

import argparse
from pathlib import Path

from validation.command import run_command
from validation.statics import facade, lug, stick

CHECKS = {"stick": stick.validate, "lug": lug.validate, "facade": facade.validate}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=CHECKS)
    parser.add_argument("mesh", type=Path, nargs="?", help="of the lug or the facade")
    parser.add_argument("--ranks", type=int, default=1, help="default: 1")
    parser.add_argument("--ccx", default="ccx", help="CalculiX's program; default: ccx")

    def validate(options: argparse.Namespace, folder: Path) -> list[str]:
        if (options.mesh is None) != (options.check == "stick"):
            parser.error("the lug and the facade need a mesh, and stick takes none")
        return CHECKS[options.check](options, folder)

    run_command(parser, validate)
