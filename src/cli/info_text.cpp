#include "cli/info_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <span>
#include <utility>

#include "cli/next_steps.h"
#include "cli/options/quantities.h"
#include "cli/short_name.h"
#include "views/figures.h"

namespace profilt::cli {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t kLabelWidth = 11;
constexpr std::size_t kThreadWidth = 22;
constexpr std::size_t kBeforeTimeline = sizeof "100.0% " - 1 + kThreadWidth + 1;

/// As `--range` takes it.
std::string time_text(double ms, bool in_seconds) {
  return in_seconds ? fmt::format("{:.7g}s", ms / 1000) : fmt::format("{:.7g}ms", ms);
}

std::string duration_text(double ms) {
  return time_text(ms < 10 ? std::round(ms * 1e3) / 1e3 : std::round(ms), ms >= 1000);
}

std::string rate_text(double hertz) {
  return hertz < 100 ? fmt::format("{:.3g} Hz", hertz) : fmt::format("{:.0f} Hz", hertz);
}

std::string format_text(const Overview& overview) {
  return overview.format + (overview.version ? ' ' + std::to_string(*overview.version) : "");
}

class OverviewText {
 public:
  OverviewText(const Overview& overview, const Screen& screen)
      : overview_(overview), screen_(screen), room_(screen.columns - kLabelWidth) {
    for (const Overview::Thread& thread : overview.threads) activity_ += thread.activity;
  }

  std::string text() && {
    add("Format", wrapped(format()));
    add("Recorded", wrapped(recording()));
    add("Samples", wrapped(samples()));
    add("Size", sizes());
    add("Markers", markers());
    add("Libraries", libraries());
    add("Processes", wrapped(processes()));
    add_threads();
    for (const NextStep& step : next_steps(overview_))
      text_ += fmt::format("{}\n  {}\n", fitted(step.reason, screen_.columns),
                           screen_.bold(printable(step.command)));
    return std::move(text_);
  }

 private:
  static std::string fitted(const std::string& text, std::size_t width) {
    return without_middle(printable(text), width);
  }

  /// The other lists then give way, so that all fits one screen.
  [[nodiscard]] bool is_crowded() const { return overview_.markers.size() > 1; }

  /// Breaks lines only between items.
  [[nodiscard]] Lines wrapped(const Lines& items) const {
    Lines lines;
    for (const std::string& item : items) {
      if (item.empty()) continue;
      const std::string shown = fitted(item, room_ - 1);
      if (!lines.empty()) lines.back() += ',';
      if (lines.empty() || width_of(lines.back()) + width_of(shown) + 2 > room_) {
        lines.push_back(shown);
      } else {
        lines.back() += ' ' + shown;
      }
    }
    return lines;
  }

  void add(std::string label, const Lines& lines) {
    for (const std::string& line : lines) {
      text_ += screen_.bold(label) + std::string(kLabelWidth - label.size(), ' ') + line + '\n';
      label.clear();
    }
  }

  [[nodiscard]] Lines format() const {
    return {format_text(overview_), overview_.is_slabs ? "JsonSlabs" : "",
            overview_.is_gzipped ? "gzipped" : "", size_text(static_cast<double>(overview_.bytes))};
  }

  [[nodiscard]] Lines recording() const {
    const Provenance& by = overview_.provenance;
    std::array<char, 32> date{};
    const auto seconds = static_cast<std::time_t>(overview_.start_time_ms / 1000);
    if (std::tm utc{}; seconds > 0 && gmtime_r(&seconds, &utc) != nullptr)
      std::strftime(date.data(), date.size(), "%F %H:%M UTC", &utc);
    return {by.product, by.system.empty() ? "" : "on " + by.system,
            by.recorder.empty() ? "" : "by " + by.recorder, date.data()};
  }

  [[nodiscard]] Lines samples() const {
    const Overview& o = overview_;
    const std::string whole = rounded(o.whole, o.unit);
    const std::string before = rounded(o.whole_unselected, o.unit);
    return {o.samples && o.unit != "samples" ? exact(*o.samples) + " events" : "",
            fmt::format("{}{} {}", whole, whole == before ? "" : " of " + before, o.unit),
            o.interval_ms > 0 ? rate_text(1000 / o.interval_ms) : "",
            o.duration_ms ? "over " + duration_text(*o.duration_ms) : "without times",
            o.cut_off > 0 ? percent(o.cut_off, o.whole) + " of the stacks cut off" : ""};
  }

