#pragma once

// What `torch.export.save` writes: a zip archive with one folder. For each program, a JSON file in
// `data/weights/` and one in `data/constants/` describe tensors, whose storages lie beside them. Before
// PyTorch 2.9, the weights and the constants were each a checkpoint within the archive.

#include <tenon/codecs/json/view.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/pytorch/listing.hpp>
#include <tenon/formats/pytorch/read.hpp>
#include <tenon/formats/pytorch/zip_form.hpp>
#include <tenon/formats/renamed_file.hpp>
#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/reader.hpp>
#include <tenon/params/index/names.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::checkpoint {

/// By the numbers of `torch.export`'s `ScalarType`.
inline std::optional<dtype> exported_dtype(std::size_t number) {
  constexpr auto types = std::to_array<std::pair<std::size_t, dtype>>({{1, dtype::uint8},
                                                                       {2, dtype::int8},
                                                                       {3, dtype::int16},
                                                                       {4, dtype::int32},
                                                                       {5, dtype::int64},
                                                                       {6, dtype::float16},
                                                                       {7, dtype::float32},
                                                                       {8, dtype::float64},
                                                                       {10, dtype::complex64},
                                                                       {11, dtype::complex128},
                                                                       {12, dtype::boolean},
                                                                       {13, dtype::bfloat16},
                                                                       {28, dtype::uint16},
                                                                       {29, dtype::float8_e4m3},
                                                                       {30, dtype::float8_e5m2},
                                                                       {31, dtype::float8_e4m3fnuz},
                                                                       {32, dtype::float8_e5m2fnuz},
                                                                       {33, dtype::float8_e8m0},
                                                                       {34, dtype::uint32},
                                                                       {35, dtype::uint64}});
  for (const auto& [known, type] : types) {
    if (known == number) return type;
  }
  return std::nullopt;
}

inline json_view exported_field(const json_view& owner, std::string_view key) {
  const std::optional<json_view> found = json_object(owner).find(key);
  if (!found) throw error(errc::missing, {"missing field ", quote(key)});
  return *found;
}

/// A number, or `{"as_int": NUMBER}`.
inline std::size_t exported_size(const json_view& value) {
  const json_view number = value.is_object() ? exported_field(value, "as_int") : value;
  const std::optional<std::size_t> size = integer_key<std::size_t>(number.text());
  if (!size) throw number.unexpected("a size");
  return *size;
}

inline extents exported_sizes(const json_view& meta, std::string_view key) {
  extents sizes;
  for (const json_view& item : json_object(meta).list(key)) sizes.push_back(exported_size(item));
  return sizes;
}

/// `storage` is the size of the member `key`.
inline tensor_record exported_tensor(const json_view& meta, std::string_view key, std::size_t storage) {
  constexpr std::size_t strided = 7;
  if (json_object(meta).list("sizes").size() > max_rank) return {.unreadable = "it has more than 16 axes"};
  tensor_record record;
  record.shape = exported_sizes(meta, "sizes");
  const std::size_t number = exported_size(exported_field(meta, "dtype"));
  const std::optional<dtype> type = exported_dtype(number);
  record.type = type.value_or(dtype::float32);
  if (!type) {
    record.unreadable = text_from({"it has torch.export's dtype number ", number});
  } else if (exported_size(exported_field(meta, "layout")) != strided) {
    record.unreadable = "it is sparse; call to_dense() on it in PyTorch before exporting";
  } else if (storage == 0 && element_count(record.shape) != 0) {
    record.unreadable = "it was exported without its elements, as a fake tensor is";
  } else {
    record.storage = {.key = key, .type = dtype::uint8, .count = storage, .view_count = storage};
    record.strides = exported_sizes(meta, "strides");
    record.offset = exported_size(exported_field(meta, "storage_offset"));
    if (record.strides.size() != record.shape.size())
      throw bad_record(text_from({"gives the shape ", record.shape, " the strides ", record.strides}));
  }
  return record;
}

class export_form {
 public:
  export_form(const stored_file& file, const open_options& options)
      : store_(std::make_shared<checkpoint_store>(file)),
        archive_(store_->zip.emplace(file, options.limits, options.skip_checksums).archive()),
        options_(options),
        bounds_(options.limits) {
    bounds_.header_bytes = header_allowance(bounds_, file.bytes().size());
    if (archive_.members().empty()) return;
    const std::string_view first = archive_.members().front().name;
    folder_ = first.substr(0, first.find('/') + 1);
    for (const zip_member& member : archive_.members()) {
      const std::string_view inner = member.name.substr(member.name.find('/') + 1);
      if (inner == "archive_format") folder_ = member.name.substr(0, member.name.size() - inner.size());
    }
  }

