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
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "../support/heap_meter.hpp"
#include "../support/small_graph.hpp"
#include "../support/timing.hpp"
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

void add(const std::string& name, std::function<void()> task) {
  benchmark::RegisterBenchmark(name, [run = std::move(task)](benchmark::State& state) {
    while (state.KeepRunning()) run();
  })->Unit(benchmark::kMillisecond);
}

void add_parse_alone(const std::string& name, const std::string& text) {
  benchmark::RegisterBenchmark(name, [&text](benchmark::State& state) {
    while (state.KeepRunning()) {
      auto graph = tenon::pbtxt::parse<tenon::graph_def>(text);
      state.PauseTiming();
      graph = {};
      state.ResumeTiming();
    }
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

  [[nodiscard]] double milliseconds(const std::string& name) const {
    return timing::median(samples.at(name));
  }

  std::map<std::string, std::vector<double>> samples;
};

collector run_registered() {
  collector times;
  benchmark::RunSpecifiedBenchmarks(&times);
  benchmark::ClearRegisteredBenchmarks();
  return times;
}

void print_row(const char* what, const char* unit, double ours, double theirs) {
  std::printf("  %-10s tenon %8.4g %s   libprotobuf %8.4g %s   ratio %5.2f\n", what, ours, unit, theirs, unit,
              theirs / ours);
}

void compare(const char* what, std::function<void()> ours, std::function<void()> theirs) {
  add("tenon", std::move(ours));
  add("libprotobuf", std::move(theirs));
  const collector times = run_registered();
  print_row(what, "ms", times.milliseconds("tenon"), times.milliseconds("libprotobuf"));
}

double megabytes(std::size_t size) { return static_cast<double>(size) / 1e6; }

void measure(const std::string& name, const std::string& text) {
  std::printf("%s, %.1f MB\n", name.c_str(), megabytes(text.size()));
  compare("parse", [&] { parse_with_tenon(text); }, [&] { parse_with_peer(text); });
  print_row("peak heap", "MB", megabytes(peak_heap([&] { parse_with_tenon(text); })),
            megabytes(peak_heap([&] { parse_with_peer(text); })));

  protobuf::Arena arena;
  const peer::Graph& theirs = peer_parse(text, arena);
  const auto ours = tenon::pbtxt::parse<tenon::graph_def>(text);
  if (tenon::pbtxt::to_string(ours) != peer_print(theirs)) throw std::runtime_error("the outputs differ");
  compare(
      "print", [&] { timing::keep(tenon::pbtxt::to_string(ours)); },
      [&] { timing::keep(peer_print(theirs)); });

  const std::string nodes = tenon::pbtxt::to_string(tenon::graph_def{.node = ours.node});
  std::string tenfold;
  for (int copy = 0; copy < 10; ++copy) tenfold += nodes;
  add("once", [&] { parse_with_tenon(nodes); });
  add("tenfold", [&] { parse_with_tenon(tenfold); });
  add_parse_alone("once alone", nodes);
  add_parse_alone("tenfold alone", tenfold);
  const collector times = run_registered();
  std::printf("  10 times the input takes %.1f times as long to parse, and %.1f to parse and free\n",
              times.milliseconds("tenfold alone") / times.milliseconds("once alone"),
              times.milliseconds("tenfold") / times.milliseconds("once"));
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

  std::printf("libprotobuf %d\n", GOOGLE_PROTOBUF_VERSION);
  if (std::ifstream file(count > 1 ? rest[1] : ""); file) {
    measure(std::filesystem::path(rest[1]).stem(), {std::istreambuf_iterator<char>(file), {}});
  } else {
    std::puts("skipped: the real graph is not on this machine");
  }
  const std::string small = small_graph([](const auto& graph) { return tenon::pbtxt::to_string(graph); });
  std::printf("a graph of %zu bytes\n", small.size());
  compare("parse", [&] { parse_with_tenon(small); }, [&] { parse_with_peer(small); });
  measure("tensor_content", frozen_graph(storage::tensor_content, 20'000'000));
  measure("float_val", frozen_graph(storage::float_val, 20'000'000));
}
