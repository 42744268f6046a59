// error: tenon: declare the factory as tenon::keras::factory
#include <tenon/keras.hpp>

struct layer {
  virtual ~layer() = default;
};

auto model = tenon::keras::read("model.keras", tenon::factory<layer>());
