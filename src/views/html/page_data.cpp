#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "model/cut_off.h"
#include "model/grouping.h"
#include "model/pairing.h"
#include "text/plain_text.h"
#include "views/change_text.h"
#include "views/costs.h"
#include "views/figures.h"
#include "views/html/pages.h"
#include "views/html/stack_stream.h"

namespace profilt {
namespace {

using Index = Model::Index;
using PageJson = nlohmann::json;  // An ordered object would copy its long arrays as it grows.

struct Profile {
  const Model& model;
  StackStream stacks;
};

/// A function, or a group of them.
struct Row {
  Model::Function function;
  Model::Place hottest;
  bool is_placed = false;  // Whether samples have that place.
  bool is_lower_bound = false;
  std::shared_ptr<const Ranking::Change> change;  // Of repeated runs.
};

struct Listing {
  std::vector<Row> rows;
  std::vector<Key> row_of_frame;  // For the frames of each profile's stream in turn.
};

Index shown_frame(const StackStream::Frame& frame, Grouping grouping) {
  return grouping == Grouping::kFunction ? frame.own : frame.grouped;
}

PageJson weight_json(const Difference& difference) {
  return {{"now", denoised(difference.now.median)},
          {"base", denoised(difference.base.median)},
          {"isNoise", difference.is_noise},
          {"spread", spread_text(difference.now)},
          {"baseSpread", spread_text(difference.base)}};
}

/// Gives the rows their figures over all runs, and adds those that the median runs lack.
void add_medians(const Ranking& medians, std::unordered_map<Key, Key>& row_of_key, std::vector<Row>& rows) {
  for (const Ranking::Row& median : medians.rows) {
    const Model::Function& function = median.function;
    if (!row_of_key.contains(median.key) && median.cost.self == 0 && median.cost.total == 0) continue;
    const auto [row, is_new] = row_of_key.try_emplace(median.key, rows.size());
    if (is_new) rows.push_back({.function = function, .hottest = {function.lines, function.file}});
    rows[row->second].change = median.change;
    rows[row->second].is_lower_bound = median.is_lower_bound;
  }
}

class Writer {
 public:
  explicit Writer(const SitePlan& site) : site_(site) {
    profiles_.push_back({site.model, pack_stacks(site.model)});
    if (site.options.base) profiles_.push_back({*site.options.base, pack_stacks(*site.options.base)});
    for (std::size_t i = 0; i < site.files.size(); ++i) pages_[site.files[i].path] = site.pages[i];
  }

  PageJson write() {
    const Listing functions = list(Grouping::kFunction);
    PageJson groupings = PageJson::array({to_json("function", functions, Grouping::kFunction)});
    const auto offer = [&](std::string_view name, Grouping grouping) {
      groupings.push_back(to_json(name, list(grouping), grouping));
    };
    const auto any_has = [&](std::string Model::Function::*part) {
      return std::any_of(functions.rows.begin(), functions.rows.end(),
                         [&](const Row& row) { return !(row.function.*part).empty(); });
    };
    offer("declaration", Grouping::kDeclaration);
    if (!site_.files.empty()) offer("line", Grouping::kLine);
    if (!site_.files.empty() || any_has(&Model::Function::file)) offer("file", Grouping::kFile);
    if (any_has(&Model::Function::lib)) offer("lib", Grouping::kLibrary);

    PageJson profiles;
    for (const Profile& profile : profiles_) profiles.push_back(to_json(profile));
    const std::optional<Model>& base = site_.options.base;
    const Comparison* const runs = site_.repeated_runs();
    return {{"unit", site_.model.unit},
            {"sampleWeight", base ? std::max(site_.model.sample_weight, base->sample_weight) : 0},
            {"whole", runs != nullptr ? weight_json(runs->whole) : PageJson()},
            {"texts", texts_},
            {"groupings", std::move(groupings)},
            {"profiles", std::move(profiles)},
            {"costs", runtime_costs()}};
  }

