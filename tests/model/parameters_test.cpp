#include <gmock/gmock.h>

#include <limits>

#include "constraint/contact_laws.hpp"
#include "model/parameters/describe.hpp"
#include "model/parameters/range_check.hpp"
#include "support/refusal.hpp"

namespace cairn::this_file {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Range, SaysWhatItChecks) {
  using namespace ranges;
  const auto verdict = [](const Range& range, double value) {
    return refusal([&] { range.check("x", value); });
  };
  struct Case {
    Range range;
    std::string description;
    std::vector<double> inside;
    std::vector<double> outside;
  };
  for (const auto& [range, description, inside, outside] : std::vector<Case>{
           {ranges::finite, "", {-1e50, 0, 1e50}, {2e50}},
           {positive, "above 0", {1e-50}, {0, -1, 1e-60}},
           {at_least(1), "1 or more", {1, 1e9}, {0.999}},
           {between(0, 1), "from 0 to 1", {0, 1}, {-1e-9, 1.001}},
           {positive_up_to(2), "above 0 and at most 2", {2}, {0, 2.001}},
           {strictly_between(-1, 0.5, {}), "above -1 and below 0.5", {-0.999, 0.499}, {-1, 0.5}},
           {at_least(1).or_zero(Range::Zero::anywhere), "1 or more", {0, 1}, {0.5, -1}}}) {
    EXPECT_EQ(range.description(), description);
    for (const double value : inside) EXPECT_EQ(verdict(range, value), "accepted") << description;
    for (const double value : outside)
      EXPECT_THAT(verdict(range, value), StartsWith("x: ")) << description;
    EXPECT_THAT(verdict(range, std::numeric_limits<double>::quiet_NaN()), HasSubstr("nan"));
  }
}

/// Sets the number at one path.
class Setter final : public ParameterVisitor {
 public:
  Setter(std::string path, double value) : wanted_(std::move(path)), value_(value) {}

  void parameter(const std::string& name, const Member& member, const Rule& /*rule*/,
                 const std::string& /*meaning*/) override {
    if (path_ + name != wanted_) return;
    if (std::holds_alternative<double*>(member)) {
      *std::get<double*>(member) = value_;
    } else {
      *std::get<std::optional<double>*>(member) = value_;
    }
  }
  void list(const std::string& name, const Rule& /*rule*/, const std::string& /*meaning*/,
            bool exists, const Inside& inside) override {
    const std::string outer = std::exchange(path_, path_ + name + "/");
    if (exists) inside();
    path_ = outer;
  }
  void named_lists(const std::string& name, const std::string& meaning,
                   const std::vector<std::string>& names, const InsideNamed& inside) override {
    for (std::size_t i = 0; i < names.size(); ++i)
      list(name + "/" + names[i], {}, meaning, true, [&] { inside(names[i], i); });
  }

 private:
  std::string wanted_;
  double value_;
  std::string path_;
};

Model with(const std::string& path, double value) {
  Model model{.time{1, 1}, .materials{{"steel", {1}}}, .contact{.pairs{{.name = "p"}}}};
  Setter setter(path, value);
  describe(setter, model);
  return model;
}

void expect_range_checked(const std::string& path) {
  Model model = with(path, -1e60);
  RangeCheck check;
  EXPECT_THAT(refusal([&] { describe(check, model); }), StartsWith(path + ": "));
}

void expect_in_law(const std::string& name, double ContactLaw::*member) {
  const ContactSettings for_all = with("Contact/" + name, 0.25).contact;
  EXPECT_EQ(ContactLaw::of(for_all, for_all.pairs[0]).*member, 0.25) << name;
  const ContactSettings for_pair = with("Contact/Pairs/p/" + name, 0.25).contact;
  EXPECT_EQ(ContactLaw::of(for_pair, for_pair.pairs[0]).*member, 0.25) << name;
  EXPECT_EQ(ContactLaw::of(for_pair).*member, 0) << name;
  expect_range_checked("Contact/" + name);
  expect_range_checked("Contact/Pairs/p/" + name);
}

void expect_in_material(const std::string& name, double Material::*member) {
  EXPECT_EQ(with("Materials/steel/" + name, 0.25).materials["steel"].*member, 0.25) << name;
  expect_range_checked("Materials/steel/" + name);
}

TEST(Parameters, EachDeclaredNumberOfTheLawAndOfAMaterialReachesItsMemberAndHasARange) {
#define CAIRN_EXPECT(member, name, ...) expect_in_law(name, &ContactLaw::member);
  CAIRN_CONTACT_LAW_NUMBERS(CAIRN_EXPECT)
#undef CAIRN_EXPECT
#define CAIRN_EXPECT(member, fallback, name, ...) expect_in_material(name, &Material::member);
  CAIRN_MATERIAL_NUMBERS(CAIRN_EXPECT)
#undef CAIRN_EXPECT
}

}  // namespace
}  // namespace cairn::this_file
