#pragma once

#include <deque>

#include "format/document.h"
#include "stream/spool.h"

namespace profilt {

/// Profiles that are a step in a larger job, all kept in one spool.
class Drafts {
 public:
  explicit Drafts(ThreadBudget& threads) : threads_(threads) {}

  /// Reads all of `json`. The result lives as long as this does.
  const Document& add(Source& json);

 private:
  class Window final : public Seekable {
   public:
    Window(const Spool& spool, std::uint64_t begin)
        : spool_(spool), begin_(begin), size_(spool.size() - begin) {}

    [[nodiscard]] SourcePtr open(std::uint64_t begin, std::uint64_t end) const override {
      return spool_.open(begin_ + begin, begin_ + std::min(end, size_));
    }

   private:
    const Spool& spool_;
    std::uint64_t begin_;
    std::uint64_t size_;
  };

  ThreadBudget& threads_;
  Spool spool_;
  std::deque<Window> windows_;
  std::deque<Document> documents_;
};

}  // namespace profilt
