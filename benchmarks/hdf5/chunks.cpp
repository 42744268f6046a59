// Reading chunked, deflated datasets into floats that exist, beside libhdf5.

#include <tenon/hdf5.hpp>

#include <hdf5.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <random>
#include <vector>

#include "../params/report.hpp"
#include "../support/timing.hpp"

namespace {

constexpr std::array<hsize_t, 2> shape{2048, 2048};

struct storage {
  const char* name;
  std::array<hsize_t, 2> chunk;
  bool shuffle;
  bool rounded;  ///< To 64 levels, so that deflate finds many repeats.
};

void write(const report::scratch_file& scratch, const storage& how, const std::vector<float>& values) {
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST);  // As h5py does.
  const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_chunk(creation, 2, how.chunk.data());
  if (how.shuffle) H5Pset_shuffle(creation);
  H5Pset_deflate(creation, 4);  // h5py's default level.
  const hid_t file = H5Fcreate(scratch.path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
  const hid_t space = H5Screate_simple(2, shape.data(), nullptr);
  const hid_t dataset = H5Dcreate2(file, "w", H5T_IEEE_F32LE, space, H5P_DEFAULT, creation, H5P_DEFAULT);
  report::require(H5Dwrite(dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) >= 0,
                  "libhdf5 could not write");
  H5Dclose(dataset);
  H5Sclose(space);
  H5Fclose(file);
  H5Pclose(creation);
  H5Pclose(access);
}

void compare(const storage& how) {
  std::vector<float> values(shape[0] * shape[1]);
  std::mt19937 random(1);
  std::normal_distribution<float> weights(0, 0.02F);
  for (float& value : values) value = how.rounded ? std::round(400 * weights(random)) / 400 : weights(random);
  const report::scratch_file scratch("chunks.h5");
  write(scratch, how, values);

  std::vector<float> ours(values.size());
  std::vector<float> theirs(values.size());
  const auto by_tenon = [&] { tenon::hdf5::open(scratch.path).read("w", ours); };
  const auto by_libhdf5 = [&] {
    const hid_t file = H5Fopen(scratch.path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
    const hid_t dataset = H5Dopen2(file, "w", H5P_DEFAULT);
    H5Dread(dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, theirs.data());
    H5Dclose(dataset);
    H5Fclose(file);
  };
  const std::vector<double> seconds = timing::median_seconds({by_tenon, by_libhdf5}, {.rounds = 7});
  report::require(ours == values && theirs == values, "the values differ");
  std::printf("16 MB: %.1f ms, libhdf5 %.1f ms\n", 1e3 * seconds[0], 1e3 * seconds[1]);
  report::at_most(how.name, seconds[0] / seconds[1], 1);
}

}  // namespace

int main() {
  // h5py chooses chunks of 64 by 128 for this shape.
  compare({"gzip, time beside libhdf5", {64, 128}, false, false});
  compare({"shuffle and gzip", {64, 128}, true, false});
  compare({"gzip, chunks of 2 MB", {256, 2048}, false, false});
  compare({"gzip, values that repeat", {64, 128}, false, true});
}
