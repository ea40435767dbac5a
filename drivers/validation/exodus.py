"""Writes a grid as an Exodus file."""

from pathlib import Path

from .grid import FACES, Grid
from .netcdf import Variable, write_netcdf

NAME_LENGTH = 33


def write_exodus(file: Path, grid: Grid) -> None:
    """One block of HEX8, with a side set for each of FACES."""
    dimensions = {"len_string": NAME_LENGTH, "len_name": NAME_LENGTH, "time_step": 0, "num_dim": 3,
                  "num_nodes": len(grid.nodes), "num_elem": len(grid.cells), "num_el_blk": 1,
                  "num_el_in_blk1": len(grid.cells), "num_nod_per_el1": 8,
                  "num_side_sets": len(FACES)}
    names = "".join(face.ljust(NAME_LENGTH, "\0") for face in FACES)
    variables = {
        "eb_status": Variable(["num_el_blk"], "i", [1]),
        "eb_prop1": Variable(["num_el_blk"], "i", [1], {"name": "ID"}),
        "connect1": Variable(["num_el_in_blk1", "num_nod_per_el1"], "i",
                             [node + 1 for cell in grid.cells for node in cell],
                             {"elem_type": "HEX8"}),
        "ss_status": Variable(["num_side_sets"], "i", [1] * len(FACES)),
        "ss_prop1": Variable(["num_side_sets"], "i", range(1, len(FACES) + 1), {"name": "ID"}),
        "ss_names": Variable(["num_side_sets", "len_name"], "B", names.encode()),
    }
    for axis, values in zip("xyz", zip(*grid.nodes)):
        variables[f"coord{axis}"] = Variable(["num_nodes"], "d", values)
    for side, face in enumerate(FACES, 1):
        cells, size = grid.cells_on(face), f"num_side_ss{side}"
        dimensions[size] = len(cells)
        variables[f"elem_ss{side}"] = Variable([size], "i", [cell + 1 for cell in cells])
        variables[f"side_ss{side}"] = Variable([size], "i", [side] * len(cells))
    write_netcdf(file, dimensions,
                 {"api_version": 6.02, "version": 6.02, "floating_point_word_size": 8,
                  "file_size": 1, "title": file.stem}, variables)
