// Pickles that no library would write.

#include <tenon/formats/pytorch/pickle_input.hpp>
#include <tenon/io/zip/writer.hpp>
#include <tenon/pytorch.hpp>

#include <cstdint>
#include <string>

#include "unit/params/weights/support.hpp"

using namespace testing;
using namespace std::string_literals;
using tenon::errc;

namespace {

/// A checkpoint with `pickle`, and the storage "0" of four floats.
tenon::weight_file open_pickle(const std::string& pickle, const tenon::limits& limits = {}) {
  const scratch_folder folder;
  tenon::detail::zip_writer archive(folder / "x.pt");
  archive.add("x/data.pkl", [&](const auto& put) { put("\x80\2" + pickle + '.'); });
  archive.add("x/data/0", [&](const auto& put) { put(std::string(16, '\0')); });
  archive.commit();
  return tenon::pytorch::open(folder / "x.pt", {.limits = limits});
}

tenon::error error_for(const std::string& pickle, const tenon::limits& limits = {}) {
  return error_of([&] { return open_pickle(pickle, limits); });
}

std::string decimal(std::int64_t number) { return 'I' + std::to_string(number) + '\n'; }

std::string times(std::size_t count, const std::string& text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

/// `shape` and `strides` push integers. `more` follows the hooks.
std::string tensor(const std::string& shape = "K\4", const std::string& strides = "K\1",
                   const std::string& more = "") {
  return "ctorch._utils\n_rebuild_tensor_v2\n((U\7storagectorch\nFloatStorage\nU\0010U\3cpuK\4tQ" +
         decimal(0) + '(' + shape + "t(" + strides + "t\x89}" + more + "tR";
}

/// A NumPy array of `count` bytes, as protocol 2 writes it.
std::string byte_array(std::int64_t count, const std::string& text) {
  std::string length;
  tenon::detail::append_little_endian(length, text.size(), 4);
  return "cnumpy.core.multiarray\n_reconstruct\n)R(K\1" + decimal(count) + "\x85" +
         "cnumpy\ndtype\nU\2u1\x85R\x89" + "c_codecs\nencode\nX" + length + text + "U\6latin1\x86Rtb";
}

/// Each of `levels` tuples holds the one before it twice.
std::string doubled(const std::string& leaf, std::size_t levels) { return leaf + times(levels, "2\x86"); }

}  // namespace

TEST_CASE("an integer keeps its value up to 64 bits, signed or not") {
  using namespace tenon::detail::pickle;
  const auto is = [](const std::string& bytes, kind expected, std::uint64_t bits) {
    return binary_integer(bytes).kind == expected && binary_integer(bytes).bits == bits;
  };
  CHECK(is("", kind::integer, 0));
  CHECK(is("\xFF\0"s, kind::integer, 255));
  CHECK(is("\xFF\xFF", kind::integer, UINT64_MAX));
  CHECK(is("\0\xFF"s, kind::integer, UINT64_MAX - 255));
  CHECK(is("\0\0\0\0\0\0\0\x80"s, kind::integer, std::uint64_t{1} << 63U));
  CHECK(is("\0\0\0\0\0\0\0\x80\0"s, kind::large_integer, std::uint64_t{1} << 63U));
  CHECK(is("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F\xFF", kind::huge_integer, INT64_MAX));
  CHECK(is("\0\0\0\0\0\0\0\0\1"s, kind::huge_integer, 0));
}

TEST_CASE("a call is only described, and tensors among its arguments are listed") {
  const scratch_folder folder;
  const std::string command = "touch " + (folder / "ran").string();
  const auto file =
      open_pickle("cos\nsystem\nU"s + static_cast<char>(command.size()) + command + tensor() + "\x86R");
  CHECK(names_in(file) == names{"1"});
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a malformed pickle is an error that says how") {
  const auto says = [](const std::string& pickle, const char* words) {
    CAPTURE(words);
    CHECK(contains(error_for(pickle).message(), words));
  };
  says("", "more from its stack");
  says("N(\x85", "more from its stack");
  says("t", "lacks a MARK");
  says("h\5", "never set");
  says("Nr\xFF\xFF\xFF\xFF", "too many slots");
  says(")Na", "cannot hold them");
  says("}(Nu", "key without a value");
  says("NNR", "no tuple");
  says("NN\x93", "no text");
  says("}Nb", "state");
  says("I1x\n", "malformed integer");
  says("Vtext\n", "protocol 0");
  says("\x80\6", "newer than 5");
  says("\xFF", "unknown opcode 255");
  says("X\xFF\xFF\xFF\x7F", "truncated");
}

TEST_CASE("a storage's key that is too long is called so") {
  std::string pickle = tensor();
  pickle.replace(pickle.find("U\0010"), 3, "X\1\1\0\0"s + std::string(257, 'k'));
  CHECK(error_for(pickle).code() == errc::limit);
}

TEST_CASE("an extent or a stride past 32 bits is not cut down to one that fits") {
  const errc code = sizeof(std::size_t) == 4 ? errc::limit : errc::out_of_range;
  CHECK(error_for(tensor(decimal(0x1'0000'0004))).code() == code);
  CHECK(error_for(tensor("K\4", decimal(0x1'0000'0001))).code() == code);
}

TEST_CASE("a tensor must lie within its storage") {
  CHECK(error_for(tensor("K\5")).code() == errc::out_of_range);
  CHECK(error_for(tensor("K\3", "K\2")).code() == errc::out_of_range);
  CHECK(error_for(tensor("K\2", decimal(-1))).code() == errc::out_of_range);
  CHECK(error_for(tensor("K\5", decimal(std::int64_t{1} << 62U))).code() == errc::limit);
  CHECK(error_for(tensor("K\2K\2", "K\1")).code() == errc::syntax);
  CHECK(error_for(replaced(tensor(), "cpuK\4", "cpuK\5")).code() == errc::syntax);
  CHECK(error_for(replaced(tensor(), "U\0010", "U\0011")).code() == errc::missing);
}

TEST_CASE("a tensor that the pickle would alter in an unknown way is never taken as stored") {
  CHECK(error_for(tensor("K\4", "K\1", "}U\4zero\x88s")).code() == errc::unsupported);
  CHECK_FALSE(open_pickle(tensor() + ")b").entries()[0].unreadable.empty());
  CHECK(contains(open_pickle(tensor(times(17, "K\1"), times(17, "K\1"))).entries()[0].unreadable, "16 axes"));
}

TEST_CASE("the tensor and parameter classes of early versions are read") {
  const std::string early = replaced(
      replaced(tensor(), "torch._utils\n_rebuild_tensor_v2\n", "torch\nFloatTensor\n)R"), "\x89}tR", "tb");
  CHECK(read_all(open_pickle(early))[0].shape() == tenon::extents{4});
  CHECK(read_all(open_pickle("ctorch.nn.parameter\nParameter\n" + early + "\x85R"))[0].size() == 4);
}

TEST_CASE("a module's plain attributes are no entries, but its packed weights are") {
  const std::string state =
      "}(U\13_parameters}U\10_modules}U\5plain" + tensor() + "U\16_packed_params" + tensor() + "\x85u";
  CHECK(names_in(open_pickle("cnet\nLinear\n)\x81" + state + 'b')) == names{"_packed_params.0"});
}

TEST_CASE("a container that holds itself is named once") {
  CHECK(names_in(open_pickle("]q\1h\1a" + tensor() + 'a')) == names{"1"});
}

TEST_CASE("nesting meets limits.depth, and a raised limit needs no stack") {
  const std::string nested = tensor() + times(200'000, "\x85");
  CHECK(contains(error_for(nested).message(), "limits.depth"));
  CHECK(open_pickle(nested, {.depth = 200'000, .header_bytes = UINT64_MAX}).entries().size() == 1);
  const std::string wrapped = times(9, "ctorch._utils\n_rebuild_parameter\n") + tensor() + times(9, "\x85R");
  CHECK(error_for(wrapped).code() == errc::limit);
}

TEST_CASE("names that double at each level meet limits.header_bytes") {
  CHECK(open_pickle(doubled(tensor(), 5)).entries().size() == 32);
  for (const std::string& leaf : {tensor(), "N"s, "}"s})
    CHECK(
        contains(error_for(doubled(leaf, 60), {.header_bytes = 1'000'000}).message(), "limits.header_bytes"));
}

TEST_CASE("a pickle's bytes and its objects meet limits.header_bytes") {
  CHECK(error_for("U\xC8" + std::string(200, 'a'), {.header_bytes = 200}).code() == errc::limit);
  CHECK(contains(error_for(times(1000, "]"), {.header_bytes = 2000}).message(), "objects"));
}

TEST_CASE("a NumPy array must have the bytes that its shape needs") {
  using bytes = std::vector<std::uint8_t>;
  CHECK(tensor_in<bytes>(open_pickle(byte_array(2, "a\xC3\xBF")), "tensor") == bytes{'a', 255});
  CHECK(open_pickle(byte_array(1'000'000'000'000, "ab")).entries().empty());
  for (const char* text : {"abc", "\xC3\xBF", "a\xC4\x80", "ab\xC3"})
    CHECK(error_of([&] { return read_all(open_pickle(byte_array(2, text))); }).code() == errc::syntax);
}

TEST_CASE("a NumPy array of 80 MB is within the default limits") {
  constexpr std::size_t size = 80'000'000;
  const auto file = open_pickle(byte_array(size, times(1000, times(size / 2000, "a\xC3\xBF"))));
  CHECK(file.entries().at(0).shape == tenon::extents{size});
}

TEST_CASE("a small pickle gains nothing from a large file around it") {
  const scratch_folder folder;
  tenon::detail::zip_writer archive(folder / "x.pt");
  archive.add("x/data.pkl", [](const auto& put) { put(times(1'600'000, "(") + "N."); });
  archive.add("x/data/0", [](const auto& put) { put(std::string(8'000'000, '\0')); });
  archive.commit();
  CHECK(contains(message_of([&] { return tenon::pytorch::open(folder / "x.pt"); }), "limits.header_bytes"));
}

TEST_CASE("zero strides and shared storages meet limits.constant_bytes") {
  CHECK(contains(error_for(tensor(decimal(1'000'000'000), decimal(0))).message(),
                 sizeof(std::size_t) == 8 ? "limits.constant_bytes" : "overflows"));
  CHECK(read_all(open_pickle(tensor(decimal(101), decimal(0)), {.constant_bytes = 400}))[0].size() == 101);
  CHECK(error_for(tensor(decimal(102), decimal(0)), {.constant_bytes = 400}).code() == errc::limit);
  CHECK(open_pickle(doubled(tensor(), 6), {.constant_bytes = 0}).entries().size() == 64);
  CHECK(error_for(doubled(tensor(), 12), {.constant_bytes = 0}).code() == errc::limit);
}
