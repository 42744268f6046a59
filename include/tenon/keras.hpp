#pragma once

// Keras and TensorFlow.js layers models, read into the classes of a registry or a factory, and written back.

#include <tenon/base/hide_macros.hpp>
#include <tenon/models/keras/layers/factory.hpp>
#include <tenon/models/keras/model.hpp>
#include <tenon/models/keras/read.hpp>
#include <tenon/models/keras/read_topology.hpp>
#include <tenon/models/keras/topology.hpp>
#include <tenon/models/keras/weights/open_weights.hpp>
#include <tenon/models/keras/write.hpp>
#include <tenon/registry.hpp>
#include <tenon/base/restore_macros.hpp>
