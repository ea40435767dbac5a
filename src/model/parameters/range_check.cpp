#include "model/parameters/range_check.hpp"

#include <ranges>
#include <type_traits>
#include <utility>

#include "model/validation/values.hpp"

namespace cairn {
namespace {

/// Text has no range.
template <class Value>
void check(const std::string& path, const Value& value, const Range& range) {
  if constexpr (std::is_same_v<Value, double> || std::is_same_v<Value, int>) {
    range.check(path, value);
  } else if constexpr (std::is_same_v<Value, Vec3>) {
    check(path, value.components, range);
    if (range.is_direction) require_direction(path, value);
  } else if constexpr (requires { value.has_value(); }) {
    if (value) check(path, *value, range);
  } else if constexpr (std::ranges::range<Value>) {
    for (const auto& item : value) check(path, item, range);
  }
}

}  // namespace

void RangeCheck::parameter(const std::string& name, const Member& member, const Rule& rule,
                           const std::string& /*meaning*/) {
  const std::string path = join_path(path_, name);
  std::visit(
      [&](auto pointer) {
        if constexpr (std::is_pointer_v<decltype(pointer)>)
          check(path, *pointer, rule.is_used ? rule.range : ranges::finite);
      },
      member);
}

void RangeCheck::list(const std::string& name, const Rule& /*rule*/, const std::string& /*meaning*/,
                      bool exists, const Inside& inside) {
  if (!exists) return;
  const std::string outer = std::exchange(path_, join_path(path_, name));
  inside();
  path_ = outer;
}

void RangeCheck::named_lists(const std::string& name, const std::string& meaning,
                             const std::vector<std::string>& names, const InsideNamed& inside) {
  for (std::size_t i = 0; i < names.size(); ++i)
    list(join_path(name, names[i]), {}, meaning, true, [&] { inside(names[i], i); });
}

}  // namespace cairn
