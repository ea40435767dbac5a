"""Meshes of a thick tube around z."""

import math

from meshing.exodus import Block, Mesh, NodeSet

from .grid import CORNERS

# The edges of a hexahedron, in the order of a HEX20's middle nodes in Exodus.
EDGES = [(0, 1), (1, 2), (2, 3), (3, 0), (0, 4), (1, 5), (2, 6), (3, 7), (4, 5), (5, 6), (6, 7),
         (7, 4)]


def ring_mesh(radii: tuple[float, float], length: float, counts: tuple[int, int, int],
              element: str) -> Mesh:
    """`counts` are through the wall, around and along. The node set "outside" is the outer face."""
    places = [(2 * a, 2 * b, 2 * c) for a, b, c in CORNERS]
    if element == "HEX20":
        places += [((places[a][0] + places[b][0]) // 2, (places[a][1] + places[b][1]) // 2,
                    (places[a][2] + places[b][2]) // 2) for a, b in EDGES]
    across, around, along = counts
    numbers: dict[tuple[int, int, int], int] = {}
    cells = [[numbers.setdefault((2 * i + a, (2 * j + b) % (2 * around), 2 * k + c), len(numbers))
              for a, b, c in places]
             for i in range(across) for j in range(around) for k in range(along)]
    nodes = []
    for i, j, k in numbers:
        radius = radii[0] + (radii[1] - radii[0]) * i / (2 * across)
        nodes.append((radius * math.cos(math.pi * j / around),
                      radius * math.sin(math.pi * j / around), length * (k / (2 * along) - 0.5)))
    outside = [node for (i, _, _), node in numbers.items() if i == 2 * across]
    return Mesh(nodes, [Block(1, "ring", element, cells)], [], [NodeSet(1, "outside", outside)])
