#include <tenon/formats/any_format.hpp>
#include <tenon/npy.hpp>
#include <tenon/params/values/values.hpp>
#include <tenon/pytorch.hpp>

#include <cstddef>
#include <filesystem>
#include <string>

#include "unit/formats/npz/cases.hpp"

using namespace testing;
using tenon::errc;
namespace params = tenon::params;

namespace {

std::filesystem::path pickled(const std::string& name) {
  return source("tests/unit/formats/pickle/fixtures") / name;
}
std::filesystem::path torch_file(const std::string& name) {
  return source("tests/unit/formats/pytorch/fixtures") / name;
}

void check_sixes(const tenon::weight_file& file, const names& wanted) {
  for (const std::string& name : wanted) {
    CAPTURE(name);
    CHECK(tensor_in<tenon::tensor<float>>(file, name) == counting({2, 3}));
  }
}

tenon::error refusal_of_bytes(const std::string& bytes) {
  return error_of([&] { return read_all(params::open_bytes(bytes)); });
}

}  // namespace

TEST_CASE("a pickle's arrays are named by their paths, and its scalars are values") {
  for (const char* name : {"protocol0.pkl", "protocol2.pkl", "protocol5.pkl", "dict.npy"}) {
    CAPTURE(name);
    const tenon::weight_file file = params::open(pickled(name));
    CHECK(names_in(file) == names{"dense.w", "dense.f", "list.0", "list.1"});
    check_sixes(file, {"dense.w", "dense.f", "list.0"});
    CHECK(tensor_in(file, "list.1").shape() == tenon::extents{0, 3});
    CHECK_FALSE(file.entries()[0].incidental);
    CHECK(params::values<int>(file, {.prefix = "step"}) == 7);
    CHECK(tenon::detail::index_of(file).values->size() == 1);
  }
  CHECK(error_of([] { tenon::npy::read(pickled("dict.npy"), floats()); }).code() == errc::shape_mismatch);
}

TEST_CASE("pickles that follow each other count as a list") {
  check_sixes(params::open(pickled("several.pkl")), {"0", "1.w"});
}

TEST_CASE("Python 2's default protocol is read, also with CRLF and after several calls of dump") {
  const std::string lines =
      "(i__main__|Net|p1|(dp2|S'w'|p3|cnumpy.core.multiarray|_reconstruct|p4|(cnumpy|ndarray|p5|(I0|tS'b'|"
      "tRp6|"
      R"((I1|(L2L|tcnumpy|dtype|p7|(S'f4'|I0|I1|tRp8|(I3|S'<'|NNNI-1|I-1|I0|tbI00|S'\x00\x00\x80?\x00\x00 A'|)"
      R"(tbsS'rate'|F0.25|sS'name'|S"a'\\\n"|sVsame|g6|sb.)"
      "(dp1|Vmore|V\xE9\\u005c|s.";
  const scratch_folder folder;
  for (const std::string ending : {"\n", "\r\n"}) {
    std::string text;
    for (const char c : lines) text += c == '|' ? ending : std::string(1, c);
    const std::filesystem::path path = folder / (std::to_string(ending.size()) + ".pkl");
    write_file(path, text);
    const tenon::weight_file file = params::open(path);
    REQUIRE(names_in(file) == names{"0.w", "0.same"});
    CHECK(tensor_in<tenon::tensor<float>>(file, "0.same") == tenon::tensor<float>({2}, {1, 10}));
    CHECK(params::values<double>(file, {.prefix = "0.rate"}) == 0.25);
    CHECK(params::values<std::string>(file, {.prefix = "0.name"}) == "a'\\\n");
    CHECK(params::values<std::string>(file, {.prefix = "1.more"}) == "\xC3\xA9\\");
  }
  for (const char* bad : {"(S'\\'\nl.", "(S'\\x4'\nl.", "(S'a\nl.", "(V\\u12\nl.", "(F1x\nl.", "(lp-1\n."}) {
    CAPTURE(bad);
    write_file(folder / "bad.pkl", bad);
    CHECK(error_of([&] { return params::open(folder / "bad.pkl"); }).code() == errc::syntax);
  }
}

