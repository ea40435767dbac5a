"""Writes grids in CalculiX's input language, runs it, and reads its stresses."""

import statistics
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .grid import Grid
from .picture import Tuples

FACE_NUMBERS = {"zmin": 1, "zmax": 2, "ymin": 3, "xmax": 4, "ymax": 5, "xmin": 6}
JOB = "case"


def line(*values: float | str) -> str:
    """CalculiX reads at most 20 characters of a number."""
    return ", ".join(f"{v:.12e}" if isinstance(v, float) else str(v) for v in values)


@dataclass(frozen=True)
class Part:
    name: str
    grid: Grid
    first: int  # the number of its first node, and of its first element

    def mesh(self) -> list[str]:
        return ["*NODE", *(line(n, *node) for n, node in enumerate(self.grid.nodes, self.first)),
                f"*ELEMENT, TYPE=C3D8I, ELSET={self.name}",
                *(line(n, *(self.first + node for node in cell))
                  for n, cell in enumerate(self.grid.cells, self.first))]

    def faces(self, face: str, letter: str, *values: float) -> list[str]:
        """A line for each element there. The letter is S in a surface, and P in a pressure."""
        return [line(self.first + cell, f"{letter}{FACE_NUMBERS[face]}", *values)
                for cell in self.grid.cells_on(face)]


def run_calculix(program: str, folder: Path, lines: Iterable[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{JOB}.inp").write_text("\n".join(lines) + "\n")
    run = subprocess.run([program, JOB], cwd=folder, capture_output=True, text=True, check=False)
    (folder / f"{JOB}.log").write_text(run.stdout + run.stderr)
    # Its exit status can be 0 after an error.
    if run.returncode != 0 or "*ERROR" in run.stdout or "Job finished" not in run.stdout:
        raise RuntimeError(f"CalculiX failed:\n{run.stdout[-600:]}{run.stderr}")


def cell_stresses(folder: Path, part: Part) -> Tuples:
    """The means over the Gauss points in the last *EL PRINT, as xx, yy, zz, xy, yz, xz."""
    text = (folder / f"{JOB}.dat").read_text()
    table = text.rsplit(f"for set {part.name.upper()} and time", 1)[1].split("\n\n")[1]
    points: dict[int, Tuples] = {}
    for row in table.splitlines():
        cell, _, xx, yy, zz, xy, xz, yz = map(float, row.split()[:8])
        points.setdefault(int(cell), []).append((xx, yy, zz, xy, yz, xz))
    return [tuple(map(statistics.fmean, zip(*points[part.first + cell])))
            for cell in range(len(part.grid.cells))]


def nodal_stresses(folder: Path, part: Part) -> Tuples:
    """Those of the last *EL FILE, as xx, yy, zz, xy, yz, xz."""
    table = (folder / f"{JOB}.frd").read_text().rsplit(" -4  STRESS", 1)[1].split("\n -3")[0]
    stresses = {int(row[3:13]): tuple(float(row[at:at + 12]) for at in range(13, 85, 12))
                for row in table.splitlines() if row.startswith(" -1")}
    return [stresses[part.first + node] for node in range(len(part.grid.nodes))]