  [[nodiscard]] Lines sizes() const {
    constexpr double kSmall = 0.02;
    std::multimap<double, std::string_view, std::greater<>> parts;
    double whole = 0;
    for (const auto& [part, bytes] : overview_.parts) whole += parts.emplace(bytes, part)->first;
    std::string line = size_text(whole);
    line += overview_.is_converted ? " converted" : overview_.is_gzipped ? " unzipped" : "";
    char separator = ':';
    for (const auto& [bytes, part] : parts) {
      const std::string item =
          fmt::format("{} {} {:.0f}%", std::exchange(separator, ','), part, 100 * bytes / whole);
      if (bytes < kSmall * whole || line.size() + item.size() > room_) break;
      line += item;
    }
    return {line};
  }

  [[nodiscard]] Lines markers() const {
    constexpr std::size_t kListed = 3;
    Lines lines;
    const std::size_t digits = std::to_string(overview_.marker_count).size();
    for (const auto& [name, use] : at_most(kListed, overview_.markers)) {
      const std::string lead = fmt::format("{:>{}} {:>9}  ", use.count, digits,
                                           (use.is_estimate ? "~" : "") + size_text(use.bytes));
      lines.push_back(lead + fitted(name, room_ - lead.size()));
    }
    if (overview_.markers.size() <= kListed) return lines;
    std::uint64_t count = 0;
    double bytes = 0;
    for (const auto& [name, use] : std::span(overview_.markers).subspan(kListed)) {
      count += use.count;
      bytes += use.bytes;
    }
    lines.push_back(fmt::format("{:>{}} {:>9}  with {}", count, digits, size_text(bytes),
                                counted(overview_.markers.size() - kListed, "other name")));
    return lines;
  }

  [[nodiscard]] Lines libraries() const {
    const auto has = [](double share, std::string_view what) {
      if (share > 0.99) return std::string(what);
      return share < 0.01 ? fmt::format("no {}", what) : fmt::format("{:.0f}% {}", 100 * share, what);
    };
    const std::size_t listed = is_crowded() ? 3 : 5;
    Lines lines;
    for (const Overview::Library& library : at_most(listed, overview_.libraries)) {
      if (library.weight == 0) break;
      const std::string lead = fmt::format("{:>6}  {:<9}  {:<9}  ", percent(library.weight, overview_.whole),
                                           has(library.named, "names"), has(library.with_lines, "lines"));
      lines.push_back(lead +
                      fitted(library.name.empty() ? "(no library)" : library.name, room_ - lead.size()));
    }
    const std::span rest = std::span(overview_.libraries).subspan(lines.size());
    double weight = 0;
    for (const Overview::Library& library : rest) weight += library.weight;
    if (weight > 0)
      lines.push_back(fmt::format("{:>6}  in {} more", percent(weight, overview_.whole), rest.size()));
    return lines;
  }

  [[nodiscard]] Lines processes() const {
    constexpr std::size_t kNameWidth = 20;
    const std::size_t listed = is_crowded() ? 2 : 4;
    if (overview_.processes.size() < 2) return {};
    Lines items;
    for (const Overview::Process& process : at_most(listed, overview_.processes)) {
      items.push_back(fmt::format("{} {}{}{}", percent(process.activity, activity_),
                                  fitted(process.name, kNameWidth), process.name.empty() ? "pid " : " ",
                                  process.pid));
    }
    if (overview_.processes.size() > listed)
      items.push_back(fmt::format("{} more", overview_.processes.size() - listed));
    return items;
  }

