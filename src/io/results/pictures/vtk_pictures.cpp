#include "io/results/pictures/vtk_pictures.hpp"

#include <utility>

#include "core/error.hpp"
#include "io/results/layout.hpp"
#include "io/results/pictures/tessellation.hpp"

namespace cairn {
namespace {

/// A larger picture, kept beside the next step, would raise the run's peak memory.
constexpr std::size_t max_items_beside_a_step = 200'000;

}  // namespace

VtkPictures::VtkPictures(const std::filesystem::path& folder, const Model& model,
                         const Communicator& ranks)
    : plan_(plan_pictures(model)),
      sphere_(plan_.divisions > 0 ? unit_sphere(plan_.divisions) : Facets()),
      bodies_(folder, layout::body_series, ranks),
      particles_(folder, layout::particle_series, ranks),
      contacts_(folder, layout::contact_series, ranks),
      interfaces_(folder, layout::interface_series, ranks),
      obstacles_(folder, model, ranks),
      ranks_(ranks) {}

void VtkPictures::resume() {
  bodies_.resume();
  particles_.resume();
  interfaces_.resume();
  obstacles_.resume(contacts_.resume());
}

void VtkPictures::add(Snapshot snapshot) {
  begin_adding(std::move(snapshot));
  finish_adding();
}

void VtkPictures::begin_adding(Snapshot snapshot) {
  finish_adding();
  time_ = snapshot.time;
  has_interfaces_ = snapshot.interfaces.has_value();
  const std::size_t items = snapshot.fields.mesh.nodes.size() + snapshot.fields.particles.size() +
                            snapshot.contacts.size();
  // With both policies, the work is put off until the wait if no thread can be had.
  writing_ = std::async(std::launch::async | std::launch::deferred, &VtkPictures::write, this,
                        std::move(snapshot));
  if (items > max_items_beside_a_step) writing_.wait();
}

void VtkPictures::write(Snapshot snapshot) {
  Fields& fields = snapshot.fields;
  if (plan_.has_particles)
    particles_.write_piece(particle_piece(fields.particles, ranks_.rank(), fields.may_yield));
  if (has_meshes()) bodies_.write_piece(body_piece(fields, ranks_.rank(), sphere_));
  fields = {};
  contacts_.write_piece(contact_piece(snapshot.contacts));
  if (snapshot.interfaces) interfaces_.write_piece(interface_piece(*snapshot.interfaces));
  obstacles_.write_pieces(snapshot.obstacles);
}

void VtkPictures::finish_adding() {
  if (!writing_.valid()) return;
  ranks_.agree_on_failure([&] { writing_.get(); });
  if (plan_.has_particles) particles_.list_frame(time_);
  if (has_meshes()) bodies_.list_frame(time_);
  if (plan_.divisions == 0) bodies_.borrow_frame(time_, particles_);
  contacts_.list_frame(time_);
  if (has_interfaces_) interfaces_.list_frame(time_);
  obstacles_.list_frame(time_);
}

void VtkPictures::flush() {
  const auto flush_lists = [&] {
    bodies_.flush();
    particles_.flush();
    contacts_.flush();
    interfaces_.flush();
    obstacles_.flush();
  };
  try {
    finish_adding();
  } catch (const RunError&) {
    flush_lists();  // the pictures before it are whole
    throw;
  }
  flush_lists();
}

}  // namespace cairn
