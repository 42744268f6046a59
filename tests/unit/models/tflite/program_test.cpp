#include <tenon/tflite.hpp>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ops.hpp"
#include "support.hpp"

namespace {

using words = std::vector<std::string>;

tenon::tflite::program<lite::ops> program_of(const std::string& name,
                                             const tenon::tflite::read_options& options = {}) {
  return tenon::tflite::read<lite::ops>(fixture(name), options);
}

words keys_of(const auto& ends) {
  words keys;
  for (const auto& end : ends) keys.push_back(end.key);
  return keys;
}

words names_of(const auto& steps) {
  words names;
  for (const auto& step : steps) names.push_back(step.name);
  return names;
}

}  // namespace

TEST_CASE("a program has the keys and the order of its signature") {
  const auto program = program_of("signatures/model");
  CHECK(keys_of(program.inputs) == words{"context", "query"});
  CHECK(keys_of(program.outputs) == words{"classes", "embedding", "score"});
  CHECK(names_of(program.outputs) == words{"PartitionedCall:0", "PartitionedCall:1", "PartitionedCall:2"});
  CHECK(program.inputs[1].name == "serving_default_query:0");
  CHECK(program.inputs[1].shape == std::vector<std::int64_t>{2, 6});
  CHECK(program.tensor_at(program.outputs[0].from).shape == std::vector<std::int64_t>{2, 3});
  CHECK(std::get<lite::gelu>(program.steps[1].op).approximate);
  CHECK(!std::get<lite::gelu>(program.steps[3].op).approximate);
  CHECK(!std::get<lite::fully_connected>(program.steps[2].op).bias);
  CHECK(keys_of(program.signatures) == words{"serving_default", "summarize"});
  CHECK(program.signatures[1].outputs == words{"summary"});
  CHECK(program.description == "MLIR Converted.");
  CHECK(program.metadata.at(0).name == "min_runtime_version");
  CHECK(program.metadata[0].bytes.size() == 16);
}

TEST_CASE("another signature is chosen by its key") {
  const auto program = program_of("signatures/model", {.signature = "summarize"});
  CHECK(keys_of(program.outputs) == words{"summary"});
  CHECK(program.steps.size() == 5);
  CHECK(testing::contains(
      testing::message_of([] { return program_of("signatures/model", {.signature = "train"}); }),
      R"(no signature has the key "train"; the model has "serving_default", "summarize")"));
}

TEST_CASE("a graph is cut at the tensors that are named") {
  const auto program = program_of("signatures/model", {.inputs = {"shared/MatMul"}, .outputs = {"classes"}});
  CHECK(keys_of(program.inputs) == words{"shared/MatMul"});
  CHECK(program.steps.size() == 3);
  CHECK(program.constants.size() == 2);
  CHECK(testing::contains(
      testing::message_of([] { return program_of("signatures/model", {.outputs = {"clases"}}); }),
      "did you mean \"classes\""));
}

TEST_CASE("subgraphs have their indices in the file") {
  const auto program = program_of("control-flow/model");
  const auto& loop = std::get<lite::loop>(program.steps[0].op);
  CHECK((loop.cond_subgraph_index == 3 && loop.body_subgraph_index == 4 && loop.results.count == 3));
  CHECK(names_of(program.subgraphs[3].steps) == words{"while/Less"});
  CHECK(program.subgraphs[4].inputs.size() == 3);
  CHECK(program.subgraphs[1].steps.size() == 2);
  CHECK(std::get<lite::fully_connected>(program.steps[1].op).x.from == tenon::edge{program.steps[0].node, 2});
  CHECK(program_of("control-flow/model", {.limits = {.depth = 3}}).steps.size() == 2);
  CHECK(testing::error_of([] { return program_of("control-flow/model", {.limits = {.depth = 2}}); }).code() ==
        tenon::errc::limit);
}

TEST_CASE("ops are put in order, and those without outputs are kept") {
  CHECK(names_of(program_of("unsorted").steps) == words{"a", "b", "ASSIGN_VARIABLE#2"});
  CHECK(names_of(program_of("unsorted", {.outputs = {"a"}}).steps) == words{"a", "ASSIGN_VARIABLE#2"});
}

