#!/usr/bin/python3
"""Draws one frame of a run's results.pvd as a PNG picture, coloured by a field.

It needs Debian's python3-vtk9. Where there is no display, run it under xvfb-run.
"""

import argparse
import math
import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import vtkmodules.vtkRenderingFreeType  # noqa: F401 (registers the drawing of text)
import vtkmodules.vtkRenderingOpenGL2  # noqa: F401 (registers the drawing of surfaces)
from vtkmodules import vtkRenderingCore as rendering
from vtkmodules.vtkCommonCore import vtkDataArray
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkFiltersCore import vtkFeatureEdges
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter
from vtkmodules.vtkIOImage import vtkPNGWriter
from vtkmodules.vtkIOXML import vtkXMLPUnstructuredGridReader, vtkXMLUnstructuredGridReader
from vtkmodules.vtkRenderingAnnotation import vtkScalarBarActor

COMPONENTS: dict[int, list[str]] = {
    1: [],
    3: ["x", "y", "z"],
    6: ["xx", "yy", "zz", "xy", "yz", "xz"],
}

# Samples of the viridis scale, whose lightness rises evenly.
COLOURS = ["440154", "472d7b", "3b528b", "2c728e", "21918c", "28ae80", "5ec962", "addc30", "fde725"]
INK = (0.1, 0.1, 0.1)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("series", type=Path, help="a results.pvd file")
    parser.add_argument("picture", type=Path, help="the PNG file to write")
    parser.add_argument("--field", default="von_mises", help="default: von_mises")
    parser.add_argument("--component", help="such as z or zz; a vector's default is its length")
    parser.add_argument("--time", type=float, help="the nearest frame is drawn; default: the last")
    parser.add_argument("--range", type=float, nargs=2, metavar=("LOW", "HIGH"),
                        help="of the colours; default: that of the values on the surface")
    parser.add_argument("--title", help="of the colour bar; default: the field's name")
    parser.add_argument("--view", type=float, nargs=2, default=(-60, 22),
                        metavar=("AZIMUTH", "ELEVATION"), help="in degrees, with z up")
    parser.add_argument("--size", type=int, nargs=2, default=(1200, 900),
                        metavar=("WIDTH", "HEIGHT"), help="in pixels")
    return parser.parse_args()


def choose_frame(series: Path, time: float | None) -> tuple[float, Path]:
    frames = [(float(entry.attrib["timestep"]), series.parent / entry.attrib["file"])
              for entry in ElementTree.parse(series).iter("DataSet")]
    if not frames:
        raise ValueError(f"{series} lists no frames")
    wanted = frames[-1][0] if time is None else time
    return min(frames, key=lambda frame: abs(frame[0] - wanted))


def read_surface(file: Path) -> vtkPolyData:
    in_pieces = file.suffix == ".pvtu"
    reader = vtkXMLPUnstructuredGridReader() if in_pieces else vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(file.resolve(strict=True)))
    surface = vtkDataSetSurfaceFilter()
    surface.SetInputConnection(reader.GetOutputPort())
    surface.Update()
    return surface.GetOutput()


def find_field(surface: vtkPolyData, name: str) -> vtkDataArray:
    fields = {data.GetArrayName(i): data.GetArray(i)
              for data in (surface.GetPointData(), surface.GetCellData())
              for i in range(data.GetNumberOfArrays())}
    if name not in fields:
        raise ValueError(f"there is no field {name}; choose from {', '.join(fields)}")
    return fields[name]


def component_index(field: vtkDataArray, component: str | None) -> int:
    """VTK's index of the component, where -1 stands for a vector's length."""
    names = COMPONENTS[field.GetNumberOfComponents()]
    if component in names:
        return names.index(str(component))
    if component is None and len(names) <= 3:
        return -1 if names else 0
    raise ValueError(f"the components of {field.GetName()} are: {', '.join(names) or 'none'}")


def colour_scale(low: float, high: float, component: int) -> rendering.vtkColorTransferFunction:
    span = high - low or 1.0
    scale = rendering.vtkColorTransferFunction()
    for i, colour in enumerate(COLOURS):
        red, green, blue = (byte / 255 for byte in bytes.fromhex(colour))
        scale.AddRGBPoint(low + span * i / (len(COLOURS) - 1), red, green, blue)
    if component < 0:
        scale.SetVectorModeToMagnitude()
    else:
        scale.SetVectorModeToComponent()
        scale.SetVectorComponent(component)
    return scale


