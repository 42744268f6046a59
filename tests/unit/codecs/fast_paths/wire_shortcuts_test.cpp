#include <tenon/pb.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "support/testing.hpp"

namespace wire_shortcuts {

enum class level { low, high, top = 3 };

struct leaf {
  std::int8_t small = 0;
};

struct record {
  std::string text = "preset";
  std::int8_t small = 1;
  wire_shortcuts::level level{};
  std::vector<std::string> texts{"preset"};
  std::vector<int> numbers;
  std::map<std::string, leaf> table;
  leaf plain;
  std::optional<bool> flag;
  tenon::box<leaf> child;
  tenon::unknown_fields rest;
};

}  // namespace wire_shortcuts

template <>
struct tenon::describe<wire_shortcuts::level> {
  using level = wire_shortcuts::level;
  static constexpr std::array values{value<level::low>, value<level::high>, value<level::top>};
};

template <>
struct tenon::describe<wire_shortcuts::leaf> {
  static constexpr std::tuple fields{field<&wire_shortcuts::leaf::small>.number(1)};
};

template <>
struct tenon::describe<wire_shortcuts::record> {
  using T = wire_shortcuts::record;
  static constexpr std::tuple fields{
      field<&T::text>.number(1),  field<&T::small>.number(2),   field<&T::level>.number(3),
      field<&T::texts>.number(4), field<&T::numbers>.number(5), field<&T::table>.number(6),
      field<&T::plain>.number(7), field<&T::flag>.number(8),    field<&T::child>.number(9)};
  static constexpr std::tuple oneofs{one_of<&T::flag, &T::child>};
};

TEST_CASE("a record means the same with a short tag, which takes a shortcut, and with a padded one") {
  using namespace std::string_view_literals;
  // clang-format off
  constexpr std::array records{
      "\x0A\x01x"sv, "\x0A\0"sv, "\x10\x7F"sv, "\x10\x80\x01"sv, "\x10\0"sv, "\x18\x01"sv, "\x18\x02"sv, "\x18\x03"sv,
      "\x22\x01y"sv, "\x22\0"sv, "\x2A\x02\x01\x02"sv, "\x28\x05"sv, "\x32\x07\x0A\x01k\x12\x02\x08\x01"sv, "\x32\0"sv,
      "\x3A\x02\x08\x02"sv, "\x3A\0"sv, "\x40\x01"sv, "\x40\x02"sv, "\x4A\x02\x08\x03"sv, "\x4A\0"sv, "\x08\x01"sv};
  // clang-format on
  const auto outcome = [](const std::string& bytes) {
    try {
      return tenon::pb::to_string(tenon::pb::parse<wire_shortcuts::record>(bytes));
    } catch (const tenon::error& failure) {
      return failure.where().path + ": " + failure.message().substr(0, failure.message().find(" at byte"));
    }
  };
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string plain;
    std::string padded;
    for (auto left = random() % 6; left > 0; --left) {
      const std::string_view next = records[random() % records.size()];
      plain += next;
      padded.append({static_cast<char>(next[0] | 0x80), '\0'}).append(next.substr(1));
    }
    CAPTURE(round);
    REQUIRE(outcome(plain) == outcome(padded));
  }
}
