#include <gmock/gmock.h>
#include <sys/resource.h>

#include <limits>
#include <nlohmann/json.hpp>
#include <numbers>
#include <set>
#include <sstream>

#include "core/error.hpp"
#include "io/results/files.hpp"
#include "io/results/layout.hpp"
#include "io/results/progress.hpp"
#include "io/results/stop_request.hpp"
#include "io/results/summary.hpp"
#include "io/results/tables/final_state.hpp"
#include "io/results/tables/histories.hpp"
#include "shared_folder.hpp"
#include "support/readers.hpp"

namespace cairn::this_file {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::set<std::string> files_under(const fs::path& folder) {
  std::set<std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) files.insert(entry.path().lexically_relative(folder));
  }
  return files;
}

TEST(Files, AWriteThatDoesNotFitLeavesTheFileAsItWas) {
  Scratch scratch;
  const fs::path file = scratch.write("table.csv", "a,b\n");
  catch_stop_signals();
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit six_bytes{6, usual.rlim_max};

  setrlimit(RLIMIT_FSIZE, &six_bytes);
  EXPECT_THROW(append_to_file(file, "1,2\n"), RunError);
  EXPECT_THROW(write_atomically(file, "a,b\n1,2\n"), RunError);
  setrlimit(RLIMIT_FSIZE, &usual);

  EXPECT_EQ(read_file(file), "a,b\n");
  EXPECT_THAT(files_under(scratch.path()), ElementsAre("table.csv"));
}

TEST(Layout, PercentEncodesWhatIsUnsafeInAGroupsName) {
  EXPECT_THAT(layout::table_files("groups", {"top-row_2.b", "..", "../a b", "50%", "é"}),
              ElementsAre("groups/top-row_2.b.csv", "groups/%2E..csv", "groups/%2E.%2Fa%20b.csv",
                          "groups/50%25.csv", "groups/%C3%A9.csv"));
}

TEST(Layout, LongNamesThatDifferOnlyAtTheEndGetFilesOfTheirOwn) {
  const Scratch scratch;
  const std::string start(1000, '/');
  make_folder(scratch / "groups");
  for (const std::string& file : layout::table_files("groups", {start + "a", start + "b"})) {
    write_atomically(scratch / file, "");
  }
  EXPECT_EQ(files_under(scratch.path()).size(), 2);
}

TEST(Histories, NumbersReadBackExactlyAndRowsWaitForAFlush) {
  const Scratch scratch;
  const ResultFolder folder(scratch.path(), {.groups = {"a", "b"}, .loads = {"top push"}}, false,
                            Communicator(MPI_COMM_SELF));
  folder.begin_run("");
  Histories histories(folder);
  const double tiny = -std::numeric_limits<double>::min();
  const std::vector<GroupState> groups{
      {}, {.centre = {1, 2, 3}, .velocity = {4, 5, 6}, .force = {7, 8, 9}}};
  const std::vector<LoadState> loads{{.force = {1, 2, 3}, .moment = {4, 5, 6}}};

  histories.add_step({.time = 0.1, .contacts = 12, .iterations = 3, .merit = 4, .penetration = 5},
                     {.kinetic = 0.1 + 0.2, .strain = std::numbers::pi, .potential = tiny},
                     {1, 2, 4, 8, 16, 32, 64, 128, 0.1 + 0.2 + std::numbers::pi}, groups, loads);
  EXPECT_TRUE(read_csv(scratch / "history.csv").rows.empty());
  histories.flush();
  histories.flush();

  EXPECT_EQ(read_file(scratch / "history.csv"),
            "time,kinetic_energy,strain_energy,potential_energy,contacts,iterations,merit,"
            "penetration,converged,load_work,obstacle_work,flow_energy,separation_work,"
            "friction_loss,impact_loss,damping_loss,joint_loss,energy_error\n"
            "0.1,0.30000000000000004,3.141592653589793,-2.2250738585072014e-308,12,3,4,5,"
            "1,1,2,4,8,16,32,64,128,225\n");
  EXPECT_EQ(read_file(scratch / "groups/b.csv"),
            "time,x,y,z,vx,vy,vz,fx,fy,fz\n0.1,1,2,3,4,5,6,7,8,9\n");
  EXPECT_EQ(read_file(scratch / "loads/top%20push.csv"),
            "time,fx,fy,fz,mx,my,mz\n0.1,1,2,3,4,5,6\n");
}

