"""Makes a small scene from a seed. Bodies are about 0.1 across, and units are SI."""

import itertools
import json
import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from meshing.exodus import write_mesh

from ..ring import ring_mesh
from .solids import Array, Ellipsoid, HalfSpace, Polyhedron, Solid

STEPS = 200
PICTURES = 20
PITCH = 0.23  # of the places at which bodies start, none of which reaches 0.11 from its centre
WALL = 0.3  # from the middle to each wall of a bin
KINEMATICS = ["Rigid", "Pseudo-Rigid", "Finite Element"]
ELEMENTS = ["HEX8", "HEX20", "TET4", "TET10", "WEDGE6", "PYRAMID5"]

Entries = dict[str, Any]


@dataclass
class Scene:
    deck: Entries
    sizes: dict[str, float] = field(default_factory=dict)  # each moving group's least width
    obstacles: dict[str, Callable[[float], Solid]] = field(default_factory=dict)  # at any time
    passing: list[str] = field(default_factory=list)  # two groups that do not collide


def prism(quad: list[list[float]], other: list[list[float]]) -> list[list[list[float]]]:
    """The triangles around the solid between two matching polygons."""
    count = len(quad)
    ends = [[face[0], face[i - 1], face[i]] for face in (quad, other[::-1])
            for i in range(2, count)]
    sides = [triangle for i in range(count) for triangle in
             ([quad[i], quad[i - 1], other[i - 1]], [quad[i], other[i - 1], other[i]])]
    return ends + sides


