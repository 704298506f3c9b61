#include "stream/read_ahead.h"

#include <future>
#include <utility>

namespace profilt {
namespace {

class ReadAhead final : public Source {
 public:
  explicit ReadAhead(SourcePtr source) : source_(std::move(source)) { start(); }

  std::size_t read(std::span<char> buffer) override {
    if (pending_.empty() && next_.valid()) {
      pending_ = next_.get();
      std::swap(ready_, filling_);
      if (pending_.size() == kBlock) start();
    }
    return move_bytes(pending_, buffer);
  }

 private:
  static constexpr std::size_t kBlock = 2 << 20;

  void start() {
    next_ = std::async([this] { return source_->fill(filling_.span()); });
  }

  SourcePtr source_;
  Buffer ready_{kBlock};
  Buffer filling_{kBlock};
  std::string_view pending_;
  std::future<std::string_view> next_;  // Last, so that its thread ends before the rest is destroyed.
};

}  // namespace

SourcePtr read_ahead(SourcePtr source) { return std::make_unique<ReadAhead>(std::move(source)); }

}  // namespace profilt
