// error: tenon: two classes of this registry have one class_name; rename or remove one
#include <tenon/tensorflow.hpp>

template <int Size>
struct relu {
  static constexpr std::string_view class_name = "Relu";
  tenon::input<0> x;
};

auto program = tenon::tensorflow::read<tenon::registry<relu<1>, relu<2>>>("graph.pbtxt");
