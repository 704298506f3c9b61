// A sample's line has those of these fields that were asked for, always in this order:
//
//   COMM PID/TID [CPU] MISC TIME: PERIOD EVENT: TRACE ADDR IP SYMBOL+OFFSET (LIBRARY)
//
// With a call chain, the last three come on a line for each frame instead. Names may hold spaces and digits,
// so where a field is ambiguous, the width that perf pads it to decides.

#include "import/perf_script_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "demangle/characters.h"
#include "format/pointers.h"
#include "import/importing.h"
#include "text/name_parts.h"
#include "text/plain_text.h"

namespace profilt::perf {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kHexDigits = "0123456789abcdef";

bool has_only(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == kAbsent;
}

double whole_number(std::string_view digits) {
  std::uint64_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return static_cast<double>(number);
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

/// "cycles" for "cycles:ppp" and "cpu_core/cycles/u".
std::string_view bare_event(std::string_view event) {
  if (event.starts_with("cpu_") || event.starts_with("cpu/")) event = event.substr(event.find('/') + 1);
  return event.substr(0, event.find_first_of(":/,"));
}

}  // namespace

SampleLine parse_sample(std::string_view line) {
  const std::vector<Word> words = words_of(line);
  SampleLine sample;
  auto next = std::ranges::find_if(words, &Word::is_time);
  auto after_thread = next;
  if (next != words.end()) {
    sample.time_ms = 1000 * std::min(std::strtod(std::string(next++->text).c_str(), nullptr), 1e15);
    const bool precedes_event = words.end() - next > 1 && next[1].is_event() && has_only(next->text, kDigits);
    if (precedes_event || (next != words.end() && next->is_period() && !next->is_address()))
      sample.period = whole_number(next++->text);
  } else {
    after_thread = next =
        std::ranges::find_if(words, [](const Word& word) { return word.is_event() || word.is_address(); });
    if (next != words.begin() && next[-1].is_period()) sample.period = whole_number((--after_thread)->text);
  }
  read_thread(line, {words.begin(), after_thread}, sample);
  if (next != words.end() && (next->is_event() || next->text.starts_with("PERF_RECORD_")))
    sample.event = next++->text;
  consume_suffix(sample.event, ":");

  auto ip =
      next != words.end() && has_only(next->text, kHexDigits) && line.ends_with(')') ? next : words.end();
  for (; next != words.end(); ++next) ip = next->is_address() ? next : ip;
  if (ip != words.end()) sample.frame = line.substr(ip->end - ip->text.size());
  return sample;
}

std::optional<ScriptFrame> parse_frame(std::string_view text) {
  text = trimmed(text);
  const std::string_view address = text.substr(0, text.find_first_of(kBlanks));
  if (!has_only(address, kHexDigits)) return std::nullopt;
  text = trimmed(text.substr(address.size()));
  bool is_inlined = consume_suffix(text, "(inlined)");
  text = trimmed(text);
  std::string_view path;
  if (const std::size_t group = start_of_last_group(text);
      group == 0 || (group != kAbsent && text[group - 1] == ' ')) {
    path = text.substr(group + 1, text.size() - group - 2);
    text = trimmed(text.substr(0, group));
    is_inlined |= consume_suffix(text, " (inlined)");
    consume_suffix(path, " (deleted)");
  }
  if (const std::size_t plus = text.rfind("+0x");
      plus != kAbsent && has_only(text.substr(plus + 3), kHexDigits))
    text = text.substr(0, plus);
  return ScriptFrame{std::string(address), text.empty() ? fmt::format("0x{}", address) : std::string(text),
                     std::string(path == kUnknown ? "" : path.substr(path.rfind('/') + 1)), is_inlined};
}

bool read_source_line(std::string_view text, ScriptFrame& frame) {
  if (!text.starts_with("  ") || text.substr(2).starts_with(' ')) return false;
  text = trimmed(text);
  const bool is_inlined = consume_suffix(text, " (inlined)");
  text = text.substr(0, text.find(" (discriminator "));
  const std::size_t colon = text.rfind(':');
  const bool has_line = colon != kAbsent && has_only(text.substr(colon + 1), "0123456789?");
  if (!has_line && (!text.ends_with(']') || text.find(' ') != kAbsent)) return false;
  frame.is_inlined |= is_inlined;
  if (has_line) frame.line = as_line(whole_number(text.substr(colon + 1)));
  if (frame.line != 0) frame.file = text.substr(0, colon);
  return true;
}

bool is_comment(std::string_view line) { return trimmed(line) == "#" || line.starts_with("# "); }

// perf indents a frame by a tab, which an editor or a terminal may have made spaces.
bool is_frame_line(std::string_view line) {
  if (line.starts_with('\t')) return true;
  if (!line.starts_with(' ')) return false;
  const std::vector<Word> words = words_of(line);
  return !words.empty() && has_only(words.front().text, kHexDigits) &&
         std::ranges::none_of(words, &Word::is_time) &&
         (words.front().end > 17 || (line.ends_with(')') && std::ranges::none_of(words, &Word::is_address)));
}

bool is_clock(std::string_view event) { return is_one_of(bare_event(event), {"cpu-clock", "task-clock"}); }

bool measures_time(std::string_view event) {
  return is_clock(event) || is_one_of(bare_event(event), {"cycles", "cpu-cycles", ""});
}

// An event's frequency and its period have one place.
double frequency_in(std::string_view comment) {
  constexpr std::string_view kRate = "sample_freq } = ";
  if (!consume(comment, "# event : name = ") || !measures_time(comment) || !contains(comment, " freq = 1"))
    return 0;
  const std::size_t rate = comment.find(kRate);
  return rate == kAbsent ? 0 : whole_number(comment.substr(rate + kRate.size()));
}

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
    if (!is_frame) is_in_sample = sample.time_ms >= 0 || (!sample.event.empty() && !sample.tid.empty());
    const bool is_padded = !in_samples && !sample.frame.empty() && sample.event.empty();
    if (is_padded || (is_in_sample && parse_frame(is_frame ? line : sample.frame))) ++frames;
    if (++lines == kEnough) break;
  }
  return frames > 0 && 4 * frames >= lines;
}

}  // namespace profilt::perf
