#include <algorithm>
#include <map>
#include <numeric>

#include "model/grouping.h"
#include "views/change_text.h"
#include "views/costs.h"
#include "views/figures.h"
#include "views/html/assets.h"
#include "views/html/markup.h"
#include "views/html/page_data.h"
#include "views/html/pages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace profilt {
namespace {

/// Inside a script element, only `<` can start markup.
std::string safe_in_script(std::string_view json) {
  std::string safe;
  for (const char c : json) c == '<' ? safe += "\\u003c" : safe += c;
  return safe;
}

std::string file_row(const SitePlan& site, const SourceFile& file, const std::string& page) {
  const std::string name = escape_html(site.texts.path(file.path));
  return fill(R"(<tr><td>{{self}}<td class="share" style="--share:{{share}}">{{share}})"
              R"(<td class="wide">{{total}}<td class="wide">{{hot}}<td class="text">{{file}}</tr>)",
              {{"self", rounded(file.cost.self, site.model.unit)},
               {"share", percent(file.cost.self, site.whole())},
               {"total", site.total_text(file)},
               {"hot", std::to_string(file.hot_lines().size())},
               {"file", page.empty() ? name : fmt::format(R"(<a href="{}">{}</a>)", page, name)}}) +
         '\n';
}

std::string files_note(const SitePlan& site) {
  if (site.files.empty()) {
    return "This profile has no line numbers. They come from a program built with debug information, from a "
           "Lean package or toolchain given as <code>--source-dir</code>, or from <code>gprof -l</code>.";
  }
  const bool has_all = std::count(site.pages.begin(), site.pages.end(), "") == 0;
  return fmt::format("Weights are of all threads{}.{}", site.options.base ? ", in the new profile" : "",
                     has_all
                         ? ""
                         : " A file has no page if <code>--files</code> left it out, or if its source was "
                           "not in a <code>--source-dir</code>. Group by line to see its lines.");
}

/// Empty unless Lean's runtime spent a good part of the time.
std::string costs_section(const SitePlan& site, const std::vector<Key>& row_of_function) {
  constexpr std::size_t kMaxRows = 20;
  const auto is_lean = [](const Model::Function& function) { return !function.declaration.empty(); };
  if (std::none_of(site.model.functions.begin(), site.model.functions.end(), is_lean)) return "";
  std::vector<Key> function_of_frame;
  function_of_frame.reserve(site.model.frames.size());
  for (const Model::Frame& frame : site.model.frames) function_of_frame.push_back(frame.function);
  const std::vector<RuntimeCosts> costs =
      costs_by_key(site.model, function_of_frame, site.model.functions.size());
  const std::vector<std::string> remarks = explain_costs(costs, site.whole());
  if (remarks.empty()) return "";
  std::multimap<double, std::size_t, std::greater<>> largest;
  for (std::size_t function = 0; function < costs.size(); ++function) {
    const double sum = std::accumulate(costs[function].begin(), costs[function].end(), 0.0);
    if (sum > 0 && row_of_function[function] != Model::kNone) largest.emplace(sum, function);
    if (largest.size() > kMaxRows) largest.erase(std::prev(largest.end()));
  }
  std::string html = fmt::format(
      "<section id=\"costs\">\n<h2>What the runtime spent for each function</h2>\n"
      "<div class=\"scrolls\"><table>\n<thead><tr><th>{}<th class=\"text\">Function</thead>\n",
      fmt::join(kCostKinds, "<th>"));
  for (const auto& [sum, function] : largest) {
    html += "<tr>";
    for (const double cost : costs[function])
      html += "<td>" + (cost == 0 ? "" : rounded(cost, site.model.unit));
    html += fmt::format("<td class=\"text\"><a data-row=\"{}\">{}</a></tr>\n", row_of_function[function],
                        escape_html(site.texts.function(site.model.functions[function].name)));
  }
  html += "</table></div>\n";
  for (const std::string& remark : remarks) html += "<p class=\"note\">" + escape_html(remark) + "</p>\n";
  return html + "</section>\n\n";
}

bool has_samples(const Model& model) {
  return std::any_of(model.threads.begin(), model.threads.end(),
                     [](const Model::Thread& thread) { return !thread.samples.empty(); });
}

/// What the figures can be trusted for.
std::string remarks(const SitePlan& site) {
  const std::optional<Model>& base = site.options.base;
  const std::map<Grouping, Medians>& medians = site.options.medians;
  const std::optional<Comparison> runs =
      medians.empty() ? std::nullopt : medians.begin()->second.ranking.comparison;
  std::vector<std::string> lines;
  if (runs) {
    lines = summary_lines(*runs, site.model.unit);
    lines.front() = "The graph, callers and sources are of each side's median run";
    lines.emplace_back("~ marks a change that these runs cannot tell from chance");
  } else if (base) {
    if (base->duration_ms > 0 && site.model.duration_ms > 0)
      lines.push_back(wall_time_line({{base->duration_ms}, {site.model.duration_ms}}, false));
    if (site.model.sample_weight > 0) lines.emplace_back("~ marks a change that is within sampling noise");
  }
  if (base && base->cut_off + site.model.cut_off > 0) {
    lines.emplace_back("? marks a change in a total that may be too low, since stacks are cut off");
  } else if (site.model.cut_off > 0) {
    lines.push_back(fmt::format("≥ marks a total that may be too low: {} of the stacks are cut off",
                                percent(site.model.cut_off, site.whole())));
  }
  std::erase(lines, "");
  return lines.empty() ? ""
                       : fmt::format("<p id=\"remarks\" class=\"note\">{}.</p>\n",
                                     escape_html(fmt::to_string(fmt::join(lines, ". "))));
}

/// Follows the figures that the script gives.
std::string summary(const SitePlan& site, bool is_empty) {
  const std::string filters = escape_html(site.texts.plain(site.options.filters));
  std::string html;
  if (is_empty) {
    html = filters.empty() ? "This profile has no samples."
                           : fmt::format("The filters keep no samples: <code>{}</code>", filters);
  } else if (!filters.empty()) {
    html = fmt::format(", with <code>{}</code>", filters);
  }
  if (!site.original.empty()) html += fmt::format(R"( · <a href="{}">original text</a>)", site.original);
  return html;
}

}  // namespace

std::string index_page(const SitePlan& site) {
  const SiteOptions& options = site.options;
  const PageData data = page_data(site);
  const bool is_empty = !has_samples(site.model) && !(options.base && has_samples(*options.base));
  std::string rows;

  for (std::size_t i = 0; i < site.files.size(); ++i) rows += file_row(site, site.files[i], site.pages[i]);
  const std::string title = options.title + (options.base ? " against " + options.base_title : "");
  return fill(assets::index_html, {{"title", escape_html(site.texts.plain(title))},
                                   {"kind", is_empty       ? "empty"
                                            : options.base ? "comparison"
                                                           : "single"},
                                   {"summary", summary(site, is_empty)},
                                   {"remarks", remarks(site)},
                                   {"costs", costs_section(site, data.row_of_function)},
                                   {"files_note", is_empty ? "" : files_note(site)},
                                   {"files", rows},
                                   {"hide_files", rows.empty() ? "hidden" : ""},
                                   {"style", assets::report_css},
                                   {"index_style", assets::index_css},
                                   {"data", safe_in_script(data.json)},
                                   {"script", is_empty ? "" : assets::index_js}});
}

}  // namespace profilt
