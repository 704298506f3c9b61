#include "cli/next_steps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "cli/terminal.h"
#include "format/upgrade/upgrade.h"
#include "passes/system_code.h"
#include "text/pattern.h"
#include "views/figures.h"
#include "views/markup.h"

namespace profilt::cli {
namespace {

/// A smaller file is no trouble to open or to share.
constexpr double kLargeFile = 1e6;

std::string shell_word(const std::string& text) {
  static const Pattern special(R"([^\w./+@%:,=-])");
  return special.found_in(text) ? '\'' + escaped(text, {{'\'', R"('\'')"}}) + '\'' : text;
}

std::string path_word(const std::string& path) {
  const bool may_be_mistaken =
      path != "-" && (path.starts_with('-') || path.find_first_of("./") == std::string::npos);
  return shell_word(may_be_mistaken ? "./" + path : path);
}

std::string literal_expression(std::string_view text) {
  std::string expression;
  for (const char c : text) {
    if (std::string_view(R"(\.+*?()|[]{}^$)").find(c) != std::string_view::npos) expression += '\\';
    expression += c;
  }
  return expression;
}

std::optional<NextStep> naming_step(const Overview& overview) {
  constexpr double kNoticeable = 0.05;
  double unnamed = 0;
  for (const Overview::Library& library : overview.libraries)
    unnamed += library.unresolved > 0 ? library.weight * (1 - library.named) : 0;
  const std::string input = path_word(overview.input);
  if (unnamed > kNoticeable * overview.whole) {
    return NextStep{fmt::format("{} of the weight is in unresolved addresses. Say where the binaries are:",
                                percent(unnamed, overview.whole)),
                    fmt::format("profilt {} -o named.json.gz --symbol-dir DIR", input)};
  }
  if (overview.resolved == 0) return std::nullopt;
  return NextStep{"Its names were looked up just now. To keep them with the profile:",
                  fmt::format("profilt {} -o named.json.gz", input)};
}

std::optional<NextStep> shrinking_step(const Overview& overview) {
  constexpr std::size_t kMostNames = 3;
  constexpr double kWorthDropping = 0.1;
  double whole = 0;
  for (const auto& [part, bytes] : overview.parts) whole += static_cast<double>(bytes);
  if (whole < kLargeFile) return std::nullopt;
  double markers = 0;
  double dropped = 0;
  std::vector<std::string> names;
  for (const auto& [name, use] : overview.markers) {
    markers += use.bytes;
    if (names.size() == kMostNames || use.bytes < kWorthDropping * whole || printable(name) != name) continue;
    names.push_back(literal_expression(name));
    dropped += use.bytes;
  }
  const std::string command = fmt::format("profilt {} -o small.json.gz ", path_word(overview.input));
  if (markers > whole / 2) {
    const std::string reason = fmt::format("Markers are {} of it", percent(std::min(markers, whole), whole));
    if (dropped < markers / 3) return NextStep{reason + ". To drop them:", command + "--no-markers"};
    return NextStep{
        fmt::format("{}. To make it {} smaller:", reason, percent(std::min(dropped, whole), whole)),
        command + "--drop-markers " + shell_word(fmt::format("^({})$", fmt::join(names, "|")))};
  }
  const auto stacks = static_cast<double>(overview.parts.at("stacks"));
  if (stacks < whole / 2 || overview.version.value_or(kUpgradedVersion) >= kUpgradedVersion)
    return std::nullopt;
  return NextStep{
      fmt::format("Stacks are {} of it. A newer format shares them between threads:", percent(stacks, whole)),
      command + "--upgrade"};
}

}  // namespace

std::vector<NextStep> next_steps(const Overview& overview) {
  std::vector<NextStep> steps;
  for (const std::optional<NextStep>& step : {naming_step(overview), shrinking_step(overview)}) {
    if (step) steps.push_back(*step);
  }
  return steps;
}

void suggest_hiding_system(const Ranking& ranking) {
  constexpr double kSome = 0.25;
  // Judging a name takes time, so only the rows that could matter are judged.
  constexpr double kTiny = 0.001;
  double in_system = 0;
  bool has_caller = false;
  for (const Ranking::Row& row : ranking.rows) {
    if (row.cost.self < kTiny * ranking.whole && (has_caller || row.cost.total < kSome * ranking.whole))
      continue;
    const Model::Function& function = row.function;
    const bool is_system = is_system_code({function.name, function.lib, function.file}, function.site.file);
    if (is_system) in_system += row.cost.self;
    has_caller |= !is_system && row.cost.total - row.cost.self > kSome * ranking.whole;
  }
  if (!has_caller || in_system <= ranking.whole / 2) return;
  say("Most of this is system or library code; --hide-system charges it to your own.");
}

}  // namespace profilt::cli
