// The wire format beside libprotobuf with generated classes.
// Usage: wire_bench GRAPH.pb

#include <tenon/graph.hpp>
#include <tenon/pb.hpp>

#include <google/protobuf/arena.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <graph.pb.h>
#include <support/small_graph.hpp>
#include <support/timing.hpp>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

namespace {

std::string deterministic_bytes(const peer::Graph& graph) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream stream(&bytes);
    google::protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    timing::keep(graph.SerializeToCodedStream(&coded));
  }
  return bytes;
}

void parse_with_arena(const std::string& bytes) {
  google::protobuf::Arena arena;
  timing::keep(google::protobuf::Arena::Create<peer::Graph>(&arena)->ParseFromString(bytes));
}

}  // namespace

int main(int count, char** arguments) {
  std::ifstream file(count == 2 ? arguments[1] : "", std::ios::binary);
  if (!file) {
    std::puts("skipped: no graph to read");
    return 77;
  }
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  const auto ours = tenon::pb::parse<tenon::graph_def>(bytes);
  peer::Graph theirs;
  if (!theirs.ParseFromString(bytes) || deterministic_bytes(theirs) != tenon::pb::to_string(ours)) {
    std::puts("the two libraries disagree");
    return 1;
  }

  const std::string small = small_graph([](const auto& graph) { return tenon::pb::to_string(graph); });

  // Each parse includes freeing what it made. Samples are long, since malloc leaves work to the next task.
  const auto seconds =
      timing::median_seconds({
                                 [&] { timing::keep(tenon::pb::parse<tenon::graph_def>(bytes)); },
                                 [&] { timing::keep(peer::Graph().ParseFromString(bytes)); },
                                 [&] { parse_with_arena(bytes); },
                                 [&] { timing::keep(tenon::pb::to_string(ours)); },
                                 [&] { timing::keep(deterministic_bytes(theirs)); },
                                 [&] { timing::keep(tenon::graph_def(ours)); },
                                 [&] { timing::keep(tenon::pb::parse<tenon::graph_def>(small)); },
                                 [&] { parse_with_arena(small); },
                             },
                             {.rounds = 21, .sample_seconds = 0.03});
  const auto row = [&](const char* task, std::size_t own, std::size_t peer) {
    std::printf("%-42s %8.4f %12.4f %7.2fx\n", task, seconds[own] * 1e3, seconds[peer] * 1e3,
                seconds[peer] / seconds[own]);
  };
  std::printf("%-42s %8s %12s %8s\n", "milliseconds", "tenon", "libprotobuf", "speed");
  row("parse", 0, 1);
  row("parse, peer with an Arena (target: 1.5x)", 0, 2);
  row("write, deterministic (target: 1.2x)", 3, 4);
  row("only copying the structs; Arena", 5, 2);
  row("parse 200 bytes; Arena", 6, 7);
}
