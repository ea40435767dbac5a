#include "io/deck/list_reader.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <utility>

#include "io/deck/lists.hpp"
#include "io/deck/syntax/text.hpp"

namespace cairn {
namespace {

/// Copies one parameter of a list into a member.
struct Reading {
  const Teuchos::ParameterList& list;
  const std::string& name;

  void operator()(std::monostate /*none*/) const {}
  template <class Value>
  void operator()(Value* member) const {
    *member = list.get<Value>(name);
  }
  template <class Value>
  void operator()(std::optional<Value>* member) const {
    (*this)(&member->emplace());
  }
  template <class Item>
  void operator()(std::vector<Item>* member) const {
    *member = lists::array_at<Item>(list, name);
  }
  template <class Item, std::size_t size>
  void operator()(std::array<Item, size>* member) const {
    const auto items = lists::array_at<Item>(list, name);
    if (items.size() != size) {  // where another shape takes any count under that name
      throw InputError(join_path(list.name(), name),
                       fmt::format("it needs {} numbers, and has {}", size, items.size()),
                       "Write {x, y, z}, with decimal points");
    }
    std::ranges::copy(items, member->begin());
  }

  void operator()(Vec3* member) const { (*this)(&member->components); }
  void operator()(std::vector<Vec3>* member) const {
    const auto numbers = lists::array_at<double>(list, name);
    const auto points = triples_view(numbers);
    member->assign(points.begin(), points.end());
  }
  void operator()(std::array<bool, 3>* axes) const {
    *axes = parse_axes(list.get<std::string>(name), join_path(list.name(), name));
  }
  /// All the list's parameters, which the user names.
  void operator()(std::map<std::string, std::string>* member) const {
    for (const auto& named : list) (*member)[named.first] = list.get<std::string>(named.first);
  }
};

}  // namespace

void ListReader::parameter(const std::string& name, const Member& member, const Rule& rule,
                           const std::string& /*meaning*/) {
  if (name != any_name && !list_->isParameter(name)) return;
  std::visit(Reading{*list_, name}, member);
  // A RangeCheck cannot see a value that is kept nowhere, or tell a zero from none.
  if (!std::holds_alternative<std::monostate>(member) && rule.range.zero != Range::Zero::in_a_model)
    return;
  const Range range = rule.range.or_zero(Range::Zero::nowhere);
  if (list_->isType<double>(name))
    range.check(join_path(list_->name(), name), list_->get<double>(name));
  if (list_->isType<int>(name)) range.check(join_path(list_->name(), name), list_->get<int>(name));
}

void ListReader::list(const std::string& name, const Rule& /*rule*/, const std::string& /*meaning*/,
                      bool /*exists*/, const Inside& inside) {
  if (!list_->isSublist(name)) return;
  const Teuchos::ParameterList* const outer = std::exchange(list_, &list_->sublist(name));
  inside();
  list_ = outer;
}

void ListReader::named_lists(const std::string& name, const std::string& meaning,
                             const std::vector<std::string>& /*names*/, const InsideNamed& inside) {
  list(name, {}, meaning, true, [&] {
    std::size_t index = 0;
    for (const auto& named : *list_)
      list(named.first, {}, meaning, true, [&] { inside(named.first, index++); });
  });
}

}  // namespace cairn
