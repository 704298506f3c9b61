// Rows are recognised by their shape, not by headings or columns: headings get translated, and wide numbers
// push the columns aside.

#include "import/gprof.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "format/profile_builder.h"
#include "stream/bad_input.h"
#include "text/plain_text.h"

namespace profilt {
namespace {

using Lines = std::vector<std::string_view>;
constexpr auto kNowhere = std::string_view::npos;

struct Entry {
  double seconds = 0;
  std::uint64_t calls = 0;
  std::string_view name;
  std::string file;
  std::uint32_t line = 0;
  std::uint64_t address = 0;
};

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(kBlanks)); }

void drop_word(std::string_view& text) { text = trimmed(text.substr(first_word(text).size())); }

template <typename Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Takes "12.34" or "12,34" off the front. gprof never groups thousands, so a comma is not ambiguous.
std::optional<double> take_decimal(std::string_view& text) {
  const std::string_view word = first_word(text);
  const std::size_t point = word.find_first_of(".,");
  if (point == kNowhere) return std::nullopt;
  const auto digits = parse_integer<std::uint64_t>(std::string(word).erase(point, 1));
  if (!digits) return std::nullopt;

  double divisor = 1;
  for (std::size_t i = point + 1; i < word.size(); ++i) divisor *= 10;
  drop_word(text);
  return static_cast<double>(*digits) / divisor;
}

/// Removes `open`, a number and `close` from the end of `name`, if they are there.
void drop_numbered_suffix(std::string_view& name, std::string_view open, char close) {
  const std::size_t start = name.rfind(open);
  if (start == kNowhere || !name.ends_with(close)) return;
  const std::string_view inside = name.substr(start + open.size());
  if (parse_integer<unsigned>(inside.substr(0, inside.size() - 1))) name = name.substr(0, start);
}

/// Where the " (" starts that the last character closes. Paths can hold parentheses too.
std::size_t last_group(std::string_view text) {
  std::size_t depth = 0;
  for (std::size_t i = text.size(); i-- > 1;) {
    if (text[i] == ')') ++depth;
    if (text[i] == '(' && --depth == 0 && text[i - 1] == ' ') return i - 1;
  }
  return text.rfind(" (");
}

/// Moves a final " (FILE:LINE)" or " (FILE:LINE @ ADDRESS)" from the name into its own fields.
void split_location(Entry& row) {
  const std::size_t start = row.name.ends_with(')') ? last_group(row.name) : kNowhere;
  if (start == kNowhere) return;
  const std::string_view location = row.name.substr(start + 2, row.name.size() - start - 3);
  const std::size_t colon = location.rfind(':');
  if (colon == kNowhere) return;

  const std::string_view numbers = location.substr(colon + 1);
  const std::size_t at = numbers.find(" @ ");
  const auto line = parse_integer<std::uint32_t>(numbers.substr(0, at));
  const auto address = parse_integer<std::uint64_t>(at == kNowhere ? "0" : numbers.substr(at + 3), 16);
  if (!line || !address) return;

  row.file = normal_path(location.substr(0, colon));
  row.line = *line;
  row.address = *address;
  row.name = row.name.substr(0, start);
}

void set_name(Entry& row, std::string_view text) {
  drop_numbered_suffix(text, " [", ']');
  drop_numbered_suffix(text, " (", ')');  // The index of a function that the call graph leaves out.
  drop_numbered_suffix(text, " <cycle ", '>');
  row.name = text;
  split_location(row);
}

/// PERCENT CUMULATIVE SELF [CALLS [SELF/CALL [TOTAL/CALL]]] NAME
std::optional<Entry> parse_flat_row(std::string_view text) {
  if (!take_decimal(text) || !take_decimal(text)) return std::nullopt;
  const auto seconds = take_decimal(text);
  if (!seconds) return std::nullopt;

  Entry row{.seconds = *seconds};
  if (const auto calls = parse_integer<std::uint64_t>(first_word(text))) {
    row.calls = *calls;
    drop_word(text);
    if (take_decimal(text)) take_decimal(text);
  }
  if (text.empty()) return std::nullopt;
  set_name(row, text);
  return row;
}

/// [INDEX] PERCENT SELF CHILDREN [CALLS[+RECURSIVE]] NAME [INDEX]
std::optional<Entry> parse_graph_entry(std::string_view text) {
  if (!text.starts_with('[')) return std::nullopt;
  text = trimmed(text.substr(text.find(']') + 1));
  if (!take_decimal(text)) return std::nullopt;
  const auto seconds = take_decimal(text);
  if (!seconds || !take_decimal(text)) return std::nullopt;

  Entry row{.seconds = *seconds};
  const std::string_view called = first_word(text);
  if (const auto calls = parse_integer<std::uint64_t>(called.substr(0, called.find('+')))) {
    row.calls = *calls;
    drop_word(text);
  }
  if (text.empty() || text.starts_with("<cycle ")) return std::nullopt;  // A cycle repeats its members' time.
  set_name(row, text);
  return row;
}

