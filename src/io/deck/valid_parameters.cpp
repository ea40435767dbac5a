#include "io/deck/valid_parameters.hpp"

#include <fmt/format.h>
#include <utility>

#include "io/output_parameters.hpp"
#include "model/parameters/describe.hpp"

namespace cairn {
namespace {

using Teuchos::ParameterList;

/// The kind of entry that suits a member, and the member's value as a user would write it.
struct Writing {
  using Written = std::pair<EntryKind, std::string>;
  using enum EntryKind;

  template <class Items>
  static std::string braced(const Items& items) {
    return fmt::format("{{{}}}", fmt::join(items, ", "));
  }

  Written operator()(std::monostate /*none*/) const { return {name, "{}"}; }
  Written operator()(const double* value) const { return {number, fmt::format("{}", *value)}; }
  Written operator()(const int* value) const { return {integer, std::to_string(*value)}; }
  Written operator()(const std::string* text) const { return {name, *text}; }
  Written operator()(const Vec3* value) const { return {vector, braced(value->components)}; }
  Written operator()(const std::array<int, 3>* values) const { return {counts, braced(*values)}; }
  Written operator()(const std::array<bool, 3>* axes) const {
    std::string letters;
    for (int axis = 0; axis < 3; ++axis) letters.append((*axes)[axis] ? 1 : 0, "xyz"[axis]);
    return {name, letters};
  }
  Written operator()(const std::array<std::string, 2>* values) const {
    return {two_names, braced(*values)};
  }
  Written operator()(const std::vector<double>* values) const { return {numbers, braced(*values)}; }
  Written operator()(const std::vector<int>* values) const { return {integers, braced(*values)}; }
  Written operator()(const std::vector<Vec3>* values) const {
    return {points, braced(flat_view(*values))};
  }
  Written operator()(const std::vector<std::string>* values) const {
    return {names, braced(*values)};
  }
  Written operator()(const std::map<std::string, std::string>* /*named*/) const {
    return {name, ""};
  }
  template <class Value>
  Written operator()(std::optional<Value>* member) const {
    const Value value = member->value_or(Value{});
    return (*this)(&value);
  }
};

/// Makes the list of valid parameters from an object that has its defaults.
class Declarer final : public ParameterVisitor {
 public:
  explicit Declarer(ParameterList& valid) : valid_(&valid) {}

  void parameter(const std::string& name, const Member& member, const Rule& rule,
                 const std::string& meaning) override {
    auto [kind, fallback] = std::visit(Writing{}, member);
    if (!rule.choices.empty())
      kind = kind == EntryKind::names ? EntryKind::choices : EntryKind::choice;
    declare(*valid_, name, rule.of_kind(rule.kind.value_or(kind)), fallback, meaning);
  }

  void list(const std::string& name, const Rule& rule, const std::string& meaning, bool /*exists*/,
            const Inside& inside) override {
    declare(*valid_, name, rule.of_kind(rule.kind.value_or(EntryKind::list)), "", meaning);
    within(valid_->sublist(name), inside);
  }

  void named_lists(const std::string& name, const std::string& meaning,
                   const std::vector<std::string>& /*names*/, const InsideNamed& inside) override {
    declare(*valid_, name, rules::optional().of_kind(EntryKind::named_lists), "", meaning);
    within(valid_->sublist(name).sublist(any_name), [&] { inside(any_name, 0); });
  }

 private:
  void within(ParameterList& inner, const Inside& inside) {
    ParameterList* const outer = std::exchange(valid_, &inner);
    inside();
    valid_ = outer;
  }

  ParameterList* valid_;
};

}  // namespace

const ParameterList& valid_parameters() {
  static const ParameterList valid = [] {
    ParameterList deck("Cairn");
    Declarer declarer(deck);
    Model model;
    describe(declarer, model);
    OutputSettings output;
    describe_output(declarer, output);
    return deck;
  }();
  return valid;
}

}  // namespace cairn
