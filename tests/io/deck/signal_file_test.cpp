#include "io/deck/files/signal_file.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace cairn::this_file {
namespace {

void expect_three_points(const std::string& text, const SignalLayout& layout = {}) {
  SCOPED_TRACE(text);
  TableWave table;
  ASSERT_EQ(refusal([&] { table = parse_signal_file(text, "a.txt", layout); }), "accepted");
  EXPECT_THAT(table.times, testing::ElementsAre(0, 0.25, 0.5));
  EXPECT_THAT(table.values, testing::ElementsAre(0.5, -0.0125, 1500));
}

TEST(SignalFile, ReadsATableHoweverItIsSavedOrTyped) {
  for (const char* text : {
           "0 0.5\n0.25 -0.0125\n0.5 1500\n",
           "0,.5\r.25,-1.25D-2\r.5,+1.5e3",
           "\uFEFF0,0.5\r\n\r\n,,\r\n0.25,\"-0.0125\",\r\n0.5,1500\r\n\x1A",
           "Time (s),\"Acc, g\"\n0, 0.5\n0.25, -0.0125\n0.5, 1500\n",
           "Kobe, 1995; north\n\nt;a\n0;0,5\n0,25;-0,0125\n0,5;1500\n",
           "sep=;\n0;0,5\n0,25;-0,0125\n0,5;1500\n",
           "Time (s)\tAcc (g)\n0\t0,5\n0,25\t-0,0125\n0,5\t1500\n",
           "0,00  0,5\n0,25 -0,0125\n0,50  1500\n",
           "0,00|0,5\n0,25|-0,0125\n0,50|1500\n",
           "\"0,00\",\"0,5\"\n\"0,25\",\"-0,0125\"\n\"0,5\",1500\n",
           "Kobe 1995\n0 0.5\n% a\n0.25 \u22120.0125 # the 2 nd\n! b\n// c\n0.5 0.15+004\n",
           "acceleration,time\n0.5,0\n-0.0125,0.25\n1500,0.5\n",
           "# value t\n0.5 0\n-0.0125 0.25\n1500 0.5\n",
           ",time,a\n0,0,0.5\n1,0.25,-0.0125\n2,0.5,1500\n",
           "time,a,remark\n0,0.5,checked\n0.25,-0.0125\n0.5,1500,peak\n",
       }) {
    expect_three_points(text);
  }
}

TEST(SignalFile, ReadsAPeerRecordUnderEitherHeader) {
  for (const char* text : {
           "PEER\nTown, 10/18/1989, 0\nIN G\nNPTS=   3, DT=   .2500 SEC,\n .5E+00 "
           "-.125E-01\n1500.\n",
           "PEER\r\n3 points at 0.25 sec\r\nIN G\r\n   3   0.25000   NPTS, "
           "DT\r\n.5-.125E-01+.15D+04",
           "npts=3,dt=0,25sec\n0,5 -0,0125 1500,0 0,0 0,0\n*** End Data ***\n",
           "\"NPTS= 3, DT= .25 SEC\",,\n0.5,-0.0125,1500\n",
       }) {
    expect_three_points(text);
  }
}

TEST(SignalFile, TakesAColumnOrATimeStepFromTheDeck) {
  const std::string wide = "time,EW,NS\n0,7,0.5\n0.25,8,-0.0125\n0.5,9,1500\n";
  expect_three_points(wide, {"ns"});
  expect_three_points(wide, {"3"});
  expect_three_points("EW NS\n7 0.5\n8 -0.0125\n9 1500\n", {"NS", 0.25});
  expect_three_points("acceleration\n0.5\n-0.0125\n1500\n", {"", 0.25});
  expect_three_points("0.5 -0.0125\n1500\n", {"All", 0.25});
  const auto verdict = [](const std::string& text, const SignalLayout& layout) {
    return refusal([&] { std::ignore = parse_signal_file(text, "a.txt", layout); });
  };
  using testing::HasSubstr;
  EXPECT_THAT(verdict(wide, {"N S"}), HasSubstr("The nearest known name is 'NS'"));
  EXPECT_THAT(verdict(wide, {"4"}), HasSubstr("a number from 1 to 3"));
  EXPECT_THAT(verdict(wide, {"1"}), HasSubstr("column 1 holds the times"));
  EXPECT_THAT(verdict("NPTS=2, DT=1\n1 2", {"", 1}), HasSubstr("has its own time step"));
  EXPECT_THAT(verdict(wide, {"NS", {}, 2}),
              HasSubstr("line 4: the deck's files have over the limit"));
}

TEST(SignalFile, NamesTheLineAndTheCauseOfAFaultOrADoubt) {
  for (const auto& [text, message] : std::vector<std::array<std::string, 2>>{
           {"\n# a\n", "a.txt: the file is empty"},
           {"time,a\n", "line 1: no line as far as this one, 'time,a', begins with a time"},
           {std::string("PK\3\4\0\0x", 7), "a.txt: the file is not text"},
           {"0 1\n", "line 1: the signal has only one point"},
           {"1\n2\n", "line 1: it has one number, where a time and a value should be"},
           {",a\n0,5\n1,6\n", "line 2: the first column has no name, and may be times or row"},
           {"0,00,0,5\n0,01,0,6\n", "line 1: it has 4 fields, so the value is in doubt"},
           {"0,0\n0,01,0,5\n", "line 2: '0,01,0,5' has 4 fields, and line 1 has 2"},
           {"0,0\n0.5,1,250.5\n", "line 2: '0.5,1,250.5' has 3 fields"},
           {"0;0\n1;1,250\n2;-2,500\n", "line 2: the comma in '1,250' may mark decimals or"},
           {"0;0,5\n1;1.250\n", "line 2: '1.250' has a point, but '0,5' on line 1 has a comma"},
           {"0;0\n1;1.250,5\n", "line 2: '1.250,5' is not a number"},
           {"0 1\n\n1\n2 3\n", "line 3: '1' has 1 field, and line 1 has 2"},
           {"t,a\nn/a,1\n1,2\n2,3\n", "line 2: 'n/a,1' may be a title, or a row with a fault"},
           {"t,a\n0,x\n1,2\n2,3\n", "line 2: '0,x' may be a title"},
           {"t,a\n\uFF10,x\n1,2\n2,3\n", "line 2: '\uFF10,x' may be a title"},
           {"0,NaN\n1,2\n", "line 1: 'NaN' is not a finite number"},
           {"0,1\n#N/A,2\n", "line 2: '#N/A' is not a number"},
           {"0 1\n1 2\n1 3\n", "line 3: the times do not increase: 1 follows 1"},
           {"0 1\n1 1e60\n", "over the limit of 1e50"},
           {"NPTS= 3, DT= .01\n.1 .2\n", "line 2: the record is truncated: it ends after 2 values"},
           {"NPTS= 2, DT= .01\n.1 .2\n.3\n", "line 3: there are more values than the 2 of NPTS"},
           {"NPTS= 2, DT= .01\n.1 ****\n", "line 2: '****' is not a number"},
           {"a\nNPTS= 2, DT= 0\n.1 .2\n", "line 2: 'NPTS= 2, DT= 0' does not give a whole NPTS"},
           {"NPTS= 1e12, DT= 1\n.1 .2\n", "line 1: the deck's files have over the limit"}}) {
    EXPECT_THAT(refusal([&, &file = text] { std::ignore = parse_signal_file(file, "a.txt"); }),
                testing::HasSubstr(message));
  }
}

TEST(SignalFile, IsRefusedBeyondItsSizeWithoutBeingRead) {
  Scratch scratch;
  resize_file(scratch.write("a.txt", ""), largest_signal_bytes + 1);
  EXPECT_THAT(refusal([&] { std::ignore = read_signal_file(scratch / "a.txt"); }),
              testing::HasSubstr("over the limit of 256 MiB"));
}

TEST(SignalFile, ReadsRealRecordsWithTheirPublishedCountsAndPeaks) {
  const std::filesystem::path folder = CAIRN_GROUND_MOTION_DATA;
  if (!exists(folder)) GTEST_SKIP() << "There are no records in " << folder;
  for (const auto& [name, count, step, peak] :
       {std::tuple("RSN753_LOMAP_CLS000.AT2", 7995, 0.005, 0.6447),
        std::tuple("elCentro.AT2", 1559, 0.02, 0.3188),
        std::tuple("IELC180.AT2", 4000, 0.01, 0.3129)}) {
    const TableWave table = read_signal_file(folder / name);
    EXPECT_EQ(table.values.size(), count) << name;
    EXPECT_EQ(table.times.back(), (count - 1) * step) << name;
    const auto [least, most] = std::ranges::minmax(table.values);
    EXPECT_NEAR(std::max(most, -least), peak, 5e-5) << name;  // it is given to four decimals
  }
}

}  // namespace
}  // namespace cairn::this_file