def coloured_faces(surface: vtkPolyData, field: str,
                   scale: rendering.vtkColorTransferFunction) -> rendering.vtkActor:
    mapper = rendering.vtkPolyDataMapper()
    mapper.SetInputData(surface)
    if surface.GetPointData().HasArray(field):
        mapper.SetScalarModeToUsePointFieldData()
        mapper.InterpolateScalarsBeforeMappingOn()
    else:
        mapper.SetScalarModeToUseCellFieldData()
    mapper.SelectColorArray(field)
    mapper.SetLookupTable(scale)
    mapper.UseLookupTableScalarRangeOn()
    mapper.SetResolveCoincidentTopologyToPolygonOffset()  # keeps the outlines in front
    actor = rendering.vtkActor()
    actor.SetMapper(mapper)
    # Strong shading would change the colours too much to read them against the bar.
    actor.GetProperty().SetAmbient(0.65)
    actor.GetProperty().SetDiffuse(0.4)
    return actor


def outlines(surface: vtkPolyData) -> rendering.vtkActor:
    edges = vtkFeatureEdges()
    edges.SetInputData(surface)
    edges.ColoringOff()
    mapper = rendering.vtkPolyDataMapper()
    mapper.SetInputConnection(edges.GetOutputPort())
    mapper.ScalarVisibilityOff()
    actor = rendering.vtkActor()
    actor.SetMapper(mapper)
    actor.GetProperty().SetColor(INK)
    actor.GetProperty().SetLineWidth(1.5)
    actor.GetProperty().LightingOff()
    return actor


def set_font(text: rendering.vtkTextProperty, size: int) -> None:
    text.SetFontSize(size)
    text.SetColor(INK)
    text.BoldOff()
    text.ItalicOff()
    text.ShadowOff()


def colour_bar(scale: rendering.vtkColorTransferFunction, font_size: int) -> vtkScalarBarActor:
    bar = vtkScalarBarActor()
    bar.SetLookupTable(scale)
    bar.SetMaximumNumberOfColors(256)
    bar.SetNumberOfLabels(6)
    low, high = scale.GetRange()
    bar.SetLabelFormat(" %.0f" if 100 <= high - low < 1e7 else " %.3g")
    bar.UnconstrainedFontSizeOn()
    set_font(bar.GetLabelTextProperty(), font_size)
    bar.SetPosition(0.05, 0.14)
    bar.SetPosition2(0.5, 0.66)
    return bar


def legend(scale: rendering.vtkColorTransferFunction, title: str,
           font_size: int) -> rendering.vtkRenderer:
    heading = rendering.vtkTextActor()
    heading.SetInput(title)
    set_font(heading.GetTextProperty(), font_size)
    heading.GetTextProperty().SetLineSpacing(1.3)
    heading.GetPositionCoordinate().SetCoordinateSystemToNormalizedViewport()
    heading.SetPosition(0.05, 0.84)
    renderer = rendering.vtkRenderer()
    renderer.SetViewport(0.78, 0, 1, 1)
    renderer.AddActor2D(heading)
    renderer.AddActor2D(colour_bar(scale, font_size))
    return renderer


def scene(actors: list[rendering.vtkActor], azimuth: float,
          elevation: float) -> rendering.vtkRenderer:
    renderer = rendering.vtkRenderer()
    renderer.SetViewport(0, 0, 0.78, 1)
    for actor in actors:
        renderer.AddActor(actor)
    around, up = math.radians(azimuth), math.radians(elevation)
    camera = renderer.GetActiveCamera()
    camera.SetPosition(math.cos(around) * math.cos(up), math.sin(around) * math.cos(up),
                       math.sin(up))
    camera.SetViewUp(0, 0, 1)
    renderer.ResetCamera()
    return renderer


def save(renderers: list[rendering.vtkRenderer], size: tuple[int, int], file: Path) -> None:
    window = rendering.vtkRenderWindow()
    window.OffScreenRenderingOn()
    window.SetSize(size)
    for renderer in renderers:
        renderer.SetBackground(1, 1, 1)
        window.AddRenderer(renderer)
    window.Render()
    image = rendering.vtkWindowToImageFilter()
    image.SetInput(window)
    writer = vtkPNGWriter()
    writer.SetInputConnection(image.GetOutputPort())
    writer.WriteToMemoryOn()
    writer.Write()
    file.write_bytes(memoryview(writer.GetResult()))


def render(options: argparse.Namespace) -> None:
    time, file = choose_frame(options.series, options.time)
    surface = read_surface(file)
    field = find_field(surface, options.field)
    component = component_index(field, options.component)
    low, high = options.range or field.GetRange(component)
    scale = colour_scale(low, high, component)
    name = options.title or f"{options.field} {options.component or ''}"
    if "DISPLAY" not in os.environ:
        raise ValueError("there is no display; put xvfb-run -a before the command")
    save([scene([coloured_faces(surface, options.field, scale), outlines(surface)], *options.view),
          legend(scale, f"{name}\nat time {time:.6g}", options.size[1] // 32)],
         options.size, options.picture)


if __name__ == "__main__":
    try:
        render(parse_options())
    except (OSError, ValueError, ElementTree.ParseError) as error:
        sys.exit(f"render.py: {error}")
