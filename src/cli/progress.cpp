#include "cli/progress.h"

#include <unistd.h>

#include <array>
#include <cstdio>

#include "cli/terminal.h"

namespace profilt::cli {
namespace {

std::string quantity(double value, const char* unit) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.1f %s", value, unit);
  return text.data();
}

std::string size(double bytes) {
  return bytes < 1e9 ? quantity(bytes / 1e6, "MB") : quantity(bytes / 1e9, "GB");
}

std::string duration(double seconds) {
  return seconds < 120 ? quantity(seconds, "s") : quantity(seconds / 60, "min");
}

}  // namespace

void ProgressBar::advance(std::uint64_t bytes) {
  done_ += bytes;
  if (seconds() < next_draw_) return;
  next_draw_ = seconds() + 0.1;
  std::fprintf(stderr, "\r%s\x1b[K", line().substr(0, terminal_width(STDERR_FILENO) - 1).c_str());
  visible_ = true;
}

void ProgressBar::clear() {
  if (visible_) std::fputs("\r\x1b[K", stderr);
  visible_ = false;
}

std::string ProgressBar::line() const {
  constexpr std::size_t kCells = 20;
  const auto done = static_cast<double>(done_);
  const auto total = static_cast<double>(total_);
  const double rate = done / seconds();
  if (total_ < done_) return size(done) + "  " + size(rate) + "/s";
  const std::size_t filled = kCells * done_ / total_;
  return '[' + std::string(filled, '#') + std::string(kCells - filled, '-') + "] " + size(done) + " of " +
         size(total) + "  " + size(rate) + "/s  " + duration((total - done) / rate) + " left";
}

std::string ProgressBar::summary() const {
  return size(static_cast<double>(done_)) + " in " + duration(seconds());
}

}  // namespace profilt::cli
