// error: a part that may be zeros takes its extent from the field
#include <tenon/load.hpp>

struct layer {
  tenon::tensor<float> weight;
};

template <>
struct tenon::describe<layer> {
  static constexpr std::tuple fields{field<&layer::weight>.joined("q", or_zeros("k"))};
};

void load(const tenon::weight_file& file) { tenon::params::load(file, layer{}); }
