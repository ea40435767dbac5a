#include "io/checkpoint/model_record.hpp"

#include <fmt/core.h>

#include <Teuchos_Array.hpp>
#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <sstream>
#include <utility>

#include "core/error.hpp"
#include "core/names.hpp"
#include "io/checkpoint/digest.hpp"
#include "io/output_parameters.hpp"
#include "io/results/layout.hpp"
#include "model/parameters/describe.hpp"

namespace cairn {
namespace {

constexpr std::size_t max_named = 5;

/// Percent-encodes the bytes that would break a line apart.
std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char c : text) {
    const bool is_plain = c != '%' && c != '\t' && c != '\n' && c != '\r';
    line += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<int>(c));
  }
  return line;
}

/// What a restart may change, by the paths of the lists and parameters that say so.
class RestartPolicies final : public ParameterVisitor {
 public:
  RestartPolicies() {
    Model model;
    describe(*this, model);
    OutputSettings output;
    describe_output(*this, output);
  }

  /// That of the parameter, or else of the nearest list around it.
  [[nodiscard]] RestartPolicy of(std::string path) const {
    while (!policies_.contains(path) && path.find('/') != std::string::npos)
      path.resize(path.rfind('/'));
    return policies_.contains(path) ? policies_.at(path) : RestartPolicy{};
  }

  void parameter(const std::string& name, const Member& /*member*/, const Rule& rule,
                 const std::string& /*meaning*/) override {
    if (rule.restart) policies_[join_path(path_, name)] = *rule.restart;
  }
  void list(const std::string& name, const Rule& rule, const std::string& meaning, bool /*exists*/,
            const Inside& inside) override {
    parameter(name, {}, rule, meaning);
    const std::string outer = std::exchange(path_, join_path(path_, name));
    inside();
    path_ = outer;
  }
  /// What the user names is the model itself.
  void named_lists(const std::string& /*name*/, const std::string& /*meaning*/,
                   const std::vector<std::string>& /*names*/,
                   const InsideNamed& /*inside*/) override {}

 private:
  std::string path_;
  std::map<std::string, RestartPolicy> policies_;
};

struct Difference {
  std::string path;
  std::optional<std::string> now;
  std::optional<std::string> before;

  [[nodiscard]] bool is_allowed_by(const RestartPolicy& policy) const {
    return policy.may_change &&
           (policy.except.empty() || (now != policy.except && before != policy.except));
  }
};

/// What a restart may add: stages after the last, signals, and loads on whole bodies in those
/// stages. A load on a set would change the bodies themselves.
class Additions {
 public:
  Additions(const std::vector<DeckValue>& now, const std::vector<DeckValue>& before) {
    for (const DeckValue& value : before) old_.insert(list_of(value.path));
    const std::vector<std::string> earlier = stages_in(before);
    const std::vector<std::string> stages = stages_in(now);
    if (earlier.empty() || stages.size() <= earlier.size() ||
        !std::equal(earlier.begin(), earlier.end(), stages.begin()))
      return;
    allowed_.insert("Stages");
    for (const std::string& stage : std::span(stages).subspan(earlier.size()))
      allowed_.insert(stage);
    std::set<std::string> on_meshes;
    for (const DeckValue& value : now) {
      const std::string list = list_of(value.path);
      if (old_.contains(list)) continue;
      if (value.path.starts_with("Signals/") ||
          (value.path == list + "/Stages" && names_only_new_stages(value.text)))
        allowed_.insert(list);
      for (const char* name : {"/Side Set", "/Node Set", "/Point", "/Value"}) {
        if (value.path.starts_with("Loads/") && value.path == list + name) on_meshes.insert(list);
      }
    }
    for (const std::string& list : on_meshes) allowed_.erase(list);
  }

  [[nodiscard]] bool include(const std::string& path) const {
    return allowed_.contains(list_of(path));
  }

 private:
  static std::string list_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

  static std::vector<std::string> stages_in(const std::vector<DeckValue>& values) {
    std::vector<std::string> names;
    for (const DeckValue& value : values) {
      if (value.path.starts_with("Stages/") && value.path.ends_with("/Duration"))
        names.push_back(list_of(value.path));
    }
    return names;
  }

  [[nodiscard]] bool names_only_new_stages(const std::string& text) const {
    const auto names = Teuchos::fromStringToArray<std::string>(text);
    return !names.empty() && std::ranges::all_of(names, [&](const std::string& name) {
      return allowed_.contains("Stages/" + name);
    });
  }

  std::set<std::string> old_;
  std::set<std::string> allowed_;
};

std::vector<Difference> differences(const std::vector<DeckValue>& now,
                                    const std::vector<DeckValue>& before) {
  std::map<std::string, std::string> unmatched;
  for (const DeckValue& value : before) unmatched[value.path] = value.text;
  std::vector<Difference> found;
  for (const DeckValue& value : now) {
    if (const auto old = unmatched.extract(value.path)) {
      if (old.mapped() != value.text) found.push_back({value.path, value.text, old.mapped()});
    } else if (!value.is_default) {
      // A default that the checkpoint lacks is of a parameter that is newer than it.
      found.push_back({value.path, value.text, std::nullopt});
    }
  }
  for (const auto& [path, text] : unmatched) found.push_back({path, std::nullopt, text});
  const RestartPolicies policies;
  const Additions additions(now, before);
  std::erase_if(found, [&](const Difference& one) {
    return one.is_allowed_by(policies.of(one.path)) || additions.include(one.path);
  });
  return found;
}

}  // namespace

ModelRecord::ModelRecord(std::vector<DeckValue> values) : values_(std::move(values)) {
  std::map<std::string, Digest> digests;  // many groups may share a mesh
  for (DeckValue& value : values_) {
    if (!value.is_file) continue;
    if (!digests.contains(value.text)) digests[value.text] = digest_of_file(value.text);
    const Digest digest = digests[value.text];
    value.text = fmt::format("a file of {} bytes, crc32 {:08x}", digest.bytes, digest.crc);
  }
}

ModelRecord ModelRecord::parse(std::string_view text) {
  ModelRecord record;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    const std::size_t tab = line.find('\t');
    record.values_.push_back({layout::percent_decoded(line.substr(0, tab)),
                              layout::percent_decoded(line.substr(tab + 1))});
  }
  return record;
}

std::string ModelRecord::text() const {
  std::string lines;
  for (const DeckValue& value : values_) {
    lines += on_one_line(value.path) + '\t' + on_one_line(value.text) + '\n';
  }
  return lines;
}

std::optional<std::string> ModelRecord::value(std::string_view path) const {
  const auto found = std::ranges::find(values_, path, &DeckValue::path);
  return found != values_.end() ? std::optional(found->text) : std::nullopt;
}

void ModelRecord::require_model_of(const ModelRecord& saved, const std::string& name) const {
  const std::vector<Difference> found = differences(values_, saved.values_);
  if (found.empty()) return;
  const auto& [path, now, before] = found.front();
  std::string cause =
      fmt::format("it is {}, but the checkpoint {} was made {}", now ? in_quotes(*now) : "missing",
                  name, before ? "with " + in_quotes(*before) : "without it");
  for (std::size_t d = 1; d < std::min(found.size(), max_named); ++d) {
    cause += (d == 1 ? "; also changed: " : ", ") + found[d].path;
  }
  if (found.size() > max_named) cause += fmt::format(" and {} more", found.size() - max_named);
  throw InputError(path, cause,
                   "Change it back, or begin again with --overwrite in place of --restart");
}

}  // namespace cairn
