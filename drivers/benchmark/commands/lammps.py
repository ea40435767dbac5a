"""Times the penetration test of Dosta et al., "Comparing open-source DEM frameworks for simulations
of common bulk processes", in LAMMPS and in Cairn, on one core each. A steel ball of 20 mm strikes a
bed of 25,000 grains of 2 mm. It needs Debian's lammps.
"""

import argparse
import csv
import os
import subprocess
from pathlib import Path

from validation.command import print_table, run_command
from validation.deck import Deck, run_deck

END, INTERVAL, SOFT_STEP = 0.012, 0.002, 5e-7
GRAIN, STEEL, POISSON = (2500, 1e9), (7200, 2.1e11), 0.2  # each has a density and a modulus
BETWEEN_GRAINS, ON_STEEL = (0.3, 0.5), (0.2, 0.4)  # friction and restitution
BALL_RADIUS, BALL_HEIGHT, BALL_SPEED = 0.01, -0.045, 5.2
HALF_X, HALF_Y, FLOOR = 0.05, 0.03, -0.090243

Track = list[tuple[float, float]]  # the ball's height and velocity after each interval


def soft_law(modulus: float, friction: float, restitution: float) -> str:
    return (f"hertz/material {modulus} {restitution} {POISSON} tangential mindlin NULL 1 "
            f"{friction} damping tsuji")


def run_lammps(program: str, bed: Path, folder: Path) -> Track:
    with bed.open() as rows:
        grains = [f"1 {2 * float(row['radius'])} {GRAIN[0]} {row['x']} {row['y']} {row['z']}"
                  for row in csv.DictReader(rows)]
    atoms = [*grains, f"2 {2 * BALL_RADIUS} {STEEL[0]} 0 0 {BALL_HEIGHT}"]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "bed.data").write_text("\n".join([
        "bed", "", f"{len(atoms)} atoms", "2 atom types", f"{-HALF_X} {HALF_X} xlo xhi",
        f"{-HALF_Y} {HALF_Y} ylo yhi", f"{FLOOR} 0 zlo zhi", "", "Atoms", "",
        *(f"{number} {atom}" for number, atom in enumerate(atoms, 1)), ""]))
    on_steel = soft_law(2 / (1 / GRAIN[1] + 1 / STEEL[1]), *ON_STEEL)
    walls = [f"xplane {-HALF_X} {HALF_X}", f"yplane {-HALF_Y} {HALF_Y}", f"zplane {FLOOR} NULL"]
    (folder / "in.bed").write_text("\n".join([
        "units si", "atom_style sphere", "atom_modify map array", "boundary f f f", "newton off",
        "read_data bed.data", "pair_style granular",
        f"pair_coeff 1 1 {soft_law(GRAIN[1], *BETWEEN_GRAINS)}", f"pair_coeff * 2 {on_steel}",
        "neighbor 1e-4 multi", "neigh_modify delay 0 every 5 check yes",
        "comm_modify mode multi vel yes", "group ball type 2",
        f"velocity ball set 0 0 {-BALL_SPEED}", "fix move all nve/sphere",
        "fix weight all gravity 9.8 vector 0 0 -1",
        *(f"fix wall{k} all wall/gran granular {on_steel} {wall}" for k, wall in enumerate(walls)),
        f"variable z equal z[{len(atoms)}]", f"variable vz equal vz[{len(atoms)}]",
        f'fix track all print {round(INTERVAL / SOFT_STEP)} "${{z}} ${{vz}}" file track screen no',
        f"timestep {SOFT_STEP}", f"run {round(END / SOFT_STEP)}", ""]))
    run = subprocess.run([program, "-in", "in.bed"], cwd=folder, capture_output=True, text=True,
                         check=False)
    if run.returncode != 0:
        raise RuntimeError(f"LAMMPS failed:\n{run.stdout[-400:]}")
    lines = (folder / "track").read_text().splitlines()[-round(END / INTERVAL):]
    return [(float(line.split()[0]), float(line.split()[1])) for line in lines]


def cairn_deck(bed: Path, step: float) -> Deck:
    def wall(normal: list[int], distance: float) -> Deck:
        return {"Kinematics": "Obstacle", "Shape": "Plane", "Material": "steel", "Normal": normal,
                "Position": [-distance * n for n in normal]}

    sphere = {"Kinematics": "Rigid", "Shape": "Sphere"}
    return {
        "Gravity": [0, 0, -9.8], "Time": {"Step": step, "End": END},
        "Materials": {name: {"Density": density, "Young Modulus": modulus, "Poisson Ratio": POISSON}
                      for name, (density, modulus) in (("grain", GRAIN), ("steel", STEEL))},
        "Bodies": {"bed": {**sphere, "Material": "grain", "Placements": str(bed.resolve())},
                   "ball": {**sphere, "Material": "steel", "Radius": BALL_RADIUS,
                            "Position": [0, 0, BALL_HEIGHT], "Velocity": [0, 0, -BALL_SPEED]},
                   "floor": wall([0, 0, 1], -FLOOR), "left": wall([1, 0, 0], HALF_X),
                   "right": wall([-1, 0, 0], HALF_X), "front": wall([0, 1, 0], HALF_Y),
                   "back": wall([0, -1, 0], HALF_Y)},
        "Contact": {"Law": "Hertz-Mindlin", "Friction": ON_STEEL[0], "Restitution": ON_STEEL[1],
                    "Pairs": {"grains": {"Groups": "{bed, bed}", "Friction": BETWEEN_GRAINS[0],
                                         "Restitution": BETWEEN_GRAINS[1]}}},
        "Output": {"Formats": "{}", "Final Checkpoint": "No"}}


def run_cairn(options: argparse.Namespace, step: float, folder: Path) -> Track:
    results, _ = run_deck(options.cairn, folder, cairn_deck(options.bed, step))
    with (results / "groups" / "ball.csv").open() as rows:
        track = [(float(row["z"]), float(row["vz"])) for row in csv.DictReader(rows)]
    stride = round(INTERVAL / step)
    return track[stride - 1::stride]


def processor_seconds() -> float:
    return os.times().children_user + os.times().children_system


def compare(options: argparse.Namespace, folder: Path) -> list[str]:
    rows = []
    for step in [*([] if options.no_peer else [None]), *options.steps]:
        start = processor_seconds()
        track = (run_lammps(options.lmp, options.bed, folder / "lammps") if step is None
                 else run_cairn(options, step, folder / f"cairn-{step}"))
        rows.append(["LAMMPS" if step is None else "Cairn", f"{step or SOFT_STEP:g}",
                     *(f"{1e3 * z:.2f}" for z, _ in track[:4]), f"{track[-1][1]:+.2f}",
                     f"{processor_seconds() - start:.0f}"])
    print_table(["program", "step", "z at 2 ms, mm", "4 ms", "6 ms", "8 ms",
                 "velocity at 12 ms, m/s", "processor seconds"], rows)
    return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bed", type=Path, help="a CSV file of the grains' x, y, z and radius")
    parser.add_argument("--steps", type=float, nargs="*", default=[1e-4, 5e-5], help="Cairn's")
    parser.add_argument("--lmp", default="lmp", help="LAMMPS's program; default: lmp")
    parser.add_argument("--no-peer", action="store_true", help="run Cairn alone")
    run_command(parser, compare)
