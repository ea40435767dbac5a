#include "io/results/vtk_piece.hpp"

#include <fmt/core.h>
#include <vtkAOSDataArrayTemplate.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkSmartPointer.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <cstring>
#include <functional>
#include <type_traits>

#include "core/error.hpp"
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

void set_points(vtkUnstructuredGrid& grid, vtkDataArray* positions) {
  const vtkNew<vtkPoints> points;
  points->SetData(positions);
  grid.SetPoints(points);
}

std::string declare_array(vtkDataArray& array) {
  return fmt::format("      <PDataArray type=\"{}{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n",
                     array.GetDataType() == VTK_DOUBLE ? "Float" : "Int",
                     8 * array.GetDataTypeSize(), array.GetName(), array.GetNumberOfComponents());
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

VtkPiece encode(vtkUnstructuredGrid& grid) {
  const vtkNew<vtkXMLUnstructuredGridWriter> writer;
  writer->SetInputData(&grid);
  writer->SetHeaderTypeToUInt64();
  // Raw bytes: zlib saves a fifth of a file of doubles, and takes fifteen times as long.
  writer->SetDataModeToAppended();
  writer->EncodeAppendedDataOff();
  writer->SetCompressorTypeToNone();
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
  const vtkNew<vtkCellArray> cells;
  cells->Use32BitStorage();
  for (const Hexahedron& element : fields.mesh.elements) {
    cells->InsertNextCell(static_cast<int>(element.size()));
    for (const int node : element) cells->InsertCellPoint(node);
  }
  grid->SetCells(VTK_HEXAHEDRON, cells);

  vtkPointData& on_points = *grid->GetPointData();
  on_points.AddArray(make_array<double>("displacement", fields.displacement));
  on_points.SetVectors(make_array<double>("velocity", fields.velocity));
  on_points.AddArray(make_array<double>("contact_pressure", fields.contact_pressure));

  vtkCellData& on_cells = *grid->GetCellData();
  on_cells.AddArray(make_array<double>("stress", fields.stress, symmetric_components));
  // ParaView first colours a picture by its active scalars.
  on_cells.SetScalars(make_array<double>("von_mises", fields.stress, von_mises));
  on_cells.AddArray(make_array<long long>("body", fields.body));
  on_cells.AddArray(make_array<int>("rank", fields.body, [rank](long long) { return rank; }));
  return encode(*grid);
}

VtkPiece contact_piece(std::span<const ContactState> contacts) {
  const vtkNew<vtkUnstructuredGrid> grid;
  set_points(*grid, make_array<double>("position", contacts, &ContactState::point));
  const vtkNew<vtkCellArray> cells;
  cells->Use32BitStorage();
  for (vtkIdType point = 0; point < std::ssize(contacts); ++point) cells->InsertNextCell({point});
  grid->SetCells(VTK_VERTEX, cells);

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
