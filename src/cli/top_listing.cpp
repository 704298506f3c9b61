#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "cli/short_name.h"
#include "cli/terminal.h"
#include "cli/top_text.h"
#include "views/figures.h"

namespace profilt::cli {
namespace {

std::string without_tabs(std::string_view text) {
  constexpr std::size_t kTab = 4;
  std::string spaced;
  for (const char c : text) spaced.append(c == '\t' ? kTab - spaced.size() % kTab : 1, c == '\t' ? ' ' : c);
  return spaced;
}

/// One function of a listing.
class FunctionListing {
 public:
  FunctionListing(const Listing& listing, const Listing::Function& function, const Screen& screen)
      : listing_(listing), function_(function), screen_(screen) {
    width_ = std::max(width_, rounded(function.cost.total, listing.unit).size() + 1);
    if (!function.lines.empty())
      digits_ = std::max(digits_, std::to_string(function.lines.rbegin()->first).size());
  }

  [[nodiscard]] std::string text() const {
    const Cost& cost = function_.cost;
    const std::string& place = function_.file.empty() ? function_.lib : function_.file;
    std::string text =
        screen_.bold(name(function_.name, 0)) + (place.empty() ? "" : " in " + printable(place)) + '\n';
    text += fmt::format("{:>{}} {:>{}} {:>{}}\n", "self", width_, "total", width_, "line", digits_);
    text += row(cost, function_.is_lower_bound, "all",
                fmt::format("{} self, {} total", percent(cost.self, listing_.whole),
                            percent(cost.total, listing_.whole)));
    return text + lines() + (function_.is_declaration ? spending() : "") + absence();
  }

 private:
  [[nodiscard]] std::string name(const std::string& text, std::size_t indent) const {
    return screen_.is_terminal
               ? short_name(printable(text), screen_.columns - std::min(indent, screen_.columns / 2))
               : printable(text);
  }

  [[nodiscard]] std::string row(const Cost& cost, bool is_lower_bound, const std::string& line,
                                const std::string& text) const {
    const auto figure = [&](double weight) { return weight == 0 ? "." : rounded(weight, listing_.unit); };
    return fmt::format("{:>{}} {:>{}} {:>{}}{}{}\n", figure(cost.self), width_,
                       (is_lower_bound ? "≥" : "") + figure(cost.total), width_, line, digits_,
                       text.empty() ? "" : "  ", text);
  }

  [[nodiscard]] std::string lines() const {
    constexpr double kHot = 0.1;
    std::string text;
    std::uint32_t last = 0;
    for (const auto& [number, line] : function_.lines) {
      if (last != 0 && number != last + 1 && function_.has_source)
        text += fmt::format("{:>{}}\n", "...", 2 * width_ + digits_ + 2);
      last = number;
      const std::string code =
          number == 0 ? "(without a line)" : printable(without_tabs(line.text.value_or("")));
      const bool is_hot = std::abs(line.cost.total) > kHot * std::abs(function_.cost.total);
      text += row(line.cost, line.is_lower_bound, number == 0 ? "?" : std::to_string(number),
                  is_hot ? screen_.coloured(code) : code);
    }
    return text;
  }

  [[nodiscard]] std::string spending() const {
    constexpr std::size_t kListed = 10;
    std::vector<Listing::Callee> parts = function_.callees;
    if (function_.cost.self != 0)
      parts.push_back({"(itself, with its loops and literals)", function_.cost.self});
    std::ranges::stable_sort(parts, std::greater(), [](const auto& part) { return std::abs(part.weight); });
    std::string text = "Lean has no lines inside a declaration. Its weight was spent in:\n";
    for (const auto& [callee, weight] : at_most(kListed, parts)) {
      const std::string lead = fmt::format("{:>{}} {:>6}  ", rounded(weight, listing_.unit), width_,
                                           percent(weight, function_.cost.total));
      text += lead + name(callee, lead.size()) + '\n';
    }
    if (parts.size() > kListed)
      text += fmt::format("{:>{}}and {} more\n", "", width_ + 9, parts.size() - kListed);
    for (const std::string& remark : function_.remarks) text += remark + '\n';
    return text;
  }

  [[nodiscard]] std::string absence() const {
    if (function_.has_source) return "";
    if (!function_.file.empty() && function_.lines.upper_bound(0) != function_.lines.end())
      return "Its source was not found; give its directory with --source-dir.\n";
    return function_.is_declaration
               ? "Its place is unknown; give its package or toolchain with --source-dir.\n"
               : "The profile has no lines for it; they need debug information, as from -g.\n";
  }

  const Listing& listing_;
  const Listing::Function& function_;
  const Screen& screen_;
  std::size_t width_ = sizeof "total";
  std::size_t digits_ = sizeof "line";
};

}  // namespace

void print_listing(ViewFlags& view, ListingOptions options, bool as_json) {
  Input input = view.open();
  TextScrubber& scrubber = view.scrub_texts_later();
  options.source_directories = shown_directories(view.sources());
  const Read read = [&](const Counter& count) {
    ViewData loaded = view.load(input, ExtraData::kRuntimeCosts, count);
    assume_start_time(loaded.model, input);
    return loaded;
  };
  const Listing listing = list_functions(read, options, scrubber);
  for (const std::string& note : listing.notes) say(note);
  for (const std::string& note : scrubber.notes()) say(note);
  if (listing.matches == 0 && listing.whole > 0)
    say(input.name() + ": --list matches nothing; the hottest are " +
        view.hottest(input, Grouping::kDeclaration, true));
  if (as_json) return print(to_json(listing));

  const Screen screen = Screen::of(STDOUT_FILENO);
  std::string text =
      fmt::format("{} {}; showing {} of {} matching functions\n", rounded(listing.whole, listing.unit),
                  listing.unit, listing.functions.size(), listing.matches);
  for (const Listing::Function& function : listing.functions)
    text += '\n' + FunctionListing(listing, function, screen).text();
  print(text);
}

}  // namespace profilt::cli
