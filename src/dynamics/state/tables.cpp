#include "dynamics/state/tables.hpp"

namespace cairn {
namespace {

constexpr auto run_columns = [](const RunRecord& run, const auto& column) {
  column("steps", run.steps);
  column("time", run.time);
  column("deepest_overlap", run.deepest_overlap);
  column("contacts_sum", run.totals.contacts);
  column("iterations_sum", run.totals.iterations);
  column("matvecs", run.totals.matvecs);
  column("unconverged_steps", run.totals.unconverged_steps);
  column("fallback_steps", run.totals.fallback_steps);
  column("merit_max", run.totals.merit_max);
  column("penetration_max", run.totals.penetration_max);
  for (std::size_t s = 0; s < SolverWork::stage_names.size(); ++s) {
    column((std::string(SolverWork::stage_names[s]) + "_products").c_str(),
           run.totals.work.stages[s].products);
  }
  column("body_space_steps", run.totals.body_space_steps);
  column("newton_steps", run.totals.newton_steps);
  column("linear_iterations", run.totals.linear_iterations);
  column("tolerated_misses", run.totals.misses.steps);
  column("missed_residual_sum", run.totals.misses.residual_sum);
  column("missed_drift", run.totals.misses.drift);
  column("work_debt", run.work_debt);
  column("stage", run.stage);
  column("stage_steps", run.progress.steps);
  column("increment", run.progress.increment);
  column("mechanism_time", run.progress.ceiling);
  column("step_start", run.step_start);
  column("step_length", run.step_length);
  column("is_static", run.is_static);
  column("rebalances", run.balance.rebalances);
  column("balance_waste", run.balance.waste);
  column("balance_effort", run.balance.effort);
  column("balance_patience", run.balance.patience);
  column("balance_ghosts", run.balance.settled_ghosts);
  column("has_moves", run.balance.has_plan);
  column("keeps_energy", run.energy.is_open);
  column("load_work", run.energy.balance.load_work);
  column("obstacle_work", run.energy.balance.obstacle_work);
  column("flow_energy", run.energy.balance.flow_energy);
  column("separation_work", run.energy.balance.separation_work);
  column("friction_loss", run.energy.balance.friction_loss);
  column("impact_loss", run.energy.balance.impact_loss);
  column("damping_loss", run.energy.balance.damping_loss);
  column("joint_loss", run.energy.balance.joint_loss);
  column("plastic_work", run.energy.balance.plastic_work);
  column("starting_energy", run.energy.balance.starting_energy);
  column("knows_springs", run.energy.knows_springs);
  column("normal_springs", run.energy.normal_springs);
  column("shear_springs", run.energy.shear_springs);
  column("joint_springs", run.energy.joint_springs);
  const EnergyFindings& energy = run.energy.findings;
  column("has_energy_findings", energy.is_known);
  column("first_kinetic", energy.first.kinetic);
  column("first_strain", energy.first.strain);
  column("first_potential", energy.first.potential);
  column("gain_max", energy.gain);
  column("gain_time", energy.gain_time);
  column("negative_loss_max", energy.negative_loss);
  column("negative_loss_time", energy.negative_loss_time);
  column("energy_error_max", energy.error);
  column("lifting_max", energy.lifting);
  column("turnover_max", energy.turnover);
  column("moving_energy_max", energy.moving);
  column("stored_energy_max", energy.stored);
  column("negligible_gain", energy.negligible);
};

constexpr auto obstacle_columns = [](const ObstacleRecord& obstacle, const auto& column) {
  column("time", obstacle.drive.time);
  column("distance", obstacle.drive.distance);
  column("speed", obstacle.drive.speed);
  column("angle", obstacle.drive.angle);
  column("listed_rotation", obstacle.listed_frame.rotation);
  column("listed_shift", obstacle.listed_frame.shift);
  column("travel", obstacle.drive.travel);
  column("gained_velocity", obstacle.drive.gained_velocity);
  column("cruise", obstacle.drive.cruise);
  column("stiffness", obstacle.drive.stiffness);
};

constexpr auto pour_columns = [](const Pouring::Progress& pour, const auto& column) {
  column("poured", pour.poured);
  column("rounds", pour.rounds);
};

constexpr auto joint_columns = [](const JointRecord& joint, const auto& column) {
  column("impulse", joint.impulse);
  column("angular_impulse", joint.angular_impulse);
  column("opening", joint.opening);
  column("work", joint.work);
  column("energy", joint.energy);
};

constexpr auto passage_columns = [](const FlowTotals& passage, const auto& column) {
  column("bodies", passage.bodies);
  column("mass", passage.mass);
};

constexpr auto body_columns = [](const BodyRecord& body, const auto& column) {
  column("id", body.identity.id);
  column("group", body.identity.group);
  column("host", body.identity.contact_rank);
  column("start_centre", body.start.shift);
  column("start_rotation", body.start.rotation);
  column("centre", body.motion.centre);
  column("rotation", body.motion.rotation);
  column("velocity", body.motion.velocity);
  column("angular_momentum", body.motion.angular_momentum);
  column("state_size", body.state_size);
  column("energy_surplus", body.surplus);
};

constexpr auto split_body_columns = [](const SplitRecord& body, const auto& column) {
  column("id", body.id);
  column("centre", body.motion.centre);
  column("rotation", body.motion.rotation);
  column("velocity", body.motion.velocity);
  column("angular_momentum", body.motion.angular_momentum);
  column("energy_surplus", body.surplus);
  column("origin", body.origin);
  column("temperature", body.temperature);
};

constexpr auto split_node_columns = [](const SplitNode& node, const auto& column) {
  column("body", node.body);
  column("number", node.number);
  column("deformation", node.deformation);
  column("rate", node.rate);
  column("starting_deformation", node.starting_deformation);
};

constexpr auto split_point_columns = [](const SplitPoint& point, const auto& column) {
  column("body", point.body);
  column("number", point.number);
  column("flow", point.history.flow);
  column("plastic_strain", point.history.plastic_strain);
};

constexpr auto contact_columns = [](const ContactMemory& contact, const auto& column) {
  column("first", contact.pair.first);
  column("second", contact.pair.second);
  column("kind", contact.key.kind);
  column("feature", contact.key.feature);
  column("target", contact.key.target);
  column("point", contact.point);
  column("normal", contact.normal);
  column("impulse", contact.history.impulses[0]);
  column("impulse_1", contact.history.impulses[1]);
  column("impulse_2", contact.history.impulses[2]);
  column("bonded", contact.history.bonded);
  column("quantity", contact.history.quantity);
};

constexpr auto interface_columns = [](const InterfaceRecord& joint, const auto& column) {
  column("first", joint.pair.first);
  column("second", joint.pair.second);
  column("rotation", joint.placing.rotation);
  column("shift", joint.placing.shift);
  column("tolerance", joint.tolerance);
  column("is_joined", joint.is_joined);
  column("area", joint.area);
  column("opening", joint.opening);
  column("slip", joint.slip);
  column("normal_force", joint.normal_force);
  column("shear_force", joint.shear_force);
  column("damage", joint.damage);
};

constexpr auto bond_columns = [](const BondRecord& bond, const auto& column) {
  column("first", bond.pair.first);
  column("second", bond.pair.second);
  column("point", bond.point);
  column("damage", bond.state.damage);
  column("crack", bond.state.crack);
  column("pressure", bond.state.pressure);
};

constexpr auto finding_columns = [](const MotionFindings& findings, const auto& column) {
  const auto add = [&](const std::string& name, const Extreme& extreme) {
    column((name + "_share").c_str(), extreme.share);
    column((name + "_length").c_str(), extreme.length);
    column((name + "_time").c_str(), extreme.time);
    column((name + "_group").c_str(), extreme.group);
    column((name + "_other_group").c_str(), extreme.other_group);
  };
  add("overlap", findings.overlap);
  add("missed_overlap", findings.missed_overlap);
  add("crossing", findings.crossing);
  add("travel", findings.travel);
  add("turn", findings.turn);
  add("opening", findings.opening);
  add("strain", findings.strain);
};

constexpr auto piece_columns = [](const PieceRecord& piece, const auto& column) {
  column("listed_reach", piece.listed_reach);
  column("listed_overlap", piece.listed_overlap);
  column("listed_max_skin", piece.listed_max_skin);
  column("constraint_work", piece.constraint_work);
};

constexpr auto move_columns = [](const Move& move, const auto& column) {
  column("owner", move.owner);
  column("host", move.contact_rank);
};

constexpr auto axis_columns = [](const PairAxis& pair, const auto& column) {
  column("first", pair.pair.first);
  column("second", pair.pair.second);
  column("axis", pair.axis);
};

constexpr auto history_columns = [](const HistoryEntry& entry, const auto& column) {
  column("prototype", entry.prototype);
  column("value", entry.value);
};

constexpr auto vector_column = [](const Vec3& vector, const auto& column) {
  column("value", vector);
};

}  // namespace

StateTables::StateTables()
    : run("run", run_columns),
      obstacles("obstacles", obstacle_columns),
      pours("pours", pour_columns),
      joints("joints", joint_columns),
      passages("passages", passage_columns),
      split_bodies("split_bodies", split_body_columns),
      bodies("bodies", body_columns),
      body_states("body_states", vector_column),
      split_nodes("split_nodes", split_node_columns),
      split_points("split_points", split_point_columns),
      contacts("contacts", contact_columns),
      interfaces("interfaces", interface_columns),
      bonds("bonds", bond_columns),
      findings("findings", finding_columns),
      piece("piece", piece_columns),
      moves("moves", move_columns),
      listed_positions("listed_positions", vector_column),
      axes("axes", axis_columns),
      compliances("compliances", history_columns) {}

}  // namespace cairn
