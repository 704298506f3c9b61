#include "import/importers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <optional>
#include <unordered_map>

#include "format/profile_builder.h"
#include "json/spelling.h"
#include "stream/bad_input.h"
#include "text/plain_text.h"

namespace profilt {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

struct Line {
  std::string_view stack;
  double weight = 0;
};

bool is_remark(std::string_view line) {
  const std::string_view text = trimmed(line);
  return text.empty() || text == "#" || text.starts_with("# ");
}

/// The stack may be empty: py-spy writes a space and a weight for a sample without frames.
std::optional<Line> parse_line(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(kBlanks) + 1);
  const std::size_t blank = line.find_last_of(kBlanks);
  if (blank == kNowhere) return std::nullopt;
  const std::string number(line.substr(blank + 1));
  if (number.find_first_not_of("0123456789.-+eE") != kNowhere) return std::nullopt;
  char* end = nullptr;
  const double weight = std::strtod(number.c_str(), &end);
  if (*end != '\0') return std::nullopt;
  return Line{trimmed(line.substr(0, blank)), weight};
}

class Folder {
 public:
  void add(std::string_view text) {
    constexpr double kMaxWeight = 1e290;
    ++line_number_;
    if (is_remark(text)) return;
    const std::optional<Line> line = parse_line(text);
    if (!line && text.starts_with('#')) return;
    if (!line) refuse("does not end in a space and a weight; each must be like 'main;parse;read 12'");
    if (std::abs(line->weight) > kMaxWeight) refuse("has a weight so large that sums overflow");
    if (text.find('\0') != kNowhere) refuse("holds a zero byte, so the file is damaged");
    if (parse_line(line->stack)) ++lines_with_two_weights_;
    profile_.add_sample(thread_, {stack_of(line->stack), line->weight});
    ++samples_;
  }

  Spool finish() {
    if (lines_with_two_weights_ > 1 && lines_with_two_weights_ == samples_) {
      throw BadInput(
          "every line has two weights, as for a differential flame graph; give the two profiles, one with "
          "--base");
    }
    return std::move(profile_).finish();
  }

 private:
  [[noreturn]] void refuse(std::string_view fault) const {
    throw BadInput(fmt::format("line {} of these folded stacks {}", line_number_, fault));
  }

  Row stack_of(std::string_view frames) {
    if (frames.ends_with(';')) frames.remove_suffix(1);
    Row stack = kNone;
    for (std::size_t start = 0; start <= frames.size();) {
      const std::size_t end = std::min(frames.find(';', start), frames.size());
      stack = profile_.add_stack(stack, frame_of(trimmed(frames.substr(start, end - start))));
      start = end + 1;
    }
    return stack;
  }

  Row frame_of(std::string_view name) {
    if (const auto known = frames_.find(name); known != frames_.end()) return known->second;
    const Row frame = profile_.add_frame(profile_.add_function({name.empty() ? "(unnamed)" : name}));
    frames_.emplace(names_.emplace_back(name), frame);
    return frame;
  }

  ProfileBuilder profile_{{.title = "folded"}};
  Row thread_ = profile_.add_thread({"folded"});
  std::size_t samples_ = 0;
  std::deque<std::string> names_;
  std::unordered_map<std::string_view, Row> frames_;
  std::size_t line_number_ = 0;
  std::size_t lines_with_two_weights_ = 0;
};

}  // namespace

bool is_folded(std::string_view head) {
  constexpr std::size_t kLongLine = 100'000;
  head = json::without_byte_order_mark(head);
  if (head.substr(0, 16).find('\0') != kNowhere) return false;
  std::size_t good = 0;
  std::size_t bad = 0;
  std::size_t stacks = 0;
  std::size_t lines_with_callers = 0;
  for (const std::string_view line : split_lines(head)) {
    if (is_remark(line)) continue;
    const bool has_callers = trimmed(line).find(';') < trimmed(line).size() - 1;
    // One deep stack can be longer than the head.
    const bool is_good = parse_line(line) || (has_callers && line.size() > kLongLine);
    ++(is_good ? good : bad);
    lines_with_callers += has_callers ? 1 : 0;
    stacks += is_good && has_callers ? 1 : 0;
  }
  // Even a short file with a few bad lines should be refused by their numbers.
  return good > 0 ? good >= bad || 4 * stacks >= bad : bad > 0 && lines_with_callers == bad;
}

bool is_surely_folded(std::string_view head) {
  std::size_t lines = 0;
  std::size_t stacks = 0;
  for (const std::string_view text : split_lines(head.substr(0, head.rfind('\n')))) {
    const std::optional<Line> line = parse_line(text);
    if (!line && !is_remark(text)) return false;
    if (!line) continue;
    ++lines;
    // Prose and programs have a blank after a semicolon, and tables a number.
    const std::size_t next = line->stack.find(';') + 1;
    if (next > 0 && line->stack.find_first_not_of("0123456789.,;- \t", next) != kNowhere &&
        line->stack[next] != ' ')
      ++stacks;
  }
  return 2 * stacks > lines;
}

Imported import_folded(const Seekable& text) {
  Folder folder;
  for_each_line(*text.whole(), [&](std::string_view line) { folder.add(line); });
  return {folder.finish()};
}

}  // namespace profilt
