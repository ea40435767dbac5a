#include "io/results/tables/histories.hpp"

#include <cmath>
#include <fstream>
#include <utility>

#include "io/results/files.hpp"
#include "io/results/layout.hpp"
#include "io/results/stress.hpp"

namespace cairn {
namespace {

constexpr std::string_view first_history_columns =
    "time,kinetic_energy,strain_energy,potential_energy,contacts,iterations,merit,penetration";
constexpr std::string_view later_history_columns =
    ",converged,load_work,obstacle_work,flow_energy,separation_work,"
    "friction_loss,impact_loss,damping_loss,joint_loss,energy_error";

std::string header_of(const std::filesystem::path& table) {
  std::ifstream stream(table);
  std::string line;
  std::getline(stream, line);
  return line;
}

}  // namespace

Histories::Table::Table(std::filesystem::path path, std::string_view header)
    : file(std::move(path)) {
  std::error_code missing;
  if (std::filesystem::file_size(file, missing) == 0 || missing) write_atomically(file, header);
}

void Histories::Table::flush() {
  if (waiting.text().empty()) return;
  append_to_file(file, waiting.text());
  waiting.clear();
}

Histories::Histories(const ResultFolder& folder, bool has_interfaces, bool may_yield)
    : history_(folder.path() / layout::history, std::string(first_history_columns)
                                                    .append(later_history_columns)
                                                    .append(may_yield ? ",plastic_work\n" : "\n")),
      has_balance_(header_of(history_.file) != first_history_columns),
      may_yield_(may_yield),
      turns_file_(folder.path() / layout::turns) {
  const auto open = [&](std::vector<Table>& tables, std::string_view kind,
                        std::string_view header) {
    for (const std::string& file : folder.table_files(kind)) {
      tables.emplace_back(folder.path() / file, header);
    }
  };
  open(groups_, layout::groups, "time,x,y,z,vx,vy,vz,fx,fy,fz\n");
  open(loads_, layout::loads, "time,fx,fy,fz,mx,my,mz\n");
  open(joints_, layout::joints, "time,fx,fy,fz,mx,my,mz,opening,copy\n");
  open(sinks_, layout::sinks, "time,bodies,mass\n");
  open(gauges_, layout::gauges, "time,bodies,mass\n");
  open(probes_, layout::probes,
       "time,x,y,z,ux,uy,uz,vx,vy,vz,qw,qx,qy,qz,wx,wy,wz,sxx,syy,szz,sxy,syz,sxz,von_mises\n");
  if (has_interfaces)
    interfaces_.emplace_back(
        folder.path() / layout::interfaces,
        "time,first,second,area,opening,slip,normal_force,shear_force,damage\n");
}

void Histories::add_step(const StepReport& step, const Energies& energies,
                         const EnergyBalance& balance, std::span<const GroupState> groups,
                         std::span<const LoadState> loads) {
  history_.waiting.add_row(step.time, energies.kinetic, energies.strain, energies.potential,
                           step.contacts, step.iterations, step.merit, step.penetration);
  if (has_balance_) {
    history_.waiting.extend_row(step.converged ? 1 : 0, balance.load_work, balance.obstacle_work,
                                balance.flow_energy, balance.separation_work, balance.friction_loss,
                                balance.impact_loss, balance.damping_loss, balance.joint_loss,
                                balance.error(energies));
  }
  if (may_yield_) history_.waiting.extend_row(balance.plastic_work);
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    groups_[i].waiting.add_row(step.time, groups[i].centre, groups[i].velocity, groups[i].force);
    if (groups[i].angle == 0) continue;
    if (turns_.empty()) turns_.emplace_back(turns_file_, "time,group,angle\n");
    turns_[0].waiting.add_row(step.time, static_cast<int>(i), groups[i].angle);
  }
  for (std::size_t i = 0; i < loads_.size(); ++i) {
    loads_[i].waiting.add_row(step.time, loads[i].force, loads[i].moment);
  }
}

void Histories::add_joints(double time, std::span<const JointState> joints) {
  for (const JointState& one : joints) {
    joints_[one.joint].waiting.add_row(time, one.force, one.moment, one.opening, one.copy);
  }
}

void Histories::add_passages(double time, std::span<const FlowTotals> sinks,
                             std::span<const FlowTotals> gauges) {
  const auto add = [&](std::vector<Table>& tables, std::span<const FlowTotals> totals) {
    for (std::size_t i = 0; i < tables.size(); ++i) {
      tables[i].waiting.add_row(time, std::llround(totals[i].bodies), totals[i].mass);
    }
  };
  add(sinks_, sinks);
  add(gauges_, gauges);
}

void Histories::add_probes(double time, std::span<const ProbeState> probes) {
  for (std::size_t i = 0; i < probes_.size(); ++i) {
    const ProbeState& one = probes[i];
    if (one.mass == 0) continue;
    probes_[i].waiting.add_row(time, one.position, one.displacement, one.velocity,
                               std::span<const double>(one.rotation), one.angular_velocity,
                               std::span<const double>(symmetric_components(one.stress)),
                               von_mises(one.stress));
  }
}

void Histories::add_interfaces(double time, std::span<const InterfaceState> interfaces) {
  for (const InterfaceState& one : interfaces) {
    interfaces_.at(0).waiting.add_row(time, one.first, one.second, one.area, one.opening, one.slip,
                                      one.normal_force, one.shear_force, one.damage);
  }
}

void Histories::flush() {
  history_.flush();
  for (std::vector<Table>* tables :
       {&groups_, &loads_, &joints_, &sinks_, &gauges_, &probes_, &interfaces_, &turns_}) {
    for (Table& table : *tables) table.flush();
  }
}

}  // namespace cairn