bool is_flat_heading(std::string_view line) { return first_word(line) == "%"; }

bool is_english_flat_heading(std::string_view line) {
  return is_flat_heading(line) && trimmed(line.substr(1)).starts_with("cumulative");
}

bool starts_with_decimal(std::string_view line) { return take_decimal(line).has_value(); }

Lines trimmed_lines(std::string_view text) {
  Lines lines = split_lines(text);
  std::transform(lines.begin(), lines.end(), lines.begin(), trimmed);
  return lines;
}

[[noreturn]] void refuse_line(std::size_t index, const std::string& problem) {
  throw BadInput(fmt::format("line {} {}", index + 1, problem));
}

/// The table runs from its first row to the first line of other text. No row may be lost without a word.
std::vector<Entry> read_flat_rows(const Lines& lines) {
  std::vector<Entry> rows;
  std::size_t end = 0;
  const auto heading = std::find_if(lines.begin(), lines.end(), is_flat_heading);
  for (auto i = static_cast<std::size_t>(heading - lines.begin()); i < lines.size(); ++i) {
    if (auto row = parse_flat_row(lines[i])) {
      if (end != 0) {
        refuse_line(end, fmt::format("ends gprof's flat profile, yet more rows follow at line {}; "
                                     "keep one whole table in a file (gprof -s adds runs)",
                                     i + 1));
      }
      rows.push_back(std::move(*row));
    } else if (end == 0 && !lines[i].empty()) {
      const bool follows_heading = i >= 2 && is_flat_heading(lines[i - 2]);
      if ((follows_heading || !rows.empty()) && starts_with_decimal(lines[i])) {
        refuse_line(i, "is not a whole row of gprof's flat profile; save gprof's output again");
      }
      if (!rows.empty()) end = i;
    }
  }
  return rows;
}

/// `gprof -q` prints no flat profile, but each entry of its call graph repeats a function's self time.
std::vector<Entry> read_graph_rows(const Lines& lines) {
  std::vector<Entry> rows;
  for (const std::string_view line : lines) {
    if (auto row = parse_graph_entry(line)) rows.push_back(std::move(*row));
  }
  if (rows.empty())
    throw BadInput("no rows of a gprof profile; save the output of `gprof -b PROGRAM gmon.out`");
  if (std::any_of(rows.begin(), rows.end(), [](const Entry& row) { return row.address != 0; })) {
    throw BadInput(
        "this is only gprof's call graph by line, which leaves out most lines; run gprof -l without -q");
  }
  return rows;
}

Spool make_profile(std::vector<Entry> rows) {
  std::stable_sort(rows.begin(), rows.end(), [](const Entry& a, const Entry& b) {
    return std::tie(a.name, a.file, a.address) < std::tie(b.name, b.file, b.address);
  });

  ProfileBuilder profile({.title = "gprof", .unit = "seconds"});
  const Row thread = profile.add_thread({"gprof"});
  Row function = kNone;
  bool has_calls = false;
  const Entry* previous = nullptr;
  for (const Entry& row : rows) {
    // Static functions can share a name and a base file name. Only a function's first row has calls, so a
    // second such row starts another function.
    const bool continues = previous != nullptr && row.line != 0 && row.name == previous->name &&
                           row.file == previous->file && (row.calls == 0 || !has_calls);
    if (!continues) function = profile.add_function({.name = row.name, .file = row.file});
    has_calls = (continues && has_calls) || row.calls > 0;
    const Row stack = profile.add_stack(kNone, profile.add_frame(function, row.line));
    profile.add_sample(thread, {.stack = stack, .weight = row.seconds, .calls = row.calls});
    previous = &row;
  }
  return std::move(profile).finish();
}

}  // namespace

bool is_gprof(std::string_view head) {
  bool seen_heading = false;
  for (const std::string_view line : trimmed_lines(head)) {
    if (line == "Flat profile:" || line.starts_with("granularity:") || is_english_flat_heading(line))
      return true;
    if (seen_heading && parse_flat_row(line)) return true;
    seen_heading = seen_heading || is_flat_heading(line);
  }
  return false;
}

Spool import_gprof(Source& text) {
  const std::string whole = text.read_all();
  const Lines lines = trimmed_lines(whole);
  std::vector<Entry> rows = read_flat_rows(lines);
  // A run too short for a single sample or call has the heading and no rows.
  if (rows.empty() && std::none_of(lines.begin(), lines.end(), is_english_flat_heading)) {
    rows = read_graph_rows(lines);
  }
  return make_profile(std::move(rows));
}

}  // namespace profilt