 private:
  [[nodiscard]] std::optional<FunctionPairing> pair(Grouping grouping,
                                                    const std::vector<Groups>& groups) const {
    if (!site_.options.medians.empty()) return site_.options.medians.at(grouping).pairing;
    if (profiles_.size() == 1) return std::nullopt;
    FunctionPairing pairing(grouping);
    pairing.add_run(Side::kBase, profiles_[1].model, groups[1].functions(profiles_[1].model));
    pairing.add_run(Side::kNew, profiles_[0].model, groups[0].functions(profiles_[0].model));
    pairing.pair();
    return pairing;
  }

  /// Lists only what samples have, so that nothing shows of what the filters left out.
  [[nodiscard]] Listing list(Grouping grouping) const {
    std::vector<Groups> groups;
    for (const Profile& profile : profiles_) groups.emplace_back(grouping).extend(profile.model);
    const auto groups_of = [&](std::size_t side) -> auto& {
      return groups[side].functions(profiles_[side].model);
    };
    std::optional<FunctionPairing> pairing = pair(grouping, groups);

    Listing listing;
    std::unordered_map<Key, Key> row_of_key;
    for (std::size_t side = 0; side < profiles_.size(); ++side) {
      for (const StackStream::Frame& frame : profiles_[side].stacks.frames) {
        const Index shown = shown_frame(frame, grouping);
        const Key group = groups[side].key_of_frame()[shown];
        const Model::Function& function = groups_of(side)[group];
        const auto [row, is_new] =
            row_of_key.try_emplace(pairing ? pairing->key_of(function) : group, listing.rows.size());
        if (is_new)
          listing.rows.push_back({.function = function, .hottest = {function.lines, function.file}});
        listing.row_of_frame.push_back(row->second);
        listing.rows[row->second].is_lower_bound |= profiles_[side].model.frames[shown].may_be_lost;
      }
    }
    if (grouping != Grouping::kLibrary && !site_.files.empty()) find_hottest_lines(grouping, listing);
    if (!site_.options.medians.empty())
      add_medians(site_.options.medians.at(grouping).ranking, row_of_key, listing.rows);
    return listing;
  }

  /// A line may have many frames. Their self weights add up; the largest total only breaks ties.
  void find_hottest_lines(Grouping grouping, Listing& listing) const {
    std::map<std::tuple<Key, std::string, std::uint32_t>, Cost> lines;
    const std::vector<StackStream::Frame>& frames = profiles_.front().stacks.frames;
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const Index shown = shown_frame(frames[i], grouping);
      const Model::Place place = place_of(site_.model, site_.model.frames[shown]);
      if (place.line == 0 || place.file.empty()) continue;
      Cost& cost = lines[{listing.row_of_frame[i], place.file, place.line}];
      cost.self += frames[i].self;
      cost.total = std::max(cost.total, std::abs(site_.frame_costs.by_key[shown].total));
    }
    std::vector<std::pair<double, double>> heats(listing.rows.size(), {-1, -1});
    for (const auto& [line, cost] : lines) {
      const auto& [key, file, number] = line;
      const std::pair heat(denoised(std::abs(cost.self)), cost.total);
      if (heat <= heats[key]) continue;
      heats[key] = heat;
      listing.rows[key].hottest = {{number}, file};
      listing.rows[key].is_placed = true;
    }
  }

  /// Null unless the profile is Lean's.
  [[nodiscard]] PageJson runtime_costs() const {
    const Model& model = site_.model;
    const auto is_lean = [](const Model::Function& function) { return !function.declaration.empty(); };
    if (site_.options.base || std::ranges::none_of(model.functions, is_lean)) return nullptr;
    // A frame that the filters hid is in no stack, and has no row.
    std::vector<std::int64_t> number_of_frame(model.frames.size(), -1);
    const std::vector<StackStream::Frame>& frames = profiles_.front().stacks.frames;
    for (std::size_t i = 0; i < frames.size(); ++i)
      number_of_frame[frames[i].own] = static_cast<std::int64_t>(i);

    PageJson cells = PageJson::array();
    for (std::size_t thread = 0; thread < model.threads.size(); ++thread) {
      for (const auto& [frame, costs] : model.threads[thread].runtime_costs) {
        for (std::size_t kind = 0; kind < costs.size(); ++kind) {
          if (costs[kind] != 0)
            cells.insert(cells.end(), {thread, number_of_frame[frame], kind, costs[kind]});
        }
      }
    }
    PageJson kinds;
    for (std::size_t kind = 0; kind < kCostKinds.size(); ++kind)
      kinds.push_back(PageJson::array({kCostKinds[kind], meaning_of_cost(kind)}));
    return {{"kinds", kinds}, {"large", kLargeCost}, {"cells", std::move(cells)}};
  }

