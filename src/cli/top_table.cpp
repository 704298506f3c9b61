#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <span>

#include "cli/short_name.h"
#include "cli/terminal.h"
#include "cli/top_text.h"
#include "views/change_text.h"
#include "views/figures.h"

namespace profilt::cli {
namespace {

constexpr std::string_view kGap = "  ";
constexpr std::string_view kAtLeast = "≥";
constexpr std::size_t kLeastRoom = 8;
constexpr std::size_t kMinNameWidth = 32;
constexpr std::size_t kMaxPlaceWidth = 24;

/// A line of the table: one of the ranking's rows, or an edge or a remark under one.
struct Entry {
  enum class Kind { kRow, kEdge, kText };

  Kind kind;
  const Model::Function& function;
  Cost cost;
  const Ranking::Row& row;
  std::string lead;  ///< What stands before the name.
  bool is_lower_bound = false;
};

using Rows = std::span<const Entry>;
using Column = std::vector<std::string>;  // The heading comes first.

/// Beyond some depth, a number takes the place of more room.
std::string indentation(std::size_t depth, std::size_t width) {
  const std::size_t deepest = width == 0 ? 40 : width / 10;
  return std::string(2 * std::min(depth, deepest), ' ') +
         (depth > deepest ? fmt::format("[{}] ", depth) : "");
}

std::vector<Entry> entries_of(const Ranking& ranking, std::size_t limit, std::size_t width) {
  std::vector<Entry> entries;
  for (const Ranking::Row& row : at_most(limit, ranking.rows)) {
    entries.push_back(
        {Entry::Kind::kRow, row.function, row.cost, row, indentation(row.depth, width), row.is_lower_bound});
    for (const auto& [edges, verb] : {std::pair(&row.callers, "called by"), {&row.callees, "calls"}}) {
      for (const auto& [key, weight, is_lower_bound] : at_most(limit, *edges))
        entries.push_back({Entry::Kind::kEdge,
                           ranking.by_key[key],
                           {0, weight},
                           row,
                           fmt::format("  {} ", verb),
                           is_lower_bound});
      if (edges->size() > limit)
        entries.push_back({Entry::Kind::kText,
                           row.function,
                           {},
                           row,
                           fmt::format("  {} {} more", verb, edges->size() - limit)});
    }
  }
  return entries;
}

enum class Align { kLeft, kRight };

/// The columns before the names.
struct Columns {
  /// Leaves out a column in which every cell is empty. A leading kAtLeast may stand in the gap before it.
  void add(std::string_view heading, Align side, const std::function<std::string(const Entry&)>& cell_of) {
    Column column{std::string(heading)};
    for (const Entry& row : rows) column.push_back(row.kind == Entry::Kind::kText ? "" : cell_of(row));
    if (std::all_of(column.begin() + 1, column.end(), [](const std::string& cell) { return cell.empty(); }))
      return;

    const auto overhang = [&](const std::string& cell) {
      return side == Align::kRight && cell.starts_with(kAtLeast);
    };
    const auto size = [&](const std::string& cell) { return width_of(cell) - (overhang(cell) ? 1 : 0); };
    std::size_t width = 0;
    for (const std::string& cell : column) width = std::max(width, size(cell));
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string padding(width - size(column[i]), ' ');
      if (side == Align::kRight) lines[i] += padding;
      if (overhang(column[i]) && !lines[i].empty()) lines[i].pop_back();
      lines[i].append(column[i]).append(side == Align::kLeft ? padding : "").append(kGap);
    }
  }

