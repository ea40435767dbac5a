#include "io/results/pictures/vtu_writer.hpp"

#include <fmt/core.h>
#include <vtkLZ4DataCompressor.h>
#include <vtkNew.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/error.hpp"
#include "io/results/pictures/base64.hpp"

namespace cairn {
namespace {

/// LZ4 looks for a repeat at about every so many bytes.
constexpr int thorough_stride = 1;
constexpr int hasty_stride = 1000;

/// A guess at a point's or a cell's share of the text, so that it seldom moves as it grows.
constexpr std::size_t vtu_bytes_an_item = 128;

}  // namespace

VtuWriter::VtuWriter(std::size_t points, std::size_t cells, Compression compression)
    : compression_(compression) {
  piece_.contents.reserve(vtu_bytes_an_item * (points + cells));
  piece_.contents += fmt::format(
      "<?xml version=\"1.0\"?>\n"
      "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"{}Endian\" "
      "header_type=\"UInt64\"{}>\n"
      "  <UnstructuredGrid>\n"
      "    <Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n",
      std::endian::native == std::endian::little ? "Little" : "Big",
      compression == Compression::lz4 ? " compressor=\"vtkLZ4DataCompressor\"" : "", points, cells);
}

void VtuWriter::begin(std::string_view section, std::string_view roles) {
  end_section();
  section_ = section;
  piece_.contents += fmt::format("      <{}{}>\n", section, roles);
  if (section_ != "Cells") piece_.declarations += fmt::format("    <P{}{}>\n", section, roles);
}

void VtuWriter::end_section() {
  end_array();
  if (section_.empty()) return;
  piece_.contents += fmt::format("      </{}>\n", section_);
  if (section_ != "Cells") piece_.declarations += fmt::format("    </P{}>\n", section_);
}

void VtuWriter::begin_array(std::string_view name, std::string_view kind, std::size_t number_bytes,
                            std::size_t components, std::size_t tuples) {
  end_array();
  is_open_ = has_repeats_ = true;
  const std::string attributes = fmt::format(R"(type="{}{}" Name="{}" NumberOfComponents="{}")",
                                             kind, 8 * number_bytes, name, components);
  if (section_ != "Cells") piece_.declarations += "      <PDataArray " + attributes + "/>\n";
  piece_.contents += "        <DataArray " + attributes + " format=\"binary\">\n";
  const std::uint64_t bytes = number_bytes * components * tuples;
  if (compression_ == Compression::none) return put(bytes);
  // The count of blocks, their size, and the size of a last one that is shorter. The compressed
  // size of each follows.
  header_ = {(bytes + block_bytes - 1) / block_bytes, block_bytes, bytes % block_bytes};
  packed_.clear();
}

std::size_t VtuWriter::pass_on(std::size_t filled) {
  const std::size_t size = std::min(filled, block_bytes);
  if (compression_ == Compression::none) {
    append_base64({block_.data(), size}, piece_.contents);
  } else {
    const vtkNew<vtkLZ4DataCompressor> compressor;
    compressor->SetAccelerationLevel(has_repeats_ ? thorough_stride : hasty_stride);
    scratch_.resize(compressor->GetMaximumCompressionSpace(block_bytes));
    header_.push_back(compressor->Compress(reinterpret_cast<const unsigned char*>(block_.data()),
                                           size, reinterpret_cast<unsigned char*>(scratch_.data()),
                                           scratch_.size()));
    if (header_.back() == 0) throw RunError("VTK could not compress a picture.");
    packed_.append(scratch_, 0, header_.back());
  }
  std::memmove(block_.data(), block_.data() + size, filled - size);
  return filled - size;
}

void VtuWriter::end_array() {
  if (!std::exchange(is_open_, false)) return;
  if (filled_ > 0) filled_ = pass_on(filled_);
  if (compression_ == Compression::lz4) {
    append_base64(
        {reinterpret_cast<const char*>(header_.data()), header_.size() * sizeof(std::uint64_t)},
        piece_.contents);
    append_base64(packed_, piece_.contents);
  }
  piece_.contents += "\n        </DataArray>\n";
}

VtkPiece VtuWriter::finish() {
  end_section();
  piece_.contents += "    </Piece>\n  </UnstructuredGrid>\n</VTKFile>\n";
  return std::move(piece_);
}

}  // namespace cairn
