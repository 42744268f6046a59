// error: tenon: in tenon::inputs<Start, End>, End comes after Start
#include <tenon/ops/input.hpp>

struct op {
  tenon::inputs<2, 1> values;
};
