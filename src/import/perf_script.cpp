// A sample's line has those of these fields that were asked for, always in this order:
//
//   COMM PID/TID [CPU] MISC TIME: PERIOD EVENT: TRACE ADDR IP SYMBOL+OFFSET (LIBRARY)
//
// With a call chain, the last three come on a line for each frame instead. Names may hold spaces and digits,
// so where a field is ambiguous, the width that perf pads it to decides.

#include "import/importers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <unordered_map>

#include "format/pointers.h"
#include "format/profile_builder.h"
#include "stream/bad_input.h"
#include "text/plain_text.h"

namespace profilt {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr std::string_view kUnknown = "[unknown]";

bool has_only(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == kAbsent;
}

std::uint64_t whole_number(std::string_view digits) {
  std::uint64_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

bool remove_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

struct Word {
  std::string_view text;
  std::size_t end = 0;
  std::size_t width = 0;  ///< With the blanks before it.

  [[nodiscard]] bool is_time() const {
    const std::size_t dot = text.find('.');
    return dot != kAbsent && text.ends_with(':') && has_only(text.substr(0, dot), kDigits) &&
           has_only(text.substr(dot + 1, text.size() - dot - 2), kDigits);
  }
  [[nodiscard]] bool is_event() const { return text.size() > 1 && text.ends_with(':'); }
  [[nodiscard]] bool is_address() const {
    return width > 16 && text.size() <= 16 && has_only(text, kHexDigits);
  }
  [[nodiscard]] bool is_period() const { return width > 10 && has_only(text, kDigits); }
  [[nodiscard]] bool is_cpu() const { return text.starts_with('[') && has_only(text, "[-0123456789]"); }
  [[nodiscard]] bool is_ids() const { return has_only(text, "-0123456789/"); }
};

std::vector<Word> words_of(std::string_view line) {
  std::vector<Word> words;
  for (std::size_t end = 0, start = 0; (start = line.find_first_not_of(kBlanks, end)) != kAbsent;) {
    const std::size_t before = std::exchange(end, std::min(line.find_first_of(kBlanks, start), line.size()));
    words.push_back({line.substr(start, end - start), end, end - before});
  }
  return words;
}

/// Each is empty if the line lacks it.
struct SampleLine {
  std::string_view comm;
  std::string_view pid;
  std::string_view tid;
  std::string_view time;
  std::string_view period;
  std::string_view event;
  std::string_view frame;
};

/// From the fields before the time.
void read_thread(std::string_view line, std::span<const Word> words, SampleLine& sample) {
  const auto drop_last_if = [&](bool condition) { words = words.first(words.size() - (condition ? 1 : 0)); };
  drop_last_if(words.size() > 1 && has_only(words.back().text, "KUHGgMESp") &&
               (words.end()[-2].is_cpu() || words.end()[-2].is_ids()));
  drop_last_if(!words.empty() && words.back().is_cpu());
  if (!words.empty() && words.back().is_ids()) {
    const std::string_view ids = words.back().text;
    const std::size_t slash = ids.find('/');
    sample.pid = ids.substr(0, slash == kAbsent ? 0 : slash);
    sample.tid = ids.substr(slash + 1);
    drop_last_if(true);
  }
  sample.comm = trimmed(line.substr(0, words.empty() ? 0 : words.back().end));
}

SampleLine parse_sample(std::string_view line) {
  const std::vector<Word> words = words_of(line);
  SampleLine sample;
  auto next = std::ranges::find_if(words, &Word::is_time);
  auto after_thread = next;
  if (next != words.end()) {
    sample.time = next++->text;
    const bool precedes_event = words.end() - next > 1 && next[1].is_event() && has_only(next->text, kDigits);
    if (precedes_event || (next != words.end() && next->is_period() && !next->is_address()))
      sample.period = next++->text;
  } else {
    after_thread = next =
        std::ranges::find_if(words, [](const Word& word) { return word.is_event() || word.is_address(); });
    if (next != words.begin() && next[-1].is_period()) sample.period = (--after_thread)->text;
  }
  read_thread(line, {words.begin(), after_thread}, sample);
  if (next != words.end() && (next->is_event() || next->text.starts_with("PERF_RECORD_")))
    sample.event = next++->text;
  remove_suffix(sample.event, ":");

  auto ip =
      next != words.end() && has_only(next->text, kHexDigits) && line.ends_with(')') ? next : words.end();
  for (; next != words.end(); ++next) ip = next->is_address() ? next : ip;
  if (ip != words.end()) sample.frame = line.substr(ip->end - ip->text.size());
  return sample;
}

struct ScriptFrame {
  std::string address;
  std::string name;
  std::string lib;
  bool is_inlined = false;
  std::string file = {};
  std::uint32_t line = 0;
};

/// Where the group starts that `text` ends with, as in "f(int) (/lib (deleted))".
std::size_t last_group_in(std::string_view text) {
  int depth = 0;
  for (std::size_t at = text.size(); text.ends_with(')') && at-- > 0;) {
    depth += (text[at] == ')' ? 1 : 0) - (text[at] == '(' ? 1 : 0);
    if (depth == 0) return at == 0 || text[at - 1] == ' ' ? at : kAbsent;
  }
  return kAbsent;
}

std::optional<ScriptFrame> parse_frame(std::string_view text) {
  text = trimmed(text);
  const std::string_view address = text.substr(0, text.find_first_of(kBlanks));
  if (!has_only(address, kHexDigits)) return std::nullopt;
  text = trimmed(text.substr(address.size()));
  bool is_inlined = remove_suffix(text, "(inlined)");
  text = trimmed(text);
  std::string_view path;
  if (const std::size_t group = last_group_in(text); group != kAbsent) {
    path = text.substr(group + 1, text.size() - group - 2);
    text = trimmed(text.substr(0, group));
    is_inlined |= remove_suffix(text, " (inlined)");
    remove_suffix(path, " (deleted)");
  }
  if (const std::size_t plus = text.rfind("+0x");
      plus != kAbsent && has_only(text.substr(plus + 3), kHexDigits))
    text = text.substr(0, plus);
  return ScriptFrame{std::string(address), text.empty() ? fmt::format("0x{}", address) : std::string(text),
                     std::string(path == kUnknown ? "" : path.substr(path.rfind('/') + 1)), is_inlined};
}

/// Whether `text` is "  FILE:LINE" or "  LIBRARY[ADDRESS]", which `-F +srcline` puts below a frame.
bool read_source_line(std::string_view text, ScriptFrame& frame) {
  if (!text.starts_with("  ") || text.substr(2).starts_with(' ')) return false;
  text = trimmed(text);
  const bool is_inlined = remove_suffix(text, " (inlined)");
  text = text.substr(0, text.find(" (discriminator "));
  const std::size_t colon = text.rfind(':');
  const bool has_line = colon != kAbsent && has_only(text.substr(colon + 1), "0123456789?");
  if (!has_line && (!text.ends_with(']') || text.find(' ') != kAbsent)) return false;
  frame.is_inlined |= is_inlined;
  if (has_line) frame.line = as_line(static_cast<double>(whole_number(text.substr(colon + 1))));
  if (frame.line != 0) frame.file = text.substr(0, colon);
  return true;
}

bool is_comment(std::string_view line) { return trimmed(line) == "#" || line.starts_with("# "); }

/// perf indents a frame by a tab, which an editor or a terminal may have made spaces.
bool is_frame_line(std::string_view line) {
  if (line.starts_with('\t')) return true;
  if (!line.starts_with(' ')) return false;
  const std::vector<Word> words = words_of(line);
  return !words.empty() && has_only(words.front().text, kHexDigits) &&
         std::ranges::none_of(words, &Word::is_time) &&
         (words.front().end > 17 || (line.ends_with(')') && std::ranges::none_of(words, &Word::is_address)));
}

/// "cycles" for "cycles:ppp" and "cpu_core/cycles/u".
std::string_view bare_event(std::string_view event) {
  if (event.starts_with("cpu_") || event.starts_with("cpu/")) event = event.substr(event.find('/') + 1);
  return event.substr(0, event.find_first_of(":/,"));
}

bool is_clock(std::string_view event) { return is_one_of(bare_event(event), {"cpu-clock", "task-clock"}); }

bool measures_time(std::string_view event) {
  return is_clock(event) || is_one_of(bare_event(event), {"cycles", "cpu-cycles", ""});
}

class ScriptReader {
 public:
  void add(std::string_view line) {
    ++line_number_;
    if (line.find('\0') != kAbsent) refuse(line_number_, "holds a zero byte, so the file is damaged");
    if (is_comment(line)) return read_comment(line);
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

  /// `--header` gives each event's frequency, or else its period, in one place.
  void read_comment(std::string_view line) {
    constexpr std::string_view kEvent = "# event : name = ";
    constexpr std::string_view kRate = "sample_freq } = ";
    const std::size_t rate = line.find(kRate);
    if (frequency_ == 0 && line.starts_with(kEvent) && measures_time(line.substr(kEvent.size())) &&
        rate != kAbsent && line.find(" freq = 1") != kAbsent)
      frequency_ = static_cast<double>(whole_number(line.substr(rate + kRate.size())));
  }

  void start_sample(std::string_view line) {
    end_sample();
    sample_line_ = line;
    sample_line_number_ = line_number_;
    sample_ = parse_sample(sample_line_);
    if (auto frame = parse_frame(sample_.frame)) frames_.push_back(std::move(*frame));
  }

  void end_sample() {
    if (!sample_line_.empty() && frames_.empty() && sample_.time.empty() && sample_.tid.empty())
      refuse(sample_line_number_, "is neither a sample nor a frame");
    if ((!sample_line_.empty() || !frames_.empty()) && !sample_.event.starts_with("PERF_RECORD_")) {
      Taken taken{thread_of_sample(), stack_of_frames(), static_cast<double>(whole_number(sample_.period))};
      if (remove_suffix(sample_.time, ":"))
        taken.time_ms = 1000 * std::min(std::strtod(std::string(sample_.time).c_str(), nullptr), 1e15);
      event_of_sample().samples.push_back(taken);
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

/// Whether enough of the first lines have frames. With `in_samples`, only those after a time or an event
/// count.
bool has_frames(std::string_view head, bool in_samples) {
  constexpr int kEnough = 100;
  int lines = 0;
  int frames = 0;
  bool is_in_sample = false;
  for (const std::string_view line : split_lines(head)) {
    if (trimmed(line).empty() || is_comment(line) || line.find("PERF_RECORD_") != kAbsent) continue;
    if (ScriptFrame ignored; frames > 0 && read_source_line(line, ignored)) continue;
    const bool is_frame = is_frame_line(line);
    const SampleLine sample = parse_sample(line);
    if (!is_frame) is_in_sample = !sample.time.empty() || (!sample.event.empty() && !sample.tid.empty());
    const bool is_padded = !in_samples && !sample.frame.empty() && sample.event.empty();
    if (is_padded || (is_in_sample && parse_frame(is_frame ? line : sample.frame))) ++frames;
    if (++lines == kEnough) break;
  }
  return frames > 0 && 4 * frames >= lines;
}

}  // namespace

bool is_perf_script(std::string_view head) { return has_frames(head, false); }

bool is_surely_perf_script(std::string_view head) { return has_frames(head, true); }

Imported import_perf_script(const Seekable& text) {
  ScriptReader reader;
  for_each_line(*text.whole(), [&](std::string_view line) { reader.add(line); });
  return reader.finish();
}

}  // namespace profilt
