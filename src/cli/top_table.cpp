#include "cli/top_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cwchar>
#include <span>

#include "cli/terminal.h"
#include "os/utf8_scope.h"
#include "views/figures.h"

namespace profilt::cli {
namespace {

constexpr std::string_view kGap = "  ";
constexpr std::size_t kMinNameWidth = 32;
constexpr std::size_t kMaxPlaceWidth = 24;

using Rows = std::span<const Ranking::Row>;
using Column = std::vector<std::string>;  // The heading comes first.

struct Character {
  std::string_view bytes;
  std::size_t columns;
};

std::vector<Character> characters_of(std::string_view text) {
  const Utf8Scope utf8;
  std::vector<Character> characters;
  std::mbstate_t state{};
  while (!text.empty()) {
    wchar_t code = 0;
    const std::size_t size =
        std::clamp<std::size_t>(std::mbrtowc(&code, text.data(), text.size(), &state), 1, text.size());
    const int columns = wcwidth(code);
    characters.push_back({text.substr(0, size), columns < 0 ? 1 : static_cast<std::size_t>(columns)});
    text.remove_prefix(size);
  }
  return characters;
}

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  for (const Character& character : characters_of(text)) width += character.columns;
  return width;
}

/// Cuts out the middle: names that start alike often differ at the end.
std::string shortened(const std::string& text, std::size_t width) {
  if (width_of(text) <= width) return text;
  const std::vector<Character> characters = characters_of(text);
  std::string head;
  std::string tail;
  std::size_t used = 1;
  for (auto next = characters.rbegin(); used + next->columns <= width / 3; ++next) {
    tail.insert(0, next->bytes);
    used += next->columns;
  }
  for (auto next = characters.begin(); used + next->columns <= width; ++next) {
    head += next->bytes;
    used += next->columns;
  }
  return head + "…" + tail;
}

template <typename Cell>
Column make_column(std::string heading, Rows rows, Cell cell) {
  Column column{std::move(heading)};
  for (const Ranking::Row& row : rows) column.push_back(cell(row));
  return column;
}

enum class Side { kLeft, kRight };

void append_aligned(Column& lines, const Column& column, Side side) {
  std::size_t width = 0;
  for (const std::string& cell : column) width = std::max(width, width_of(cell));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string padding(width - width_of(column[i]), ' ');
    lines[i].append(side == Side::kLeft ? column[i] + padding : padding + column[i]).append(kGap);
  }
}

std::string with_sign(const std::string& number, double value) { return value > 0 ? '+' + number : number; }

void append_weights(Column& lines, const Ranking& ranking, Rows rows, const std::string& heading,
                    double Cost::*part) {
  const double whole = ranking.base_whole.value_or(ranking.whole);
  const auto spell = [&](const std::string& number, const Ranking::Row& row) {
    return ranking.base_whole ? with_sign(number, row.cost.*part) : number;
  };
  const auto weight = [&](const Ranking::Row& row) {
    return spell(rounded(row.cost.*part, ranking.unit), row);
  };
  const auto share = [&](const Ranking::Row& row) { return spell(percent(row.cost.*part, whole), row); };
  append_aligned(lines, make_column(heading, rows, weight), Side::kRight);
  append_aligned(lines, make_column(heading + '%', rows, share), Side::kRight);
}

void append_calls(Column& lines, Rows rows) {
  if (std::none_of(rows.begin(), rows.end(), [](const auto& row) { return row.function.calls > 0; })) return;
  const auto calls = [](const auto& row) {
    return row.function.calls > 0 ? std::to_string(row.function.calls) : "";
  };
  append_aligned(lines, make_column("calls", rows, calls), Side::kRight);
}

void append_costs(Column& lines, const Ranking& ranking, Rows rows) {
  for (std::size_t kind = 0; kind < kCostKinds.size(); ++kind) {
    const auto cost = [&](const Ranking::Row& row) { return row.runtime ? (*row.runtime)[kind] : 0; };
    if (std::all_of(rows.begin(), rows.end(), [&](const auto& row) { return cost(row) == 0; })) continue;
    const auto cell = [&](const Ranking::Row& row) {
      return cost(row) == 0 ? "" : rounded(cost(row), ranking.unit);
    };
    append_aligned(lines, make_column(std::string(kCostKinds[kind]), rows, cell), Side::kRight);
  }
}

