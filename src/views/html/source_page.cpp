#include <algorithm>
#include <cmath>

#include "model/grouping.h"
#include "model/lines.h"
#include "views/figures.h"
#include "views/html/assets.h"
#include "views/html/pages.h"

#include <fmt/format.h>

namespace profilt {
namespace {

constexpr std::size_t kHottestLinks = 10;

/// From white, for no self weight, to red, for that of the hottest line in the report.
std::string heat_style(const Site& site, double self) {
  const double heat = std::abs(self) / site.hottest_line;
  if (!(heat > 0)) return "";
  const auto others = 255 - static_cast<unsigned>(denoised(std::min(heat, 1.0) * 255));
  return fmt::format(R"( style="background-color:#ff{0:02x}{0:02x}")", others);
}

/// `line` is null if the profile does not mention it. `heat` is its self weight, or its declaration's.
std::string line_row(const Site& site, std::size_t number, const SourceFile::Line* line, double heat,
                     std::string_view code) {
  const std::string& unit = site.ranking.unit;
  const Cost cost = line == nullptr ? Cost() : line->cost;
  const bool shows_self = line != nullptr && (cost.self != 0 || cost.total == 0);
  return fill(
             R"(<tr id="L{{n}}"{{heat}}><td><a href="#L{{n}}">{{n}}</a><td>{{self}}<td>{{share}}<td>{{total}})"
             R"(<td class="code">{{code}}</tr>)",
             {{"n", std::to_string(number)},
              {"heat", heat_style(site, heat)},
              {"self", shows_self ? rounded(cost.self, unit) : ""},
              {"share", shows_self ? percent(cost.self, site.ranking.whole) : ""},
              {"total", line != nullptr ? rounded(cost.total, unit) : ""},
              {"code", code}}) +
         '\n';
}

std::string line_rows(const Site& site, const SourceFile& file, const std::vector<std::string_view>& code) {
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
    rows += line_row(site, number, line, heat[number], escape_html(code[number - 1]));
  }
  for (; next != file.lines.end(); ++next) {
    const std::string& function = site.tree.model().functions[next->function].name;
    rows += line_row(site, next->number, &*next, next->cost.self, "<i>in " + escape_html(function) + "</i>");
  }
  return rows;
}

std::string hottest_links(const Site& site, const std::vector<SourceFile::Line>& hot) {
  std::string links;
  for (std::size_t i = 0; i < std::min(hot.size(), kHottestLinks); ++i) {
    links += fill(R"(<a href="#L{{n}}"{{heat}}><b>{{n}}</b> {{share}}</a> )",
                  {{"n", std::to_string(hot[i].number)},
                   {"heat", heat_style(site, hot[i].cost.self)},
                   {"share", percent(hot[i].cost.self, site.ranking.whole)}});
  }
  return links.empty() ? "none" : links;
}

std::string origin_note(const SourceFile& file, const std::optional<SourceText>& source, std::size_t length) {
  if (!source) return "The source was not found. Give its directory with <code>--source-dir</code>.";
  const char* doubt =
      file.lines.back().number > length
          ? ", which <b>lacks some of the lines</b> and so is not the version that was profiled."
      : source->is_newer ? ", which <b>was changed after the recording</b>, so its lines may have moved."
                         : "";
  return "Read from " + escape_html(source->path) + doubt;
}

}  // namespace

std::string source_page(const Site& site, const SourceFile& file, const std::optional<SourceText>& source) {
  const std::vector<std::string_view> code = split_lines(source ? source->contents : std::string_view());
  return fill(
      assets::source_html,
      {{"title", escape_html(site.title)},
       {"file", escape_html(file.path)},
       {"self", rounded(file.cost.self, site.ranking.unit)},
       {"unit", escape_html(site.ranking.unit)},
       {"share", percent(file.cost.self, site.ranking.whole)},
       {"origin", origin_note(file, source, code.size())},
       {"remark", file.path.ends_with(".lean") ? "<p>" + escape_html(kLeanHeatRemark) + "</p>\n" : ""},
       {"hottest", hottest_links(site, file.hot_lines())},
       {"scale", rounded(site.hottest_line, site.ranking.unit)},
       {"rows", line_rows(site, file, code)},
       {"style", assets::report_css}});
}

}  // namespace profilt
