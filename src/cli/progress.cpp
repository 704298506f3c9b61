#include "cli/progress.h"

#include <fmt/format.h>

#include <unistd.h>

#include <cstdio>

#include "cli/options/quantities.h"
#include "cli/terminal.h"

namespace profilt::cli {
namespace {

std::string duration(double seconds) {
  return seconds < 120 ? fmt::format("{:.1f} s", seconds) : fmt::format("{:.1f} min", seconds / 60);
}

}  // namespace

void ProgressBar::advance(std::uint64_t bytes) {
  done_ += bytes;
  if (seconds() < next_draw_) return;
  next_draw_ = seconds() + 0.1;
  // Not fmt::print, which would throw if the terminal has gone.
  std::fputs(fmt::format("\r{}\x1b[K", line().substr(0, terminal_width(STDERR_FILENO) - 1)).c_str(), stderr);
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
  if (total_ < done_) return fmt::format("{}  {}/s", size_text(done), size_text(rate));
  const std::size_t filled = kCells * done_ / total_;
  return fmt::format("[{:-<{}}] {} of {}  {}/s  {} left", std::string(filled, '#'), kCells, size_text(done),
                     size_text(total), size_text(rate), duration((total - done) / rate));
}

std::string ProgressBar::summary() const {
  return fmt::format("{} in {}", size_text(static_cast<double>(done_)), duration(seconds()));
}

}  // namespace profilt::cli
