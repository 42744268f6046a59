#pragma once

// Turns any name from a file into a C++ identifier.

#include <tenon/base/utf8.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace structs {

inline bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
inline bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool is_letter_or_digit(char letter) {
  return is_lower(letter) || is_upper(letter) || is_digit(letter);
}

using tenon::detail::lower_case;

/// Each word in these lists has a space on both sides.
inline constexpr std::string_view keywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t char8_t"
    " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false"
    " float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or"
    " or_eq private protected public register reinterpret_cast requires return short signed sizeof static"
    " static_assert static_cast struct switch template this thread_local throw true try typedef typeid"
    " typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq ";

/// Macros of the C library, POSIX, Windows and the compilers that `looks_like_macro` does not catch. A user
/// may define `generated` to rename the namespace.
inline constexpr std::string_view known_macros =
    " assert errno offsetof setjmp va_arg va_copy va_end va_start stdin stdout stderr math_errhandling linux"
    " unix i386 mips sun sparc major minor makedev alloca environ h_errno h_addr d_fileno sched_priority"
    " sa_handler sa_sigaction si_addr si_addr_lsb si_arch si_band si_call_addr si_fd si_int si_lower "
    "si_overrun"
    " si_pid si_pkey si_ptr si_status si_stime si_syscall si_timerid si_uid si_upper si_utime si_value"
    " sigev_notify_attributes sigev_notify_function st_atime st_ctime st_mtime L_ctermid L_cuserid L_tmpnam"
    " P_tmpdir M_Ef M_El I IN B0 near far pascal cdecl interface small hyper _cdecl _stdcall _fastcall"
    " _thiscall _environ _res generated ";

inline bool is_listed(std::string_view word, std::string_view list) {
  return word.find(' ') == std::string_view::npos &&
         list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

/// By convention, a name of three or more characters with no small letter belongs to the preprocessor.
inline bool looks_like_macro(std::string_view word) {
  bool capitals = false;
  bool small_letters = false;
  for (const char letter : word) {
    capitals = capitals || is_upper(letter);
    small_letters = small_letters || is_lower(letter);
  }
  for (const std::string_view family :
       {"M_1_", "M_2_", "M_L", "M_PI", "M_SQRT", "SYS_", "PRI", "SCN", "BOOST_"}) {
    if (word.starts_with(family)) return true;
  }
  return capitals && !small_letters && word.size() >= 3;
}

/// `name` itself if code can use it as it is, and otherwise something close: `class_`, `_0`, `conv_1d`.
inline std::string identifier(std::string_view name) {
  constexpr std::size_t longest = 100;
  std::string word;
  for (const char letter : name.substr(0, longest)) {
    if (is_letter_or_digit(letter)) {
      word += letter;
    } else if (!word.ends_with('_')) {  // Two underscores in a row are reserved.
      word += '_';
    }
  }
  if (word != name && word.ends_with('_')) word.pop_back();
  if (word.starts_with('_') && (word != name || word.size() == 1 || is_upper(word[1]))) word.erase(0, 1);
  if (word.empty()) return "unnamed";
  if (is_digit(word[0])) word.insert(0, "_");
  if (looks_like_macro(word)) word = lower_case(word);
  if (is_listed(word, keywords) || is_listed(word, known_macros)) word += '_';
  return word;
}

/// `LayerNorm` becomes `layer_norm`, `LSTMCell` becomes `lstm_cell`, and `Conv2D` becomes `conv2d`.
inline std::string snake_case(std::string_view name) {
  std::string words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool starts_word = i > 0 && is_upper(name[i]) &&
                             (is_lower(name[i - 1]) || (is_letter_or_digit(name[i - 1]) &&
                                                        i + 1 < name.size() && is_lower(name[i + 1])));
    if (starts_word) words += '_';
    words += name[i];
  }
  return lower_case(words);
}

/// `DenseBlock_12` becomes `dense_block`.
inline std::string stem_of(std::string_view name) {
  std::string stem = identifier(snake_case(name));
  stem.erase(stem.find_last_not_of("0123456789_") + 1);
  stem.erase(0, stem.find_first_not_of("0123456789_"));
  return stem;
}

/// Hands out identifiers, none of them twice.
class scope {
 public:
  scope() = default;
  /// `spell` takes the place of `identifier`.
  explicit scope(std::string (*spell)(std::string_view)) : spell_(spell) {}

  /// Keeps `word` from being handed out.
  void reserve(std::string_view word) { taken_.emplace(word); }

  [[nodiscard]] bool has(std::string_view word) const { return taken_.contains(word); }

  /// `identifier(name)`, with a number after it if that is taken.
  std::string add(std::string_view name) {
    std::string word = spell_(name);
    const std::string stem = word.ends_with('_') ? word : word + '_';
    while (!taken_.insert(word).second)
      word = spell_(stem.substr(0, 80) + std::to_string(++repeats_[stem] + 1));
    return word;
  }

  /// One identifier for each name. Names that need no change are served first, so they keep their spelling.
  std::vector<std::string> add_all(const std::vector<std::string>& names) {
    std::vector<std::string> words(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!has(names[i]) && spell_(names[i]) == names[i]) words[i] = add(names[i]);
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (words[i].empty()) words[i] = add(names[i]);
    }
    return words;
  }

 private:
  std::string (*spell_)(std::string_view) = &identifier;
  std::set<std::string, std::less<>> taken_;
  std::map<std::string, std::size_t> repeats_;
};

/// The scope of namespace `generated`, where a type must not hide a name that the header itself uses.
inline scope type_scope() {
  scope types;
  for (const char* word : {"std", "tenon", "load", "final", "override", "import", "module"})
    types.reserve(word);
  return types;
}

}  // namespace structs
