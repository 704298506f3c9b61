#include <fmt/format.h>
#include <re2/re2.h>

#include <map>
#include <set>
#include <span>

#include "views/html/pages.h"
#include "views/markup.h"

namespace profilt {
namespace {

void add_sampled_libraries(const Model& model, const Costs& frame_costs, std::set<std::string>& libraries) {
  for (std::size_t frame = 0; frame < model.frames.size(); ++frame) {
    if (frame_costs.sampled[frame]) libraries.insert(model.functions[model.frames[frame].function].lib);
  }
}

std::set<std::string> sampled_libraries(const SitePlan& site) {
  std::set<std::string> libraries;
  add_sampled_libraries(site.model, site.frame_costs, libraries);
  if (const std::optional<Model>& base = site.options.base)
    add_sampled_libraries(*base, count_frames(*base), libraries);
  return libraries;
}

/// How much of the weight, in percent, a library's account gives as lacking names. Nothing if all went well.
std::optional<double> shortfall_in(const std::string& account) {
  static const RE2 lack(R"( (?:only as fun_…|unresolved) \(([\d.]+)%)");
  std::optional<double> sum;
  re2::StringPiece rest(account);
  for (double share = 0; RE2::FindAndConsume(&rest, lack, &share);) sum = sum.value_or(0) + share;
  return sum || account.find("; ") == std::string::npos ? sum : 0;
}

struct Sorted {
  std::vector<Warning> shown;
  std::vector<Warning> folded;  // Libraries that matter little.
};

/// A library's account is left out if all went well. One that the filters dropped is not named.
Sorted sort_warnings(const SitePlan& site) {
  constexpr std::size_t kMostLibraries = 3;
  constexpr double kLeastPercent = 1;
  static const RE2 account(R"(^(?s)(.*?): resolved \d+ of \d+ addresses)");
  Sorted sorted;
  std::multimap<double, Warning, std::greater<>> accounts;
  std::optional<std::set<std::string>> libraries;
  for (const Warning& warning : site.options.warnings) {
    if (std::string library; !RE2::PartialMatch(warning.text, account, &library)) {
      sorted.shown.push_back(warning);
    } else if (const std::optional<double> shortfall = shortfall_in(warning.text)) {
      if (!libraries) libraries = sampled_libraries(site);
      if (libraries->contains(library)) {
        accounts.emplace(*shortfall, warning);
      } else if (*shortfall >= kLeastPercent) {
        accounts.emplace(*shortfall, Warning{warning.side,
                                             "a library that the filters left out has unresolved addresses"});
      }
    }
  }
  for (std::size_t rank = 0; const auto& [shortfall, warning] : accounts)
    (rank++ < kMostLibraries && shortfall >= kLeastPercent ? sorted.shown : sorted.folded).push_back(warning);
  return sorted;
}

std::string warning_list(const SitePlan& site, std::span<const Warning> warnings) {
  std::string html = "<ul>\n";
  for (const auto& [side, text] : warnings) {
    html += fmt::format("<li>{}{}\n", side.empty() ? "" : "<b>" + side + ":</b> ",
                        escape_html(site.texts.message(text)));
  }
  return html + "</ul>";
}

}  // namespace

std::string warnings_section(const SitePlan& site) {
  const auto [shown, folded] = sort_warnings(site);
  if (shown.empty() && folded.empty()) return "";
  std::string html = warning_list(site, shown);
  if (!folded.empty()) {
    html +=
        fmt::format("<details><summary>Lesser shares of unresolved addresses, in {}</summary>{}</details>",
                    counted(folded.size(), "library"), warning_list(site, folded));
  }
  return R"(<div id="warnings" role="note" aria-label="Warnings">)" + html + "</div>\n";
}

}  // namespace profilt