std::string base_name(const std::string& path) { return printable(path.substr(path.rfind('/') + 1)); }

/// For rows that have a line, which says more than their library. Returns whether there are any.
bool append_lines(Column& lines, const Ranking& ranking, Rows rows) {
  const auto is_shown = [&](const Ranking::Row& row) {
    const std::string& file = row.function.file;
    return file.ends_with(".lean") || (ranking.noun == "declaration" && !file.empty());
  };
  if (std::none_of(rows.begin(), rows.end(), is_shown)) return false;
  const auto spell = [](const std::string& file, std::uint32_t line) {
    return base_name(file) + (line != 0 ? ':' + std::to_string(line) : "");
  };
  const auto source = [&](const Ranking::Row& row) {
    const Model::Function& function = row.function;
    if (!is_shown(row)) return base_name(function.lib);
    const Model::Place& site = function.site;
    return spell(function.file, function.lines.line) +
           (site.file.empty() ? "" : " at " + spell(site.file, site.line));
  };
  append_aligned(lines, make_column("source", rows, source), Side::kLeft);
  return true;
}

/// The library, or else the file. It is left out if the names need the room.
void append_places(Column& lines, Rows rows, std::size_t width) {
  const bool has_libs =
      std::any_of(rows.begin(), rows.end(), [](const auto& row) { return !row.function.lib.empty(); });
  const Column places = make_column(has_libs ? "library" : "file", rows, [&](const Ranking::Row& row) {
    const std::string& place = has_libs ? row.function.lib : row.function.file;
    const std::string name = base_name(place);
    return width == 0 ? name : shortened(name, kMaxPlaceWidth);
  });
  if (std::all_of(places.begin() + 1, places.end(), [](const std::string& place) { return place.empty(); }))
    return;
  Column wider = lines;
  append_aligned(wider, places, Side::kLeft);
  if (width == 0 || width_of(wider[0]) + kMinNameWidth <= width) lines = wider;
}

std::string headline(const Ranking& ranking, std::size_t shown) {
  const std::string whole = fmt::format("{} {}", rounded(ranking.whole, ranking.unit), ranking.unit);
  const std::size_t rows = ranking.rows.size();
  if (!ranking.base_whole)
    return fmt::format("{}; showing {} of {} {}\n", whole, shown, rows,
                       ranking.noun == "library" ? "libraries" : ranking.noun + 's');

  const double change = denoised(ranking.whole - *ranking.base_whole);
  return fmt::format("{}, {} from the base's {}\nShowing {} of {} changes; percentages are of the base\n",
                     whole, with_sign(percent(change, *ranking.base_whole), change),
                     rounded(*ranking.base_whole, ranking.unit), shown, rows);
}

}  // namespace

std::string top_table(const Ranking& ranking, std::size_t limit, std::size_t width) {
  const Rows rows = Rows(ranking.rows).first(std::min(limit, ranking.rows.size()));
  std::string text = headline(ranking, rows.size());
  if (rows.empty()) return text;

  Column lines(rows.size() + 1);
  append_weights(lines, ranking, rows, "self", &Cost::self);
  // Without stacks, as from gprof, totals would only repeat the self weights.
  const auto has_callees = [](const Ranking::Row& row) { return row.cost.total != row.cost.self; };
  if (std::any_of(ranking.rows.begin(), ranking.rows.end(), has_callees)) {
    append_weights(lines, ranking, rows, "total", &Cost::total);
  }
  append_calls(lines, rows);
  append_costs(lines, ranking, rows);
  const bool is_code = ranking.noun == "function" || ranking.noun == "declaration";
  if (is_code && !append_lines(lines, ranking, rows)) append_places(lines, rows, width);

  constexpr std::size_t kLeastRoom = 8;
  const std::size_t used = width_of(lines[0]);
  const std::size_t room = std::max(width, used + kLeastRoom) - used;
  const Column names =
      make_column(ranking.noun, rows, [](const auto& row) { return printable(row.function.name); });
  for (std::size_t i = 0; i < lines.size(); ++i) {
    text.append(lines[i]).append(width == 0 ? names[i] : shortened(names[i], room)).push_back('\n');
  }
  if (!ranking.remarks.empty()) text += '\n';
  for (const std::string& remark : ranking.remarks) text.append(remark).push_back('\n');
  return text;
}

}  // namespace profilt::cli
