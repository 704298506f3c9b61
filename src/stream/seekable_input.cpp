// A gzip stream can be entered only where an inflater's state was saved. A fixed number of such marks is
// kept, close together around where reading goes on and further apart elsewhere, so going back costs a small
// part of the distance whatever the size of the file. Spooling all of the contents would need as much room
// in TMPDIR, so only the blocks that a reader asks for are spooled.

#include "stream/seekable_input.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <mutex>

#include "stream/gzip.h"
#include "stream/pipeline.h"

namespace profilt {
namespace {

constexpr std::size_t kBlockSize = PipelineOptions::kUsualChunk;
constexpr std::size_t kCachedBlocks = 16;
constexpr std::size_t kMaxMarks = 64;

/// Within about this many blocks of where reading goes on, marks are evenly spaced.
constexpr double kNearby = 128;

struct Block {
  std::uint64_t number;
  Buffer buffer{kBlockSize};
  std::string_view bytes;
};

/// The blocks and marks that readers leave for each other.
class Trail {
 public:
  using Mark = std::shared_ptr<const GzipMark>;

  Trail() { marks_[0] = std::make_shared<GzipMark>(); }

  std::shared_ptr<const Block> find(std::uint64_t number) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(blocks_.begin(), blocks_.end(),
                                    [&](const auto& block) { return block->number == number; });
    if (found == blocks_.end()) return nullptr;
    std::rotate(found, found + 1, blocks_.end());
    return blocks_.back();
  }

  /// The last mark up to block `number`, and the block that it starts.
  std::pair<std::uint64_t, Mark> mark_before(std::uint64_t number) {
    const std::lock_guard lock(mutex_);
    return *std::prev(marks_.upper_bound(number));
  }

  void add(std::shared_ptr<const Block> block) {
    const std::lock_guard lock(mutex_);
    if (blocks_.size() == kCachedBlocks) blocks_.pop_front();
    blocks_.push_back(std::move(block));
  }

  void add(std::uint64_t number, GzipMark start) {
    const std::lock_guard lock(mutex_);
    marks_[number] = std::make_shared<GzipMark>(std::move(start));
    if (marks_.size() > kMaxMarks) marks_.erase(least_missed(number));
  }

  /// Where there is no room, the marks serve as well.
  void spool(std::uint64_t number, std::string_view bytes) {
    const std::lock_guard lock(mutex_);
    const std::uint64_t begin = spool_.size();
    if (!spooled_.contains(number) && spool_.append_if_room(bytes)) spooled_[number] = {begin, spool_.size()};
  }

  /// As Source::read, unless that block is not in the spool.
  std::optional<std::size_t> read_spooled(std::uint64_t offset, std::span<char> buffer) {
    const std::lock_guard lock(mutex_);
    const auto block = spooled_.find(offset / kBlockSize);
    if (block == spooled_.end()) return std::nullopt;
    const auto [begin, end] = block->second;
    const std::uint64_t start = begin + offset % kBlockSize;
    if (start >= end) return 0;
    return spool_.read_at(start, buffer.first(std::min<std::uint64_t>(buffer.size(), end - start)));
  }

 private:
  [[nodiscard]] std::uint64_t least_missed(std::uint64_t here) const {
    std::pair<double, std::uint64_t> least(HUGE_VAL, 0);
    for (auto mark = std::next(marks_.begin()); std::next(mark) != marks_.end(); ++mark) {
      if (mark->first == here) continue;
      const auto gap = static_cast<double>(std::next(mark)->first - std::prev(mark)->first);
      const double distance = std::abs(static_cast<double>(mark->first) - static_cast<double>(here));
      least = std::min(least, {gap / (distance + kNearby), mark->first});
    }
    return least.second;
  }

  std::mutex mutex_;
  std::deque<std::shared_ptr<const Block>> blocks_;  // The one used last comes last.
  std::map<std::uint64_t, Mark> marks_;
  Spool spool_;
  std::map<std::uint64_t, std::pair<std::uint64_t, std::uint64_t>> spooled_;  // Where each block lies there.
};

class Reader final : public Source {
 public:
  Reader(Input& input, Trail& trail, std::uint64_t offset) : input_(input), trail_(trail), offset_(offset) {}

  std::size_t read(std::span<char> buffer) override {
    if (has_ended_) return 0;
    const std::optional<std::size_t> spooled = trail_.read_spooled(offset_, buffer);
    const std::size_t count = spooled ? *spooled : read_inflated(buffer);
    offset_ += count;
    return count;
  }

 private:
  std::size_t read_inflated(std::span<char> buffer) {
    const std::uint64_t number = offset_ / kBlockSize;
    // Inflating is the one step that threads cannot share, so a pipeline's takes no copy and fewer marks.
    if (gzip_ && offset_ == next_block_ * kBlockSize && buffer.size() == kBlockSize) {
      const std::size_t count = gzip_->fill(buffer).size();
      if (count == kBlockSize && ++next_block_ % 4 == 0) trail_.add(next_block_, gzip_->mark());
      has_ended_ = count < kBlockSize;
      return count;
    }
    if (!block_ || block_->number != number) block_ = trail_.find(number);
    if (!block_) inflate_until(number);
    std::string_view rest =
        block_->bytes.substr(std::min<std::size_t>(block_->bytes.size(), offset_ % kBlockSize));
    return move_bytes(rest, buffer);
  }

  void inflate_until(std::uint64_t number) {
    if (const auto [start, mark] = trail_.mark_before(number); !gzip_ || start > next_block_) {
      gzip_ = std::make_unique<GzipSource>(input_.stored(mark->offset), *mark);
      next_block_ = start;
    }
    while (next_block_ <= number) {
      const auto block = std::make_shared<Block>(Block{next_block_++});
      block->bytes = gzip_->fill(block->buffer.span());
      trail_.add(block_ = block);
      trail_.add(next_block_, gzip_->mark());
    }
  }

  Input& input_;
  Trail& trail_;
  std::uint64_t offset_;
  std::shared_ptr<const Block> block_;
  std::unique_ptr<GzipSource> gzip_;
  std::uint64_t next_block_ = 0;
  bool has_ended_ = false;
};

class SeekableInput final : public Seekable {
 public:
  explicit SeekableInput(Input& input) : input_(input) {}

  [[nodiscard]] SourcePtr open(std::uint64_t begin, std::uint64_t end) const override {
    return first_bytes(
        input_.gzipped() ? std::make_unique<Reader>(input_, trail_, begin) : input_.stored(begin),
        end - begin);
  }

  [[nodiscard]] bool is_compressed() const override { return input_.gzipped(); }

  void keep(std::uint64_t offset, std::string_view bytes) const override {
    if (is_compressed()) trail_.spool(offset / kBlockSize, bytes);
  }

 private:
  Input& input_;
  mutable Trail trail_;
};

}  // namespace

std::unique_ptr<Seekable> seekable(Input& input) { return std::make_unique<SeekableInput>(input); }

}  // namespace profilt
