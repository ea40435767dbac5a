#include <gmock/gmock.h>
#include <sys/stat.h>

#include <bit>
#include <cstdint>
#include <limits>
#include <regex>

#include "io/stl/reader.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace cairn::this_file {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::StartsWith;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// Single precision holds each of these numbers exactly.
std::vector<Triangle> roof() {
  return {{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0.25}}}, {{{1, 0, 0}, {1, 2, -1.5}, {0, 2, 0.25}}}};
}

// The tests count on the numbers of these lines.
constexpr const char* ascii = R"(solid roof
  facet normal 0 0 1
    outer loop
      vertex 0 0 0
      vertex 1 0 0
      vertex 0 2 0.25
    endloop
  endfacet
  facet normal 0 1 0
    outer loop
      vertex 1 0 0
      vertex 1 2 -1.5
      vertex 0 2 0.25
    endloop
  endfacet
endsolid roof
)";

std::string ascii_with(const char* pattern, const std::string& with) {
  std::string text = std::regex_replace(ascii, std::regex(pattern), with);
  EXPECT_NE(text, ascii) << pattern;
  return text;
}

/// Its normals are NaN.
std::string binary(std::string header, std::uint32_t count,
                   const std::vector<Triangle>& triangles = roof()) {
  std::string bytes = std::move(header);
  bytes.resize(80, ' ');
  const auto add = [&](std::uint32_t word) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
  };
  add(count);
  for (const auto& [a, b, c] : triangles) {
    for (const Vec3& vector : {Vec3(nan, nan, nan), a, b, c}) {
      for (const double x : vector.components)
        add(std::bit_cast<std::uint32_t>(static_cast<float>(x)));
    }
    bytes += "\x1F\x7C";
  }
  return bytes;
}

class Stl : public testing::Test {
 protected:
  std::vector<Triangle> read(const std::string& bytes, std::size_t most = 2) {
    return read_stl(scratch.write("a.stl", bytes), most);
  }

  /// The message, from the file's name on.
  std::string verdict(const std::string& bytes, std::size_t most = 2) {
    const std::string message = refusal([&] { read(bytes, most); });
    return message.substr(message.rfind('/') + 1);
  }

  Scratch scratch;
};

TEST_F(Stl, ReadsAsciiAsProgramsWriteIt) {
  std::string upper = ascii;
  for (char& letter : upper) letter = static_cast<char>(std::toupper(letter));
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string(ascii)) utf16 += {letter, '\0'};
  for (const std::string& variant : {
           std::string(ascii),
           upper,
           utf16,
           "\xEF\xBB\xBF"s + ascii,
           "\n \t"s + ascii,
           ascii + "\x1A"s,
           ascii + std::string(2000, '\0'),
           ascii_with("\n", "\r\n"),
           ascii_with("\n", "\r"),
           ascii_with("\n", " "),
           ascii_with(" +", "\t"),
           ascii_with(" roof", ""),
           ascii_with("roof", "a facet of the solid, caf\xE9"),
           ascii_with("end", "end "),
           ascii_with("0\\.25", "+2.5D-01"),
           ascii_with("0\\.25", ".25E+000"),
           ascii_with("0 0 1", "0 0 0"),
           ascii_with("0 0 1", "NaN -nan(ind) 1.#QNAN"),
           ascii_with(" normal 0 0 1", ""),
           ascii_with("endsolid roof\n", ""),
           ascii_with("  facet normal 0 1 0", "endsolid\nsolid empty\nendsolid\nsolid b\n$&"),
           ascii_with("  facet normal 0 1 0", "solid b\n$&"),
       }) {
    EXPECT_EQ(read(variant), roof()) << variant;
  }
}

TEST_F(Stl, ReadsBinaryAsProgramsWriteIt) {
  for (const std::string& header :
       {""s, std::string(80, '\0'), "solid roof\n facet normal"s, "\xFF\xFE"s}) {
    EXPECT_EQ(read(binary(header, 2)), roof()) << header;
  }
  for (const std::string& trailer :
       {"\r\n"s, "\1\2\3"s, std::string(100, '\0'), "endsolid " + std::string(91, 'a')}) {
    EXPECT_EQ(read(binary("solid roof", 2) + trailer), roof()) << trailer;
  }
}

