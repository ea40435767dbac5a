#include "support/readers.hpp"

#include <vtkCellData.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkStringOutputWindow.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLPUnstructuredGridReader.h>
#include <vtkXMLUnstructuredGridReader.h>
#include <vtkXMLUtilities.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "support/scratch.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

void require(bool holds, const fs::path& file, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(file.string() + ": " + otherwise);
}

Picture::Tuples tuples_of(vtkDataArray& array) {
  Picture::Tuples tuples;
  for (vtkIdType i = 0; i < array.GetNumberOfTuples(); ++i) {
    array.GetTuple(i, tuples.emplace_back(array.GetNumberOfComponents()).data());
  }
  return tuples;
}

std::map<std::string, Picture::Tuples> arrays_of(vtkFieldData& data) {
  std::map<std::string, Picture::Tuples> arrays;
  for (int i = 0; i < data.GetNumberOfArrays(); ++i) {
    arrays[data.GetArrayName(i)] = tuples_of(*data.GetArray(i));
  }
  return arrays;
}

template <class Reader>
vtkSmartPointer<vtkUnstructuredGrid> read_grid(const fs::path& file) {
  const vtkNew<vtkStringOutputWindow> complaints;
  vtkOutputWindow::SetInstance(complaints);
  const vtkNew<Reader> reader;
  reader->SetFileName(file.c_str());
  reader->Update();
  require(complaints->GetOutput().empty(), file, complaints->GetOutput());
  return reader->GetOutput();
}

}  // namespace

const std::string& CsvTable::text(std::size_t row, const std::string& column) const {
  return rows.at(row).at(std::find(header.begin(), header.end(), column) - header.begin());
}

double CsvTable::number(std::size_t row, const std::string& column) const {
  const std::string& field = text(row, column);
  char* end = nullptr;
  const double value = std::strtod(field.c_str(), &end);
  require(!field.empty() && *end == '\0', column, "'" + field + "' is not a number");
  return value;
}

CsvTable read_csv(const fs::path& file) {
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> row(1);
  bool quoted = false;
  char previous = '\0';
  for (const char c : read_file(file)) {
    if (c == '"') {
      if (!quoted && previous == '"') row.back() += c;
      quoted = !quoted;
    } else if (c == ',' && !quoted) {
      row.emplace_back();
    } else if (c == '\n' && !quoted) {
      rows.push_back(row);
      require(row.size() == rows[0].size(), file, "a row is not as long as the header");
      row = {""};
    } else {
      row.back() += c;
    }
    previous = c;
  }
  require(previous == '\n' && !quoted, file, "the last row is cut short");
  return {.header = rows[0], .rows = {rows.begin() + 1, rows.end()}};
}

std::vector<SeriesEntry> read_series(const fs::path& file) {
  const auto root = vtk::TakeSmartPointer(vtkXMLUtilities::ReadElementFromFile(file.c_str()));
  require(root != nullptr, file, "this is not XML");
  vtkXMLDataElement* collection = root->FindNestedElementWithName("Collection");
  require(collection != nullptr, file, "there is no Collection");

  std::vector<SeriesEntry> entries;
  for (int i = 0; i < collection->GetNumberOfNestedElements(); ++i) {
    vtkXMLDataElement& entry = *collection->GetNestedElement(i);
    const char* name = entry.GetAttribute("name");
    entries.push_back({.time = std::stod(entry.GetAttribute("timestep")),
                       .file = file.parent_path() / entry.GetAttribute("file"),
                       .part = std::stoi(entry.GetAttribute("part")),
                       .name = name != nullptr ? name : ""});
  }
  return entries;
}

Picture read_picture(const fs::path& file) {
  const auto grid = file.extension() == ".pvtu" ? read_grid<vtkXMLPUnstructuredGridReader>(file)
                                                : read_grid<vtkXMLUnstructuredGridReader>(file);
  Picture picture;
  if (grid->GetPoints() != nullptr) picture.points = tuples_of(*grid->GetPoints()->GetData());
  const vtkNew<vtkIdList> nodes;
  for (vtkIdType cell = 0; cell < grid->GetNumberOfCells(); ++cell) {
    grid->GetCellPoints(cell, nodes);
    picture.cells.emplace_back(nodes->begin(), nodes->end());
    picture.cell_types.push_back(grid->GetCellType(cell));
  }
  picture.on_points = arrays_of(*grid->GetPointData());
  picture.on_cells = arrays_of(*grid->GetCellData());
  return picture;
}

}  // namespace cairn
