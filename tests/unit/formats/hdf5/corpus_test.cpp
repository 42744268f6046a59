#include <tenon/hdf5.hpp>

#include <nlohmann/json.hpp>

#include <filesystem>
#include <set>
#include <string>

#include "support.hpp"
#include "support/sha256.hpp"

using namespace testing;

namespace {

std::string spelled(const nlohmann::json& value) {
  if (!value.is_array()) return value.dump();
  std::string text = "[";
  for (const nlohmann::json& item : value) text += spelled(item) + ',';
  return text + ']';
}

/// Gives whether every dataset is readable.
bool check_answers(const tenon::weight_file& file, const nlohmann::json& answers) {
  std::vector<std::string> contents;
  std::vector<std::string> sums;
  for (const nlohmann::json& expected : answers.at("datasets")) {
    const std::string name = expected.at("name");
    CAPTURE(name);
    REQUIRE(file.find(name) != nullptr);
    if (!file.find(name)->unreadable.empty()) continue;
    const tenon::any_tensor values = tensor_in(file, name);
    CHECK(name_of(values.dtype()) == expected.at("dtype").get<std::string>());
    CHECK(values.shape() == expected.at("shape").get<std::vector<std::size_t>>());
    contents.emplace_back(static_cast<const char*>(values.data()), values.bytes().size());
    sums.push_back(expected.at("sha256").get<std::string>());
  }
  CHECK(sha256_of(contents) == sums);

  for (const auto& refused : answers.at("refuse").items())
    CHECK(error_of([&] { return tensor_in(file, refused.key()); }).code() == tenon::errc::unsupported);
  CHECK(file.entries().size() == answers.at("datasets").size() + answers.at("refuse").size());
  spelled_values attributes;
  for (const auto& owner : answers.at("attributes").items()) {
    for (const auto& attribute : owner.value().items())
      attributes[(owner.key() == "/" ? "" : owner.key() + '.') + attribute.key()] =
          spelled(attribute.value());
  }
  CHECK(attributes_in(file) == attributes);
  return contents.size() == answers.at("datasets").size();
}

}  // namespace

TEST_CASE("each HDF5 file of the corpus gives its answers, or names the feature in the way" *
          needs_corpus()) {
  const std::set<std::string> refused{"link-cycles"};
  const std::set<std::string> in_part{"compact", "latest", "v110", "lzf", "soft-links"};
  for (const auto& item : std::filesystem::directory_iterator(corpus("keras/hdf5"))) {
    if (item.path().extension() != ".json") continue;
    const std::string name = item.path().stem().string();
    CAPTURE(name);
    const auto open = [&] { return tenon::hdf5::open(item.path().parent_path() / (name + ".h5")); };
    if (refused.contains(name)) {
      CHECK(error_of(open).code() == (name == "link-cycles" ? tenon::errc::cycle : tenon::errc::unsupported));
    } else {
      CHECK(check_answers(open(), nlohmann::json::parse(read_file(item.path()))) != in_part.contains(name));
    }
  }
}

TEST_CASE("every dataset and attribute that Keras saved for the corpus is readable" * needs_corpus()) {
  std::size_t datasets = 0;
  for (const auto& item : std::filesystem::recursive_directory_iterator(corpus("keras/models"))) {
    const std::string extension = item.path().extension().string();
    if (!item.is_regular_file() || (extension != ".h5" && extension != ".hdf5" && extension != ".keras"))
      continue;
    CAPTURE(item.path());
    const tenon::weight_file file = tenon::hdf5::open(item.path());
    datasets += read_all(file).size();
    for (const auto& attribute : attributes_in(file))
      CHECK(attribute.second.find_first_of("\"[0123456789") == 0);
  }
  CHECK(datasets > 300);
}
