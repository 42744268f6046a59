#include "keras/layers.hpp"
#include "target.hpp"

namespace {

const fuzz::registration keras("keras", [](std::string_view input) {
  const auto path = fuzz::as_file(input, "input.json");
  fuzz::attempt([&] { return tenon::keras::read<keras_test::layers>(path); });
  fuzz::attempt([&] {
    return tenon::keras::read<keras_test::layers>(
        path, {.allow_missing = true, .allow_unused = true, .unknown = tenon::unknown::ignore});
  });
});

}  // namespace
