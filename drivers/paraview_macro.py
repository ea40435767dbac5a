"""A ParaView macro that completes the view of a run whose results.pvd is the selected source.

It adds the obstacles, translucent. Where the spheres and ellipsoids are too many for results.pvd to
hold more than their centres, it draws them as glyphs.
"""

from pathlib import Path
from typing import Any

from paraview import simple


def show_glyphs(particles: Any) -> None:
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


def open_series(file: Path) -> Any:
    return simple.PVDReader(registrationName=file.name, FileName=str(file))


def complete_view() -> None:
    results = simple.GetActiveSource()
    if results is None or results.GetXMLName() != "PVDReader":
        raise ValueError("select a run's results.pvd in the pipeline browser first")
    series = Path(str(results.FileName))
    simple.Show(results)
    if (obstacles := series.with_name("obstacles.pvd")).exists():
        simple.Show(open_series(obstacles)).Opacity = 0.2
    # The arrays would not tell: before the first body is poured there may be none.
    frames = series.read_text()
    if "frames/results_" not in frames:
        show_glyphs(results)
    elif "frames/particles_" in frames:
        show_glyphs(open_series(series.with_name("particles.pvd")))
    simple.ResetCamera()
    simple.Render()


complete_view()
