// error: call to
// GCC and Clang share no more words for it. The reason is in the line of source that they show.
#include <tenon/load.hpp>

struct layer {
  tenon::tensor<float> weight;
};

template <>
struct tenon::describe<layer> {
  static constexpr std::tuple fields{field<&layer::weight>.shape("heads*", "in")};
};

void load(const tenon::weight_file& file) { tenon::params::load(file, layer{}); }
