#include "constraint/delassus/assembled_delassus.hpp"

#include <algorithm>
#include <vector>

namespace cairn {
namespace {

/// One row's end on a body: a contact's point, or the side of a wrench row.
struct BodySide {
  int row = 0;
  const SurfacePoint* point = nullptr;
  Mat3 frame{};  ///< of the point, with the sign of the impulse on the body
  const WrenchRows::Side* wrench = nullptr;
};

struct Assembly {
  /// Adds what one body passes between each two of its rows.
  void add_body(int body, std::span<const BodySide> sides, BlockMatrix& matrix) {
    const Batch& batch = bodies.batch_of(body);
    for (const BodySide& hit : sides) {
      for (int axis = 0; axis < 3; ++axis) {
        std::ranges::fill(bodies.all()[body].surface_of(changes), Vec3{});
        if (hit.wrench != nullptr) {
          wrenches.add_response(response, *hit.wrench, Mat3::identity()[axis], changes);
        } else {
          batch.add_response(response, body, *hit.point, hit.frame[axis], changes);
        }
        // W is symmetric, so the response to a column fills a row, in which the sides are in order.
        int place = matrix.row_starts[hit.row];
        for (const BodySide& felt : sides) {
          while (matrix.columns[place] < felt.row) ++place;
          matrix.blocks[place][axis] += change_at(body, felt);
        }
      }
    }
  }

  [[nodiscard]] Vec3 change_at(int body, const BodySide& side) const {
    if (side.wrench != nullptr) return wrenches.change_at(*side.wrench, changes);
    return side.frame * bodies.batch_of(body).change_at(body, *side.point, changes);
  }

  Response response;
  const WrenchRows& wrenches;
  const Bodies& bodies;
  std::vector<Vec3> changes;
};

}  // namespace

std::optional<BlockMatrix> assemble_delassus(Response response, std::span<const Contact> contacts,
                                             const ContactRows& rows, const WrenchRows& wrenches,
                                             const Bodies& bodies, std::size_t max_blocks) {
  Cliques cliques(bodies.all().size());
  std::vector<std::vector<BodySide>> sides(cliques.size());
  const auto add = [&](int body, const BodySide& side) {
    cliques[body].push_back(side.row);
    sides[body].push_back(side);
  };
  for (int c = 0; c < rows.size(); ++c) {
    contacts[c].for_each_side([&](int body, const SurfacePoint& point, double sign) {
      add(body, {c, &point, sign * rows.frame(c)});
    });
  }
  for (const WrenchRows::Side& side : wrenches.sides()) {
    add(side.body, {.row = rows.size() + side.row, .wrench = &side});
  }
  auto matrix = BlockMatrix::coupling(rows.size() + wrenches.size(), cliques, max_blocks);
  if (!matrix) return matrix;

  Assembly assembly{response, wrenches, bodies, std::vector<Vec3>(bodies.node_count())};
  for (int body = 0; body < std::ssize(sides); ++body)
    assembly.add_body(body, sides[body], *matrix);
  return matrix;
}

}  // namespace cairn
