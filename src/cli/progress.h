#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace profilt::cli {

/// One line on the terminal at stderr. Work that ends quickly never shows it.
class ProgressBar {
 public:
  /// `total` is 0 if unknown.
  explicit ProgressBar(std::uint64_t total) : total_(total) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void advance(std::uint64_t bytes);
  void advance_to(std::uint64_t done) { advance(done > done_ ? done - done_ : 0); }

  /// Makes way for a message, until the next `advance`.
  void clear();

  /// "14.6 MB in 0.2 s"
  [[nodiscard]] std::string summary() const;

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }
  [[nodiscard]] std::string line() const;

  std::uint64_t total_;
  std::uint64_t done_ = 0;
  Clock::time_point start_ = Clock::now();
  double next_draw_ = 0.25;
  bool visible_ = false;
};

}  // namespace profilt::cli
