#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>

#include "stream/source.h"
#include "stream/spool.h"

namespace profilt {

/// Lets a pipeline's filter see what follows its chunk, even in a pipe. Until it does, nothing is copied: the
/// chunks that have been read since are still in their buffers, waiting for their turn.
class ReadAhead final : public Source {
 public:
  explicit ReadAhead(Source& source) : source_(source) {}

  /// What is read must stay in `buffer` until it has been passed.
  std::size_t read(std::span<char> buffer) override;

  /// Says that the next `size` bytes have been filtered.
  void pass(std::size_t size);

  /// Shows `look` what follows them, in pieces, while it returns true. What has not been read yet is spooled.
  /// A fault in reading it ends the pieces, and is thrown by `read` in its turn.
  void peek(const std::function<bool(std::string_view)>& look);

 private:
  std::size_t read_source(std::span<char> buffer);

  Source& source_;
  std::mutex reading_;  // Guards the source, the spool and the fault.
  std::unique_ptr<Spool> spool_;
  std::uint64_t spool_offset_ = 0;
  std::exception_ptr fault_;

  std::mutex listing_;  // Of its own, so that `pass` never waits for the source.
  std::deque<std::string_view> waiting_;
};

}  // namespace profilt
