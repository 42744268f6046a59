#pragma once

// HDF5 files as h5py writes them by default, and so as Keras does.

#include <tenon/params/hdf5/read.hpp>
