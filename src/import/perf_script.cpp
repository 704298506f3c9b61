#include "import/importers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "format/profile_builder.h"
#include "import/perf_script_lines.h"
#include "stream/bad_input.h"
#include "text/plain_text.h"

namespace profilt {
namespace perf {
namespace {

class ScriptReader {
 public:
  void add(std::string_view line) {
    ++line_number_;
    if (line.find('\0') != std::string_view::npos)
      refuse(line_number_, "holds a zero byte, so the file is damaged");
    if (is_comment(line)) {
      if (frequency_ == 0) frequency_ = frequency_in(line);
      return;
    }
    if (trimmed(line).empty()) return end_sample();
    if (!frames_.empty() && read_source_line(line, frames_.back())) return;
    if (!is_frame_line(line)) return start_sample(line);
    std::optional<ScriptFrame> frame = parse_frame(line);
    if (!frame) refuse(line_number_, "is indented as a frame, but does not start with an address");
    if (!std::exchange(has_chain_, true)) frames_.clear();
    frames_.push_back(std::move(*frame));
  }

  Imported finish() {
    end_sample();
    if (events_.empty()) throw BadInput("this output of perf script holds no samples");
    const auto timed = std::ranges::find_if(events_, measures_time, &Event::name);
    const Event& chosen = timed != events_.end() ? *timed : events_.front();
    Description& description = profile_.description();
    description.has_times =
        std::ranges::none_of(chosen.samples, [](const Taken& each) { return each.time_ms < 0; });
    if (timed == events_.end()) {
      description.unit = "counts";
      description.counted = chosen.name;
    }
    std::vector<Row> rows(threads_.size(), kNone);
    for (const Taken& sample : chosen.samples) {
      if (rows[sample.thread] == kNone) rows[sample.thread] = profile_.add_thread(threads_[sample.thread]);
      profile_.add_sample(
          rows[sample.thread],
          {sample.stack, timed != events_.end() ? 1 : std::max(sample.period, 1.0), sample.time_ms});
    }
    if (timed != events_.end()) find_interval(chosen);
    return {std::move(profile_).finish(), left_out(chosen)};
  }

 private:
  struct Taken {
    std::size_t thread = 0;
    Row stack = kNone;
    double period = 0;
    double time_ms = -1;
  };

  struct Event {
    std::string name;
    std::vector<Taken> samples = {};
  };

  [[noreturn]] static void refuse(std::size_t line, std::string_view fault) {
    throw BadInput(fmt::format("line {} of this output of perf script {}", line, fault));
  }

  void start_sample(std::string_view line) {
    end_sample();
    sample_line_ = line;
    sample_line_number_ = line_number_;
    sample_ = parse_sample(sample_line_);
    if (auto frame = parse_frame(sample_.frame)) frames_.push_back(std::move(*frame));
  }

  void end_sample() {
    if (!sample_line_.empty() && frames_.empty() && sample_.time_ms < 0 && sample_.tid.empty())
      refuse(sample_line_number_, "is neither a sample nor a frame");
    if ((!sample_line_.empty() || !frames_.empty()) && !sample_.event.starts_with("PERF_RECORD_")) {
      event_of_sample().samples.push_back(
          {thread_of_sample(), stack_of_frames(), sample_.period, sample_.time_ms});
    }
    sample_ = {};
    sample_line_.clear();
    frames_.clear();
    has_chain_ = false;
  }

  /// A processor with two kinds of core has an event for each.
  Event& event_of_sample() {
    std::string name(sample_.event);
    if (name.starts_with("cpu_atom/")) name.replace(0, name.find('/'), "cpu_core");
    const auto [known, is_new] = event_numbers_.try_emplace(name, events_.size());
    return is_new ? events_.emplace_back(Event{name}) : events_[known->second];
  }

  /// A thread has its last name, as after an `exec`.
  std::size_t thread_of_sample() {
    const std::string key =
        sample_.tid.empty() ? std::string(sample_.comm) : fmt::format("{}/{}", sample_.pid, sample_.tid);
    const auto [known, is_new] = thread_numbers_.try_emplace(key, threads_.size());
    if (is_new)
      threads_.push_back(
          {"perf", std::string(sample_.pid.empty() ? "0" : sample_.pid), std::string(sample_.tid)});
    if (!sample_.comm.empty()) threads_[known->second].name = sample_.comm;
    return known->second;
  }

  Row stack_of_frames() {
    if (frames_.empty()) frames_.push_back({"", std::string(kUnknown), ""});
    Row stack = kNone;
    std::uint32_t depth = 0;
    for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
      // perf also calls a function inlined if its symbol has another name.
      depth = frame->is_inlined && frame != frames_.rbegin() && frame[-1].address == frame->address
                  ? depth + 1
                  : 0;
      if (depth > 0) frame->lib = frame[-1].lib;
      key_.assign(frame->name).append(1, '\0').append(frame->lib);
      const auto [known, is_new] = functions_.try_emplace(key_, kNone, frame->file);
      auto& [function, file] = known->second;
      if (is_new) function = profile_.add_function({frame->name, frame->lib, file});
      stack = profile_.add_stack(
          stack, profile_.add_frame({function, frame->file == file ? frame->line : 0, depth}));
    }
    return stack;
  }

  void find_interval(const Event& event) {
    const double period = event.samples[event.samples.size() / 2].period;
    if (is_clock(event.name) && period > 0) {
      profile_.description().interval_ms = period / 1e6;
    } else if (frequency_ > 0) {
      profile_.description().interval_ms = 1000 / frequency_;
    } else {
      profile_.measure_interval();
    }
  }

  [[nodiscard]] std::string left_out(const Event& chosen) const {
    std::vector<std::string> others;
    for (const Event& event : events_) {
      if (&event != &chosen) others.push_back(fmt::format("{} of {}", event.samples.size(), event.name));
    }
    return others.empty() ? ""
                          : fmt::format("these are its samples of {}; left out: {}", chosen.name,
                                        fmt::join(others, ", "));
  }

  ProfileBuilder profile_{{.title = "perf script"}};
  std::size_t line_number_ = 0;
  double frequency_ = 0;
  std::vector<Event> events_;
  std::map<std::string, std::size_t> event_numbers_;
  std::vector<ThreadText> threads_;
  std::map<std::string, std::size_t> thread_numbers_;
  std::unordered_map<std::string, std::pair<Row, std::string>> functions_;  // With the file of each.
  std::string key_;

  std::string sample_line_;
  std::size_t sample_line_number_ = 0;
  SampleLine sample_;
  std::vector<ScriptFrame> frames_;  // The innermost first.
  bool has_chain_ = false;
};

}  // namespace
}  // namespace perf

bool is_perf_script(std::string_view head) { return perf::has_frames(head, false); }

bool is_surely_perf_script(std::string_view head) { return perf::has_frames(head, true); }

Imported import_perf_script(const Seekable& text) {
  perf::ScriptReader reader;
  for_each_line(*text.whole(), [&](std::string_view line) { reader.add(line); });
  return reader.finish();
}

}  // namespace profilt
