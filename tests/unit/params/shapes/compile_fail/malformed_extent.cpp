// error: refuse_description
#include <tenon/load.hpp>

struct layer {
  tenon::tensor<float> weight;
};

template <>
struct tenon::describe<layer> {
  static constexpr std::tuple fields{field<&layer::weight>.shape("heads*", "in")};
};

void load(const tenon::weight_file& file) { tenon::params::load(file, layer{}); }
