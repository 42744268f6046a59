#include <tenon/cli/inspect/schema_structs.hpp>
#include <tenon/cli/inspect/structs/proto.hpp>
#include <tenon/codecs/proto/loader.hpp>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

bool is_schema(const input_file& input) {
  using tenon::file_kind;
  const bool is_named_so = tenon::detail::extension_of(input.path()) == ".proto";
  return input.content() == file_kind::proto_schema ||
         (is_named_so && (input.content() == file_kind::unknown || input.content() == file_kind::empty ||
                          input.content() == file_kind::protobuf_text));
}

void print_schema_structs(const input_file& input, const std::vector<std::string>& import_folders) {
  std::vector<std::filesystem::path> folders(import_folders.size());
  std::transform(import_folders.begin(), import_folders.end(), folders.begin(), &path_from);
  std::cout << structs::proto::header_code(
      tenon::detail::proto::read_schema(input.path(), folders, input.limits()),
      path_text(input.path().filename()));
}
