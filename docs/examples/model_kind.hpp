#pragma once

#include <tenon/config.hpp>

#include <filesystem>
#include <locale>
#include <string>

enum class model_kind { graph, layers, other };

inline std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) letter = std::tolower(letter, std::locale::classic());
  return extension;
}

/// Whether the extension is that of a graph and of nothing else.
inline bool has_graph_extension(const std::filesystem::path& path) {
  const std::string extension = lower_case_extension(path);
  return extension == ".pb" || extension == ".pbtxt" || extension == ".prototxt";
}

/// By the extension, and for JSON by its keys.
inline model_kind kind_of(const std::filesystem::path& path) {
  if (has_graph_extension(path)) return model_kind::graph;
  if (lower_case_extension(path) != ".json") return model_kind::other;
  try {
    const tenon::config root = tenon::json::read(path);
    const tenon::config& model = root.contains("modelTopology") ? root["modelTopology"] : root;
    for (const char* key : {"class_name", "config", "model_config"}) {
      if (model.contains(key)) return model_kind::layers;
    }
    const bool graph = model.contains("node") || model.contains("library") || model.contains("versions");
    return graph ? model_kind::graph : model_kind::other;
  } catch (const tenon::error&) {
    return model_kind::other;  // Whichever reader gets the file will say what is wrong with it.
  }
}
