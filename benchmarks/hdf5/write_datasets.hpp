#pragma once

#include <hdf5.h>

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "../params/report.hpp"

using naming = std::string (*)(std::size_t);

inline std::string as_keras(std::size_t i) {
  return "layers/dense_" + std::to_string(i / 2) + "/vars/" + std::to_string(i % 2);
}

/// In the version of the format that h5py writes.
inline void write_datasets(const report::scratch_file& scratch, naming name_at, std::size_t count,
                           const std::vector<float>& values) {
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST);
  const hid_t links = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_create_intermediate_group(links, 1);
  const hid_t file = H5Fcreate(scratch.path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
  const std::array<hsize_t, 2> shape{values.size() / 4, 4};
  const hid_t space = H5Screate_simple(2, shape.data(), nullptr);
  for (std::size_t i = 0; i < count; ++i) {
    const hid_t dataset =
        H5Dcreate2(file, name_at(i).c_str(), H5T_IEEE_F32LE, space, links, H5P_DEFAULT, H5P_DEFAULT);
    report::require(H5Dwrite(dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) >= 0,
                    "libhdf5 could not write");
    H5Dclose(dataset);
  }
  H5Sclose(space);
  H5Fclose(file);
  H5Pclose(links);
  H5Pclose(access);
}
