// Opening the initializers of a 400 MB model, beside libprotobuf with generated classes and an Arena.

#include <tenon/params.hpp>

#include <google/protobuf/arena.h>
#include <onnx.pb.h>
#include <support/timing.hpp>
#include <sys/wait.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace {

/// The tensors of BERT-base with a smaller vocabulary: 12 layers of 6 matrices and 10 vectors.
bool write_model(const std::filesystem::path& path) {
  onnx_peer::ModelProto model;
  model.set_ir_version(10);
  model.add_opset_import()->set_version(21);
  const auto add = [&](const std::vector<std::int64_t>& dims) {
    const int number = model.graph().initializer_size();
    onnx_peer::TensorProto& tensor = *model.mutable_graph()->add_initializer();
    tensor.set_name("encoder.weight." + std::to_string(number));
    tensor.set_data_type(onnx_peer::TensorProto::FLOAT);
    tensor.mutable_dims()->Add(dims.begin(), dims.end());
    tensor.set_raw_data(
        std::string(4 * tenon::detail::element_count(tenon::extents(dims)), static_cast<char>(number)));
  };
  add({19'500, 768});
  for (int layer = 0; layer < 12; ++layer) {
    for (const std::int64_t width : {768, 768, 768, 768, 3072, 3072}) {
      add({768, width});
      add({width});
    }
    for (int norm = 0; norm < 4; ++norm) add({768});
  }
  std::ofstream file(path, std::ios::binary);
  return model.SerializeToOstream(&file);
}

const onnx_peer::GraphProto& parse(const std::filesystem::path& path, google::protobuf::Arena& arena) {
  auto* model = google::protobuf::Arena::Create<onnx_peer::ModelProto>(&arena);
  std::ifstream file(path, std::ios::binary);
  timing::keep(model->ParseFromIstream(&file));
  return model->graph();
}

bool agree(const std::filesystem::path& path) {
  google::protobuf::Arena arena;
  const onnx_peer::GraphProto& theirs = parse(path, arena);
  const tenon::weight_file ours = tenon::params::open(path);
  bool same = std::ssize(ours.entries()) == theirs.initializer_size();
  for (const onnx_peer::TensorProto& tensor : theirs.initializer()) {
    const tenon::stored_view view = ours.stored(tensor.name());
    same = same && view.shape == tenon::extents(tensor.dims()) &&
           std::string_view(reinterpret_cast<const char*>(view.bytes.data()), view.bytes.size()) ==
               tensor.raw_data();
  }
  return same;
}

/// The most that this process has had resident, mapped pages included.
double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  status >> kilobytes;
  return kilobytes * 1.024e-3;
}

}  // namespace

int main() {
  const auto path =
      std::filesystem::temp_directory_path() / ("tenon-bench-" + std::to_string(getpid()) + ".onnx");
  // In another process, so that making the model does not count as this one's memory.
  if (fork() == 0) _exit(write_model(path) ? 0 : 1);
  wait(nullptr);

  const auto ours = [&] { timing::keep(tenon::params::open(path)); };
  const auto theirs = [&] {
    google::protobuf::Arena arena;
    timing::keep(parse(path, arena));
  };
  const double before = peak_megabytes();
  ours();
  const double our_peak = peak_megabytes();
  theirs();
  const double their_peak = peak_megabytes();
  const auto seconds = timing::median_seconds({ours, theirs}, {.rounds = 7, .sample_seconds = 0.02});
  const bool same = agree(path);
  std::printf("a model of %.0f MB; the process starts with %.1f MB\n",
              static_cast<double>(std::filesystem::file_size(path)) / 1e6, before);
  std::filesystem::remove(path);

  std::printf("%-34s %8s %12s\n", "", "tenon", "libprotobuf");
  std::printf("%-34s %8.2f %12.2f %7.0fx\n", "milliseconds (target: 100x)", seconds[0] * 1e3,
              seconds[1] * 1e3, seconds[1] / seconds[0]);
  std::printf("%-34s %8.1f %12.1f\n", "MB resident (target: under 20)", our_peak, their_peak);
  if (!same) std::puts("the two libraries disagree");
  return same ? 0 : 1;
}
