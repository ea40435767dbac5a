#include <exodusII.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "core/error.hpp"
#include "io/report/scenery.hpp"
#include "io/results/layout.hpp"
#include "io/results/pictures/exodus_frame.hpp"

namespace cairn {
namespace {

/// The number, from one, of a variable in the files that Cairn writes.
template <class Names>
int variable_number(const Names& names, std::string_view name) {
  return 1 + static_cast<int>(std::ranges::find(names, name) - names.begin());
}

class ExodusPicture {
 public:
  explicit ExodusPicture(const std::filesystem::path& file) : name_(file.filename()) {
    ex_opts(EX_DEFAULT);  // the library is not to print
    int word = sizeof(double);
    int stored_word = 0;
    float version = 0;
    id_ = ex_open(file.c_str(), EX_READ, &word, &stored_word, &version);
    require(id_);
  }
  ~ExodusPicture() { ex_close(id_); }
  ExodusPicture(const ExodusPicture&) = delete;
  ExodusPicture& operator=(const ExodusPicture&) = delete;

  Scenery read(const Ground& ground) {
    find_last_picture(ground);
    scenery_.ground_motion = ground.motion_at(scenery_.time);
    read_nodes();
    std::vector<int> blocks(count_of(EX_INQ_ELEM_BLK));
    require(ex_get_ids(id_, EX_ELEM_BLOCK, blocks.data()));
    for (const int block : blocks) read_block(block);
    scenery_.omissions = "An Exodus file has no obstacles";
    scenery_.omissions +=
        scenery_.rounds.empty() ? "." : ", and has any ellipsoid as a sphere of its volume.";
    return std::move(scenery_);
  }

 private:
  /// Throws if `status` is negative.
  void require(long long status) const {
    if (status < 0) throw RunError("The picture in " + name_ + " is damaged.");
  }

  [[nodiscard]] std::size_t count_of(ex_inquiry what) const {
    const std::int64_t count = ex_inquire_int(id_, what);
    require(count - 1);
    return count;
  }

  /// A picture that is still being written has no time yet, which reads as zero.
  void find_last_picture(const Ground& ground) {
    std::vector<double> times(count_of(EX_INQ_TIME));
    require(ex_get_all_times(id_, times.data()));
    step_ = 1;
    while (step_ < std::ssize(times) && times[step_] > times[step_ - 1] &&
           (!ground.moves() || ground.is_known_at(times[step_]))) {
      ++step_;
    }
    scenery_.time = times[step_ - 1];
  }

  [[nodiscard]] std::vector<double> values(ex_entity_type owner, int block, std::size_t count,
                                           std::string_view name) const {
    const int variable = owner == EX_NODAL ? variable_number(ExodusFrame::node_variables, name)
                                           : variable_number(ExodusFrame::cell_variables, name);
    std::vector<double> found(count);
    require(ex_get_var(id_, step_, owner, variable, block, std::ssize(found), found.data()));
    return found;
  }

  void read_nodes() {
    const std::size_t count = count_of(EX_INQ_NODES);
    std::array<std::vector<double>, 3> starts;
    starts.fill(std::vector<double>(count));
    require(ex_get_coord(id_, starts[0].data(), starts[1].data(), starts[2].data()));
    const auto nodal = [&](std::string_view name) { return values(EX_NODAL, 1, count, name); };
    const std::array shifts{nodal("displacement_x"), nodal("displacement_y"),
                            nodal("displacement_z")};
    const std::vector<double> stresses = nodal("nodal_von_mises");
    for (std::size_t i = 0; i < count; ++i) {
      const Vec3 shift{shifts[0][i], shifts[1][i], shifts[2][i]};
      scenery_.nodes.push_back(Vec3{starts[0][i], starts[1][i], starts[2][i]} + shift);
      scenery_.shadings.push_back(
          {static_cast<float>(stresses[i]), scenery_.distance_of(scenery_.nodes.back(), shift)});
    }
  }

  void read_block(int id) {
    ex_block block{};
    block.id = id;
    block.type = EX_ELEM_BLOCK;
    require(ex_get_block_param(id_, &block));
    const std::size_t size = block.num_nodes_per_entry;
    std::vector<int> nodes(block.num_entry * size);
    require(ex_get_conn(id_, EX_ELEM_BLOCK, id, nodes.data(), nullptr, nullptr));
    for (int& node : nodes) {
      require(std::ssize(scenery_.nodes) - node);
      require(--node);
    }
    const std::vector<double> bodies = values(EX_ELEM_BLOCK, id, block.num_entry, "body");
    std::vector<double> radii(block.num_entry * block.num_attribute);
    if (!radii.empty()) require(ex_get_attr(id_, EX_ELEM_BLOCK, id, radii.data()));

    for (std::size_t c = 0; c < bodies.size(); ++c) {
      const auto own = std::span(nodes).subspan(c * size, size);
      add_cell(id % 10 - 1, own, radii.empty() ? 0 : radii[c], std::llround(bodies[c]));
    }
  }

  /// `kind` is an ElementType, or else past them.
  void add_cell(int kind, std::span<const int> nodes, double radius, long long body) {
    if (nodes.size() == 1) {
      scenery_.rounds.push_back(
          {scenery_.nodes[nodes[0]], Mat3::diagonal(radius), scenery_.shadings[nodes[0]], body});
    } else if (kind >= 0 && kind <= static_cast<int>(ElementType::pyramid5)) {
      Element element;
      element.type = static_cast<ElementType>(kind);
      require(std::ssize(nodes) - element.size());
      std::ranges::copy(nodes.first(element.size()), element.begin());
      scenery_.add_sides(element, body);
    } else {
      require(std::ssize(nodes) - 3);
      scenery_.faces.push_back({{nodes[0], nodes[1], nodes[2], nodes.back()}, body});
    }
  }

  std::string name_;
  int id_ = -1;
  int step_ = 0;
  Scenery scenery_;
};

}  // namespace

std::optional<Scenery> read_exodus_scenery(const std::filesystem::path& folder,
                                           const Ground& ground) {
  int files = 0;
  std::error_code ignored;
  while (exists(folder / layout::exodus_file(files), ignored)) ++files;
  if (files == 0) return std::nullopt;
  return ExodusPicture(folder / layout::exodus_file(files - 1)).read(ground);
}

}  // namespace cairn
