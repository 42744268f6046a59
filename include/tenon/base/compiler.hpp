#pragma once

// How the engines are compiled. `NAME.hpp` declares their entry points, and includes their definitions from
// `NAME.ipp` unless the program compiles those once.

#include <tenon/version.hpp>

#ifdef TENON_SEPARATE_COMPILATION

/// Marks an entry point, in its declaration and its definition. The tag gives it a symbol of its own, so that
/// the linker never takes it for the header-only function of the same name.
#define TENON_DECL [[gnu::abi_tag("compiled")]]
#define TENON_DEFINE_ON_USE(name, ...) TENON_DECL __VA_ARGS__

#else

#define TENON_DECL inline

/// Defines an entry point whose templates are costly. An inline function instantiates them even if nothing
/// calls it. A friend of a class template does not, and is still an ordinary function.
/// GCC 12 rejects local variables in such a friend, so a longer body goes in a function template.
#define TENON_DEFINE_ON_USE(name, ...) \
  template <class>                     \
  struct name##_definition {           \
    friend __VA_ARGS__                 \
  };                                   \
  static_assert(sizeof(name##_definition<void>) != 0);

#endif

/// For a function with many callers, whose copies would take longer to compile than they save.
/// GCC warns of it on an inline function that is also declared elsewhere, so not with `TENON_DECL`.
#define TENON_NOINLINE [[gnu::noinline]]

/// For a function that runs only on the way to an error: it is compiled small, and kept out of its callers.
#define TENON_COLD [[gnu::cold]]
