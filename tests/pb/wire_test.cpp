// Expected bytes follow https://protobuf.dev/programming-guides/encoding/.

#include <tenon/base/varint.hpp>
#include <tenon/codecs/pb/open_message.hpp>
#include <tenon/graph.hpp>
#include <tenon/pb.hpp>

#include <pthread.h>
#include <support/testing.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

enum class colour { red, green };

struct part {
  int id = 0;
  std::vector<int> sizes{7};
  bool operator==(const part&) const = default;
};

struct sample {
  int plain = 0;
  std::string text{};
  std::optional<part> inner{};
  std::vector<int> packed{};
  std::vector<int> unpacked{};
  std::int64_t zigzag = 0;
  std::int32_t fixed = 0;
  float single = 0;
  double wide = 0;
  std::unordered_map<int, std::int64_t> table{};
  std::optional<int> number{};
  tenon::box<part> other{};
  colour hue = colour::red;
  std::array<std::uint8_t, 2> pair{};
  std::vector<sample> children{};
  std::vector<bool> flags{};
  std::vector<std::vector<int>> rows{};
  part preset{.id = 5};
  std::map<std::string, part> named{};
  std::vector<std::string> words{"default"};
  bool operator==(const sample&) const = default;
};

struct nest {
  std::vector<nest> list;
  tenon::box<nest> inner{};
  std::map<std::string, tenon::box<nest>> named;
  std::array<tenon::box<nest>, 1> array{};
};

struct partial {
  int plain = 0;
  tenon::unknown_fields rest{};
};

}  // namespace

template <>
struct tenon::describe<colour> {
  static constexpr std::array values{value<colour::red>, value<colour::green>};
};
template <>
struct tenon::describe<part> {
  static constexpr std::tuple fields{field<&part::id>.number(1), field<&part::sizes>.number(2)};
};
template <>
struct tenon::describe<sample> {
  static constexpr std::tuple fields{
      field<&sample::plain>.number(1),
      field<&sample::text>.number(2),
      field<&sample::inner>.number(3),
      field<&sample::packed>.number(4),
      field<&sample::unpacked>.number(5).unpacked(),
      field<&sample::zigzag>.number(6).zigzag(),
      field<&sample::fixed>.number(7).fixed(),
      field<&sample::single>.number(8),
      field<&sample::wide>.number(9),
      field<&sample::table>.number(10).zigzag(),
      field<&sample::number>.number(11),
      field<&sample::other>.number(12),
      field<&sample::hue>.number(13),
      field<&sample::pair>.number(14),
      field<&sample::children>.number(15),
      field<&sample::flags>.number(16),
      field<&sample::rows>.number(17),
      field<&sample::preset>.number(18),
      field<&sample::named>.number(19),
      field<&sample::words>.number(536870911),
  };
  static constexpr std::tuple oneofs{one_of<&sample::number, &sample::other>};
};
template <>
struct tenon::describe<nest> {
  static constexpr std::tuple fields{field<&nest::list>.number(1), field<&nest::inner>.number(2),
                                     field<&nest::named>.number(3), field<&nest::array>.number(4)};
};
template <>
struct tenon::describe<partial> {
  static constexpr std::tuple fields{field<&partial::plain>.number(1).required()};
};

namespace {

using tenon::errc;

std::string hex(std::string_view digits) {
  std::string bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    if (digits[i] == ' ') ++i;
    bytes += static_cast<char>(std::stoi(std::string(digits.substr(i, 2)), nullptr, 16));
  }
  return bytes;
}

sample parsed(std::string_view digits) { return tenon::pb::parse<sample>(hex(digits)); }

void check_both_ways(const sample& value, std::string_view digits) {
  CAPTURE(digits);
  CHECK(tenon::pb::to_string(value) == hex(digits));
  CHECK(parsed(digits) == value);
}

void check_refused(std::string_view digits, errc code, std::string_view message) {
  const tenon::error failure = testing::error_of([&] { return parsed(digits); });
  CHECK(failure.code() == code);
  CHECK(std::string(failure.what()) == std::string(message));
}

