"""Measures a scene's energy, momentum and overlaps from the files of its results."""

import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkTriangleFilter
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

from .scenes import Scene
from .solids import Array, Body, Ellipsoid, Polyhedron, overlap


@dataclass
class Measures:
    gain: float  # the most energy above what was put in, as a share of the scene's
    drift: float  # the momentum that no outer impulse accounts for, as a share of the bodies'
    imbalance: float  # of the outer forces in a static stage, as a share of the weight
    overlap: float  # the deepest in any picture, over the lesser body's least width
    verdicts: dict[str, str]  # the level that the run gave to each topic


def table(file: Path) -> Array:
    return np.atleast_1d(np.genfromtxt(file, delimiter=",", names=True))


def vectors(rows: Array, prefix: str) -> Array:
    return np.stack([rows[prefix + axis] for axis in "xyz"], axis=-1)


def energy_gain(results: Path) -> float:
    """A scene's energy is what it starts with, with heights counted from z = 0 or below."""
    rows = table(results / "history.csv")
    stored = rows["kinetic_energy"] + rows["strain_energy"] + rows["potential_energy"]
    work = rows["load_work"] + rows["obstacle_work"]
    lost = sum(rows[f"{cause}_loss"][0] for cause in ("friction", "impact", "damping", "joint"))
    lost += rows["plastic_work"][0] if "plastic_work" in (rows.dtype.names or ()) else 0
    start = stored[0] - work[0] - rows["separation_work"][0] + lost - rows["energy_error"][0]
    lowest = min(0, rows["potential_energy"].min())
    return float((stored - work - start).max() / (start - lowest + max(0, work.max())))


def momentum_errors(scene: Scene, results: Path, masses: dict[str, float]) -> tuple[float, float]:
    """The drift in the dynamic steps, and the imbalance in the static ones."""
    def force_in(folder: str, name: str) -> Array:
        return vectors(table(results / folder / f"{name}.csv"), "f")

    deck = scene.deck
    times = table(results / "history.csv")["time"]
    stages = list(deck.get("Stages", {}).values())
    is_static = times <= sum(one["Duration"] for one in stages if one["Type"] == "Static")
    steps = np.where(is_static, 0, np.diff(times, prepend=0))[:, None]
    weight = sum(masses.values()) * np.array(deck.get("Gravity", [0, 0, 0]))
    force = np.zeros((len(times), 3)) + weight
    force -= sum(force_in("groups", name) for name in scene.obstacles)
    force += sum(force_in("loads", name) for name in deck["Loads"])
    force += sum(force_in("joints", name) for name, joint in deck["Joints"].items()
                 if len(joint["Groups"]) == 1)

    errors = -(steps * force).cumsum(0)
    sizes = np.zeros(len(times))
    for name, mass in masses.items():
        start = mass * np.array(deck["Bodies"][name]["Velocity"])
        momenta = mass * vectors(table(results / "groups" / f"{name}.csv"), "v")
        lost_shares = -np.expm1(-deck["Materials"][name].get("Mass Damping", 0) * steps)
        errors += momenta - start + (lost_shares * np.vstack([start, momenta[:-1]])).cumsum(0)
        sizes += np.linalg.norm(momenta, axis=1)
    drift = np.linalg.norm(errors, axis=1).max() / sizes.max() if steps.any() else 0
    imbalances = np.linalg.norm(force[is_static], axis=1)
    return float(drift), float(imbalances.max() / np.linalg.norm(weight) if stages else 0)


def frames(series: Path) -> Iterator[tuple[float, Any]]:
    for entry in ElementTree.parse(series).iter("DataSet"):
        reader = vtkXMLUnstructuredGridReader()
        reader.SetFileName(str(series.parent / entry.attrib["file"]))
        reader.Update()
        yield float(entry.attrib["timestep"]), reader.GetOutput()


def polyhedra(grid: Any) -> dict[int, Body]:
    surface = vtkDataSetSurfaceFilter()
    surface.SetInputData(grid)
    surface.SetNonlinearSubdivisionLevel(2)
    triangles = vtkTriangleFilter()
    triangles.SetInputConnection(surface.GetOutputPort())
    triangles.Update()
    mesh = triangles.GetOutput()
    points = vtk_to_numpy(mesh.GetPoints().GetData()).astype(float)
    corners = points[vtk_to_numpy(mesh.GetPolys().GetConnectivityArray()).reshape(-1, 3)]
    owners = vtk_to_numpy(mesh.GetCellData().GetArray("body"))
    return {int(body): Polyhedron(corners[owners == body]) for body in np.unique(owners)}


def ellipsoids(grid: Any) -> dict[int, Body]:
    def values(name: str) -> Any:
        return vtk_to_numpy(grid.GetPointData().GetArray(name))

    found: dict[int, Body] = {}
    for body, centre, radii, (w, *axis) in zip(
            values("body"), vtk_to_numpy(grid.GetPoints().GetData()), values("radii"),
            values("orientation")):
        turn = np.cross(np.eye(3), np.array(axis, dtype=float))
        found[int(body)] = Ellipsoid(centre, (np.eye(3) + 2 * w * turn + 2 * turn @ turn) * radii)
    return found


def deepest_overlap(scene: Scene, results: Path) -> float:
    names, sizes = list(scene.sizes), list(scene.sizes.values())
    has_rounds = (results / "particles.pvd").exists()
    rounds = dict(frames(results / "particles.pvd")) if has_rounds else {}
    deepest = 0.0
    for time, grid in frames(results / "results.pvd"):
        bodies = polyhedra(grid) | (ellipsoids(rounds[time]) if has_rounds else {})
        for a, b in itertools.combinations(bodies, 2):
            if {names[a], names[b]} == set(scene.passing):
                continue
            deepest = max(deepest, overlap(bodies[a], bodies[b]) / min(sizes[a], sizes[b]))
        for obstacle in [at(time) for at in scene.obstacles.values()]:
            deepest = max(deepest, *(overlap(bodies[a], obstacle) / sizes[a] for a in bodies))
    return deepest


def measure(scene: Scene, results: Path) -> Measures:
    masses = dict(zip(scene.sizes, table(results / "final.csv")["mass"]))
    verdicts = json.loads((results / "summary.json").read_text())["verdicts"]
    return Measures(energy_gain(results), *momentum_errors(scene, results, masses),
                    deepest_overlap(scene, results),
                    {topic: verdict["level"] for topic, verdict in verdicts.items()})
