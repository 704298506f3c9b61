#include "stream/read_ahead.h"

#include <algorithm>

namespace profilt {

std::size_t ReadAhead::read(std::span<char> buffer) {
  const std::lock_guard reading(reading_);
  if (spool_ && spool_offset_ == spool_->size()) spool_.reset();
  const std::size_t count = spool_ ? spool_->read_at(spool_offset_, buffer) : read_source(buffer);
  if (count == 0 && fault_) std::rethrow_exception(fault_);
  spool_offset_ += count;

  const std::lock_guard listing(listing_);
  if (count > 0) waiting_.emplace_back(buffer.data(), count);
  return count;
}

std::size_t ReadAhead::read_source(std::span<char> buffer) try {
  return fault_ ? 0 : source_.read(buffer);
} catch (...) {
  fault_ = std::current_exception();
  return 0;
}

void ReadAhead::pass(std::size_t size) {
  const std::lock_guard listing(listing_);
  while (size > 0) {
    const std::size_t count = std::min(size, waiting_.front().size());
    size -= count;
    waiting_.front().remove_prefix(count);
    if (waiting_.front().empty()) waiting_.pop_front();
  }
}

void ReadAhead::peek(const std::function<bool(std::string_view)>& look) {
  const std::scoped_lock lock(reading_, listing_);
  if (!std::all_of(waiting_.begin(), waiting_.end(), look)) return;
  if (!spool_) {
    spool_ = std::make_unique<Spool>();
    spool_offset_ = 0;
  }
  const Buffer buffer(1 << 16);
  for (std::uint64_t offset = spool_offset_;;) {
    const bool is_new = offset == spool_->size();
    const std::string_view piece(
        buffer.span().data(), is_new ? read_source(buffer.span()) : spool_->read_at(offset, buffer.span()));
    if (is_new) spool_->append(piece);
    offset += piece.size();
    if (piece.empty() || !look(piece)) return;
  }
}

}  // namespace profilt
