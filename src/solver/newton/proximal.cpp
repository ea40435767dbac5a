#include "solver/newton/proximal.hpp"
#include "core/chunks.hpp"

namespace cairn {

void shift_to_proximal(const Merit& merit, const Iterate& iterate, std::span<const Vec3> centre,
                       double delta, Iterate& proximal) {
  assign_chunks(iterate.impulses, proximal.impulses);
  proximal.velocities.resize(centre.size());
  for_each_index(pack_count(centre.size()), min_threaded_packs, [&](int p) {
    const SimdDouble& inverse_scale = merit.inverse_scale(p);
    const Triple<SimdDouble> change = load_pack(iterate.impulses, p) - load_pack(centre, p);
    store_pack(proximal.velocities, p,
               load_pack(iterate.velocities, p) + delta * inverse_scale * inverse_scale * change);
  });
}

void halve_step(const SolveContext& context, const Iterate& start, Iterate& end) {
  for_each_index(std::ssize(end.impulses), min_chunk_doubles, [&](int c) {
    end.impulses[c] = 0.5 * (start.impulses[c] + end.impulses[c]);
    end.velocities[c] = 0.5 * (start.velocities[c] + end.velocities[c]);
  });
  context.judge(end);
}

void offer_projection(SolveContext& context, const Iterate& iterate, Iterate& scratch,
                      Iterate& best) {
  assign_chunks(iterate.impulses, scratch.impulses);
  context.project_and_evaluate(scratch);
  best.keep_better(scratch);
}

}  // namespace cairn
