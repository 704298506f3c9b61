// Rows are recognised by their shape, not by headings or columns: headings get translated, and wide numbers
// push the columns aside.

#include "import/importers.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "format/profile_builder.h"
#include "stream/bad_input.h"
#include "text/name_parts.h"
#include "text/plain_text.h"

namespace profilt {
namespace {

using Lines = std::vector<std::string_view>;
constexpr auto kNowhere = std::string_view::npos;

struct Entry {
  double seconds = 0;
  std::uint64_t calls = 0;
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  std::uint64_t address = 0;
};

/// In `shape`, D stands for "12.34" or "12,34". gprof never groups thousands, so a comma is not ambiguous.
RE2 shaped(std::string shape) {
  RE2::GlobalReplace(&shape, "D", R"(\\d{0,18}[.,]\\d{1,18})");
  return {shape, RE2::Latin1};
}

/// Moves a final " (FILE:LINE)" or " (FILE:LINE @ ADDRESS)" from the name into its own fields.
void split_location(Entry& row) {
  static const RE2 location = shaped(R"( \((.*):(\d+)(?: @ ([[:xdigit:]]+))?\))");
  // Paths can hold parentheses too, which need not match.
  const std::size_t start = row.name.rfind(" (", start_of_last_group(row.name));
  std::string file;
  std::string address;
  if (start == kNowhere || !RE2::FullMatch(row.name.substr(start), location, &file, &row.line, &address))
    return;
  row.file = normal_path(file);
  row.address = std::strtoull(address.c_str(), nullptr, 16);
  row.name.resize(start);
}

/// The groups of `shape` are the self time, the calls and the name.
std::optional<Entry> parse_row(std::string_view line, const RE2& shape) {
  // In parentheses is the index of a function that the call graph leaves out.
  static const RE2 numbers = shaped(R"((?: <cycle \d+>)?(?: \(\d+\))?(?: \[\d+\])?$)");
  Entry row;
  std::string seconds;
  std::string calls;
  if (!RE2::FullMatch({line.data(), line.size()}, shape, &seconds, &calls, &row.name) || row.name.empty())
    return std::nullopt;
  std::ranges::replace(seconds, ',', '.');
  row.seconds = std::strtod(seconds.c_str(), nullptr);
  row.calls = std::strtoull(calls.c_str(), nullptr, 10);
  RE2::Replace(&row.name, numbers, "");
  split_location(row);
  return row;
}

/// PERCENT CUMULATIVE SELF [CALLS [SELF/CALL [TOTAL/CALL]]] NAME
std::optional<Entry> parse_flat_row(std::string_view line) {
  static const RE2 shape = shaped(R"(D\s+D\s+(D)(?:\s+(\d+)(?:\s+D){0,2})?(?:\s+(.*))?)");
  return parse_row(line, shape);
}

/// [INDEX] PERCENT SELF CHILDREN [CALLS[+RECURSIVE]] NAME [INDEX]
std::optional<Entry> parse_graph_entry(std::string_view line) {
  static const RE2 shape = shaped(R"(\[[^\]]*\]\s*D\s+(D)\s+D(?:\s+(\d+)(?:\+\S*)?)?(?:\s+(.*))?)");
  std::optional<Entry> row = parse_row(line, shape);
  return row && row->name.starts_with("<cycle ") ? std::nullopt : row;  // A cycle repeats its members' time.
}

bool is_flat_heading(std::string_view line) { return line.substr(0, line.find_first_of(kBlanks)) == "%"; }

bool is_english_flat_heading(std::string_view line) {
  return is_flat_heading(line) && trimmed(line.substr(1)).starts_with("cumulative");
}

bool starts_with_decimal(std::string_view line) {
  static const RE2 shape = shaped(R"(D(?:\s.*)?)");
  return RE2::FullMatch({line.data(), line.size()}, shape);
}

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

Imported make_profile(std::vector<Entry> rows) {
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
  return {std::move(profile).finish()};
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

Imported import_gprof(const Seekable& text) {
  const std::string whole = text.whole()->read_all();
  const Lines lines = trimmed_lines(whole);
  std::vector<Entry> rows = read_flat_rows(lines);
  // A run too short for a single sample or call has the heading and no rows.
  if (rows.empty() && std::none_of(lines.begin(), lines.end(), is_english_flat_heading)) {
    rows = read_graph_rows(lines);
  }
  return make_profile(std::move(rows));
}

}  // namespace profilt
