"""Sets up ParaView's first view of a run: its last frame, coloured by stress, with z up.

The obstacles are translucent. Where the spheres and ellipsoids are too many for results.pvd to hold
more than their centres, it draws them as glyphs.

As a macro it works on the selected results.pvd. cairn-view names that file in CAIRN_RESULTS
instead, and in CAIRN_PICTURE a file to save the view in.
"""

import json
import os
import random
from pathlib import Path
from typing import Any

from paraview import simple

INK = [0.1, 0.1, 0.1]


def show_glyphs(particles: Any) -> Any:
    display = simple.Show(particles)
    display.SetRepresentationType("3D Glyphs")
    display.GlyphType = "Sphere"
    sphere: Any = display.GlyphType  # ParaView has made a source of the name
    sphere.Radius = 1
    sphere.ThetaResolution = 16
    sphere.PhiResolution = 9
    display.Orient = True
    display.OrientationMode = "Quaternion"
    display.SelectOrientationVectors = "orientation"
    display.Scaling = True
    display.ScaleMode = "Vector Components"
    display.SelectScaleArray = "radii"
    display.ScaleFactor = 1
    return display


def open_series(file: Path) -> Any:
    return simple.PVDReader(registrationName=file.name, FileName=str(file))


def chosen_results() -> Any:
    if file := os.environ.pop("CAIRN_RESULTS", ""):
        return open_series(Path(file))
    results = simple.GetActiveSource()
    if results is None or results.GetXMLName() != "PVDReader":
        raise ValueError("select a run's results.pvd in the pipeline browser first")
    return results


def without_cuts(results: Any, series: Path) -> Any:
    """Each rank has its own copy of the nodes on a cut through a split body. This joins them."""
    summary = series.with_name("summary.json")
    if summary.exists() and json.loads(summary.read_text()).get("split_bodies", 0) > 0:
        return simple.CleantoGrid(registrationName="joined pieces", Input=results)
    return results


def show_outlines(source: Any, name: str) -> None:
    """Bodies share no nodes, so each has its own outline, even where it is flush with the next."""
    edges = simple.FeatureEdges(registrationName=name, Input=simple.ExtractSurface(
        registrationName=f"surface for {name}", Input=source))
    edges.FeatureAngle = 40  # above the angle between the facets of a sphere
    display = simple.Show(edges)
    display.ColorArrayName = ["POINTS", ""]
    display.AmbientColor = display.DiffuseColor = INK
    display.LineWidth = 2


def colour_by_stress(display: Any, association: str, view: Any) -> None:
    """Cells and glyphs have this field alike, so they share one scale."""
    simple.ColorBy(display, (association, "von_mises"))
    display.Ambient, display.Diffuse = 0.4, 0.65
    display.SetScalarBarVisibility(view, True)
    scale = simple.GetColorTransferFunction("von_mises")
    scale.ApplyPreset("Viridis (matplotlib)", True)
    bar = simple.GetScalarBar(scale, view)
    bar.Title, bar.ComponentTitle = "von Mises stress", ""
    bar.TitleColor = bar.LabelColor = INK
    bar.RangeLabelFormat = "%.5g"


def stresses(data: Any) -> list[float]:
    """Up to about 10,000 of the values in each block."""
    if data is None:
        return []
    if data.IsA("vtkMultiBlockDataSet"):
        return [value for i in range(data.GetNumberOfBlocks())
                for value in stresses(data.GetBlock(i))]
    field = data.GetCellData().GetArray("von_mises") or data.GetPointData().GetArray("von_mises")
    count = field.GetNumberOfTuples() if field else 0
    return [field.GetTuple1(i) for i in random.Random(0).sample(range(count), min(count, 10_000))]


def fit_colours(results: Any) -> None:
    """A few corners or impacts have most of the range. So the scale ends at the 95th percentile of
    what is stressed, and what is above that is red."""
    values = sorted(filter(None, stresses(results.GetClientSideObject().GetOutputDataObject(0))))
    if values:
        scale = simple.GetColorTransferFunction("von_mises")
        scale.RescaleTransferFunction(0, values[95 * len(values) // 100])
        scale.UseAboveRangeColor, scale.AboveRangeColor = True, [0.85, 0.15, 0.1]


def show_bodies(results: Any, series: Path, view: Any) -> None:
    # The arrays would not tell: before the first body is poured there may be none.
    frames = series.read_text()
    if "frames/results_" not in frames:
        colour_by_stress(show_glyphs(results), "POINTS", view)
        return
    colour_by_stress(simple.Show(results), "CELLS", view)
    show_outlines(without_cuts(results, series), "outlines")
    if "frames/particles_" in frames:
        particles = open_series(series.with_name("particles.pvd"))
        colour_by_stress(show_glyphs(particles), "POINTS", view)


def set_up_view() -> None:
    view = simple.GetActiveViewOrCreate("RenderView")
    if picture := os.environ.pop("CAIRN_PICTURE", ""):
        view.ViewSize = [1000, 750]
    results = chosen_results()
    series = Path(str(results.FileName))
    scene = simple.GetAnimationScene()
    scene.UpdateAnimationUsingDataTimeSteps()
    scene.GoToLast()  # nothing is stressed at time 0

    show_bodies(results, series, view)
    if (obstacles := series.with_name("obstacles.pvd")).exists():
        display = simple.Show(open_series(obstacles))
        display.ColorArrayName = ["POINTS", ""]
        display.DiffuseColor, display.Opacity = [0.5, 0.5, 0.5], 0.15
    clock = simple.AnnotateTimeFilter(registrationName="time", Input=results)
    clock.Format = "time {time:g}"
    simple.Show(clock).Color = INK

    view.UseColorPaletteForBackground = False
    view.Background = [1, 1, 1]
    view.OrientationAxesLabelColor = INK
    view.CameraFocalPoint, view.CameraPosition = [0, 0, 0], [0.46, -0.8, 0.37]
    view.CameraViewUp = [0, 0, 1]
    simple.Render()
    fit_colours(results)
    simple.ResetCamera()
    simple.SetActiveSource(results)
    simple.Render()
    if picture and not simple.SaveScreenshot(picture, view):
        raise SystemExit(f"cairn-view: error: cannot write {picture}.")


set_up_view()
