#include "constraint/packed/packed_elements.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/chunks.hpp"
#include "core/simd/prefetch.hpp"

namespace cairn {
namespace {

/// A register of a state holds fewer nodes than this.
constexpr int nodes_per_register = 3;

constexpr int min_threaded_layouts = 64;
constexpr int group_size = FloatColumns::group_size;

/// Faces that nearly match leave many terms that move W little more than its rounding does.
bool is_weighty(double weight) { return std::abs(weight) >= 1e-6; }

int weighty_terms(const SurfacePoint& point) {
  int count = 0;
  for (int k = 0; k < point.count; ++k) count += static_cast<int>(is_weighty(point.term(k).weight));
  return count;
}

/// Calls work(width), with a constant if that is a usual one.
template <class Work>
[[gnu::always_inline]] inline void with_width(int width, const Work& work) {
  if (width == 1) return work(std::integral_constant<int, 1>());
  if (width == 2) return work(std::integral_constant<int, 2>());
  if (width == 4) return work(std::integral_constant<int, 4>());
  work(width);
}

/// The rows of a matrix in each lane, by component.
template <class MatrixIn>
[[gnu::always_inline]] inline std::array<Triple<SimdFloat>, 3> rows_by_component(
    const MatrixIn& matrix_in) {
  const auto row = [&](int i) {
    return by_component(NodesByLane{matrix_in(0)[i], matrix_in(1)[i], matrix_in(2)[i],
                                    matrix_in(3)[i], matrix_in(4)[i], matrix_in(5)[i],
                                    matrix_in(6)[i], matrix_in(7)[i]});
  };
  return {row(0), row(1), row(2)};
}

[[gnu::always_inline]] inline std::array<NodeFloats, 3> rounded_rows(const Mat3& a) {
  return {rounded(a[0]), rounded(a[1]), rounded(a[2])};
}

[[gnu::always_inline]] inline Triple<SimdFloat> along_axes(
    const std::array<Triple<SimdFloat>, 3>& axes, const Triple<SimdFloat>& shares) {
  return shares[0] * axes[0] + shares[1] * axes[1] + shares[2] * axes[2];
}

}  // namespace

void PackedElements::set_pack(std::span<const Contact> contacts, int pack) {
  // An idle lane adds zeros to the bodies of the first.
  const auto members = colouring().lanes().subspan(pack * float_lanes, float_lanes);
  const auto contact_in = [&](int lane) { return colouring().contact_or_first(pack, lane); };
  const auto frames =
      rows_by_component([&](int lane) -> auto& { return frames_[contact_in(lane)]; });
  for (int s = 0; s < 2; ++s) {
    Side& side = packs_[pack][s];
    std::array<int, float_lanes> owners{};
    std::array<float, float_lanes> factors{};
    for (int lane = 0; lane < float_lanes; ++lane) {
      const Contact& contact = contacts[contact_in(lane)];
      const BodyPoint at = points_[contact_in(lane)][s];
      const SurfacePoint& point = at.sign > 0 ? contact.geometry.first : contact.geometry.second;
      owners[lane] = at.body;
      factors[lane] =
          members[lane] < 0 ? 0 : static_cast<float>(at.sign * layout().root_of_sharers(at.body));
      side.compliances[lane] = compliances_[at.body];
      side.places[lane] = place_of(at.body);
      side.counts[lane] = at.count;
      FloatColumns::Term* const terms = terms_.data() + side.first_term + lane * side.width;
      int kept = 0;
      for (int k = 0; kept < at.count; ++k) {
        const auto [node, weight] = point.term(k);
        terms[kept] = {layout().slot_of(at.body, node), static_cast<float>(weight)};
        kept += static_cast<int>(is_weighty(weight));
      }
      std::fill(terms + kept, terms + side.width, FloatColumns::Term{});
    }
    const auto rotations =
        rows_by_component([&](int lane) -> auto& { return rotations_[owners[lane]]; });
    for (int i = 0; i < 3; ++i)
      side.axes[i] = std::bit_cast<SimdFloat>(factors) * along_axes(rotations, frames[i]);
  }
}

void PackedElements::note_contact(const Contact& contact, int c) {
  const std::array<BodyPoint, 2> both{
      {{contact.first_body, weighty_terms(contact.geometry.first), 1},
       contact.on_obstacle()
           ? BodyPoint{contact.first_body, 0, 1}
           : BodyPoint{contact.second_body, weighty_terms(contact.geometry.second), -1}}};
  const int fewer = both[1].count < both[0].count ? 1 : 0;
  points_[c] = {both[fewer], both[1 - fewer]};
  frames_[c] = rounded_rows(rows().frame(c));
}

void PackedElements::lay_out(std::span<const Contact> contacts) {
  compliances_.resize(bodies().all().size());
  rotations_.resize(bodies().all().size());
  for (int body = 0; body < std::ssize(compliances_); ++body) {
    compliances_[body] = has_state(body, StateForm::nodes) ? layout().columns_of(body) : nullptr;
    // Bodies of other kinds may be in flight, and have no entry in rotations().
    if (compliances_[body] != nullptr) rotations_[body] = rounded_rows(bodies().rotations()[body]);
  }
  points_.resize(contacts.size());
  frames_.resize(contacts.size());
  for_each_index(std::ssize(contacts), min_threaded_contacts, [&](int c) {
    if (compliances_[contacts[c].first_body] != nullptr) note_contact(contacts[c], c);
  });

  packs_.resize(colouring().packs());
  for_each_index(std::ssize(packs_), min_threaded_layouts, [&](int p) {
    std::array widths{0, 0};
    for (const int c : colouring().lanes().subspan(p * float_lanes, float_lanes)) {
      for (int s = 0; s < 2 && c >= 0; ++s) widths[s] = std::max(widths[s], points_[c][s].count);
    }
    for (int s = 0; s < 2; ++s) packs_[p][s].width = widths[s];
  });
  int terms = 0;
  for (Pack& pack : packs_) {
    for (Side& side : pack)
      side.first_term = std::exchange(terms, terms + float_lanes * side.width);
  }
  terms_.resize(terms);
  for_each_index(std::ssize(packs_), min_threaded_layouts, [&](int p) { set_pack(contacts, p); });
  loads_.resize(static_cast<std::size_t>(nodes_per_register) * layout().size());
}

void PackedElements::gather(const Colouring::Batch& batch, std::span<const SimdFloat> states,
                            BatchVectors& velocities) const {
  for (int p = 0; p < batch.packs; ++p) {
    Triple<SimdFloat> relative;
    const int ahead = std::min(batch.first_pack + p + 2, colouring().packs() - 1);
    prefetch(std::span(packs_[ahead]));
    for (const Side& side : packs_[batch.first_pack + p]) {
      with_width(
          side.width, [&](auto width) __attribute__((always_inline)) {
            const FloatColumns::Term* term = terms_.data() + side.first_term;
            NodesByLane sums{};
#pragma GCC unroll 8
            for (int lane = 0; lane < float_lanes; ++lane) {
              const auto* const state = reinterpret_cast<const float*>(&states[side.places[lane]]);
              for (int k = 0; k < width; ++k, ++term) {
                NodeFloats velocity;
                std::memcpy(&velocity, state + std::ptrdiff_t{3} * term->node, sizeof velocity);
                sums[lane] += term->weight * velocity;
              }
            }
            const Triple<SimdFloat> own = by_component(sums);
            relative += {dot(side.axes[0], own), dot(side.axes[1], own), dot(side.axes[2], own)};
          });
    }
    velocities[p] = relative.components;
  }
}

void PackedElements::push(const Colouring::Batch& batch, const BatchVectors& impulses,
                          std::span<SimdFloat> states) const {
  for (int p = 0; p < batch.packs; ++p) {
    const auto& [x, y, z] = impulses[p];
    const auto changes = x != 0 || y != 0 || z != 0;
    unsigned busy = 0;
    for (int lane = 0; lane < float_lanes; ++lane) busy |= changes[lane] & (1 << lane);
    for (const Side& side : packs_[batch.first_pack + p]) {
      const Triple<SimdFloat> own = along_axes(side.axes, {x, y, z});
      for (unsigned left = busy; left != 0; left &= left - 1) {
        const int lane = std::countr_zero(left);
        side.compliances[lane]->add_response(
            std::span(terms_).subspan(side.first_term + lane * side.width, side.counts[lane]),
            {own[0][lane], own[1][lane], own[2][lane]}, &states[side.places[lane]]);
      }
    }
  }
}

void PackedElements::add_loads(const Side& side, const Triple<SimdFloat>& impulses) {
  const NodesByLane own = by_lane(along_axes(side.axes, impulses));
  NodeFloats* const all_loads = loads_.data();
  with_width(
      side.width, [&](auto width) __attribute__((always_inline)) {
        const FloatColumns::Term* term = terms_.data() + side.first_term;
#pragma GCC unroll 8
        for (int lane = 0; lane < float_lanes; ++lane) {
          NodeFloats* const loads =
              all_loads + std::ptrdiff_t{nodes_per_register} * side.places[lane];
          for (int k = 0; k < width; ++k, ++term) loads[term->node] += term->weight * own[lane];
        }
      });
}

void PackedElements::apply_inverse(std::span<const Vec3> impulses, std::span<SimdFloat> states) {
  fill_chunks(loads_, NodeFloats{});
  for_each_pack(impulses, [&](int p, const Triple<SimdFloat>& given) {
    for (const Side& side : packs_[p]) add_loads(side, given);
  });

  constexpr int min_threaded_groups = 12;
  const auto groups = (std::ssize(compliances_) + group_size - 1) / group_size;
  for_each_index(groups, min_threaded_groups,
                 [&](int group) { respond_to_loads(group * group_size, states); });
}

void PackedElements::respond_to_loads(int first, std::span<SimdFloat> states) const {
  const int count = std::min(group_size, static_cast<int>(compliances_.size()) - first);
  const auto own = std::span(compliances_).subspan(first, count);
  std::array<FloatColumns::Operands, group_size> group{};
  for (int b = 0; b < count; ++b) {
    if (own[b] == nullptr) continue;
    const std::size_t place = place_of(first + b);
    group[b] = {&loads_[nodes_per_register * place], &states[place]};
  }
  if (own[0] != nullptr && std::ranges::count(own, own[0]) == group_size)
    return own[0]->multiply<group_size>(group);
  for (int b = 0; b < count; ++b) {
    if (own[b] != nullptr) own[b]->multiply<1>({group[b]});
  }
}

}  // namespace cairn