  weight_file open() {
    const std::vector<std::string> programs = programs_with("_weights_config.json");
    if (programs.empty()) return open_checkpoints();
    weight_index index{.file = store_->file.name(), .store = store_};
    store_->byte_order = byte_order_in(archive_, folder_, bounds_);
    listing entries(index, *store_, bounds_);
    entries.use(zip_storages(archive_, ""));
    for (const std::string& program : programs) {
      const std::string prefix = programs.size() == 1 ? "" : program + '.';
      add_tensors(entries, "weights", program, prefix);
      add_tensors(entries, "constants", program, prefix);
    }
    entries.separate_names();
    return file_of(std::move(index));
  }

 private:
  /// The names that come before `ending` in the folder of weights.
  [[nodiscard]] std::vector<std::string> programs_with(std::string_view ending) const {
    const std::string start = folder_ + "data/weights/";
    std::vector<std::string> names;
    for (const zip_member& member : archive_.members()) {
      if (!member.name.starts_with(start) || !member.name.substr(start.size()).ends_with(ending)) continue;
      names.emplace_back(member.name.substr(start.size(), member.name.size() - start.size() - ending.size()));
    }
    return names;
  }

  /// `part` is "weights" or "constants". The constants are not in the state dict, so they are incidental.
  void add_tensors(listing& entries, std::string_view part, const std::string& program,
                   const std::string& prefix) {
    const std::string folder = text_from({folder_, "data/", part, "/"});
    const zip_member* const config = archive_.find(text_from({folder, program, "_", part, "_config.json"}));
    if (config == nullptr) return;
    work_.spend(config->size);
    std::string inflated;
    const json_view tensors =
        exported_field(json_view::of(header_in(archive_, *config, bounds_, inflated), bounds_), "config");
    if (!tensors.is_object()) throw tensors.unexpected("an object");
    const zip_storages storages(archive_, folder);
    const std::vector<json_view> parts = tensors.parts();
    for (std::size_t i = 0; i < parts.size(); i += 2) {
      const std::string name = prefix + parts[i].string();
      work_.spend(folder.size() + name.size() + sizeof(weight_entry));
      located_in({.path = name}, [&] {
        const std::string key = json_object(parts[i + 1]).string("path_name");
        if (std::optional<tensor_record> record = record_of(parts[i + 1], key, storages))
          entries.add_record(name, std::move(*record), storages).incidental = part == "constants";
      });
    }
  }

  /// Nothing for a constant that is no tensor.
  static std::optional<tensor_record> record_of(const json_view& payload, const std::string& key,
                                                const storage_table& storages) {
    if (exported_field(payload, "use_pickle").text() == "true") {
      if (key.find("_obj_") != std::string::npos) return std::nullopt;
      return tensor_record{.unreadable = "it is of a subclass of tensors, which torch.export pickles"};
    }
    const std::optional<storage_place> storage = storages.find(key);
    if (!storage) throw bad_record(text_from({"lacks the storage ", quote(key)}), errc::missing);
    return exported_tensor(exported_field(payload, "tensor_meta"), key, storage->size);
  }

  weight_file open_checkpoints() {
    const std::vector<std::string> programs = programs_with(".pt");
    const std::string program = programs.size() == 1 ? programs[0] + ".pt" : "";
    const zip_member* const weights = first_of(
        {folder_ + "data/weights/" + program, "serialized_state_dict.pt", "serialized_state_dict.json"});
    if (weights == nullptr || programs.size() > 1) {
      throw error(errc::unsupported,
                  "this archive does not hold the weights of one program, as torch.export.save writes them");
    }
    renamed_file joined(store_->file.name());
    joined.add_all(checkpoint_in(*weights));
    const zip_member* const constants = first_of(
        {folder_ + "data/constants/" + program, "serialized_constants.pt", "serialized_constants.json"});
    if (constants != nullptr) joined.add_all(checkpoint_in(*constants), true);
    return joined.finish();
  }

  [[nodiscard]] const zip_member* first_of(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      if (const zip_member* const member = archive_.find(name); member != nullptr && !name.ends_with('/'))
        return member;
    }
    return nullptr;
  }

  /// It has CRCs of its own, so a stored one is not read here.
  [[nodiscard]] weight_file checkpoint_in(const zip_member& member) const {
    if (member.size == 0) return weight_file();
    const std::string& name = store_->file.name();
    if (member.is_stored())
      return open_pytorch(stored_file::in_memory(archive_.packed(member), name, store_), options_);
    const auto inflated = std::make_shared<std::string>();
    const std::string_view bytes = zip_contents(archive_, member, *inflated);
    return open_pytorch(stored_file::in_memory(bytes, name, inflated), options_);
  }

  std::shared_ptr<checkpoint_store> store_;
  const zip_archive& archive_;
  const open_options& options_;
  limits bounds_;
  allowance work_{limits_for_pickle(options_.limits, store_->file.bytes().size())};
  std::string folder_;
};

}  // namespace tenon::detail::checkpoint