  /// Anything that is more than a trace shows.
  [[nodiscard]] std::string blocks(const std::vector<double>& busy, double peak) const {
    constexpr std::array kBlocks{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    constexpr std::string_view kPlain = " .:-=+*%#";
    constexpr double kTrace = 0.005;
    std::string row;
    for (const double amount : busy) {
      const auto level = amount > kTrace * peak
                             ? static_cast<std::size_t>(std::clamp(std::round(8 * amount / peak), 1.0, 8.0))
                             : 0;
      row += screen_.has_blocks ? std::string_view(kBlocks.at(level)) : kPlain.substr(level, 1);
    }
    return row.erase(row.find_last_not_of(' ') + 1);
  }

  [[nodiscard]] std::string axis(std::size_t steps) const {
    constexpr std::size_t kEvery = 10;
    const bool in_seconds = overview_.from_ms + overview_.step_ms * static_cast<double>(steps) > 1000;
    std::string axis;
    for (std::size_t step = 0; step <= steps; step += kEvery) {
      const std::string label =
          '|' + time_text(overview_.from_ms + overview_.step_ms * static_cast<double>(step), in_seconds);
      if (axis.size() <= step && step + label.size() <= timeline_room(screen_))
        axis.append(step - axis.size(), ' ').append(label);
    }
    return axis;
  }

  void add_threads() {
    const Overview& o = overview_;
    const std::span shown = at_most(is_crowded() ? 5 : 7, o.threads);
    Lines heading{counted(o.thread_count, "thread") + (o.shows_cpu ? ", by CPU time" : "")};
    // Rounded outwards, so that --range keeps it all.
    if (o.sampled) {
      const bool in_seconds = o.sampled->end >= 1000;
      heading.push_back(fmt::format("sampled in --range {}..{}",
                                    time_text(std::max(0.0, std::floor(o.sampled->start)), in_seconds),
                                    time_text(std::floor(o.sampled->end) + 1, in_seconds)));
    }
    add("Threads", wrapped(heading));
    double peak = 0;
    double rest = activity_;
    for (const Overview::Thread& thread : shown) {
      for (const double amount : thread.busy) peak = std::max(peak, amount);
    }
    for (const Overview::Thread& thread : shown) {
      const std::string tid = ' ' + fitted(thread.tid, kThreadWidth / 2);
      const std::string name = fitted(thread.name, kThreadWidth - width_of(tid)) + tid;
      const std::string row = blocks(thread.busy, peak);
      text_ += fmt::format("{:>6} {}", percent(thread.activity, activity_), name);
      if (!row.empty()) text_ += std::string(kThreadWidth + 1 - width_of(name), ' ') + screen_.coloured(row);
      text_ += '\n';
      rest -= thread.activity;
    }
    std::string last;
    if (o.threads.size() > shown.size())
      last = fmt::format("{:>6} in {} more", percent(std::abs(rest), activity_),
                         o.threads.size() - shown.size());
    if (peak > 0) last = fmt::format("{:<{}}{}", last, kBeforeTimeline, axis(shown.front().busy.size()));
    if (!last.empty()) text_ += last + '\n';
  }

  const Overview& overview_;
  const Screen& screen_;
  std::size_t room_;
  double activity_ = 0;
  std::string text_;
};

std::string in_columns(const std::array<std::string, 8>& cells) {
  return fmt::format("{:<12} {:>9} {:>9} {:>7} {:>9} {:>8} {:>10}  {}\n", cells[0], cells[1], cells[2],
                     cells[3], cells[4], cells[5], cells[6], cells[7]);
}

}  // namespace

std::size_t timeline_room(const Screen& screen) { return screen.columns - kBeforeTimeline; }

std::string overview_screen(const Overview& overview, const Screen& screen) {
  return OverviewText(overview, screen).text();
}

std::string overview_heading() {
  return in_columns({"format", "size", "duration", "threads", "samples", "markers", "unresolved", "input"});
}

std::string overview_line(const Overview& overview) {
  return in_columns({format_text(overview), size_text(static_cast<double>(overview.bytes)),
                     overview.duration_ms ? duration_text(*overview.duration_ms) : "-",
                     std::to_string(overview.thread_count),
                     overview.samples ? rounded(*overview.samples, "samples") : "-",
                     std::to_string(overview.marker_count), std::to_string(overview.unresolved),
                     printable(overview.input)});
}

}  // namespace profilt::cli