TEST_CASE("a broken graph gets a located error") {
  const auto fails = [](const char* name, tenon::errc code, std::string_view text) {
    CAPTURE(name);
    const tenon::error failure = testing::error_of([&] { return program_of(name); });
    CHECK(failure.code() == code);
    CHECK(failure.where().file == tenon::detail::path_text(fixture(name)));
    CHECK_MESSAGE(testing::contains(failure.what(), text), failure.what());
  };
  fails("cycle", tenon::errc::cycle, "operators[0] -> operators[1] -> operators[0]");
  fails("two_writers", tenon::errc::duplicate, "subgraphs[0].operators[1]: operators[0] writes tensor 1 too");
  fails("written_input", tenon::errc::duplicate, "operators[0] writes to input 0");
  fails("no_writer", tenon::errc::missing, "tensor 2, \"b\", has no data");
  fails("bad_index", tenon::errc::out_of_range, "subgraphs[0].operators[0]: there is no tensor 3");
  fails("recursive", tenon::errc::cycle, "a: subgraph 0 calls itself");
  fails("no_subgraph", tenon::errc::out_of_range, "a: there is no subgraph 1");
  fails("constants", tenon::errc::unsupported, "sparse: it is sparse");
  fails("custom-op/model", tenon::errc::unknown_name, "unknown op \"Cumprod\" (custom, node \"Cumprod\")");
}

TEST_CASE("constants are views, at any address, and keep a file open") {
  const std::string shifted = ' ' + testing::read_file(fixture("signatures/model"));
  const auto program = tenon::tflite::read_bytes<lite::ops>(std::string_view(shifted).substr(1));
  const tenon::stored_view& borrowed = program.constants.at(0).value;
  const auto* first = reinterpret_cast<const char*>(borrowed.bytes.data());
  CHECK((first > shifted.data() && first < shifted.data() + shifted.size()));
  const tenon::stored_view kept = program_of("signatures/model").constants.at(0).value;
  CHECK(values_of(kept) == values_of(borrowed));
}

TEST_CASE("the progress callback can cancel") {
  const auto stop = [](const tenon::progress& now) { return now.done != now.total; };
  CHECK(testing::error_of([&] { return program_of("unsorted", {.progress = stop}); }).code() ==
        tenon::errc::cancelled);
}

TEST_CASE("a damaged file is read or refused, and never overrun") {
  const std::string whole = testing::read_file(fixture("options"));
  std::mt19937 random(1);
  std::size_t refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::vector<char> bytes(whole.begin(), whole.end() - (round % 3 == 0 ? round : 0));
    for (int i = 0; i < 4; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    try {
      const auto program =
          tenon::tflite::read_bytes<lite::ops>(bytes, {.outputs = {"map", "plain", "decoded"}});
      for (const auto& output : program.outputs) CHECK(output.from.node < program.node_count);
    } catch (const tenon::error&) {
      ++refused;
    }
  }
  CHECK((refused > 0 && refused < 300));
}

TEST_CASE("the corpus's broken files fail where they are broken" * testing::needs_corpus()) {
  const auto broken = [](const std::string& name) {
    return testing::corpus("tflite/broken") / (name + ".tflite");
  };
  CHECK(testing::error_of([&] { return tenon::tflite::open(broken("cut")); }).code() ==
        tenon::errc::truncated);
  CHECK(!tenon::tflite::open(broken("short_buffer")).find("arith.constant10")->unreadable.empty());
  CHECK(!tenon::tflite::open(broken("offset_past_end")).find("conv/Conv2D")->unreadable.empty());
  for (const auto& entry : tenon::tflite::open(broken("tensor_index")).entries())
    CHECK(entry.unreadable.empty());
  const auto path_of = [&](const std::string& name) {
    return testing::error_of([&] { return tenon::tflite::read<lite::ops>(broken(name)); }).where().path;
  };
  CHECK(path_of("tensor_index") == "subgraphs[0].operators[1]");
  CHECK(path_of("short_buffer").ends_with(".arith.constant10"));
  CHECK(path_of("offset_past_end").ends_with(".conv/Conv2D"));
}