  std::size_t number_of(const std::string& text) {
    const auto [entry, is_new] = text_numbers_.try_emplace(text, texts_.size());
    if (is_new) texts_.push_back(text);
    return entry->second;
  }

  /// How a file is shown, and the name of its page.
  const std::pair<std::string, std::string>& describe(const std::string& file) {
    const auto [entry, is_new] = files_.try_emplace(file);
    if (is_new && !file.empty()) entry->second = {site_.texts.path(file), pages_[normal_path(file)]};
    return entry->second;
  }

  std::string name_of(const Model::Function& function, Grouping grouping) {
    const bool is_place = grouping == Grouping::kLine || grouping == Grouping::kFile;
    if (is_place && !function.file.empty() && function.name.starts_with(function.file))
      return describe(function.file).first + function.name.substr(function.file.size());
    const bool names_library = grouping == Grouping::kFile || grouping == Grouping::kLibrary;
    if (grouping == Grouping::kFile && function.file.empty() && !function.lib.empty())
      return "(no file in " + site_.texts.library(function.lib) + ')';
    return names_library ? site_.texts.library(function.name) : site_.texts.function(function.name);
  }

  PageJson to_json(std::string_view name, const Listing& listing, Grouping grouping) {
    std::vector<std::uint64_t> cells;
    PageJson medians = PageJson::array();
    for (const Row& row : listing.rows) {
      if (!site_.options.medians.empty())
        medians.push_back(row.change ? PageJson{weight_json(row.change->self), weight_json(row.change->total)}
                                     : PageJson());
      const std::uint64_t kind = is_cut_off_root(row.function) ? 2 : row.is_lower_bound ? 1 : 0;
      const auto& [file, page] = describe(row.hottest.file);
      cells.insert(cells.end(),
                   {number_of(name_of(row.function, grouping)),
                    number_of(site_.texts.library(row.function.lib)), number_of(file), row.hottest.line,
                    number_of(row.is_placed ? page : ""), site_.options.base ? 0 : row.function.calls, kind});
    }
    return {{"by", name},
            {"cells", cells},
            {"medians", std::move(medians)},
            {"rowOfFrame", listing.row_of_frame}};
  }

  [[nodiscard]] PageJson to_json(const Profile& profile) const {
    PageJson threads = PageJson::array();
    for (const Model::Thread& thread : profile.model.threads) {
      threads.push_back(thread.samples.empty()
                            ? PageJson()
                            : PageJson{{"name", site_.texts.scrubbed(thread.name, TextKind::kThread)},
                                       {"process", site_.texts.scrubbed(thread.process, TextKind::kProcess)},
                                       {"pid", site_.texts.scrubbed(thread.pid, TextKind::kId)},
                                       {"tid", site_.texts.scrubbed(thread.tid, TextKind::kId)}});
    }
    return {{"threads", std::move(threads)},
            {"weights", profile.stacks.weights},
            {"frameCount", profile.stacks.frames.size()},
            {"stackCount", profile.stacks.stack_count},
            {"nodeCount", profile.stacks.node_count},
            {"stacks", profile.stacks.text}};
  }

  const SitePlan& site_;
  std::vector<Profile> profiles_;
  std::map<std::string, std::string> pages_;
  std::unordered_map<std::string, std::pair<std::string, std::string>> files_;
  std::unordered_map<std::string, std::size_t> text_numbers_;
  std::vector<std::string> texts_;
};

}  // namespace

std::string page_data(const SitePlan& site) {
  return Writer(site).write().dump(-1, ' ', false, PageJson::error_handler_t::replace);
}

}  // namespace profilt
