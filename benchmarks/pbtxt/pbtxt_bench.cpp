// Protobuf text beside libprotobuf's TextFormat with generated classes and an Arena.
// Usage: pbtxt_bench [REAL_GRAPH] [Google Benchmark's flags]

#include <tenon/graph.hpp>
#include <tenon/pbtxt.hpp>

#include <benchmark/benchmark.h>
#include <google/protobuf/arena.h>
#include <google/protobuf/text_format.h>
#include <graph.pb.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iterator>
#include <list>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "../support/timing.hpp"
#include "heap_meter.hpp"
#include "inputs.hpp"

namespace {

namespace protobuf = google::protobuf;

const peer::Graph& peer_parse(const std::string& text, protobuf::Arena& arena) {
  auto* graph = protobuf::Arena::Create<peer::Graph>(&arena);
  if (!protobuf::TextFormat::ParseFromString(text, graph))
    throw std::runtime_error("libprotobuf refuses an input");
  return *graph;
}

std::string peer_print(const peer::Graph& graph) {
  std::string text;
  if (!protobuf::TextFormat::PrintToString(graph, &text))
    throw std::runtime_error("libprotobuf cannot print");
  return text;
}

/// A parse is timed with the freeing of its result.
void parse_with_tenon(const std::string& text) { timing::keep(tenon::pbtxt::parse<tenon::graph_def>(text)); }

void parse_with_peer(const std::string& text) {
  protobuf::Arena arena;
  timing::keep(peer_parse(text, arena));
}

struct input {
  input(std::string label, std::string content) : name(std::move(label)), text(std::move(content)) {
    if (tenon::pbtxt::to_string(ours) != peer_print(theirs))
      throw std::runtime_error(name + ": the outputs differ");
    const std::string nodes = tenon::pbtxt::to_string(tenon::graph_def{.node = ours.node});
    for (int copy = 0; copy < 10; ++copy) tenfold += nodes;
  }

  std::string name;
  std::string text;
  std::string tenfold;
  protobuf::Arena arena;
  tenon::graph_def ours = tenon::pbtxt::parse<tenon::graph_def>(text);
  const peer::Graph& theirs = peer_parse(text, arena);
};

void add(const std::string& name, std::function<void()> task) {
  benchmark::RegisterBenchmark(name, [run = std::move(task)](benchmark::State& state) {
    while (state.KeepRunning()) run();
  })->Unit(benchmark::kMillisecond);
}

/// Keeps the processor time of each repetition.
struct collector : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration)
        samples[run.run_name.function_name].push_back(run.GetAdjustedCPUTime());
    }
  }

  double milliseconds(const std::string& name) {
    return samples.contains(name) ? timing::median(samples[name]) : 0;
  }

  std::map<std::string, std::vector<double>> samples;
};

void report(const input& one, collector& times) {
  const auto megabytes = [](std::size_t size) { return static_cast<double>(size) / 1e6; };
  const auto row = [](const char* what, const char* unit, double ours, double theirs) {
    std::printf("  %-10s tenon %8.2f %s   libprotobuf %8.2f %s   ratio %5.2f\n", what, ours, unit, theirs,
                unit, theirs / ours);
  };
  const auto time = [&](const char* task) { return times.milliseconds(one.name + task); };
  std::printf("%s, %.1f MB\n", one.name.c_str(), megabytes(one.text.size()));
  row("parse", "ms", time("/parse/tenon"), time("/parse/peer"));
  row("print", "ms", time("/print/tenon"), time("/print/peer"));
  row("peak heap", "MB", megabytes(peak_heap([&] { parse_with_tenon(one.text); })),
      megabytes(peak_heap([&] { parse_with_peer(one.text); })));
  std::printf("  10 times the input takes %.1f times as long\n",
              time("/tenfold/tenon") / time("/parse/tenon"));
}

}  // namespace

int main(int count, char** arguments) {
  std::vector<std::string> flags{arguments[0], "--benchmark_repetitions=9", "--benchmark_min_time=0.1s",
                                 "--benchmark_enable_random_interleaving=true"};
  flags.insert(flags.end(), arguments + 1, arguments + count);
  std::vector<char*> rest(flags.size());
  std::ranges::transform(flags, rest.begin(), [](std::string& flag) { return flag.data(); });
  count = static_cast<int>(rest.size());
  benchmark::Initialize(&count, rest.data());

  std::list<input> inputs;
  if (std::ifstream file(count > 1 ? rest[1] : ""); file) {
    inputs.emplace_back(std::filesystem::path(rest[1]).stem(),
                        std::string(std::istreambuf_iterator<char>(file), {}));
  } else {
    std::puts("skipped: the real graph is not on this machine");
  }
  inputs.emplace_back("tensor_content", frozen_graph(storage::tensor_content, 20'000'000));
  inputs.emplace_back("float_val", frozen_graph(storage::float_val, 20'000'000));

  for (const input& one : inputs) {
    add(one.name + "/parse/tenon", [&] { parse_with_tenon(one.text); });
    add(one.name + "/parse/peer", [&] { parse_with_peer(one.text); });
    add(one.name + "/print/tenon", [&] { timing::keep(tenon::pbtxt::to_string(one.ours)); });
    add(one.name + "/print/peer", [&] { timing::keep(peer_print(one.theirs)); });
    add(one.name + "/tenfold/tenon", [&] { parse_with_tenon(one.tenfold); });
  }
  collector times;
  benchmark::RunSpecifiedBenchmarks(&times);
  std::printf("libprotobuf %d\n", GOOGLE_PROTOBUF_VERSION);
  for (const input& one : inputs) report(one, times);
}