TEST_F(Stl, RefusesBrokenAsciiByItsLine) {
  const std::initializer_list<std::pair<std::string, const char*>> flaws{
      {"", "a.stl: the file is empty"},
      {"solid a\nendsolid a\n", "a.stl: the STL file has no triangles"},
      {"\nply\nformat ascii 1.0\n",
       "a.stl:2: the file is not an STL, as its text starts with 'ply'"},
      {ascii_with("-1.5", "nan"), "a.stl:12: the vertex has 'nan', which is not a finite"},
      {ascii_with("-1.5", "1e999"), "a.stl:12: the vertex has '1e999'"},
      {ascii_with("-1.5", "-1,5"), "a.stl:12: '-1,5' stands where a coordinate"},
      {ascii_with("-1.5", ""), "a.stl:13: 'vertex' stands where a coordinate"},
      {ascii_with("-1.5", "$& 7"), "a.stl:12: '7' stands where one of a facet's three vertices"},
      {ascii_with("vertex 1 2 -1.5", ""),
       "a.stl:14: 'endloop' stands where one of a facet's three"},
      {ascii_with("-1.5", "$& vertex 1 1 1"), "a.stl:13: the facet has more than three vertices"},
      {ascii_with("\n", "\r\n") + "more\r\nwords", "a.stl:17: 'more' stands where 'facet' or"},
      {ascii_with("\n", "\r") + "facet", "a.stl:17: the file is truncated"}};
  for (const auto& [text, message] : flaws) EXPECT_THAT(verdict(text), StartsWith(message));
}

TEST_F(Stl, RefusesBrokenBinaryByItsTriangle) {
  EXPECT_THAT(verdict(binary("solid", 0, {})), HasSubstr("no triangles"));
  EXPECT_THAT(verdict(binary("solid", 3)), HasSubstr("counts 3 triangles, but it ends after 2"));
  EXPECT_THAT(verdict(binary("solid", 1)), HasSubstr("counts 1 triangles, but it has data for 2"));
  EXPECT_THAT(verdict(binary("", 0) + "\n"),
              HasSubstr("counts 0 triangles, but it has data for 2"));
  // Room for these would take 300 GB.
  EXPECT_THAT(verdict(binary("solid", UINT32_MAX), SIZE_MAX), HasSubstr("counts 4294967295"));
  std::vector<Triangle> triangles = roof();
  triangles[1][2][1] = nan;
  EXPECT_THAT(verdict(binary("", 2, triangles)),
              StartsWith("a.stl: triangle 2 of 2 has the vertex (0, nan, 0.25)"));
}

TEST_F(Stl, RefusesAFileCutAnywhereInsideAFacet) {
  const std::string bytes = binary("solid roof", 2);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THAT(verdict(bytes.substr(0, size)), StartsWith("a.stl:")) << size;
  }
  const std::string text = ascii;
  const std::size_t whole = text.rfind("endfacet") + std::string_view("endfacet").size();
  for (std::size_t size = text.rfind("facet normal") + 1; size < whole; ++size) {
    EXPECT_THAT(verdict(text.substr(0, size)), HasSubstr("truncated")) << size;
  }
}

TEST_F(Stl, RefusesWhatIsPastTheLimits) {
  EXPECT_THAT(verdict(ascii, 1),
              StartsWith("a.stl:16: there are more triangles than the limit of 1"));
  EXPECT_THAT(verdict(binary("", 2), 1), HasSubstr("2 triangles, and the limit is 1"));
  resize_file(scratch / "a.stl", largest_stl_bytes + 1);
  EXPECT_THAT(refusal([&] { std::ignore = read_stl(scratch / "a.stl", 2); }),
              HasSubstr("limit of 1 GiB"));
}

TEST_F(Stl, RefusesWhatIsNotAnStlFile) {
  const auto verdict_on = [](const std::filesystem::path& file) {
    return refusal([&] { std::ignore = read_stl(file, 2); });
  };
  EXPECT_THAT(verdict_on(scratch / "none.stl"), HasSubstr("No such file"));
  EXPECT_THAT(verdict_on(scratch.path()), HasSubstr("directory"));
  ASSERT_EQ(mkfifo((scratch / "pipe").c_str(), S_IRWXU), 0);
  EXPECT_THAT(verdict_on(scratch / "pipe"), HasSubstr("not a regular file"));
  EXPECT_THAT(verdict_on(CAIRN_SOURCE_DIR "/meshes/cubes.exo"), HasSubstr("not an STL"));
}

}  // namespace
}  // namespace cairn::this_file
