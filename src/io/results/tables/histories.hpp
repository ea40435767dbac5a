#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "io/results/folder.hpp"
#include "io/results/tables/csv.hpp"
#include "observe/energy_balance.hpp"
#include "observe/observations.hpp"

namespace cairn {

/// history.csv and the other tables that gain rows at each step. One rank writes
/// them.
///
/// Rows wait in memory for flush(). No file stays open, as groups may outnumber file descriptors.
class Histories {
 public:
  /// Writes the header row of each table that the folder does not hold yet. A history.csv from
  /// before the energy balance keeps its eight columns.
  explicit Histories(const ResultFolder& folder, bool has_interfaces = false,
                     bool may_yield = false);

  /// `groups` and `loads` are in the order of the folder's.
  void add_step(const StepReport& step, const Energies& energies, const EnergyBalance& balance,
                std::span<const GroupState> groups, std::span<const LoadState> loads);

  /// The same for the others.
  void add_joints(double time, std::span<const JointState> joints);
  void add_passages(double time, std::span<const FlowTotals> sinks,
                    std::span<const FlowTotals> gauges);
  /// A probe whose body is not in the scene gets no row.
  void add_probes(double time, std::span<const ProbeState> probes);
  void add_interfaces(double time, std::span<const InterfaceState> interfaces);

  void flush();

 private:
  struct Table {
    Table(std::filesystem::path path, std::string_view header);
    void flush();

    std::filesystem::path file;
    CsvRows waiting;
  };

  Table history_;
  bool has_balance_;
  bool may_yield_;
  std::vector<Table> groups_;
  std::vector<Table> loads_;
  std::vector<Table> joints_;
  std::vector<Table> sinks_;
  std::vector<Table> gauges_;
  std::vector<Table> probes_;
  std::vector<Table> interfaces_;  ///< one or none
  std::filesystem::path turns_file_;
  std::vector<Table> turns_;  ///< one, once an obstacle has turned
};

}  // namespace cairn
