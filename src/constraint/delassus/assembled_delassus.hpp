#pragma once

#include <optional>
#include <span>

#include "constraint/delassus/contact_rows.hpp"
#include "constraint/wrenches/wrench_rows.hpp"
#include "linear/block_matrix.hpp"

namespace cairn {

/// The blocks of W = H A⁻¹ Hᵀ between this rank's contacts, or none if they are more than
/// `max_blocks`. It does not communicate.
[[nodiscard]] std::optional<BlockMatrix> assemble_delassus(
    Response response, std::span<const Contact> contacts, const ContactRows& rows,
    const WrenchRows& wrenches, const Bodies& bodies, std::size_t max_blocks);

}  // namespace cairn
