#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/vec3.hpp"
#include "model/parameters/choices.hpp"
#include "model/parameters/rule.hpp"

namespace cairn {

/// Where a parameter's value is kept. That of a file which the model is read from is kept nowhere.
using Member = std::variant<std::monostate, double*, std::optional<double>*, int*,
                            std::optional<int>*, std::string*, Vec3*, std::optional<Vec3>*,
                            std::array<int, 3>*, std::array<bool, 3>*, std::array<std::string, 2>*,
                            std::vector<double>*, std::vector<int>*, std::vector<Vec3>*,
                            std::vector<std::string>*, std::map<std::string, std::string>*>;

/// Is shown each parameter of an object by describe(): its name, its member, its rule and its
/// meaning. The deck's grammar, its reader, the check of ranges, the reference page and the
/// comparison on a restart are all such visitors, so a parameter is described only once.
class ParameterVisitor {
 public:
  using Inside = std::function<void()>;
  using InsideNamed = std::function<void(const std::string& name, std::size_t index)>;

  virtual ~ParameterVisitor() = default;

  virtual void parameter(const std::string& name, const Member& member, const Rule& rule,
                         const std::string& meaning) = 0;
  /// `inside` describes its entries. `exists` says whether the object has that part yet.
  virtual void list(const std::string& name, const Rule& rule, const std::string& meaning,
                    bool exists, const Inside& inside) = 0;
  /// For lists that the user names. The object has `names`, and `inside` adds one that it lacks.
  virtual void named_lists(const std::string& name, const std::string& meaning,
                           const std::vector<std::string>& names, const InsideNamed& inside) = 0;

  // Shorthand for those:

  template <class Value>
  void operator()(const std::string& name, Value& member, const Rule& rule,
                  const std::string& meaning) {
    parameter(name, &member, rule, meaning);
  }

  template <class Enum, std::size_t size>
  void choice(const std::string& name, std::optional<Enum>& member,
              const std::array<Choice<Enum>, size>& choices, const Rule& rule,
              const std::string& meaning) {
    std::string text(member ? choice_name(choices, *member) : "");
    parameter(name, &text, rule.among(choice_names(choices)), meaning);
    const auto chosen = std::ranges::find(choices, text, &Choice<Enum>::name);
    if (chosen != choices.end()) member = chosen->value;
  }

  template <class Enum, std::size_t size>
  void choice(const std::string& name, Enum& member, const std::array<Choice<Enum>, size>& choices,
              const Rule& rule, const std::string& meaning) {
    std::optional<Enum> value = member;
    choice(name, value, choices, rule, meaning);
    member = *value;
  }

  void section(const std::string& name, const Rule& rule, const std::string& meaning,
               const Inside& inside) {
    list(name, rule, meaning, true, inside);
  }

  /// `describe` takes this visitor and one of the items.
  template <class Item, class Describe>
  void each(const std::string& name, std::vector<Item>& items, const std::string& meaning,
            const Describe& describe) {
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), &Item::name);
    named_lists(name, meaning, names, [&](const std::string& own, std::size_t index) {
      if (index == items.size()) items.emplace_back().name = own;
      describe(*this, items[index]);
    });
  }

  template <class Item, class Describe>
  void each(const std::string& name, std::map<std::string, Item>& items, const std::string& meaning,
            const Describe& describe) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.push_back(item.first);
    named_lists(name, meaning, names, [&](const std::string& own, std::size_t /*index*/) {
      describe(*this, items[own]);
    });
  }
};

/// One alternative of a variant, or a spare one if that holds another. Its parameters can so be
/// described in any case.
template <class Held>
class Alternative {
 public:
  template <class Variant>
  explicit Alternative(Variant& variant) : held_(std::get_if<Held>(&variant)) {}

  [[nodiscard]] bool is_held() const { return held_ != nullptr; }
  Held* operator->() { return is_held() ? held_ : &spare_; }

 private:
  Held* held_;
  Held spare_{};
};

}  // namespace cairn
