#pragma once

#include <filesystem>

namespace cairn {

/// Throws an InputError unless `file` is a whole netCDF file, classic or HDF5. The netCDF library
/// would read what a truncated classic file lacks as zeros, without an error.
void require_whole_netcdf_file(const std::filesystem::path& file);

}  // namespace cairn
