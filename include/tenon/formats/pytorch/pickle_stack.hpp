#pragma once

#include <tenon/base/limits.hpp>
#include <tenon/formats/pytorch/pickle_input.hpp>
#include <tenon/formats/pytorch/pickle_object.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

namespace tenon::detail::pickle {

/// An unpickler's stack, marks and memo. It owns all objects in one flat list, so freeing them needs no
/// recursion, however deeply they nest.
class stack {
 public:
  stack(const input& in, const limits& bounds)
      : in_(in),
        header_bytes_(bounds.header_bytes),
        pushes_left_(std::min<std::uint64_t>(bounds.header_bytes / bytes_for_a_push, UINT32_MAX)) {}
  stack(const stack&) = delete;
  stack& operator=(const stack&) = delete;

  opcode running = opcode::none;
  /// A call was made only for what it does, as by a `state_setter`. The objects do not show that.
  bool dropped_a_call = false;

  /// For the next pickle. The objects stay.
  void restart() {
    items_.clear();
    marks_.clear();
    memo_.clear();
  }

  [[nodiscard]] std::size_t object_count() const { return objects_.size(); }

  object& make(kind which) {
    object& made = objects_.emplace_back();
    made.kind = which;
    made.made_by = running;
    made.number = static_cast<std::uint32_t>(objects_.size() - 1);
    return made;
  }

  void push(object& item) {
    count_push();
    items_.push_back(&item);
  }

  object& push_new(kind which) {
    push(make(which));
    return *items_.back();
  }

  /// The object under the top `count`.
  object& below(std::size_t count) {
    require(count + 1);
    return *items_[items_.size() - count - 1];
  }

  object& top() { return below(0); }

  object& pop() {
    object& item = top();
    items_.pop_back();
    return item;
  }

  void move_top(std::size_t count, std::vector<const object*>& to) {
    require(count);
    if (to.empty()) to.reserve(count);
    for (std::size_t i = items_.size() - count; i < items_.size(); ++i) to.push_back(items_[i]);
    items_.resize(items_.size() - count);
  }

  void mark() {
    count_push();
    marks_.push_back(items_.size());
  }

  /// Removes the last mark, and gives the count of objects above it.
  std::size_t unmark() {
    if (marks_.empty()) throw in_.malformed("lacks a MARK");
    const std::size_t count = above_mark();
    marks_.pop_back();
    return count;
  }

  /// Drops the top object or mark.
  void discard() {
    if (above_mark() == 0) return void(unmark());
    if (pop().kind == kind::call) dropped_a_call = true;
  }
  void discard_marked() { items_.resize(items_.size() - unmark()); }

  /// Picklers number their slots in order, so a slot that is far ahead could only waste memory.
  void remember(std::size_t slot) {
    constexpr std::size_t leeway = 1U << 16U;
    // The sum is over all the pickles of a file, which may be many.
    if (slot > memo_.size()) skipped_slots_ += std::min(slot - memo_.size(), SIZE_MAX / 2);
    if (skipped_slots_ > objects_.size() + leeway) throw in_.malformed("skips too many slots of its memo");
    if (slot >= memo_.size()) memo_.resize(slot + 1);
    memo_[slot] = &top();
  }

  void remember_next() { remember(memo_.size()); }

  void recall(std::size_t slot) {
    if (slot >= memo_.size() || memo_[slot] == nullptr)
      throw in_.malformed("reads a slot of its memo that was never set");
    push(*memo_[slot]);
  }

 private:
  /// One byte of a pickle can make an object, so each push also counts against the limit.
  static constexpr std::size_t bytes_for_a_push = 64;

  void count_push() {
    if (pushes_left_ == 0) refuse_push();
    --pushes_left_;
  }

  [[noreturn]] TENON_COLD void refuse_push() const {
    throw past_limit("the size of the pickle's objects", "header_bytes", header_bytes_);
  }

  [[nodiscard]] std::size_t above_mark() const {
    return items_.size() - (marks_.empty() ? 0 : marks_.back());
  }

  void require(std::size_t count) const {
    if (above_mark() < count) throw in_.malformed("takes more from its stack than is there");
  }

  const input& in_;
  std::uint64_t header_bytes_;
  std::uint64_t pushes_left_;
  std::size_t skipped_slots_ = 0;
  std::deque<object> objects_;
  std::vector<object*> items_;
  std::vector<std::size_t> marks_;
  std::vector<object*> memo_;
};

}  // namespace tenon::detail::pickle
