#include "io/results/vtk_piece.hpp"

#include <fmt/core.h>
#include <vtkAOSDataArrayTemplate.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkSmartPointer.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <type_traits>

#include "core/error.hpp"
#include "io/results/principal_axes.hpp"
#include "io/results/stress.hpp"

namespace cairn {
namespace {

/// An array with one tuple for each item. `tuple_of` gives a Number, or several side by side.
template <class Number, class Items, class Function = std::identity>
vtkSmartPointer<vtkDataArray> make_array(const char* name, const Items& items,
                                         Function tuple_of = {}) {
  using Tuple = std::decay_t<std::invoke_result_t<Function, typename Items::value_type>>;
  static_assert(std::is_trivially_copyable_v<Tuple> && alignof(Tuple) == alignof(Number));
  constexpr std::size_t tuple_bytes = sizeof(Tuple);
  constexpr int components = tuple_bytes / sizeof(Number);

  auto array = vtkSmartPointer<vtkAOSDataArrayTemplate<Number>>::New();
  array->SetName(name);
  array->SetNumberOfComponents(components);
  array->SetNumberOfTuples(items.size());
  Number* next = array->GetPointer(0);
  for (const auto& item : items) {
    const Tuple tuple = std::invoke(tuple_of, item);
    std::memcpy(next, &tuple, tuple_bytes);
    next += components;
  }
  return array;
}

template <std::size_t size>
std::array<float, size> as_floats(const std::array<double, size>& values) {
  std::array<float, size> floats{};
  std::copy(values.begin(), values.end(), floats.begin());
  return floats;
}

std::array<float, 3> as_floats(const Vec3& vector) { return as_floats(vector.components); }

void set_points(vtkUnstructuredGrid& grid, vtkDataArray* positions) {
  const vtkNew<vtkPoints> points;
  points->SetData(positions);
  grid.SetPoints(points);
}

VTKCellType cell_type(ElementType type) {
  return std::array{VTK_HEXAHEDRON, VTK_QUADRATIC_HEXAHEDRON,
                    VTK_TETRA,      VTK_QUADRATIC_TETRA,
                    VTK_WEDGE,      VTK_PYRAMID}[static_cast<int>(type)];
}

Element in_vtk_order(Element element) {
  if (element.type == ElementType::hex20) {
    // Exodus has the upright edges before the top ones, and VTK after them.
    std::swap_ranges(element.begin() + 12, element.begin() + 16, element.begin() + 16);
  } else if (element.type == ElementType::wedge6) {
    // VTK's first triangle looks away from the second.
    std::swap(element[1], element[2]);
    std::swap(element[4], element[5]);
  }
  return element;
}

void set_cells(vtkUnstructuredGrid& grid, std::span<const Element> elements,
               std::span<const Facet> facets) {
  const vtkNew<vtkCellArray> cells;
  cells->Use32BitStorage();
  const vtkNew<vtkUnsignedCharArray> types;
  const auto add = [&](VTKCellType type, std::span<const int> nodes) {
    types->InsertNextValue(type);
    cells->InsertNextCell(static_cast<int>(nodes.size()));
    for (const int node : nodes) cells->InsertCellPoint(node);
  };
  for (const Element& element : elements) add(cell_type(element.type), in_vtk_order(element));
  for (const Facet& facet : facets) {
    const int sides = side_count(facet);
    add(sides == 3 ? VTK_TRIANGLE : VTK_QUAD, std::span(facet).first(sides));
  }
  grid.SetCells(types, cells);
}

/// ParaView draws no point that is in no cell.
void set_vertices(vtkUnstructuredGrid& grid) {
  const vtkNew<vtkCellArray> cells;
  cells->Use32BitStorage();
  const vtkIdType count = grid.GetNumberOfPoints();
  for (vtkIdType point = 0; point < count; ++point) cells->InsertNextCell({point});
  grid.SetCells(VTK_VERTEX, cells);
}

std::string declare_array(vtkDataArray& array) {
  const bool is_real = array.GetDataType() == VTK_DOUBLE || array.GetDataType() == VTK_FLOAT;
  return fmt::format("      <PDataArray type=\"{}{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n",
                     is_real ? "Float" : "Int", 8 * array.GetDataTypeSize(), array.GetName(),
                     array.GetNumberOfComponents());
}

std::string declare_arrays(std::string_view element, vtkDataSetAttributes& data) {
  std::string text = fmt::format("    <{}", element);
  if (vtkDataArray* array = data.GetScalars()) {
    text += fmt::format(" Scalars=\"{}\"", array->GetName());
  }
  if (vtkDataArray* array = data.GetVectors()) {
    text += fmt::format(" Vectors=\"{}\"", array->GetName());
  }
  text += ">\n";
  for (int i = 0; i < data.GetNumberOfArrays(); ++i) text += declare_array(*data.GetArray(i));
  return text + fmt::format("    </{}>\n", element);
}

/// zlib saves only a fifth of a file of doubles, and takes fifteen times as long as no compressor.
VtkPiece encode(vtkUnstructuredGrid& grid,
                vtkXMLWriter::CompressorType compressor = vtkXMLWriter::NONE) {
  const vtkNew<vtkXMLUnstructuredGridWriter> writer;
  writer->SetInputData(&grid);
  writer->SetHeaderTypeToUInt64();
  // Appended data is a quarter smaller, but VTK before 9.3 cannot read it with Expat 2.6 or later.
  writer->SetDataModeToBinary();
  writer->SetCompressorType(compressor);
  // VTK would report a failed write in words of its own, on every rank.
  writer->WriteToOutputStringOn();
  if (writer->Write() == 0) throw RunError("VTK could not encode a picture.");
  return {.contents = writer->GetOutputString(),
          .declarations = declare_arrays("PPointData", *grid.GetPointData()) +
                          declare_arrays("PCellData", *grid.GetCellData()) + "    <PPoints>\n" +
                          declare_array(*grid.GetPoints()->GetData()) + "    </PPoints>\n"};
}

}  // namespace

VtkPiece body_piece(const Fields& fields, int rank) {
  const vtkNew<vtkUnstructuredGrid> grid;
  set_points(*grid, make_array<double>("position", fields.mesh.nodes));
  set_cells(*grid, fields.mesh.elements, fields.facets);

  vtkPointData& on_points = *grid->GetPointData();
  on_points.AddArray(make_array<double>("displacement", fields.displacement));
  on_points.SetVectors(make_array<double>("velocity", fields.velocity));
  on_points.AddArray(make_array<double>("contact_pressure", fields.contact_pressure));
  on_points.AddArray(make_array<double>("nodal_stress", fields.nodal_stress, symmetric_components));
  on_points.AddArray(make_array<double>("nodal_von_mises", fields.nodal_stress, von_mises));

  vtkCellData& on_cells = *grid->GetCellData();
  on_cells.AddArray(make_array<double>("stress", fields.stress, symmetric_components));
  // ParaView first colours a picture by its active scalars.
  on_cells.SetScalars(make_array<double>("von_mises", fields.stress, von_mises));
  on_cells.AddArray(make_array<long long>("body", fields.body));
  on_cells.AddArray(make_array<int>("rank", fields.body, [rank](long long) { return rank; }));
  return encode(*grid);
}

VtkPiece particle_piece(std::span<const Particle> particles, int rank) {
  const vtkNew<vtkUnstructuredGrid> grid;
  // Floats would do for the rest, but could not tell neighbours apart far from the origin.
  set_points(*grid, make_array<double>("position", particles, &Particle::centre));
  set_vertices(*grid);

  std::vector<PrincipalAxes> shapes;
  shapes.reserve(particles.size());
  for (const Particle& particle : particles) shapes.push_back(principal_axes(particle.axes));

  vtkPointData& on_points = *grid->GetPointData();
  on_points.AddArray(make_array<float>(
      "radii", shapes, [](const PrincipalAxes& shape) { return as_floats(shape.radii); }));
  on_points.AddArray(make_array<float>("orientation", shapes, [](const PrincipalAxes& shape) {
    return as_floats(shape.orientation);
  }));
  on_points.AddArray(make_array<float>("displacement", particles, [](const Particle& particle) {
    return as_floats(particle.centre - particle.starting_centre);
  }));
  on_points.SetVectors(make_array<float>("velocity", particles, [](const Particle& particle) {
    return as_floats(particle.velocity);
  }));
  on_points.AddArray(
      make_array<float>("contact_pressure", particles, [](const Particle&) { return 0.0F; }));
  on_points.AddArray(make_array<float>("stress", particles, [](const Particle& particle) {
    return as_floats(symmetric_components(particle.stress));
  }));
  on_points.SetScalars(make_array<float>("von_mises", particles, [](const Particle& particle) {
    return static_cast<float>(von_mises(particle.stress));
  }));
  on_points.AddArray(make_array<long long>("body", particles, &Particle::body));
  on_points.AddArray(make_array<int>("rank", particles, [rank](const Particle&) { return rank; }));
  // LZ4 is fast, and all but removes what repeats: the rank, the pressure, and equal shapes.
  return encode(*grid, vtkXMLWriter::LZ4);
}

VtkPiece obstacle_piece(const Facets& surface, int group) {
  const vtkNew<vtkUnstructuredGrid> grid;
  set_points(*grid, make_array<double>("position", surface.nodes));
  set_cells(*grid, {}, surface.faces);
  grid->GetCellData()->AddArray(
      make_array<int>("group", surface.faces, [group](const Facet&) { return group; }));
  return encode(*grid);
}

VtkPiece contact_piece(std::span<const ContactState> contacts) {
  const vtkNew<vtkUnstructuredGrid> grid;
  set_points(*grid, make_array<double>("position", contacts, &ContactState::point));
  set_vertices(*grid);

  vtkPointData& on_points = *grid->GetPointData();
  on_points.SetVectors(make_array<double>("force", contacts, &ContactState::force));
  on_points.AddArray(make_array<double>("normal", contacts, &ContactState::normal));
  on_points.AddArray(make_array<double>("gap", contacts, &ContactState::gap));
  on_points.SetScalars(make_array<int>("state", contacts, [](const ContactState& contact) {
    return static_cast<int>(contact.status);
  }));
  return encode(*grid);
}

}  // namespace cairn