  Rows rows;
  Column lines = Column(rows.size() + 1);
};

/// What stands before a weight.
std::string_view mark_of(const Entry& row, double Cost::*part) {
  if (row.row.change && difference_of(row.row, part).is_noise) return "~";
  if (part != &Cost::total || !row.is_lower_bound) return "";
  return row.row.change ? "?" : kAtLeast;
}

void append_weights(Columns& columns, const Ranking& ranking, const std::string& heading,
                    double Cost::*part) {
  const double whole = ranking.comparison ? ranking.comparison->whole.base.median : ranking.whole;
  const auto spell = [&](const std::string& number, const Entry& row) {
    if (row.kind == Entry::Kind::kEdge && part == &Cost::self) return std::string();
    return ranking.comparison ? with_sign(number, row.cost.*part) : number;
  };
  const auto weight = [&](const Entry& row) {
    return std::string(mark_of(row, part)) + spell(rounded(row.cost.*part, ranking.unit), row);
  };
  const auto share = [&](const Entry& row) {
    return whole == 0 ? "-" : spell(percent(row.cost.*part, whole), row);
  };
  columns.add(heading, Align::kRight, weight);
  columns.add(heading + '%', Align::kRight, share);
}

void append_spreads(Columns& columns, const Ranking& ranking, double Cost::*part) {
  const std::string weight = part == &Cost::self ? "self" : "total";
  for (const auto& [heading, side] : {std::pair("old ", &Difference::base), {"new ", &Difference::now}}) {
    const auto cell = [&, member = side](const Entry& row) {
      const Spread& spread = difference_of(row.row, part).*member;
      return fmt::format("{} {:>4}", rounded(spread.median, ranking.unit), spread_text(spread));
    };
    columns.add(heading + weight, Align::kRight, cell);
  }
}

void append_counts(Columns& columns, const Ranking& ranking) {
  columns.add("calls", Align::kRight, [](const Entry& row) {
    return row.function.calls > 0 ? std::to_string(row.function.calls) : "";
  });
  for (std::size_t kind = 0; kind < kCostKinds.size(); ++kind) {
    columns.add(kCostKinds[kind], Align::kRight, [&](const Entry& row) {
      const double cost = row.kind == Entry::Kind::kRow && row.row.runtime ? (*row.row.runtime)[kind] : 0;
      return cost == 0 ? "" : with_sign(rounded(cost, ranking.unit), ranking.comparison ? cost : 0);
    });
  }
}

void append_theorems(Columns& columns, const Ranking& ranking, std::size_t width) {
  columns.add("time", Align::kRight, [&](const Entry& row) {
    const double time = row.row.theorem->time_ms;
    return time == 0 || ranking.unit == "ms" ? "" : fmt::format("{:.3f}s", time / 1000);
  });
  columns.add("kernel", Align::kRight, [](const Entry& row) {
    return row.row.theorem->in_kernel == 0 ? "" : percent(row.row.theorem->in_kernel, row.cost.total);
  });
  columns.add("costliest tactic", Align::kLeft, [&](const Entry& row) {
    const Ranking::Theorem& theorem = *row.row.theorem;
    if (theorem.tactic.empty()) return std::string();
    const std::string tactic = printable(theorem.tactic);
    return fmt::format("{:>6} {}", percent(theorem.in_tactic, row.cost.total),
                       width == 0 ? tactic : without_middle(tactic, std::max(width, kMinNameWidth) / 6));
  });
}

void append_threads(Columns& columns, const Ranking& ranking) {
  using Activity = Model::Activity;
  const auto append_activity = [&](const std::string& heading, std::string (*cell)(const Activity&)) {
    columns.add(heading, Align::kRight, [&](const Entry& row) {
      return row.row.thread->activity ? cell(*row.row.thread->activity) : "";
    });
  };
  append_activity("samples", [](const Activity& done) { return rounded(done.samples, "samples"); });
  append_activity("cpu", [](const Activity& done) {
    return done.cpu_ms ? fmt::format("{:.3f}s", *done.cpu_ms / 1000) : "";
  });
  // Rounded outwards, so that --range keeps it all.
  append_activity("range", [](const Activity& done) {
    return fmt::format("{:.3f}s..{:.3f}s", std::floor(done.from_ms) / 1000,
                       (std::floor(done.to_ms) + 1) / 1000);
  });
  for (const auto& [heading, part] : {std::pair("tid", &Model::Thread::tid),
                                      {"pid", &Model::Thread::pid},
                                      {"process", &Model::Thread::process}}) {
    if (heading == ranking.noun) continue;
    columns.add(heading, part == &Model::Thread::process ? Align::kLeft : Align::kRight,
                [member = part](const Entry& row) { return printable((*row.row.thread).*member); });
  }
}

std::string base_name(const std::string& path) { return printable(path.substr(path.rfind('/') + 1)); }

/// For rows that have a line, which says more than their library. Returns whether there are any.
bool append_lines(Columns& columns, const Ranking& ranking) {
  const auto is_shown = [&](const Entry& row) {
    const std::string& file = row.function.file;
    return file.ends_with(".lean") || (ranking.noun == "declaration" && !file.empty());
  };
  if (std::ranges::none_of(columns.rows, is_shown)) return false;
  const auto spell = [](const std::string& file, std::uint32_t line) {
    return base_name(file) + (line != 0 ? ':' + std::to_string(line) : "");
  };
  const auto source = [&](const Entry& row) {
    const Model::Function& function = row.function;
    if (!is_shown(row)) return ranking.noun == "theorem" ? "" : base_name(function.lib);
    const Model::Place& site = function.site;
    return spell(function.file, function.lines.line) +
           (site.file.empty() ? "" : " at " + spell(site.file, site.line));
  };
  columns.add("source", Align::kLeft, source);
  return true;
}

/// The library, or else the file. It is left out if the names need the room.
void append_places(Columns& columns, std::size_t width) {
  const bool has_libs =
      std::ranges::any_of(columns.rows, [](const Entry& row) { return !row.function.lib.empty(); });
  Columns wider = columns;
  wider.add(has_libs ? "library" : "file", Align::kLeft, [&](const Entry& row) {
    const std::string name = base_name(has_libs ? row.function.lib : row.function.file);
    return width == 0 ? name : without_middle(name, kMaxPlaceWidth);
  });
  if (width == 0 || width_of(wider.lines[0]) + kMinNameWidth <= width) columns = std::move(wider);
}

std::string headline(const Ranking& ranking, std::size_t shown) {
  const std::string whole = fmt::format("{} {}{}", rounded(ranking.whole, ranking.unit), ranking.unit,
                                        ranking.is_wall_time ? " of wall time" : "");
  const std::size_t rows = ranking.rows.size();
  if (ranking.form == Ranking::Form::kTree) return fmt::format("{}; showing {} calls\n", whole, shown);
  if (!ranking.comparison)
    return fmt::format("{}; showing {} of {} {}{}\n", whole, shown, rows,
                       ranking.form == Ranking::Form::kWithCalls ? "matching " : "", plural(ranking.noun));

  std::string text;
  for (const std::string& line : summary_lines(*ranking.comparison, ranking.unit)) text += line + '\n';
  const auto is_real = [](const Ranking::Row& row) {
    return row.change->self.is_real() || row.change->total.is_real();
  };
  const std::string real = fmt::format(", {} of them real", std::ranges::count_if(ranking.rows, is_real));
  return text + fmt::format("Showing {} of {} changes{}; percentages are of the base\n", shown, rows,
                            ranking.comparison->is_repeated() ? real : "");
}

std::vector<std::string> remarks_on(const Ranking& ranking, Rows rows) {
  const auto shows = [&](std::string_view mark) {
    return std::ranges::any_of(rows, [&](const Entry& row) {
      return mark_of(row, &Cost::self) == mark || mark_of(row, &Cost::total) == mark;
    });
  };
  std::vector<std::string> remarks = ranking.remarks;
  if (ranking.is_wall_time) {
    remarks.emplace_back(
        "Lean's trace alone counts waiting and its own cost; 'profilt record --theorems' measures CPU time.");
  }
  if (std::ranges::any_of(rows, [](const Entry& row) { return row.row.recursion > 1; }))
    remarks.emplace_back("×N marks a function that calls itself, up to N deep.");
  if (shows(kAtLeast)) {
    remarks.push_back(fmt::format("{} marks a total that may be too low: {} of the stacks are cut off.",
                                  kAtLeast, percent(ranking.cut_off, ranking.whole)));
  }
  if (ranking.comparison && (shows("~") || ranking.comparison->whole.is_noise)) {
    remarks.emplace_back(ranking.comparison->is_repeated()
                             ? "~ marks a change that these runs cannot tell from chance."
                             : "~ marks a change that is within sampling noise.");
  }
  if (shows("?"))
    remarks.emplace_back("? marks a change in a total that may be too low, since stacks are cut off.");
  return remarks;
}

using ByName = std::multimap<std::string_view, const Model::Function*>;

/// The end of a function's path that tells it from its namesakes; empty if it has none.
std::string telling_path(const ByName& functions, const Model::Function& function) {
  std::size_t alike = 0;
  bool has_namesake = false;
  for (auto [each, last] = functions.equal_range(function.name); each != last; ++each) {
    const Model::Function& other = *each->second;
    if (other.lib != function.lib || other.file == function.file) continue;
    has_namesake = true;
    const auto end =
        std::mismatch(function.file.rbegin(), function.file.rend(), other.file.rbegin(), other.file.rend());
    alike = std::max(alike, static_cast<std::size_t>(end.first - function.file.rbegin()));
  }
  if (!has_namesake || alike >= function.file.size()) return has_namesake ? function.file : "";
  return function.file.substr(function.file.rfind('/', function.file.size() - alike - 1) + 1);
}

std::string with_names(const Columns& columns, const Ranking& ranking, std::size_t width) {
  const auto& [rows, lines] = columns;
  std::string text;
  text.append(lines[0]).append(ranking.noun).push_back('\n');
  const std::size_t used = width_of(lines[0]);
  ByName compared;
  for (const Ranking::Row& row : ranking.rows) {
    if (row.change) compared.emplace(row.function.name, &row.function);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Entry& row = rows[i];
    if (i > 0 && ranking.form == Ranking::Form::kWithCalls && row.kind == Entry::Kind::kRow) text += '\n';
    const std::string name = row.kind == Entry::Kind::kText ? "" : printable(row.function.name);
    const std::string path = printable(telling_path(compared, row.function));
    const std::string tail = (path.empty() ? "" : " in " + path) +
                             (row.row.recursion > 1 ? fmt::format(" ×{}", row.row.recursion) : "");
    const std::size_t taken = used + row.lead.size() + width_of(tail);
    const std::size_t room = std::max(width, taken + kLeastRoom) - taken;
    text.append(lines[i + 1])
        .append(row.lead)
        .append(width == 0 ? name : short_name(name, room))
        .append(tail)
        .push_back('\n');
  }
  return text;
}

}  // namespace

