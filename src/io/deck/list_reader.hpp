#pragma once

#include <Teuchos_ParameterList.hpp>

#include "model/parameters/visitor.hpp"

namespace cairn {

/// Sets the members that it is shown from a deck that has passed conform(). Files are left unread.
class ListReader final : public ParameterVisitor {
 public:
  /// The deck must outlive this object.
  explicit ListReader(const Teuchos::ParameterList& deck) : list_(&deck) {}

  void parameter(const std::string& name, const Member& member, const Rule& rule,
                 const std::string& meaning) override;
  void list(const std::string& name, const Rule& rule, const std::string& meaning, bool exists,
            const Inside& inside) override;
  void named_lists(const std::string& name, const std::string& meaning,
                   const std::vector<std::string>& names, const InsideNamed& inside) override;

 private:
  const Teuchos::ParameterList* list_;
};

}  // namespace cairn
