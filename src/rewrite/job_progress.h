#pragma once

#include <cstdint>
#include <functional>
#include <mutex>

#include "stream/input.h"

namespace profilt {

// About how often each stage goes through a profile.
inline constexpr double kPassesToCheck = 1;
inline constexpr double kPassesToLookUp = 1;
inline constexpr double kPassesToWrite = 3;
inline constexpr double kPassesToFit = 10;

/// How far a job has come, over all its passes. Their number is only estimated, so progress slows down
/// rather than reach the end early, and never goes back. Threads may share one.
class JobProgress {
 public:
  /// Is told the part that is done, as that part of the input's size; for a pipe, how many bytes have come.
  using Observer = std::function<void(std::uint64_t bytes)>;

  /// `size` is 0 if it is not known. `observer` may be empty.
  JobProgress(std::uint64_t size, Observer observer) : size_(size), observer_(std::move(observer)) {}

  /// Spreads what is left over this many more passes.
  void expect(double passes);

  /// Counts what is read from `input`, for as long as this object lives.
  void follow(Input& input);

  /// From now on, `encoded` counts this many bytes as a pass.
  void set_json_size(std::uint64_t size) { json_size_ = size; }
  void encoded(std::size_t bytes);

 private:
  void add(double passes);
  [[nodiscard]] double share() const;

  std::uint64_t size_;
  std::uint64_t json_size_ = 0;
  Observer observer_;

  std::mutex mutex_;
  double earlier_share_ = 0;
  double expected_ = kPassesToCheck + kPassesToWrite;
  double done_ = 0;
};

}  // namespace profilt
