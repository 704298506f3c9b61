#include <algorithm>
#include <cmath>

#include "model/grouping.h"
#include "text/plain_text.h"
#include "views/figures.h"
#include "views/html/assets.h"
#include "views/html/pages.h"
#include "views/markup.h"

#include <fmt/format.h>

namespace profilt {
namespace {

constexpr std::size_t kHottestLinks = 10;

/// From 0, for no self weight, to 1, for that of the hottest line in the report.
std::string heat_style(const SitePlan& site, double self) {
  const double heat = std::abs(self) / site.hottest_line;
  return heat > 0 ? fmt::format(R"( style="--heat:{:.3g}")", heat) : "";
}

/// "0.0%" would read as nothing.
std::string share_text(const SitePlan& site, double weight) {
  const std::string share = percent(weight, site.whole());
  return weight > 0 && share == "0.0%" ? "&lt;0.1%" : share;
}

/// `line` is null if the profile does not mention it. `heat` is its self weight, or its declaration's.
std::string line_row(const SitePlan& site, std::size_t number, const SourceFile::Line* line, double heat,
                     std::string_view code) {
  const std::string& unit = site.model.unit;
  const Cost cost = line == nullptr ? Cost() : line->cost;
  const bool shows_self = line != nullptr && (cost.self != 0 || cost.total == 0);
  return fill(R"(<tr id="L{{n}}"{{heat}}{{hot}}><td><a href="#L{{n}}" tabindex="-1">{{n}}</a><td>{{self}})"
              R"(<td>{{share}}<td>{{total}}<td>{{total_share}}<td class="code">{{code}}</tr>)",
              {{"n", std::to_string(number)},
               {"heat", heat_style(site, heat)},
               {"hot", cost.self != 0 ? R"( class="hot")" : ""},
               {"self", shows_self ? rounded(cost.self, unit) : ""},
               {"share", shows_self ? share_text(site, cost.self) : ""},
               {"total", line != nullptr ? site.total_text(*line) : ""},
               {"total_share", line != nullptr ? share_text(site, cost.total) : ""},
               {"code", code}}) +
         '\n';
}

std::string line_rows(const SitePlan& site, const SourceFile& file,
                      const std::vector<std::string_view>& code) {
  std::string rows;
  // A helper lies within the declaration that it belongs to, and so is painted over it.
  std::vector<double> heat(code.size() + 1);
  for (const SourceFile::Line& line : file.lines) {
    const bool is_whole = line.declaration.last != 0;
    const std::size_t last =
        std::min<std::size_t>(code.size(), is_whole ? line.declaration.last : line.number);
    for (std::size_t number = is_whole ? line.declaration.first : line.number; number <= last; ++number)
      heat[number] = line.cost.self;
  }
  auto next = file.lines.begin();
  for (std::size_t number = 1; number <= code.size(); ++number) {
    const SourceFile::Line* line = next != file.lines.end() && next->number == number ? &*next++ : nullptr;
    rows += line_row(site, number, line, heat[number],
                     escape_html(site.texts.scrubbed(valid_utf8(code[number - 1]), TextKind::kSourceLine)));
  }
  for (; next != file.lines.end(); ++next) {
    const std::string function = site.texts.function(site.model.functions[next->function].name);
    rows += line_row(site, next->number, &*next, next->cost.self, "<i>in " + escape_html(function) + "</i>");
  }
  return rows;
}

std::string hottest_section(const SitePlan& site, const SourceFile& file) {
  const std::vector<SourceFile::Line> hot = file.hot_lines();
  if (hot.empty()) return "<p class=\"note\">No sample ends in this file.</p>";
  const bool is_lean = file.path.ends_with(".lean");
  std::string rows;
  for (const SourceFile::Line& line : at_most(kHottestLinks, hot)) {
    const Model::Function& function = site.model.functions[line.function];
    const std::string& name = is_lean && !function.declaration.empty() ? function.declaration : function.name;
    rows += fill(R"(<tr{{heat}}><td>{{n}}<td>{{self}}<td>{{share}})"
                 R"(<td class="name"><a href="#L{{n}}">{{name}}</a></tr>)",
                 {{"n", std::to_string(line.number)},
                  {"heat", heat_style(site, line.cost.self)},
                  {"self", rounded(line.cost.self, site.model.unit)},
                  {"share", share_text(site, line.cost.self)},
                  {"name", escape_html(site.texts.function(name))}}) +
            '\n';
  }
  return fmt::format(
      "<table id=\"hottest\">\n<thead><tr><th>Line<th>Self<th>Self %<th class=\"name\">Hottest {}</thead>\n"
      "<tbody>\n{}</tbody>\n</table>",
      is_lean ? "declarations" : "lines, and their functions", rows);
}

std::string origin_note(const SourceFile& file, const std::optional<SourceText>& source, std::size_t length) {
  if (!source) return "The source was not found. Give its directory with <code>--source-dir</code>.";
  if (file.lines.back().number > length)
    return "The source <b>lacks some of the lines</b>, and so is not the version that was profiled.";
  return source->is_newer ? "The source <b>was changed after the recording</b>, so its lines may have moved."
                          : "";
}

std::string remarks(const SitePlan& site, const SourceFile& file) {
  const std::string old_path = escape_html(site.texts.old_path(file.path));
  return (old_path.empty() ? "" : "It was recorded as <code><bdi>" + old_path + "</bdi></code>. ") +
         (site.model.threads.size() > 1 ? "All threads count. " : "") +
         (site.options.base ? "Weights are of the new profile. " : "") +
         std::string(file.is_lower_bound ? "≥ marks a total that may be too low, since stacks are cut off. "
                                         : "") +
         escape_html(file.path.ends_with(".lean") ? kLeanHeatRemark : "");
}

}  // namespace

std::string source_page(const SitePlan& site, const SourceFile& file,
                        const std::optional<SourceText>& source) {
  const std::vector<std::string_view> code = split_lines(source ? source->contents : std::string_view());
  return fill(assets::source_html, {{"title", escape_html(site.texts.plain(site.options.title))},
                                    {"file", escape_html(site.texts.path(file.path))},
                                    {"unit", escape_html(site.model.unit)},
                                    {"self", rounded(file.cost.self, site.model.unit)},
                                    {"self_share", share_text(site, file.cost.self)},
                                    {"total", site.total_text(file)},
                                    {"total_share", share_text(site, file.cost.total)},
                                    {"origin", origin_note(file, source, code.size())},
                                    {"remarks", remarks(site, file)},
                                    {"hottest", hottest_section(site, file)},
                                    {"scale", rounded(site.hottest_line, site.model.unit)},
                                    {"rows", line_rows(site, file, code)},
                                    {"style", assets::report_css},
                                    {"source_style", assets::source_css},
                                    {"script", assets::source_js}});
}

}  // namespace profilt
