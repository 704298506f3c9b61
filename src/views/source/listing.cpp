#include "views/source/listing.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "model/cut_off.h"
#include "text/plain_text.h"
#include "views/costs.h"
#include "views/json_output.h"
#include "views/source/source_finder.h"

namespace profilt {
namespace {

/// The names of Lean's functions, and of their declarations. Without a file, `a.b` may as well be Go's or
/// Java's.
std::set<std::string_view> names_of_lean(const Model& model) {
  const bool has_runtime = std::ranges::any_of(model.functions, [](const Model::Function& function) {
    return function.name.starts_with("lean_") || function.name.starts_with("[lean] ") ||
           function.is_specialisation;
  });
  std::set<std::string_view> names;
  for (const Model::Function& function : model.functions) {
    const bool may_be_generated = function.file.empty() || function.file.ends_with(".c");
    if (function.file.ends_with(".lean") ||
        (has_runtime && may_be_generated && !function.declaration.empty()))
      names.insert({function.name, function.declaration});
  }
  return names;
}

/// Counts the matching functions, and each of their lines. As in pprof, those with one name and file are one.
class LineCounter {
 public:
  explicit LineCounter(const std::vector<Pattern>& patterns) : patterns_(patterns) {}

  void add(const SampleBatch& batch) {
    const Model& model = batch.model;
    while (of_function_.size() < model.functions.size()) {
      const Model::Function& function = model.functions[of_function_.size()];
      const bool matches = any_found_in(patterns_, function.name);
      of_function_.push_back(
          matches ? key_from_one(functions_, {function.name, function.lib, normal_path(function.file)}) : 0);
      if (matches && function.lines.line != 0) starts_.try_emplace(of_function_.back(), function.lines.line);
    }
    while (line_keys_.size() < model.frames.size()) {
      const Model::Frame& frame = model.frames[line_keys_.size()];
      const Key function = function_keys_.emplace_back(of_function_[frame.function]);
      line_keys_.push_back(function == 0 ? 0 : key_from_one(lines_, {function, frame.line}));
    }
    by_function_.resize(functions_.size() + 1);
    by_line_.resize(lines_.size() + 1);
    if (functions_.empty()) return;
    batch.tally.add(batch.frames, function_keys_, by_function_);
    batch.tally.add(batch.frames, line_keys_, by_line_);
  }

  [[nodiscard]] std::vector<Listing::Function> functions(const Model& model, double whole) const {
    const std::vector<bool> short_functions = lower_bounds(model, function_keys_, functions_.size() + 1);
    const std::vector<bool> short_lines = lower_bounds(model, line_keys_, lines_.size() + 1);
    std::vector<Listing::Function> listed;
    for (const auto& [texts, key] : functions_) {
      const auto& [name, lib, file] = texts;
      Listing::Function function{name, lib, file, denoised(by_function_.by_key[key])};
      if (function.cost.self == 0 && function.cost.total == 0) continue;
      function.is_lower_bound = short_functions[key] && function.cost.total < whole;
      for (auto line = lines_.lower_bound({key, 0}); line != lines_.lower_bound({key + 1, 0}); ++line) {
        const Cost cost = denoised(by_line_.by_key[line->second]);
        if (by_line_.sampled[line->second])
          function.lines[line->first.second] = {cost, {}, short_lines[line->second] && cost.total < whole};
      }
      if (starts_.contains(key) && !function.lines.empty()) function.lines[starts_.at(key)];
      listed.push_back(std::move(function));
    }
    return listed;
  }

