#include "io/results/pictures.hpp"

#include "io/results/layout.hpp"

namespace cairn {

Pictures::Pictures(const std::filesystem::path& folder, const Communicator& ranks)
    : bodies_(folder, layout::body_series, ranks),
      contacts_(folder, layout::contact_series, ranks),
      rank_(ranks.rank()) {}

void Pictures::take(const Simulation& simulation) {
  if (simulation.steps() == last_step_) return;
  last_step_ = simulation.steps();

  const Fields fields = simulation.fields();
  bodies_.add_frame(simulation.time(), [&] { return body_piece(fields, rank_); });
  const std::vector<ContactState> contacts = simulation.contacts();
  contacts_.add_frame(simulation.time(), [&] { return contact_piece(contacts); });
}

void Pictures::flush() {
  bodies_.flush();
  contacts_.flush();
}

}  // namespace cairn
