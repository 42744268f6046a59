#pragma once

// Keras and TensorFlow.js layers models, read into the classes of a registry and written back.

#include <tenon/keras/model.hpp>
#include <tenon/keras/read.hpp>
#include <tenon/keras/read_topology.hpp>
#include <tenon/keras/topology.hpp>
#include <tenon/keras/write.hpp>
#include <tenon/registry.hpp>
