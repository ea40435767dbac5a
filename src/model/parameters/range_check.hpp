#pragma once

#include "model/parameters/visitor.hpp"

namespace cairn {

/// Throws an InputError at the first member that is outside its range.
class RangeCheck final : public ParameterVisitor {
 public:
  void parameter(const std::string& name, const Member& member, const Rule& rule,
                 const std::string& meaning) override;
  void list(const std::string& name, const Rule& rule, const std::string& meaning, bool exists,
            const Inside& inside) override;
  void named_lists(const std::string& name, const std::string& meaning,
                   const std::vector<std::string>& names, const InsideNamed& inside) override;

 private:
  std::string path_;
};

}  // namespace cairn