template <class Message>
bool is_too_deep_on_small_stack(std::string input) {
  // A sanitizer makes frames several times as large. Unoptimized, Clang shares no space between variables.
#if defined(__clang__) && !defined(__OPTIMIZE__)
  [[maybe_unused]] constexpr std::size_t plain_kilobytes = 256;
#else
  [[maybe_unused]] constexpr std::size_t plain_kilobytes = 128;
#endif
#if defined(__SANITIZE_ADDRESS__)
  constexpr std::size_t stack = 2048 << 10;
#elif defined(__has_feature)
  constexpr std::size_t stack = (__has_feature(address_sanitizer) ? 2048 : plain_kilobytes) << 10;
#else
  constexpr std::size_t stack = plain_kilobytes << 10;
#endif
  const auto parse = [](void* bytes) -> void* {
    const auto failure =
        testing::error_of([&] { return tenon::pb::parse<Message>(*static_cast<std::string*>(bytes)); });
    return failure.code() == errc::limit ? bytes : nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread;
  void* result = nullptr;
  pthread_attr_init(&attributes);
  REQUIRE(pthread_attr_setstacksize(&attributes, stack) == 0);
  REQUIRE(pthread_create(&thread, &attributes, parse, &input) == 0);
  pthread_join(thread, &result);
  pthread_attr_destroy(&attributes);
  return result != nullptr;
}

sample nested(std::size_t levels) {
  return levels == 0 ? sample{} : sample{.children = {nested(levels - 1)}};
}

}  // namespace

TEST_CASE("scalars have the encodings of the specification") {
  check_both_ways({}, "");
  check_both_ways({.plain = 150}, "08 9601");
  check_both_ways({.plain = -2}, "08 feffffffffffffffff01");
  check_both_ways({.text = "testing"}, "12 07 74657374696e67");
  check_both_ways({.zigzag = -500}, "30 e707");
  check_both_ways({.zigzag = INT64_MIN}, "30 ffffffffffffffffff01");
  check_both_ways({.fixed = -2}, "3d feffffff");
  check_both_ways({.single = -0.0F}, "45 00000080");
  check_both_ways({.wide = 1.0}, "49 000000000000f03f");
  check_both_ways({.hue = colour::green}, "68 01");
}

TEST_CASE("lists are packed unless described otherwise") {
  check_both_ways({.packed = {3, 270, 86942}}, "22 06 03 8e02 9ea705");
  check_both_ways({.unpacked = {1, 2}}, "28 01 28 02");
  check_both_ways({.pair = {1, 255}}, "72 03 01 ff01");
  check_both_ways({.flags = {true, false}}, "8201 02 01 00");
  check_both_ways({.rows = {{1}, {}}}, "8a01 03 0a0101 8a01 00");
  check_both_ways({.words = {"a"}}, "faffffff0f 01 61");
}

TEST_CASE("a list is read in either form, in any number of runs") {
  CHECK(parsed("20 01 22 02 0203 08 01 20 04").packed == std::vector{1, 2, 3, 4});
  CHECK(parsed("2a 02 0102").unpacked == std::vector{1, 2});
}

TEST_CASE("map entries are sorted by key and always have both fields") {
  check_both_ways({.table = {{1, 0}, {-1, -2}, {0, 1}}}, "52 04 0801 1003 52 04 0800 1002 52 04 0802 1000");
}

TEST_CASE("a map entry may be reversed, incomplete or repeated") {
  CHECK(parsed("52 04 1002 0802 52 00 52 02 0804 52 04 0804 1006").table ==
        std::unordered_map<int, std::int64_t>{{1, 1}, {0, 0}, {2, 3}});
}

TEST_CASE("an entry with a string key is the same in the usual form as in any other") {
  const std::map<std::string, part> expected{{"a", {.id = 2}}};
  CHECK(parsed("9a01 07 0a0161 12021009 9a01 07 0a0161 12020802").named == expected);
  CHECK(parsed("9a01 07 12020802 0a0161").named == expected);
  CHECK(parsed("9a01 0b 0a0161 12020801 12020802").named == expected);
  check_refused("9a01 06 0a0161 120100", errc::syntax, R"(named["a"]: invalid field tag at byte 8)");
}

TEST_CASE("two members of a oneof cannot be written") {
  CHECK(testing::message_of([] { return tenon::pb::to_string(sample{.number = 1, .other = part{}}); }) ==
        R"(other: "other" and "number" exclude each other)");
}

TEST_CASE("a present value is written even at its default") {
  check_both_ways({.inner = part{}}, "1a 00");
  check_both_ways({.number = 0}, "58 00");
}

TEST_CASE("values that differ from an unusual default survive") {
  check_both_ways({.preset = {.id = 0}}, "9201 02 0800");
  check_both_ways({.inner = part{.sizes = {}}}, "1a 02 1200");
  check_both_ways({.preset = {.id = 0, .sizes = {}}}, "9201 04 0800 1200");
}