TEST(Histories, ATableFromBeforeTheEnergyBalanceKeepsItsColumns) {
  const Scratch scratch;
  const ResultFolder folder(scratch.path(), {}, false, Communicator(MPI_COMM_SELF));
  folder.begin_run("");
  const std::string older =
      "time,kinetic_energy,strain_energy,potential_energy,contacts,iterations,merit,penetration\n"
      "1,0,0,0,0,0,0,0\n";
  std::ofstream(scratch / "history.csv") << older;
  Histories histories(folder);
  histories.add_step({.time = 2}, {}, {}, {}, {});
  histories.flush();
  EXPECT_EQ(read_file(scratch / "history.csv"), older + "2,0,0,0,0,0,0,0\n");
}

TEST(Summary, StaysJsonWhateverBytesANameHolds) {
  const Scratch scratch;
  const ResultFolder folder(scratch.path(), {.groups = {"a\"\xFF"}}, false,
                            Communicator(MPI_COMM_SELF));
  write_summary(folder, {.status = RunStatus::failed, .error = "cannot write \xC3"});

  const auto summary = nlohmann::json::parse(read_file(scratch / "summary.json"));
  EXPECT_EQ(summary.at("status"), "failed");
  EXPECT_EQ(summary.at("error"), "cannot write \uFFFD");
  EXPECT_EQ(summary.at("groups").at(0).at("name"), "a\"\uFFFD");
  EXPECT_EQ(summary.at("groups").at(0).at("file"), "groups/a%22%FF.csv");
}

class FinalState : public SharedFolderTest {
 protected:
  void write(const ResultFolder& folder, std::span<const BodyState> own) const {
    const auto between = [&](long long first_id, long long end_id) {
      return std::vector(std::ranges::lower_bound(own, first_id, {}, &BodyState::id),
                         std::ranges::lower_bound(own, end_id, {}, &BodyState::id));
    };
    write_final_state(folder, ranks.count(std::ssize(own)), between, ranks);
  }
};

TEST_F(FinalState, PutsEachQuantityInItsColumnAndQuotesTheName) {
  const BodyState body{.id = 0,
                       .group = 1,
                       .mass = 1,
                       .centre = {2, 3, 4},
                       .rotation = {5, 6, 7, 8},
                       .velocity = {9, 10, 11},
                       .angular_velocity = {12, 13, 14},
                       .stress = {{15, 18, 20}, {18, 16, 19}, {20, 19, 17}}};
  const bool holds_it = ranks.rank() == ranks.size() - 1;
  write(ResultFolder(root, {.groups = {"floor", "\"a,b\""}}, false, ranks),
        {&body, holds_it ? 1U : 0U});

  EXPECT_EQ(read_file(root / "final.csv"),
            "body,group,mass,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,sxx,syy,szz,sxy,syz,sxz\n"
            "0,\"\"\"a,b\"\"\",1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20\n");
}

TEST_F(FinalState, OrdersManyBodiesThatAreDealtAmongTheRanks) {
  constexpr int count = 40000;  // more than rank 0 collects at a time
  std::vector<BodyState> bodies;
  for (int id = ranks.size() - 1 - ranks.rank(); id < count; id += ranks.size()) {
    bodies.push_back({.id = id, .mass = 0.5 * id});
  }
  write(ResultFolder(root, {.groups = {"grains"}}, false, ranks), bodies);

  const CsvTable table = read_csv(root / "final.csv");
  ASSERT_EQ(table.rows.size(), count);
  for (int id = 0; id < count; ++id) {
    ASSERT_EQ(table.number(id, "body"), id);
    ASSERT_EQ(table.number(id, "mass"), 0.5 * id);
  }
}

using Folder = SharedFolderTest;

TEST_F(Folder, AnyOneResultNeedsOverwrite) {
  int attempt = 0;
  for (const char* result :
       {"summary.json", "results.pvd", "contacts.pvd", "history.csv", "final.csv", "groups/a.csv",
        "frames/results_000007_1.vtu", "particles.pvd", "obstacles.pvd",
        "frames/particles_000000.vtu", "frames/obstacles_000000_2.vtu", "loads/b.csv", "results.e",
        "results.e-s0002"}) {
    const fs::path folder = std::to_string(attempt++);
    put(folder / result, "old");
    EXPECT_THAT(
        [&] { ResultFolder(root / folder, {.groups = {"a"}, .loads = {"b"}}, false, ranks); },
        ThrowsMessage<InputError>(testing::AllOf(HasSubstr(result), HasSubstr("--overw"))));
  }
}

