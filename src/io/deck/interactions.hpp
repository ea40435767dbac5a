#pragma once

#include <Teuchos_ParameterList.hpp>
#include <string>

#include "model/model.hpp"

namespace cairn {

// What acts between the bodies, or watches them. The lists must have passed conform().

[[nodiscard]] ContactSettings read_contact(const Teuchos::ParameterList& list);
[[nodiscard]] Joint read_joint(const std::string& name, const Teuchos::ParameterList& list);
[[nodiscard]] Sink read_sink(const std::string& name, const Teuchos::ParameterList& list);
[[nodiscard]] Gauge read_gauge(const std::string& name, const Teuchos::ParameterList& list);
[[nodiscard]] Probe read_probe(const std::string& name, const Teuchos::ParameterList& list);

}  // namespace cairn
