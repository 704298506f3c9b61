#include <algorithm>

#include "views/change_text.h"
#include "views/figures.h"
#include "views/html/assets.h"
#include "views/html/pages.h"
#include "views/html/site_directory.h"
#include "views/markup.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace profilt {
namespace {

/// Inside a script element, only `<` can start markup.
std::string safe_in_script(std::string_view json) { return escaped(json, {{'<', "\\u003c"}}); }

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
  return fmt::format("This table and its pages count all threads{}, whatever is chosen or searched for.{}",
                     site.options.base ? " of the new profile" : "",
                     has_all
                         ? ""
                         : " A file has no page if <code>--files</code> left it out, or if its source was "
                           "not in a <code>--source-dir</code>. Group by line to see its lines.");
}

bool has_samples(const Model& model) {
  return std::any_of(model.threads.begin(), model.threads.end(),
                     [](const Model::Thread& thread) { return !thread.samples.empty(); });
}

/// What the figures can be trusted for.
std::string remarks(const SitePlan& site) {
  const std::optional<Model>& base = site.options.base;
  std::vector<std::string> lines;
  if (const Comparison* const runs = site.repeated_runs()) {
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
    lines.push_back(
        fmt::format("≥ marks a total that may be too low: {} of the stacks are cut off, over all threads",
                    percent(site.model.cut_off, site.whole())));
  }
  std::erase(lines, "");
  return lines.empty() ? ""
                       : fmt::format("<p id=\"remarks\" class=\"note\">{}.</p>\n",
                                     escape_html(fmt::to_string(fmt::join(lines, ". "))));
}

std::string title_of(const SitePlan& site) {
  std::string now = site.texts.plain(site.options.title);
  if (!site.options.base) return now;
  const std::string base = site.texts.plain(site.options.base_title);
  return now == base ? fmt::format("{0} (new) against {0} (base)", now) : now + " against " + base;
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
  if (site.has_original) html += fmt::format(R"( · <a href="{}">original text</a>)", kOriginalText);
  return html;
}

}  // namespace

std::string index_page(const SitePlan& site) {
  const SiteOptions& options = site.options;
  const bool is_empty = !has_samples(site.model) && !(options.base && has_samples(*options.base));
  std::string rows;

  for (std::size_t i = 0; i < site.files.size(); ++i) rows += file_row(site, site.files[i], site.pages[i]);
  return fill(assets::index_html, {{"title", escape_html(title_of(site))},
                                   {"kind", is_empty       ? "empty"
                                            : options.base ? "comparison"
                                                           : "single"},
                                   {"summary", summary(site, is_empty)},
                                   {"remarks", remarks(site)},
                                   {"warnings", warnings_section(site)},
                                   {"files_note", is_empty ? "" : files_note(site)},
                                   {"files", rows},
                                   {"hide_files", rows.empty() ? "hidden" : ""},
                                   {"style", assets::report_css},
                                   {"index_style", assets::index_css},
                                   {"data", safe_in_script(page_data(site))},
                                   {"script", is_empty ? "" : assets::index_js}});
}

}  // namespace profilt
