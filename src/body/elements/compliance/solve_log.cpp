#include "body/elements/compliance/solve_log.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace cairn {

SolveLog SolveLog::read(std::span<const int> numbers, int node_count) {
  const auto take = [&](int end) {
    if (numbers.empty() || numbers.front() < 0 || numbers.front() >= end) {
      throw RunError("the saved compliance of a body does not fit its mesh.");
    }
    const int number = numbers.front();
    numbers = numbers.subspan(1);
    return number;
  };
  SolveLog log;
  while (!numbers.empty()) {
    Entry& entry = log.entries_.emplace_back();
    entry.kind = static_cast<Kind>(take(static_cast<int>(Kind::expected) + 1));
    for (std::vector<int>* list : {&entry.nodes, &entry.others}) {
      list->resize(take(static_cast<int>(numbers.size())));
      for (int& node : *list) node = take(node_count);
    }
  }
  return log;
}

void SolveLog::add(Kind kind, std::span<const int> nodes, std::span<const int> others) {
  if (nodes.empty()) return;
  entries_.push_back({kind, {nodes.begin(), nodes.end()}, {others.begin(), others.end()}});
}

void SolveLog::drop_slots_but(std::span<const char> kept) {
  for (auto& [kind, nodes, dropped] : entries_) {
    if (kind != Kind::condensed) continue;
    for (const int node : nodes) {
      if (kept[node] == 0 && std::ranges::count(dropped, node) == 0) dropped.push_back(node);
    }
  }
  std::erase_if(entries_, [](const Entry& entry) {
    return entry.kind == Kind::condensed && entry.others.size() == entry.nodes.size();
  });
}

std::vector<int> SolveLog::numbers() const {
  std::vector<int> numbers;
  for (const Entry& entry : entries_) {
    numbers.push_back(static_cast<int>(entry.kind));
    for (const std::vector<int>* list : {&entry.nodes, &entry.others}) {
      numbers.push_back(static_cast<int>(list->size()));
      numbers.insert(numbers.end(), list->begin(), list->end());
    }
  }
  return numbers;
}

}  // namespace cairn
