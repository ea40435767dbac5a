"""Checks rubber, plastic flow and self-contact, and prints a Markdown table for each check.

indentation: a hard ball that is pressed into steel, against CalculiX in force and time.
taylor: the length and the foot of a copper bar that has struck a wall.
ironing: a die that slides through a rubber block, in increments that must all converge.
tube: the overlap of a rubber tube that is pressed flat on to itself.

The exit status is 1 if an answer is out of its bounds.
"""

import argparse

from validation.command import run_command
from validation.materials import examples, indentation

CHECKS = {"indentation": indentation.validate, "taylor": examples.taylor_bar,
          "ironing": examples.ironing, "tube": examples.rubber_tube}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=CHECKS)
    parser.add_argument("--ranks", type=int, default=1, help="default: 1")
    parser.add_argument("--ccx", default="ccx", help="CalculiX's program; default: ccx")
    run_command(parser, lambda options, folder: CHECKS[options.check](options, folder))