TEST_CASE("a pickled member's arrays stand in its place, and one without any is unreadable") {
  const tenon::weight_file file = params::open(pickled("members.npz"));
  CHECK(names_in(file) == names{"first", "tree.dense.w", "tree.dense.f", "tree.list.0", "tree.list.1",
                                "grid.0.1", "settings", "last"});
  check_sixes(file, {"first", "tree.dense.f", "grid.0.1", "last"});
  CHECK_FALSE(file.find("settings")->unreadable.empty());
  CHECK(params::values<double>(file, {.prefix = "settings.rate"}) == 0.5);
  CHECK(params::values<std::string>(file, {.prefix = "grid.1.0"}) == "text");
}

TEST_CASE("a pickle without arrays, or one that is cut short, is refused") {
  CHECK(contains(refusal_of_bytes("\x80\2cos\nsystem\nU\2ls\x85R.").message(), "holds no NumPy arrays"));
  const scratch_folder folder;
  write_file(folder / "cut.pkl", read_file(pickled("protocol5.pkl")).substr(0, 150));
  CHECK(error_of([&] { return params::open(folder / "cut.pkl"); }).code() == errc::truncated);
}

TEST_CASE("a torch.export archive of any age gives its weights and its constants") {
  for (const char* name : {"export.pt2", "export_2_8.pt2", "export_2_3.pt2"}) {
    CAPTURE(name);
    const tenon::weight_file file = tenon::pytorch::open(torch_file(name));
    REQUIRE(names_in(file) == names{"w", "part", "constant"});
    check_sixes(file, names_in(file));
    CHECK(file.entries()[1].dtype == tenon::dtype::bfloat16);
    CHECK_FALSE(file.entries()[1].incidental);
    CHECK(file.entries()[2].incidental);
  }
}

TEST_CASE("an exported tensor must lie in its storage") {
  const std::string whole = read_file(torch_file("export.pt2"));
  const std::string moved =
      replaced(whole, R"("storage_offset": {"as_int": 0})", R"("storage_offset": {"as_int": 1})");
  const tenon::error failure = error_of([&] { return params::open_bytes(moved, {.skip_checksums = true}); });
  CHECK(failure.code() == errc::out_of_range);
  CHECK(failure.where().path == "w");
  CHECK(refusal_of_bytes(whole.substr(0, whole.size() / 2)).code() == errc::truncated);
}

TEST_CASE("PyTorch's tar form gives its tensors, through views of storages too") {
  const tenon::weight_file file = params::open(torch_file("first_form.pth"));
  check_sixes(file, {"w"});
  CHECK(tensor_in<tenon::tensor<float>>(file, "turned") == tenon::tensor<float>({3, 2}, {0, 3, 1, 4, 2, 5}));
  CHECK(params::values<int>(file, {.prefix = "epoch"}) == 3);
  const std::string whole = read_file(torch_file("first_form.pth"));
  CHECK(refusal_of_bytes(whole.substr(0, whole.find("FloatStorage"))).code() == errc::truncated);
  CHECK(refusal_of_bytes(replaced(whole, "K\2K\1K\1K\6", "K\2K\1K\2K\6")).code() == errc::out_of_range);
}

TEST_CASE("each container of the corpus gives its answer" * needs_corpus()) {
  for (const tenon::config& each : cases_in("containers")) {
    const auto name = each.at("file").get<std::string>();
    CAPTURE(name);
    const auto open = [&] { return params::open(corpus("containers") / name); };
    if (each.at("expect") == "read") {
      check_answer(open(), corpus("containers") / each.at("answer").get<std::string>());
    } else {
      CHECK(contains(message_of([&] { return read_all(open()); }), " lzf,"));
    }
  }
}