std::string top_table(const Ranking& ranking, std::size_t limit, std::size_t width) {
  const std::vector<Entry> rows = entries_of(ranking, limit, width);
  std::string text = headline(ranking, std::min(limit, ranking.rows.size()));
  if (rows.empty()) return text;

  Columns columns{rows};
  append_weights(columns, ranking, "self", &Cost::self);
  // Without stacks, as from gprof, totals would only repeat the self weights.
  const auto has_callees = [](const Ranking::Row& row) { return row.cost.total != row.cost.self; };
  if (ranking.form == Ranking::Form::kWithCalls ||
      std::any_of(ranking.rows.begin(), ranking.rows.end(), has_callees))
    append_weights(columns, ranking, "total", &Cost::total);
  if (ranking.comparison && ranking.comparison->is_repeated())
    append_spreads(columns, ranking, ranking.sorted_by);
  append_counts(columns, ranking);
  if (rows.front().row.thread) append_threads(columns, ranking);
  if (rows.front().row.theorem) append_theorems(columns, ranking, width);
  if (ranking.noun == "theorem") append_lines(columns, ranking);
  const bool is_code = ranking.noun == "function" || ranking.noun == "declaration";
  if (is_code && !append_lines(columns, ranking)) append_places(columns, width);

  text += with_names(columns, ranking, width);
  const std::vector<std::string> remarks = remarks_on(ranking, rows);
  if (!remarks.empty()) text += '\n';
  for (const std::string& remark : remarks) text.append(remark).push_back('\n');
  return text;
}

}  // namespace profilt::cli
