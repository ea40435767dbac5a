#include "io/results/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "io/results/number_text.hpp"
#include "model/timeline.hpp"

namespace cairn {
namespace {

using enum Verdict::Level;

// In one step, as shares of a body's thickness and in radians:
constexpr double doubtful_travel = 0.5;
constexpr double excessive_travel = 4;
constexpr double advised_travel = 0.25;
constexpr double doubtful_turn = 0.5;
constexpr double excessive_turn = 1.5;
constexpr double advised_turn = 0.1;
constexpr double doubtful_opening = 0.05;
constexpr double excessive_opening = 0.25;

/// Contacts that are not meant to give have failed at this share of a body's thickness.
constexpr double excessive_overlap = 0.1;

/// So have solves, at this residual, or at a drift of this share of a thickness.
constexpr double excessive_miss = 0.1;

std::string at_time(double time) { return "at time " + number_text(time, 6); }

/// Such as "'stones' and 'floor'".
std::string partners_text(const Model& model, const Extreme& extreme) {
  const std::string first = in_quotes(model.groups[extreme.group].name);
  return extreme.other_group == extreme.group
             ? "two bodies of " + first
             : first + " and " + in_quotes(model.groups[extreme.other_group].name);
}

/// The step is rounded down to one digit.
std::string shortening(const Model& model, double factor) {
  const double step = time_of(model).step * factor;
  const double unit = std::pow(10, std::floor(std::log10(step)));
  return fmt::format("Shorten Time/Step to {:.1g} or less.", unit * std::floor(step / unit));
}

bool has_meshes(const Model& model) {
  return std::ranges::any_of(model.groups, [](const Group& group) {
    return std::holds_alternative<MeshShape>(group.shape);
  });
}

bool has_soft_contacts(const Model& model) {
  const auto gives = [](const auto& law) { return law.stiffness > 0 || law.crushing_force > 0; };
  return model.solver.method == SolverMethod::penalty || model.contact.has_hertz_law() ||
         gives(model.contact) || std::ranges::any_of(model.contact.pairs, gives);
}

/// Empty if there was none.
std::string overstrain_text(const Model& model, const Extreme& strain) {
  if (strain.share == 0) return {};
  return fmt::format(
      "A body of {} was strained by {} {}. A Corotational body takes its strains for small, and "
      "errs by about as much. Set its Formulation to Total Lagrangian.",
      in_quotes(model.groups[strain.group].name), percent_text(strain.share), at_time(strain.time));
}

/// For steps that may miss the tolerance, by what their residuals did.
Verdict verdict_on_misses(const Convergence& convergence, const std::string& merit) {
  const ToleratedMisses& misses = convergence.misses;
  const double drift = misses.drift / convergence.min_thickness;
  const double residual = misses.residual_sum / static_cast<double>(misses.steps);
  const double error = std::max(drift, residual);
  const std::string count =
      fmt::format("{} of {} steps did not converge", count_text(convergence.unconverged_steps),
                  count_text(convergence.steps));
  const std::string detail = fmt::format(
      "{}. Their mean residual was {} of the free motion, and adds up to a slip or sinking of at "
      "most about {}, which is {} of a body's thickness.",
      merit, percent_text(residual), number_text(misses.drift), percent_text(drift));
  const bool has_gross_miss = std::sqrt(convergence.merit_max) > excessive_miss;
  if (error <= acceptable_share && !has_gross_miss)
    return {"convergence", good, count + ", but their error is slight.", detail};
  return {"convergence", error > excessive_miss ? bad : warning, count + '.',
          detail +
              " Shorten Time/Step. Or give the solver more work: set Solver/Bounded Work to No, or "
              "under sweeps raise Solver/Maximum Iterations."};
}

}  // namespace

Verdict verdict_on_run(std::string_view status, const std::string& reached,
                       const std::string& error) {
  if (status == "finished") return {"run", good, "The run finished, at " + reached + '.', ""};
  if (status == "collapsed") {
    return {"run", warning, "The structure collapsed: its last equilibrium is at " + reached + '.',
            "Just after that, bodies run away and nothing stops them. mechanism.pvd shows how. No "
            "later stage was run."};
  }
  if (status == "failed") return {"run", bad, "The run failed after " + reached + '.', error};
  if (status == "interrupted") {
    return {"run", warning, "The run was interrupted at " + reached + '.',
            "--restart goes on from there."};
  }
  return {"run", warning, "The run has not finished.",
          "Its results reach " + reached +
              ". It was killed, or it is going on elsewhere. After a kill, --restart goes on from "
              "its last checkpoint."};
}

Verdict verdict_on_convergence(const Convergence& convergence) {
  const auto& [steps, missed, worst, aim, first_time, misses, thickness] = convergence;
  if (steps == 0) return {"convergence", good, "No step has been taken.", ""};
  std::string merit = "The largest merit was " + number_text(worst);
  if (aim) merit += ", against a tolerance of " + number_text(*aim);
  if (missed == 0) {
    return {
        "convergence", good,
        steps == 1 ? "The one step converged." : "All " + count_text(steps) + " steps converged.",
        merit + '.'};
  }
  if (static_cast<double>(misses.steps) == missed) return verdict_on_misses(convergence, merit);
  return {
      "convergence", bad,
      fmt::format("{} of {} steps did not converge.", count_text(missed), count_text(steps)),
      (first_time ? "The first was " + at_time(*first_time) + ". " : "") + merit +
          ". The forces of those steps break the contact law, and the motion after them carries "
          "that error. Raise Solver/Maximum Iterations, or shorten Time/Step."};
}

Verdict verdict_on_energy(const EnergyFindings& energy) {
  const double round_off = 1e-11 * energy.stored;
  const double turnover = std::max(energy.error, energy.turnover);
  if (turnover <= round_off) {
    return {"energy", good, "The energy stays as it was.", "No work was done, and none was lost."};
  }
  const double in_play = std::max(turnover, energy.moving);
  const double least = std::max({acceptable_share * in_play, round_off, energy.negligible});
  const std::string remedy =
      " Shorten Time/Step. If steps did not converge, mend that first, and if Solver/Tolerance was "
      "loosened, tighten it.";
  if (energy.gain > least) {
    return {
        "energy", bad, "Energy was created.",
        fmt::format("There was {} more than had been put in {}, which is {} of the energy in play.",
                    number_text(energy.gain), at_time(energy.gain_time),
                    percent_text(energy.gain / in_play)) +
            remedy};
  }
  if (energy.negative_loss > least) {
    return {"energy", bad, "Contacts or joints gave out energy, which they can only take.",
            fmt::format("A loss was {} {}, which is {} of the energy in play.",
                        number_text(-energy.negative_loss), at_time(energy.negative_loss_time),
                        percent_text(energy.negative_loss / in_play)) +
                remedy};
  }
  std::string detail = fmt::format("Its largest error was {}, and {} was put in or released.",
                                   number_text(energy.error), number_text(energy.turnover));
  if (energy.error > least) {
    return {"energy", warning,
            "The energy balance is off by " + percent_text(energy.error / in_play) + '.',
            detail + " Shorten Time/Step, and see whether the results change."};
  }
  const bool lifts = energy.lifting > least;
  if (lifts) {
    detail += " But " + percent_text(energy.lifting / turnover) +
              " of that came from moving overlapping bodies apart, which no real force does. "
              "Remove any overlap at the start, or shorten Time/Step.";
  }
  const double share = energy.error / std::max(in_play, least / acceptable_share);
  return {"energy", lifts ? warning : good,
          share < 1e-11
              ? "The energy balance closes to round-off."
              : "The energy balance closes within " + percent_text(std::max(share, 1e-6)) + '.',
          detail};
}

Verdict verdict_on_overlap(const Model& model, const MotionFindings& motion, double deepest) {
  const auto account = [&](const Extreme& extreme) {
    return fmt::format("It was between {} {}, and is {} of a body's thickness. ",
                       partners_text(model, extreme), at_time(extreme.time),
                       percent_text(extreme.share));
  };
  if (const Extreme& crossing = motion.crossing; crossing.share > 0) {
    return {"overlap", bad, "A body passed into or through another within one step.",
            fmt::format("It was between {} {}. ", partners_text(model, crossing),
                        at_time(crossing.time)) +
                shortening(model, std::min(advised_travel / crossing.share, 0.5))};
  }
  if (const Extreme& missed = motion.missed_overlap; missed.share > 0) {
    return {"overlap", bad,
            "An overlap of " + number_text(missed.length) + " had no contact to resist it.",
            account(missed) +
                "Shorten Time/Step, so that it cannot grow so deep in one, and see that no support "
                "or moving obstacle forces the bodies together."};
  }
  if (const Extreme& overlap = motion.overlap; overlap.share > 0) {
    const bool is_soft = has_soft_contacts(model);
    return {
        "overlap", !is_soft && overlap.share > excessive_overlap ? bad : warning,
        "An overlap reached " + number_text(overlap.length) + '.',
        account(overlap) +
            (overlap.time < 3.5 * time_of(model).step
                 ? "It was there at the start: move the bodies "
                   "apart, or set Contact/Initial Overlap."
             : is_soft
                 ? "Unless the contacts are meant to be that soft, stiffen them, or "
                   "shorten Time/Step."
                 : shortening(model, std::clamp(acceptable_share / overlap.share, 0.1, 0.5)) +
                       (has_meshes(model)
                            ? " If coarse meshes of a round surface cut each other, refine them "
                              "instead."
                            : ""))};
  }
  if (deepest <= 0) return {"overlap", good, "No bodies overlapped.", ""};
  return {"overlap", good, "The deepest overlap was " + number_text(deepest) + '.',
          "None reached " + percent_text(acceptable_share) + " of a body's thickness."};
}

Verdict verdict_on_step(const Model& model, const MotionFindings& motion) {
  const Extreme& travel =
      motion.crossing.share > motion.travel.share ? motion.crossing : motion.travel;
  const Extreme& turn = motion.turn;
  const Extreme& opening = motion.opening;
  const std::string overstrain = overstrain_text(model, motion.strain);
  const bool is_bad = motion.crossing.share > 0 || travel.share > excessive_travel ||
                      turn.share > excessive_turn || opening.share > excessive_opening;
  if (!is_bad && travel.share <= doubtful_travel && turn.share <= doubtful_turn &&
      opening.share <= doubtful_opening) {
    if (!overstrain.empty())
      return {"step", warning, "A strain was too large for its formulation.", overstrain};
    return {"step", good, "The step was short enough for the motion.", ""};
  }
  std::string detail;
  if (travel.share > doubtful_travel || motion.crossing.share > 0) {
    detail =
        fmt::format("In the step {}, {} came {} closer, which is {} times a body's thickness. ",
                    at_time(travel.time), partners_text(model, travel), number_text(travel.length),
                    number_text(travel.share, 2));
  }
  if (turn.share > doubtful_turn) {
    detail += fmt::format("In the step {}, a body of {} turned by {} radians. ", at_time(turn.time),
                          in_quotes(model.groups[turn.group].name), number_text(turn.share, 2));
  }
  if (opening.share > doubtful_opening) {
    detail += fmt::format(
        "A joint of {} stood open by {} {}, which is {} of a body's thickness. A larger Radius or "
        "some Damping would steady it. ",
        in_quotes(model.groups[opening.group].name), number_text(opening.length),
        at_time(opening.time), percent_text(opening.share));
  }
  const double excess = std::max({travel.share / advised_travel, turn.share / advised_turn,
                                  opening.share / acceptable_share, 2.0});
  return {"step", is_bad ? bad : warning, "The step was too long for the motion.",
          detail + shortening(model, 1 / excess) + (overstrain.empty() ? "" : " " + overstrain)};
}

}  // namespace cairn