TEST_CASE("an empty list that would read back as its default is refused") {
  CHECK(testing::message_of([] { return tenon::pb::to_string(sample{.words = {}}); }) ==
        "words: the wire format cannot tell an empty list or map from this field's default");
}

TEST_CASE("defaults are written on request") {
  CHECK(tenon::pb::to_string(part{}, {.defaults = true}) == hex("08 00 12 01 07"));
}

TEST_CASE("the last scalar wins and messages merge") {
  CHECK(parsed("08 01 08 02").plain == 2);
  CHECK(parsed("1a 04 0801 1007 9201 00 1a 02 1008").inner == part{.id = 1, .sizes = {7, 8}});
}

TEST_CASE("the last member of a oneof wins") {
  CHECK(parsed("62 02 0801 58 05") == sample{.number = 5});
  CHECK(parsed("62 02 0801 58 05 62 02 1002") == sample{.other = part{.sizes = {2}}});
  CHECK(parsed("62 00 58 05 62 02 0801 58 06 62 02 1002 62 02 1003") ==
        sample{.other = part{.sizes = {2, 3}}});
}

TEST_CASE("a long message has a length of several bytes") {
  const sample value{.children = {{.text = std::string(20'000, 'x')}}};
  const std::string bytes = tenon::pb::to_string(value);
  CHECK(bytes.starts_with(hex("7a a49c01 12 a09c01")));
  CHECK(tenon::pb::parse<sample>(bytes) == value);
}

TEST_CASE("unknown fields are refused, ignored or kept") {
  const std::string unknown = "a006 01 a306 0801 0b 0c a406 a506 00000000 a206 01 61";
  check_refused("08 01 " + unknown, errc::unknown_name, "unknown field number 100 at byte 2");
  CHECK(tenon::pb::parse<sample>(hex(unknown + " 08 01"), {.unknown = tenon::unknown::ignore}).plain == 1);
  auto kept = tenon::pb::parse<partial>(hex(unknown + " 08 01"));
  kept.plain = 0;
  CHECK(tenon::pb::to_string(kept) == hex("08 00 " + unknown));
}

TEST_CASE("a required field must be there") {
  CHECK(testing::message_of([] { return tenon::pb::parse<partial>(""); }) ==
        R"(missing field "plain" in the message at byte 0)");
}

TEST_CASE("cut data gives the byte offset") {
  check_refused("08 96", errc::truncated, "plain: the data ends inside the value that starts at byte 1");
  check_refused("08 01 12 05 61", errc::truncated,
                "text: the data ends inside the value that starts at byte 3");
  check_refused("45 0000", errc::truncated, "single: the data ends inside the value that starts at byte 1");
  check_refused("a306 0801", errc::truncated, "the data ends inside the value that starts at byte 0");
}

TEST_CASE("corrupt data gives the field and the byte offset") {
  check_refused("00", errc::syntax, "invalid field tag at byte 0");
  check_refused("7a 00 7a 01 0f", errc::syntax, "children[1]: invalid field tag at byte 4");
  check_refused("1a 01 08 0801", errc::syntax,
                "inner.id: its message ends inside the value that starts at byte 3");
  check_refused("08 ffffffffffffffffffff01", errc::syntax, "plain: varint of more than 10 bytes at byte 1");
  check_refused("a406", errc::syntax, "end of a group that is not open at byte 0");
  check_refused("0a 00", errc::type_mismatch,
                "plain: expected a varint, found length-delimited data at byte 0");
}

TEST_CASE("a value that its field cannot hold is refused") {
  check_refused("08 8080808008", errc::out_of_range,
                "plain: expected a number from -2147483648 to 2147483647, found 2147483648 at byte 1");
  check_refused("68 02", errc::unknown_name, "hue: unknown enum number 2 at byte 1");
  check_refused("72 03 010203", errc::shape_mismatch, "pair: expected 2 values, found another at byte 4");
  check_refused("72 01 01", errc::shape_mismatch,
                "pair: expected 2 values, found 1 in the message at byte 0");
}

TEST_CASE("nesting stops at the limit") {
  const tenon::read_options three{.unknown = tenon::unknown::ignore, .limits = {.depth = 3}};
  const auto parse = [&](const std::string& bytes) { return tenon::pb::parse<sample>(bytes, three); };
  CHECK(parse(tenon::pb::to_string(nested(3))) == nested(3));
  CHECK(testing::error_of([&] { return parse(tenon::pb::to_string(nested(4))); }).code() == errc::limit);
  CHECK(testing::error_of([&] { return parse(hex("a306 a306 a306 a306")); }).code() == errc::limit);
}

TEST_CASE("nesting past the limit is refused on a small stack, by each way down") {
  const auto around = [](std::string_view tag, const std::string& content) {
    std::array<char, tenon::detail::longest_varint> length{};
    return hex(tag).append(length.data(), tenon::detail::put_varint(length.data(), content.size())) + content;
  };
  std::array<std::string, 5> inputs;
  for (int level = 0; level < 110; ++level) {
    inputs = {around("0a", inputs[0]), around("12", inputs[1]), around("12", inputs[2]) + hex("0a00"),
              around("1a", hex("0a00") + around("12", inputs[3])), around("22", inputs[4])};
  }
  for (const std::string& input : inputs) CHECK(is_too_deep_on_small_stack<nest>(input));
  CHECK(is_too_deep_on_small_stack<tenon::graph_def>(
      testing::read_file(testing::source("tests/pb/fixtures/too_deep.pb"))));
}

TEST_CASE("an array's values may lie in several records") {
  CHECK(parsed("70 01 08 05 72 01 02").pair == std::array<std::uint8_t, 2>{1, 2});
  check_refused("70 01 72 00 70 8002", errc::out_of_range,
                "pair[1]: expected a number from 0 to 255, found 256 at byte 5");
}

TEST_CASE("an error in a list gives the index over all its records") {
  check_refused("20 01 08 01 22 06 02 8080808008", errc::out_of_range,
                "packed[2]: expected a number from -2147483648 to 2147483647, found 2147483648 at byte 7");
  check_refused("8201 02 01 02", errc::out_of_range,
                "flags[1]: expected a number from 0 to 1, found 2 at byte 4");
}

TEST_CASE("the fields after the 64th are remembered too") {
  namespace detail = tenon::detail;
  const detail::message_layout layout{std::vector<detail::field_schema>(130)};
  std::vector<detail::wire::put_off_record> put_off;
  detail::wire::open_message message(layout, nullptr, {}, put_off);
  for (const detail::field_schema& field : layout.fields) {
    CHECK(message.meet(field, nullptr));
    CHECK(!message.meet(field, nullptr));
  }
}

TEST_CASE("damaged bytes give a value that can be written, or an error") {
  const std::string good = hex("08 9601 1a 04 0801 1007 22 02 0102 52 04 0801 1003 62 00 7a 04 72020102");
  std::mt19937 random(6);
  int accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string bytes = good;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    std::string again;
    try {
      again = tenon::pb::to_string(tenon::pb::parse<sample>(bytes));
    } catch (const tenon::error& failure) {
      REQUIRE(testing::contains(failure.what(), "at byte "));
      continue;
    }
    REQUIRE(tenon::pb::to_string(tenon::pb::parse<sample>(again)) == again);
    ++accepted;
  }
  CHECK(accepted > 100);
}

TEST_CASE("files are written and read, and errors name them") {
  const testing::scratch_folder folder;
  tenon::pb::write(folder / "a.pb", sample{.plain = 3});
  CHECK(tenon::pb::read<sample>(folder / "a.pb").plain == 3);
  const auto pointer = folder.file("b.pb", "version https://git-lfs.github.com/spec/v1\n");
  const tenon::error failure = testing::error_of([&] { return tenon::pb::read<sample>(pointer); });
  CHECK(failure.code() == errc::wrong_format);
  CHECK(failure.where().file == pointer.string());
}

TEST_CASE("progress rises to the size of the input and can cancel") {
  const std::string bytes =
      tenon::pb::to_string(sample{.children = std::vector(8, sample{.text = std::string(100'000, 'x')})});
  std::vector<std::uint64_t> seen;
  const auto watch = [&](const tenon::progress& now) { seen.push_back(now.done); };
  CHECK(tenon::pb::parse<sample>(bytes, {.progress = watch}).children.size() == 8);
  CHECK(seen.size() > 2);
  CHECK(std::ranges::is_sorted(seen));
  CHECK(seen.back() == bytes.size());
  const auto stop = [](const tenon::progress& now) { return now.done == 0; };
  CHECK(testing::error_of([&] { return tenon::pb::parse<sample>(bytes, {.progress = stop}); }).code() ==
        errc::cancelled);
}
