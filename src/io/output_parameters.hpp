#pragma once

#include <algorithm>

#include "io/output_settings.hpp"
#include "model/parameters/visitor.hpp"

namespace cairn {

/// Shows the visitor the list Output, as describe() does a model.
inline void describe_output(ParameterVisitor& visit, OutputSettings& output) {
  using namespace rules;
  const auto interval = [](const char* remedy) {
    return Range{.lower = 0,
                 .excludes_lower = true,
                 .below{"is not positive", remedy},
                 .takes_any_size = true};
  };
  visit.section(
      "Output", defaulted().on_restart(may_change),
      "The pictures and the checkpoints. The tables are always written.", [&] {
        visit("Interval", output.interval,
              optional(interval(
                  "Give the time between pictures, or leave Output/Formats empty for none")),
              "Simulated time between pictures. By default a hundredth of Time/End.");
        std::vector<std::string> formats;
        if (output.vtk) formats.emplace_back("VTK");
        if (output.exodus) formats.emplace_back("Exodus");
        visit("Formats", formats, defaulted().among({"VTK", "Exodus"}),
              "The formats of the pictures; empty for none.");
        output.vtk = std::ranges::count(formats, "VTK") > 0;
        output.exodus = std::ranges::count(formats, "Exodus") > 0;
        visit("Problem Steps", output.problem_steps, defaulted(at_least(1)),
              "The steps, counted from 1, whose contact problems are written as FCLIB files.");
        visit("Unconverged Problems", output.unconverged_problems, defaulted(not_negative),
              "The problems of the first steps that do not converge are written too, up to this "
              "many.");
        visit("Checkpoint Interval", output.checkpoint_interval,
              optional(interval("Give the simulated time between checkpoints, or leave it out")
                           .or_zero(Range::Zero::in_a_model)),
              "Simulated time between checkpoints. Without it, only a signal or the end of the run "
              "brings one.");
        visit.choice("Final Checkpoint", output.final_checkpoint, yes_or_no, defaulted(),
                     "Whether a run that finishes leaves a checkpoint, from which a restart "
                     "reaches a later Time/End.");
      });
}

}  // namespace cairn