class Maker:
    def __init__(self, seed: int, folder: Path) -> None:
        self.dice = random.Random(seed)
        self.folder = folder
        step = self.dice.choice([5e-4, 1e-3, 2e-3])
        self.scene = Scene({"Time": {"Step": step, "End": STEPS * step}, "Materials": {},
                            "Bodies": {}, "Signals": {}, "Joints": {}, "Loads": {},
                            "Output": {"Interval": STEPS * step / PICTURES,
                                       "Final Checkpoint": "No"}})
        self.deck = self.scene.deck

    def vector(self, most: float) -> list[float]:
        return [self.dice.uniform(-most, most) for _ in range(3)]

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def add_obstacle(self, name: str, entries: Entries, solid: Callable[[float], Solid]) -> None:
        self.deck["Bodies"][name] = {"Kinematics": "Obstacle", **entries}
        self.scene.obstacles[name] = solid

    def add_plane(self, name: str, normal: list[int], distance: float) -> None:
        point = -distance * np.array(normal)
        self.add_obstacle(name, {"Shape": "Plane", "Normal": normal, "Position": point.tolist()},
                          lambda _: HalfSpace(point, np.array(normal)))

    def add_floor(self) -> None:
        self.add_plane("floor", [0, 0, 1], 0)
        if self.chance(0.3):
            self.deck["Signals"]["shake"] = {"Type": "Sine", "Amplitude": 5, "Frequency": 4}
            self.deck["Bodies"]["floor"]["Motion"] = {"Acceleration": "shake",
                                                      "Direction": [1, 0.5, 0]}
        if self.chance(0.4):
            radii = [self.dice.uniform(0.04, 0.2), self.dice.uniform(0.04, 0.2), 0.08]
            self.add_obstacle("boulder", {"Shape": "Ellipsoid", "Radii": radii},
                              lambda _: Ellipsoid(np.zeros(3), np.diag(radii)))

    def add_terrain(self) -> None:
        """An STL sheet of sharp ridges and valleys, in a bin. The check takes it as solid below."""
        count = self.dice.choice([3, 5, 8])
        marks = np.linspace(-1.1 * WALL, 1.1 * WALL, count + 1).tolist()
        grid = [[[x, y, self.dice.uniform(-0.15, 0.1)] for y in marks] for x in marks]
        top = [triangle for i, j in itertools.product(range(count), repeat=2) for triangle in
               ([grid[i][j], grid[i + 1][j], grid[i + 1][j + 1]],
                [grid[i][j], grid[i + 1][j + 1], grid[i][j + 1]])]
        facets = ("facet normal 0 0 0\nouter loop\n" +
                  "".join(f"vertex {x} {y} {z}\n" for x, y, z in triangle) + "endloop\nendfacet\n"
                  for triangle in top)
        (self.folder / "terrain.stl").write_text(f"solid t\n{''.join(facets)}endsolid t\n")
        rim = ([row[0] for row in grid] + grid[-1][1:] + [row[-1] for row in grid[-2::-1]] +
               grid[0][-2:0:-1])
        skirt = [[rim[i], rim[i - 1], [0, 0, -1e3]] for i in range(len(rim))]
        self.add_obstacle("terrain", {"Shape": "Surface", "File": "terrain.stl"},
                          lambda _: Polyhedron(np.array(top + skirt)))
        for k, normal in enumerate([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]]):
            self.add_plane(f"wall{k}", normal, WALL)

    def add_drum(self) -> None:
        """A pipe along y that turns, between two planes."""
        count = self.dice.choice([8, 16, 40])
        spin = self.dice.uniform(0, 3)
        radius, height = 0.45, 0.35

        def solid(time: float) -> Solid:
            def rail(k: int, reach: float, y: float) -> list[float]:
                angle = 2 * math.pi * k / count + spin * time
                return [reach * math.cos(angle), y, height - reach * math.sin(angle)]
            rails = [(radius, -1), (2 * radius, -1), (2 * radius, 1), (radius, 1)]
            staves = [prism([rail(k, *at) for at in rails], [rail(k + 1, *at) for at in rails])[4:]
                      for k in range(count)]
            return Polyhedron(np.array(staves).reshape(-1, 3, 3))

        self.deck["Signals"]["spin"] = {"Type": "Constant", "Value": spin}
        self.add_obstacle("drum", {
            "Shape": "Pipe", "Radius": radius, "Thickness": 0.02, "Length": 1, "Facets": count,
            "Rotation": [90, 0, 0], "Position": [0, 0, height],
            "Motion": {"Angular Velocity": "spin", "Axis": [0, 1, 0], "Origin": [0, 0, height]}},
            solid)
        self.add_plane("front", [0, 1, 0], WALL)
        self.add_plane("back", [0, -1, 0], WALL)

    def shape(self, name: str, kinematics: str) -> tuple[Entries, float]:
        """The entries, and the least width."""
        dice = self.dice
        kinds = ["Box", "Box", "Box", "Ring"]
        if kinematics != "Finite Element":
            kinds = ["Box", "Box", "Sphere", "Ellipsoid", "Convex", "Convex", "Ring"]
        kind = dice.choice(kinds)
        widths = [dice.uniform(0.05, 0.12) for _ in range(3)]
        if kind == "Sphere":
            return {"Shape": kind, "Radius": widths[0] / 2}, widths[0]
        if kind == "Ellipsoid":
            return {"Shape": kind, "Radii": [width / 2 for width in widths]}, min(widths)
        if kind == "Convex":
            points: Array = np.concatenate([0.045 * np.eye(3), -0.045 * np.eye(3),
                                            [self.vector(0.06) for _ in range(dice.randint(1, 8))]])
            return {"Shape": kind, "Vertices": points.ravel().tolist()}, 0.09 / math.sqrt(3)
        if kind == "Ring":
            element, around = dice.choice([("HEX20", 8), ("HEX20", 12), ("HEX8", 16)])
            write_mesh(self.folder / f"{name}.exo",
                       ring_mesh((0.025, 0.06), widths[0], (1, around, 1), element))
            return {"Mesh": f"{name}.exo"}, widths[0]
        if self.chance(0.15):
            widths[2] = 0.02
        entries: Entries = {"Shape": kind, "Size": widths}
        if kinematics == "Finite Element":
            entries["Element Type"] = dice.choice(ELEMENTS)
            entries["Elements"] = [dice.randint(1, 2) for _ in range(3)]
        return entries, min(widths)

    def add_material(self, name: str) -> None:
        dice = self.dice
        self.deck["Materials"][name] = {
            "Density": dice.choice([800, 2400, 7800]), "Poisson Ratio": dice.uniform(0, 0.4),
            "Young Modulus": dice.choice([1e8, 1e9, 3e10, 2e11]),
            "Damping": 0 if self.chance(0.7) else dice.choice([1e-5, 1e-3])}

    def change_models(self) -> None:
        """Makes some of the deformable bodies rubber or plastic, and warms one."""
        dice = self.dice
        names = [name for name in self.scene.sizes
                 if self.deck["Bodies"][name]["Kinematics"] != "Rigid"]
        for name in names:
            material = self.deck["Materials"][name]
            modulus = material["Young Modulus"]
            material |= dice.choice([
                {}, {"Model": "Neo-Hookean", "Young Modulus": 1e8, "Poisson Ratio": 0.495},
                {"Model": "Plastic", "Yield Stress": 3e-3 * modulus},
                {"Model": "Plastic", "Yield Stress": 5e6, "Hardening Modulus": 0.02 * modulus}])
            if self.deck["Bodies"][name]["Kinematics"] == "Finite Element" and self.chance(0.2):
                self.deck["Bodies"][name]["Self Contact"] = "Yes"
        if names and self.chance(0.3):
            name = dice.choice(names)
            self.deck["Materials"][name]["Thermal Expansion"] = 1e-5
            self.deck["Signals"]["warm"] = {"Type": "Table", "Times": [0, 4], "Values": [0, 1]}
            self.deck["Loads"]["heat"] = {"Group": name, "Type": "Temperature", "Signal": "warm",
                                          "Value": dice.uniform(-40, 40)}

    def add_body(self, name: str, position: list[float]) -> None:
        dice = self.dice
        self.add_material(name)
        kinematics = dice.choice(KINEMATICS)
        entries, self.scene.sizes[name] = self.shape(name, kinematics)
        if kinematics == "Finite Element":
            entries["Formulation"] = dice.choice(["Corotational", "Total Lagrangian"])
        inward = np.array([0, 0, 0.2]) - position
        velocity = dice.uniform(0, 1.5) * inward / np.linalg.norm(inward) + self.vector(0.4)
        self.deck["Bodies"][name] = {
            "Kinematics": kinematics, "Material": name, **entries, "Position": position,
            "Rotation": self.vector(100), "Velocity": velocity.tolist(),
            "Angular Velocity": self.vector(dice.choice([0, 3, 12]))}

    def add_joint(self, name: str, groups: list[str]) -> None:
        places = np.array([self.deck["Bodies"][group]["Position"] for group in groups])
        kind = self.dice.choice(["Ball", "Hinge", "Slider", "Link", "Weld"])
        joint = {"Type": kind, "Groups": groups, "Point": (places[0] + self.vector(0.02)).tolist(),
                 "Collide": "Yes"}
        if kind == "Link":
            joint["Other Point"] = (places[1] if len(groups) > 1
                                    else places[0] + [0.1, 0, 0.15]).tolist()
        if kind in ("Hinge", "Slider"):
            joint["Axis"] = self.vector(1)
        self.deck["Joints"][name] = joint

    def contact_law(self) -> Entries:
        dice = self.dice
        law = {"Friction": dice.choice([0, 0.2, 0.5, 0.9]),
               "Method": dice.choice(["Mortar", "Mortar", "Node To Surface"])}
        options: list[tuple[float, Entries]] = [
            (0.35, {"Restitution": dice.choice([0.3, 0.7, 1])}),
            (0.1, {"Cohesion": dice.uniform(1, 30), "Bonding": "On Touch"}),
            (0.15, {"Rolling Friction": 0.003, "Spinning Friction": 0.002}),
            (0.12, {"Stiffness": dice.choice([1e7, 1e8]), "Damping": dice.choice([0, 1e-4])}),
            (0.12, {"Shear Stiffness": dice.choice([1e6, 1e8])}),
            (0.05, {"Crushing Force": 5e3})]
        for share, entries in options:
            if self.chance(share):
                law |= entries
        if "Stiffness" in law or "Crushing Force" in law:
            law.pop("Restitution", None)  # which those laws settle themselves
        return law

    def add_forces(self, names: list[str]) -> None:
        """Loads on whole bodies, springs and cables, and damping by mass."""
        dice = self.dice
        if self.chance(0.15):
            kind, most = dice.choice([("Force", 5), ("Moment", 0.02), ("Acceleration", 5)])
            self.deck["Loads"]["load"] = {"Group": dice.choice(names), "Type": kind,
                                          "Vector": self.vector(most)}
        if self.chance(0.2):
            groups = dice.sample(names, dice.choice([1, 2]))
            first, *other = (np.array(self.deck["Bodies"][group]["Position"]) for group in groups)
            joint = {"Type": dice.choice(["Spring", "Cable"]), "Groups": groups,
                     "Point": (first + self.vector(0.02)).tolist(),
                     "Other Point": (other[0] if other else first + [0.1, 0, 0.3]).tolist()}
            if joint["Type"] == "Spring" or self.chance(0.5):
                joint |= {"Stiffness": dice.choice([30, 1e3, 1e6]),
                          "Damping": dice.choice([0, 1e-3])}
            self.deck["Joints"]["tie"] = joint
        if self.chance(0.1):
            self.deck["Materials"][dice.choice(names)]["Mass Damping"] = dice.uniform(1, 20)
        if self.chance(0.05):
            self.scene.passing = dice.sample(names, 2)
            self.deck["Contact"]["Pairs"] = {"apart": {"Groups": self.scene.passing,
                                                       "Collide": "No"}}

    def throw_bodies(self) -> None:
        dice = self.dice
        places = [[PITCH * (i - 0.5), PITCH * (j - 0.5), PITCH * (k + 1)]
                  for i, j, k in itertools.product(range(2), repeat=3)]
        names = [f"b{k}" for k in range(dice.randint(2, 5))]
        for name, place in zip(names, dice.sample(places, len(names))):
            self.add_body(name, place)
        world = dice.choice([None, self.add_floor, self.add_floor, self.add_terrain,
                             self.add_terrain, self.add_drum])
        if world:
            self.deck["Gravity"] = [0, 0, -9.81]
            world()
        if self.chance(0.35):
            self.add_joint("joint", dice.sample(names, dice.choice([1, 2, 2])))
        self.deck["Contact"] = self.contact_law()
        self.add_forces(names)

    def joint_law(self) -> Entries:
        dice = self.dice
        law: Entries = {"Friction": dice.choice([0.2, 0.5, 0.9])}
        kind = dice.choice(["dry", "tied", "mortar", "mortar", "mortar"])
        if kind != "mortar":
            return law | ({"Tied": "Yes"} if kind == "tied" else {})
        strength = dice.choice([300, 3e3, 1e5])
        law["Interface"] = {"Tensile Strength": strength}
        options: list[Entries] = [
            {"Normal Stiffness": 1e10, "Shear Stiffness": 4e9}, {"Shear Strength": 1.5 * strength},
            {"Mode I Energy": 1e-4 * strength, "Mode II Energy": 5e-4 * strength},
            {"Compressive Strength": 1e7}, {"Residual Friction": 0.7 * law["Friction"]}]
        for entries in options:
            if self.chance(0.5):
                law["Interface"] |= entries
        return law

    def stack_bodies(self) -> None:
        """A pier takes its weight, is pushed and let go, and is shaken, unless it has fallen."""
        dice = self.dice
        height = 0.0
        for k in range(dice.randint(2, 4)):
            name, size = f"b{k}", [dice.uniform(0.08, 0.14), 0.1, dice.uniform(0.04, 0.1)]
            height += 0.002 if self.chance(0.1) else 0
            self.add_material(name)
            self.scene.sizes[name] = min(size)
            body = {"Kinematics": dice.choice(KINEMATICS), "Material": name, "Shape": "Box",
                    "Size": size, "Velocity": [0, 0, 0],
                    "Position": [*self.vector(0.01)[:2], height + size[2] / 2]}
            if body["Kinematics"] == "Finite Element":
                body |= {"Element Type": dice.choice(ELEMENTS),
                         "Elements": [dice.randint(1, 2) for _ in range(3)],
                         "Formulation": dice.choice(["Corotational", "Total Lagrangian"])}
            self.deck["Bodies"][name] = body
            height += size[2]
        self.add_plane("floor", [0, 0, 1], 0)
        self.deck["Bodies"]["floor"]["Motion"] = {"Acceleration": "shake", "Direction": [1, 0.5, 0]}
        self.deck["Signals"] = {
            "shake": {"Type": "Sine", "Amplitude": dice.uniform(1, 12), "Frequency": 6, "Delay": 3},
            "push": {"Type": "Table", "Times": [1, 2, 3], "Values": [0, 1, 0]}}
        self.deck["Loads"]["push"] = {"Group": name, "Type": "Acceleration", "Signal": "push",
                                      "Vector": [dice.uniform(0, 5), dice.uniform(-1, 1), 0]}
        step = self.deck.pop("Time")["Step"]
        self.deck["Stages"] = {"weight": {"Type": "Static", "Duration": 1, "Step": 1},
                               "push": {"Type": "Static", "Duration": 2, "Step": 0.25},
                               "shake": {"Type": "Dynamic", "Duration": STEPS * step, "Step": step}}
        self.deck["Gravity"] = [0, 0, -9.81]
        self.deck["Contact"] = self.joint_law()


def make_scene(seed: int, folder: Path) -> Scene:
    """Writes deck.yaml, and the files that it names, into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    maker = Maker(seed, folder)
    if seed % 5 == 4:
        maker.stack_bodies()
    else:
        maker.throw_bodies()
    if seed % 3 == 2:
        maker.change_models()
    deck = {key: value for key, value in maker.deck.items() if value}
    (folder / "deck.yaml").write_text(json.dumps(deck, indent=1))
    return maker.scene
