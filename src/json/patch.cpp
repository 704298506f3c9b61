#include "json/patch.h"

#include <algorithm>

namespace profilt::json {
namespace {

class Patched final : public Source {
 public:
  Patched(SourcePtr source, Patches edits) : source_(std::move(source)), edits_(std::move(edits)) {
    std::sort(edits_.begin(), edits_.end(), [](const Patch& a, const Patch& b) { return a.begin < b.begin; });
  }

  std::size_t read(std::span<char> buffer) override {
    while (inserting_.empty()) {
      if (next_ == edits_.size()) return source_->read(buffer);
      const Patch& edit = edits_[next_];
      if (offset_ < edit.begin) return read_until(edit.begin, buffer);
      while (offset_ < edit.end) {
        if (read_until(edit.end, buffer) == 0) return 0;
      }
      inserting_ = edit.text;
      ++next_;
    }
    return move_bytes(inserting_, buffer);
  }

 private:
  std::size_t read_until(std::uint64_t limit, std::span<char> buffer) {
    const std::size_t count =
        source_->read(buffer.first(std::min<std::uint64_t>(buffer.size(), limit - offset_)));
    offset_ += count;
    return count;
  }

  SourcePtr source_;
  Patches edits_;
  std::size_t next_ = 0;
  std::uint64_t offset_ = 0;
  std::string_view inserting_;
};

}  // namespace

SourcePtr patch(SourcePtr source, Patches edits) {
  return edits.empty() ? std::move(source) : std::make_unique<Patched>(std::move(source), std::move(edits));
}

}  // namespace profilt::json
