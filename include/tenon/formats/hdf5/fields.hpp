#pragma once

// Checked access to the structures of an HDF5 file. Their layouts are those of the HDF5 File Format
// Specification, version 3.0.

#include <tenon/base/compiler.hpp>
#include <tenon/base/error.hpp>
#include <tenon/base/limits.hpp>
#include <tenon/formats/hdf5/checksums.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace tenon::detail::h5 {

inline constexpr std::uint64_t no_address = ~std::uint64_t{0};

/// Ends the message about any feature that h5py uses only when it is asked to.
inline constexpr std::string_view rewrite_advice =
    "; copy the datasets to a new file with h5py's default settings, as in `new[name] = old[name][()]`";

TENON_COLD inline error damage(std::string_view what, std::string_view complaint) {
  return {errc::syntax, text_from({"the HDF5 file is damaged: ", what, " ", complaint})};
}

TENON_COLD inline error checksum_failure(std::string_view what) {
  return damage(what, "fails its checksum; .skip_checksums reads it anyway");
}

/// Takes the fields of one structure in turn. `what` names it for errors, as in "a group's heap".
class fields {
 public:
  fields(std::string_view bytes, std::string_view what) : rest_(bytes), what_(what) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::string_view bytes(std::uint64_t count) {
    if (count > rest_.size()) refuse("ends too soon");
    const std::string_view taken(rest_.data(), static_cast<std::size_t>(count));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  /// Also skips the padding to a multiple of eight bytes, which the last field may lack.
  std::string_view padded_bytes(std::uint64_t count) {
    const std::string_view taken = bytes(count);
    bytes(std::min(rest_.size(), (8 - taken.size() % 8) % 8));
    return taken;
  }

  /// Little-endian, of at most eight bytes.
  TENON_ALWAYS_INLINE std::uint64_t number(std::size_t width) {
    std::uint64_t value = 0;
    std::memcpy(&value, bytes(width).data(), width);
    return value;
  }

  void expect(std::string_view signature) {
    if (bytes(signature.size()) != signature) refuse("is not where its address leads");
  }

 private:
  [[noreturn]] TENON_COLD void refuse(const char* complaint) const { throw damage(what_, complaint); }

  std::string_view rest_;
  std::string_view what_;
};

inline std::string_view before_nul(std::string_view text) { return text.substr(0, text.find('\0')); }

/// The bytes that a file's addresses refer to. It also limits the total work of one pass, because structures
/// can point to each other any number of times.
class address_space {
 public:
  address_space(std::string_view bytes, const limits& bounds, bool skip_checksums)
      : bytes_(bytes),
        limit_(header_allowance(bounds, bytes.size(), growth)),
        skip_checksums_(skip_checksums) {}

  [[nodiscard]] std::string_view bytes_at(std::uint64_t address, std::uint64_t size,
                                          std::string_view what) const {
    if (address > bytes_.size() || size > bytes_.size() - address) refuse_address(address, what);
    return {bytes_.data() + address, static_cast<std::size_t>(size)};
  }

  /// The same for a structure that is about to be read through.
  fields visit(std::uint64_t address, std::uint64_t size, std::string_view what) {
    const std::string_view found = bytes_at(address, size, what);
    charge(found.size());
    return {found, what};
  }

  /// The same for one of the newer structures, whose `size` bytes are followed by a checksum. The fields
  /// start after the signature.
  fields visit_checked(std::uint64_t address, std::uint64_t size, std::string_view signature,
                       std::string_view what) {
    fields found = visit(address, size, what);
    const std::string_view whole = found.rest();
    found.expect(signature);
    verify(whole, fields(bytes_at(address + size, 4, what), what).number(4), what);
    return found;
  }

  void verify(std::string_view structure, std::uint64_t checksum, std::string_view what) const {
    if (!skip_checksums_ && lookup3(structure) != checksum) throw checksum_failure(what);
  }

  /// Counts bytes that are read or allocated against the limits.
  void charge(std::size_t size) {
    constexpr std::uint64_t most_passes = 64;
    charged_ += size;
    if (charged_ > limit_) throw past_limit("the size of the HDF5 file's index", "header_bytes", limit_);
    if (charged_ / most_passes > bytes_.size())
      throw damage("its structures", "lead to each other over and over");
  }

 private:
  /// A small dataset takes some 330 bytes of the file, and is charged about twice that.
  static constexpr std::uint64_t growth = 4;

  [[noreturn]] TENON_COLD void refuse_address(std::uint64_t address, std::string_view what) const {
    throw damage(what,
                 text_from({"at address ", address, " passes the end of its ", bytes_.size(), " bytes"}));
  }

  std::string_view bytes_;
  std::uint64_t limit_;
  bool skip_checksums_;
  std::uint64_t charged_ = 0;
};

}  // namespace tenon::detail::h5
