#include <cmath>
#include <map>
#include <numeric>

#include "json/spelling.h"
#include "model/grouping.h"
#include "views/figures.h"
#include "views/html/assets.h"
#include "views/html/flame_graph.h"
#include "views/html/pages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace profilt {
namespace {

/// About 1 MB of the index, and far more than a screen shows at any one zoom.
constexpr std::size_t kMaxFlameBoxes = 80'000;

/// Numbers texts that many rows repeat.
class Texts {
 public:
  std::string number_of(const std::string& text) {
    const auto [entry, added] = numbers_.try_emplace(text, quoted_.size());
    if (added) quoted_.push_back(json::quoted(text));
    return std::to_string(entry->second);
  }

  [[nodiscard]] std::string to_json() const { return json_array(quoted_); }

 private:
  std::map<std::string, std::size_t> numbers_;
  std::vector<std::string> quoted_;
};

/// For each function, a link to its hottest line, or "".
std::vector<std::string> function_links(const Site& site) {
  const Model& model = site.tree.model();
  std::vector<std::string> links(model.functions.size());
  if (site.files.empty()) return links;
  std::map<std::string, std::string> pages;
  for (std::size_t i = 0; i < site.files.size(); ++i) pages[site.files[i].path] = site.pages[i];

  std::map<std::pair<Model::Index, std::uint32_t>, Key> places;
  std::vector<Key> keys;
  keys.reserve(model.frames.size());
  for (const Model::Frame& frame : model.frames) {
    keys.push_back(
        places.try_emplace({frame.function, place_of(model, frame).line}, static_cast<Key>(places.size()))
            .first->second);
  }
  const Costs costs = site.tree.count(keys, places.size());
  std::vector<std::pair<double, double>> best(links.size(), {-1, -1});
  for (const auto& [place, key] : places) {
    const auto [function, line] = place;
    const std::pair weight(std::abs(costs.by_key[key].self), std::abs(costs.by_key[key].total));
    if (line == 0 || !costs.sampled[key] || weight <= best[function]) continue;
    best[function] = weight;
    const std::string& page = pages[normal_path(place_of(model, {function}).file)];
    if (!page.empty()) links[function] = fmt::format("{}#L{}", page, line);
  }
  return links;
}

/// The `Data` that index.js declares.
std::string page_data(const Site& site, const std::vector<std::string>& links) {
  const Model& model = site.tree.model();
  Texts places;
  std::vector<std::string> functions;
  std::map<Model::Index, std::size_t> row_of_function;
  const auto add_row = [&](Model::Index index, const Cost& cost) {
    const auto [entry, added] = row_of_function.try_emplace(index, functions.size());
    const Model::Function& function = model.functions[index];
    if (added) {
      functions.push_back(
          json_array({json::quoted(function.name), places.number_of(function.lib),
                      places.number_of(normal_path(function.file)), exact(cost.self), exact(cost.total),
                      std::to_string(function.calls), json::quoted(links[index])}));
    }
    return entry->second;
  };
  for (const Ranking::Row& row : site.ranking.rows) add_row(row.key, row.cost);

  const FlameGraph flame = make_flame_graph(site.tree, kMaxFlameBoxes);
  std::vector<std::string> boxes;
  for (const FlameGraph::Box& box : flame.boxes) {
    // A function whose weights cancel out has a box, but is not ranked.
    boxes.insert(boxes.end(),
                 {std::to_string(add_row(box.function, {})), std::to_string(box.depth), exact(box.width)});
  }
  return json_object({{"unit", json::quoted(model.unit)},
                      {"whole", exact(site.ranking.whole)},
                      {"places", places.to_json()},
                      {"functions", json_array(functions)},
                      {"boxes", json_array(boxes)},
                      {"widestLeftOut", exact(flame.widest_left_out)}});
}

/// Inside a script element, only `<` can start markup.
std::string safe_in_script(std::string_view json) {
  std::string safe;
  for (const char c : json) c == '<' ? safe += "\\u003c" : safe += c;
  return safe;
}

std::string file_row(const Site& site, const SourceFile& file, const std::string& page) {
  const std::string& unit = site.ranking.unit;
  const std::string name = escape_html(file.path);
  const std::string share = percent(file.cost.self, site.ranking.whole);
  return fill(
             R"(<tr><td>{{self}}<td class="share" style="--share:{{share}}">{{share}}<td>{{total}}<td>{{hot}})"
             R"(<td class="text">{{file}}</tr>)",
             {{"self", rounded(file.cost.self, unit)},
              {"share", share},
              {"total", rounded(file.cost.total, unit)},
              {"hot", std::to_string(file.hot_lines().size())},
              {"file", page.empty() ? name : fmt::format(R"(<a href="{}">{}</a>)", page, name)}}) +
         '\n';
}

/// Empty unless the runtime spent a good part of the time.
std::string costs_section(const Site& site, const std::vector<std::string>& links) {
  constexpr std::size_t kMaxRows = 20;
  if (site.ranking.remarks.empty()) return "";
  std::multimap<double, const Ranking::Row*, std::greater<>> rows;
  for (const Ranking::Row& row : site.ranking.rows) {
    if (const double sum = std::accumulate(row.runtime->begin(), row.runtime->end(), 0.0); sum > 0)
      rows.emplace(sum, &row);
    if (rows.size() > kMaxRows) rows.erase(std::prev(rows.end()));
  }
  std::string html = fmt::format(
      "<section id=\"costs\">\n<h2>What the runtime spent for each function</h2>\n"
      "<table>\n<thead><tr><th>{}<th class=\"text\">Function</thead>\n",
      fmt::join(kCostKinds, "<th>"));
  for (const auto& [sum, row] : rows) {
    html += "<tr>";
    for (const double cost : *row->runtime)
      html += "<td>" + (cost == 0 ? "" : rounded(cost, site.ranking.unit));
    const std::string name = escape_html(row->function.name);
    const std::string& link = links[row->key];
    html += fmt::format("<td class=\"text\">{}</tr>\n",
                        link.empty() ? name : fmt::format(R"(<a href="{}">{}</a>)", link, name));
  }
  html += "</table>\n";
  for (const std::string& remark : site.ranking.remarks) html += "<p>" + escape_html(remark) + "</p>\n";
  return html + "</section>\n\n";
}

std::string summary(const Site& site) {
  std::string html = fmt::format("{} {} in {} functions", rounded(site.ranking.whole, site.ranking.unit),
                                 escape_html(site.ranking.unit), site.ranking.rows.size());
  if (!site.filters.empty()) html += fmt::format(", with <code>{}</code>", escape_html(site.filters));
  if (!site.original.empty()) html += fmt::format(R"( · <a href="{}">original text</a>)", site.original);
  return html;
}

}  // namespace

std::string index_page(const Site& site) {
  const std::vector<std::string> links = function_links(site);
  std::string rows;
  for (std::size_t i = 0; i < site.files.size(); ++i) rows += file_row(site, site.files[i], site.pages[i]);
  return fill(assets::index_html, {{"title", escape_html(site.title)},
                                   {"summary", summary(site)},
                                   {"files", rows},
                                   {"costs", costs_section(site, links)},
                                   {"hide_files", rows.empty() ? "hidden" : ""},
                                   {"hide_no_files", rows.empty() ? "" : "hidden"},
                                   {"style", assets::report_css},
                                   {"data", safe_in_script(page_data(site, links))},
                                   {"script", assets::index_js}});
}

}  // namespace profilt