TEST_F(Folder, AFileIsRefusedEvenWithOverwrite) {
  put("notes", "mine");
  EXPECT_THROW(ResultFolder(root / "notes", {}, true, ranks), InputError);
}

TEST_F(Folder, OverwriteRemovesTheOldRunAndNothingOfTheUsers) {
  ResultFolder(root, {.groups = {"old"}, .loads = {"old"}}, false, ranks).begin_run("first");
  for (const char* result :
       {"summary.json", "final.csv.part", "groups/old.csv", "frames/results_000003.pvtu",
        "frames/contacts_1000000_12.vtu", "frames/results_000004.vtu.part", "particles.pvd",
        "obstacles.pvd.part", "frames/particles_000002.pvtu", "frames/obstacles_000002_0.vtu",
        "loads/old.csv", "results.e", "results.e-s0002", "results.e-s10000.part"}) {
    put(result, "old");
  }
  std::set<std::string> kept{"notes.txt",
                             "groups/old-copy.csv",
                             "frames/results_best.vtu",
                             "frames/results_1.vtu",
                             "frames/results_000003.png",
                             "loads/mine.csv",
                             "results.exo",
                             "results.e-s2",
                             "results.e-s0002.bak"};
  for (const std::string& file : kept) put(file, "mine");

  const ResultFolder folder(root, {.groups = {"new"}}, true, ranks);
  EXPECT_TRUE(fs::exists(root / "summary.json"));
  wait_for_all();
  folder.begin_run("second");

  kept.insert({".cairn-files", "deck.xml"});
  EXPECT_EQ(files_under(root), kept);
  EXPECT_EQ(read_file(root / "deck.xml"), "second");
}

TEST_F(Folder, ADamagedManifestRemovesNothingOutsideTheGroups) {
  put("precious.csv", "mine");
  put("out/groups/a.csv", "old");
  put("out/.cairn-files", "../precious.csv\ngroups/../../precious.csv\n" +
                              (root / "precious.csv").string() + "\ngroups/..\n");
  ResultFolder(root / "out", {}, true, ranks).begin_run("");
  EXPECT_TRUE(fs::exists(root / "precious.csv"));
}

TEST_F(Folder, TheUsersOwnDeckXmlIsNeverReplaced) {
  put("deck.xml", "mine");
  ResultFolder(root, {}, false, ranks).begin_run("first");
  ResultFolder(root, {}, true, ranks).begin_run("second");
  EXPECT_EQ(read_file(root / "deck.xml"), "mine");
  EXPECT_EQ(read_file(root / "deck.as-run.xml"), "second");
}

TEST(Progress, ALogGetsAFewPlainLinesWithTheTimeLeft) {
  std::ostringstream log;
  Progress progress(log, ProgressStyle::log, 1000);
  for (int step = 1; step <= 10; ++step) progress.update(step, 0.01 * step, 0.25 * step);
  EXPECT_EQ(log.str(),
            "step 4 of 1000 (0%), time 0.04, 4 min 09 s left\n"
            "step 8 of 1000 (0%), time 0.08, 4 min 08 s left\n");
}

TEST(Progress, ATerminalsLineIsRewrittenAndClearedAtTheEnd) {
  std::ostringstream terminal;
  {
    Progress progress(terminal, ProgressStyle::terminal, 4);
    progress.update(1, 0.5, 2);
    progress.update(2, 1, 4);
  }
  EXPECT_EQ(terminal.str(),
            "\r\033[Kstep 1 of 4 (25%), time 0.5, 6.0 s left"
            "\r\033[Kstep 2 of 4 (50%), time 1, 4.0 s left\r\033[K");
}

TEST(Progress, DurationsRollOverIntoLargerUnits) {
  EXPECT_EQ(duration_text(59.99), "1 min 00 s");
  EXPECT_EQ(duration_text(26 * 3600 + 5 * 60), "26 h 05 min");
}

}  // namespace
}  // namespace cairn::this_file
