#pragma once

#include <tenon/base/progress.hpp>

#include <cstddef>
#include <string_view>

namespace tenon::detail {

/// Reports progress in elements.
class element_progress {
 public:
  element_progress(const progress_callback& callback, std::string_view stage)
      : callback_(callback), now_{stage} {}

  void expect(std::size_t elements) { now_.total += elements; }
  void start() const { callback_(now_); }
  void finish(std::size_t elements) {
    now_.done += elements;
    callback_(now_);
  }

 private:
  const progress_callback& callback_;
  progress now_;
};

}  // namespace tenon::detail