 private:
  const std::vector<Pattern>& patterns_;
  std::map<std::tuple<std::string, std::string, std::string>, Key> functions_;
  std::map<std::pair<Key, std::uint32_t>, Key> lines_;
  std::map<Key, std::uint32_t> starts_;
  std::vector<Key> of_function_;
  std::vector<Key> function_keys_;  // These two are by frame.
  std::vector<Key> line_keys_;
  Costs by_function_;
  Costs by_line_;
};

Listing::Function declaration_of(const Ranking& ranking, const Ranking::Row& row) {
  const Model::Function& group = row.function;
  Listing::Function function{group.name, group.lib, normal_path(group.file), row.cost, row.is_lower_bound};
  function.is_declaration = true;
  function.is_verified = group.lines.last != 0;
  if (group.lines.line != 0) function.lines[group.lines.line] = {row.cost, {}, row.is_lower_bound};
  for (std::uint32_t line = group.lines.first; line != 0 && line <= group.lines.last; ++line)
    function.lines[line];
  for (const Ranking::Edge& edge : row.callees)
    function.callees.push_back({ranking.by_key[edge.key].name, edge.weight});
  if (row.runtime) function.remarks = explain_costs({*row.runtime}, row.cost.total);
  const auto appends = [&](const Listing::Callee& callee) {
    return callee.name.starts_with("List.append") && callee.weight >= kLargeCost * row.cost.total;
  };
  if (std::ranges::any_of(function.callees, appends))
    function.remarks.emplace_back("xs ++ ys copies the list xs; in a loop, push to an Array instead.");
  return function;
}

/// Gives the lines their text, and adds those that make it readable.
void add_text(Listing::Function& function, const std::vector<std::string_view>& source,
              TextScrubber& scrubber) {
  constexpr std::uint64_t kMargin = 5;
  constexpr std::uint64_t kLongestGap = 40;
  std::vector<std::uint64_t> numbers;
  for (const auto& [number, line] : function.lines) {
    if (number != 0) numbers.push_back(number);
  }
  const std::uint64_t margin = function.is_verified ? 0 : kMargin;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const bool reaches_next = i + 1 < numbers.size() && numbers[i + 1] - numbers[i] <= kLongestGap;
    const std::uint64_t last =
        std::min<std::uint64_t>(reaches_next ? numbers[i + 1] : numbers[i] + margin, source.size());
    for (std::uint64_t number = numbers[i] - std::min(margin, numbers[i] - 1); number <= last; ++number) {
      std::string text = valid_utf8(source[number - 1]);
      scrubber.scrub(text, TextKind::kSourceLine);
      function.lines[static_cast<std::uint32_t>(number)].text = std::move(text);
    }
  }
  function.has_source = true;
}

void add_sources(Listing& listing, const Model& model, const ListingOptions& options,
                 TextScrubber& scrubber) {
  std::map<std::string, std::string> paths =
      find_sources(functions_by_file(model), options.source_directories);
  std::set<std::string> outdated;
  for (const Model::Function& function : model.functions) {
    if (function.is_outdated)
      outdated.insert(normal_path(function.site.file.empty() ? function.file : function.site.file));
  }
  std::set<std::string> notes;
  for (Listing::Function& function : listing.functions) {
    if (function.file.empty() || function.lines.upper_bound(0) == function.lines.end()) continue;
    const bool is_verified = function.is_verified;
    const std::string& path = is_verified ? function.file : paths[function.file];
    if (path.empty()) continue;
    try {
      Input input(path);
      const bool is_newer = !is_verified && was_changed_since(model.start_time_ms, input);
      if (is_newer) notes.insert(path + " was changed after the recording, so its lines may have moved");
      if (!is_newer || !outdated.contains(function.file))
        add_text(function, split_lines(input.contents()), scrubber);
    } catch (const Error& error) {
      notes.insert(error.what());
    }
  }
  listing.notes.assign(notes.begin(), notes.end());
}

Json function_json(const Listing::Function& function) {
  Json out{{"name", function.name},        {"lib", or_null(function.lib)},   {"self", function.cost.self},
           {"total", function.cost.total}, {"file", or_null(function.file)}, {"lines", Json::array()}};
  for (const auto& [number, line] : function.lines) {
    out["lines"].push_back({{"line", or_null(number)},
                            {"self", line.cost.self},
                            {"total", line.cost.total},
                            {"text", or_null(line.text)}});
  }
  if (function.is_lower_bound) out["total_is_lower_bound"] = true;
  if (function.is_declaration) out["callees"] = Json::array();
  for (const auto& [name, weight] : function.callees)
    out["callees"].push_back({{"name", name}, {"weight", weight}});
  return out;
}

}  // namespace

Listing list_functions(const Read& read, const ListingOptions& options, TextScrubber& scrubber) {
  LineCounter counter(options.patterns);
  ViewData loaded;
  const Read counting_lines = [&](const Counter& count) {
    return loaded = read([&](const SampleBatch& batch) {
             counter.add(batch);
             count(batch);
           });
  };
  const Ranking declarations = rank_functions(counting_lines, Grouping::kDeclaration, options.patterns);
  Listing listing{declarations.unit, declarations.whole, 0, counter.functions(loaded.model, loaded.whole)};
  const std::set<std::string_view> of_lean = names_of_lean(loaded.model);
  std::erase_if(listing.functions,
                [&](const Listing::Function& each) { return of_lean.contains(each.name); });
  for (const Ranking::Row& row : declarations.rows) {
    if (of_lean.contains(row.function.name)) listing.functions.push_back(declaration_of(declarations, row));
  }
  std::ranges::stable_sort(listing.functions, std::greater(), [&](const Listing::Function& function) {
    return std::pair(std::abs(function.cost.*options.sorted_by), std::abs(function.cost.total));
  });
  listing.matches = listing.functions.size();
  listing.functions.resize(std::min(listing.matches, options.limit));
  if (listing.matches > 0) add_sources(listing, loaded.model, options, scrubber);
  for (Listing::Function& function : listing.functions) {
    scrubber.scrub(function.name, TextKind::kFunction);
    scrubber.scrub(function.lib, TextKind::kFile);
    scrubber.scrub(function.file, TextKind::kFile);
    for (Listing::Callee& callee : function.callees) scrubber.scrub(callee.name, TextKind::kFunction);
  }
  return listing;
}

std::string to_json(const Listing& listing) {
  return json_line({{"unit", listing.unit},
                    {"total", listing.whole},
                    {"functions", array_of(listing.functions, function_json)}});
}

}  // namespace profilt
