#include "format/upgrade/upgrade.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "format/compaction.h"
#include "format/functions.h"
#include "format/pointers.h"
#include "format/upgrade/descriptions.h"
#include "json/spelling.h"

namespace profilt {
namespace {

using enum TableId;

void name_sources(StackTables& tables, int version) {
  Table& sources = tables.texts->sources;
  if (!sources.has(column::kFilename)) sources = Table(kSources, version);
  // Threads that share strings must share sources, or each would have its own functions.
  std::unordered_map<Row, Row> source_of;
  for (Row source = 0; const Row name : sources.indexes(column::kFilename)) source_of.emplace(name, source++);
  std::vector<Row> rows = tables.funcs.indexes(column::kFileName);
  for (Row& row : rows) {
    if (row == kNone) continue;
    const auto [source, fresh] = source_of.try_emplace(row, sources.size());
    if (fresh) {
      sources.add_row();
      sources.edit_indexes(column::kFilename).back() = row;
    }
    row = source->second;
  }
  tables.funcs.put(column::kSource, std::move(rows));
}

/// The earliest writers gave only stacks a category.
void take_categories_from_stacks(StackTables& tables) {
  std::vector<Row> categories(tables.frames.size(), kNone);
  std::vector<double> subcategories(categories.size(), json::kNull);
  const std::vector<Row>& frames = tables.stacks.indexes(column::kFrame);
  const std::vector<Row>& stack_categories = tables.stacks.indexes(column::kCategory);
  const std::vector<double>& stack_subcategories = tables.stacks.numbers(column::kSubcategory);
  for (Row row = 0; row < frames.size(); ++row) {
    categories[frames[row]] = stack_categories[row];
    subcategories[frames[row]] = stack_subcategories[row];
  }
  tables.frames.put(column::kCategory, std::move(categories));
  tables.frames.put(column::kSubcategory, std::move(subcategories));
}

/// Of each thread's frames, since from version 59 a thread says which pages it shows.
void note_windows(StackTables& tables) {
  for (Thread& thread : tables.threads) {
    for (const double window : tables.frames.numbers(column::kInnerWindowId)) {
      if (window > 0) thread.windows.insert(window);
    }
  }
}

constexpr std::string_view kSuspend = "Extension Suspend";

/// The JSON that follows the key `name`, by a marker's name and the JSON that did.
using Conversions = std::map<std::pair<Row, std::string>, std::string>;

std::pair<Row, std::string> key_for(const Marker& marker) {
  return {marker.name, std::string(marker.type == "Text" ? json::find_member(marker.payload, "name") : "")};
}

/// Empty if `text` names no extension.
std::string converted(std::string_view marker_name, const std::string& text) {
  static const RE2 call("(.*), (api_(?:call|event): (?s:.*))");
  static const RE2 suspension("(?s:(.*?)) by (.*)");
  std::string id;
  std::string details;
  const bool has_id = marker_name == kSuspend ? RE2::FullMatch(text, suspension, &details, &id)
                                              : RE2::FullMatch(text, call, &id, &details);
  return has_id ? fmt::format(R"({},"extensionId":{})", json::quoted(details), json::quoted(id)) : "";
}

bool is_of_extension(std::string_view name) {
  return is_one_of(name, {"ExtensionParent", "ExtensionChild", kSuspend});
}

Conversions find_conversions(const Markers& markers, const Strings& strings) {
  Conversions conversions;
  markers.for_each(true, [&](const Marker& marker) {
    if (!is_of_extension(strings[marker.name])) return;
    const auto key = key_for(marker);
    const Row index = json::to_index(key.second);
    const std::string text = key.second.starts_with('"') ? json::unquote_lossy(key.second)
                             : index < strings.size()    ? strings.whole(index)
                                                         : "";
    if (std::string json = converted(strings[marker.name], text); !json.empty())
      conversions.emplace(key, std::move(json));
  });
  return conversions;
}

Markers::Revision revision_for(const std::shared_ptr<const Conversions>& conversions) {
  const auto redirect = [conversions](const Marker& marker, std::string_view, Row string) {
    return conversions->contains(key_for(marker)) ? kNone : string;
  };
  const auto edit = [conversions](const Marker& marker, std::string& payload) {
    const auto conversion = conversions->find(key_for(marker));
    if (conversion == conversions->end()) return;
    json::replace_member(payload, "name", conversion->second);
    json::replace_member(payload, "type", json::quoted(kExtensionTextType));
  };
  return {.needs_names = true, .redirect = redirect, .edit = edit};
}

/// From version 72 an extension's id has a field of its own, and the viewer's sanitiser looks nowhere else.
/// Converts the Text markers that hold one, and returns whether there are any. Must come before the strings
/// are renumbered.
bool separate_extension_ids(ThreadGroup& group) {
  const Strings& strings = group.texts->strings;
  Row first = 0;
  while (first < strings.size() && !is_of_extension(strings[first])) ++first;
  if (first == strings.size()) return false;
  bool any = false;
  for (Thread* thread : threads_of(group.stack_tables)) {
    const auto conversions = std::make_shared<const Conversions>(find_conversions(thread->markers, strings));
    if (conversions->empty()) continue;
    thread->markers.revise(revision_for(conversions));
    any = true;
  }
  return any;
}

bool is_collector(std::span<const json::Child> payload) {
  return json::find_member(payload, "type") == R"("tracing")" &&
         json::find_member(payload, "category") == R"("CC")";
}

}  // namespace

Upgrade::Upgrade(const Document& document, int version)
    : from_(document.summary().version),
      to_(version),
      schemas_(small_list(document.meta()["markerSchema"])),
      categories_(small_list(document.meta()["categories"])) {
  with_small_json("meta", [&] {
    for (const SmallJson& schema : schemas_) has_cc_schema_ |= schema.value("name", "") == "CC";
    const auto is_plain = [](const SmallJson& category) {
      return category.value("subcategories", SmallJson()).size() == 1;
    };
    const auto script = std::find_if(categories_.begin(), categories_.end(), [](const SmallJson& each) {
      return each.value("name", "") == "JavaScript";
    });
    if (script != categories_.end() && std::all_of(categories_.begin(), categories_.end(), is_plain)) {
      script_category_ = static_cast<Row>(script - categories_.begin());
    }
  });
}

void Upgrade::convert_implementations(StackTables& tables) {
  SmallJson& tiers = categories_[script_category_]["subcategories"];
  const std::vector<Row>& implementations = tables.frames.indexes(column::kImplementation);
  for (Row row = 0; row < implementations.size(); ++row) {
    if (implementations[row] == kNone) continue;
    const std::string tier = "JIT (" + tables.strings()[implementations[row]] + ')';
    const auto index = static_cast<std::size_t>(std::find(tiers.begin(), tiers.end(), tier) - tiers.begin());
    if (index == tiers.size()) tiers.push_back(tier);
    tables.frames.edit_indexes(column::kCategory)[row] = script_category_;
    tables.frames.edit_numbers(column::kSubcategory)[row] = static_cast<double>(index);
  }
}

void Upgrade::convert_frames(StackTables& tables) {
  Table& frames = tables.frames;
  if (crosses(53) && !frames.has(column::kCategory)) take_categories_from_stacks(tables);
  if (crosses(53) && !frames.has(column::kSubcategory))
    frames.put(column::kSubcategory, std::vector<double>(frames.size(), 0));
  if (crosses(54) && script_category_ != kNone) convert_implementations(tables);
  if (crosses(58)) name_sources(tables, to_);
  if (crosses(59)) note_windows(tables);
  if (crosses(70)) frames.put(column::kLib, libraries_of_frames(tables));
}

void Upgrade::convert_payloads(Thread& thread) {
  bool edited = false;
  thread.markers.for_each_payload([&](std::span<const json::Child> payload) {
    const std::string_view type = json::find_member(payload, "type");
    const double window = json::to_number(json::find_member(payload, "innerWindowID"));
    if (window > 0) thread.windows.insert(window);
    if (crosses(52) && type == R"("tracing")" && !json::find_member(payload, "category").empty())
      needed_schemas_.insert("tracing");
    const bool collector = crosses(52) && has_cc_schema_ && is_collector(payload);
    if (collector) needed_schemas_.insert(kCollectorType);
    edited |= collector || (crosses(47) && type == R"("IPC")");
  });
  if (!edited) return;
  thread.markers.edit(column::kData, [collectors = crosses(52) && has_cc_schema_](std::string& payload) {
    const std::vector<json::Child> members = json::split(payload);
    const std::string_view pid = json::find_member(members, "otherPid");
    if (collectors && is_collector(members)) {
      json::replace_member(payload, "type", json::quoted(kCollectorType));
    } else if (json::find_member(members, "type") == R"("IPC")" && !std::isnan(json::to_number(pid))) {
      json::replace_member(payload, "otherPid", json::quoted(pid));
    }
  });
}

void Upgrade::convert_thread(Thread& thread) {
  if (crosses(46)) thread.changes["isMainThread"] = json::fixed_text(thread.is_main ? "true" : "false");
  if (crosses(47) && thread.object["pid"].exists())
    thread.changes["pid"] = json::fixed_text(json::quoted(thread.pid));
  if (!crosses(59)) return;
  convert_payloads(thread);
  thread.list_windows();
}

void Upgrade::convert(ThreadGroup& group) {
  if (crosses(72) && separate_extension_ids(group)) needed_schemas_.insert(kExtensionTextType);
  for (StackTables& tables : group.stack_tables) {
    convert_frames(tables);
    for (Thread& thread : tables.threads) convert_thread(thread);
    for (const TableId id : {kStacks, kFrames, kFuncs, kNatives, kResources}) tables.table(id).convert(to_);
  }
  group.texts->sources.convert(to_);
  group.texts->source_locations.convert(to_);
  group.version = to_;
}

void Upgrade::share(ThreadGroup& group) {
  // As the viewer would on loading, and while different symbols still differ.
  if (!group.shares_tables) merge_equal_rows(group, kFuncs);
  group.shares_strings = group.shares_tables = true;
}

void Upgrade::convert(Plan& plan) {
  const Crosses passes = [this](int version) { return crosses(version); };
  with_small_json("meta.markerSchema", [&] { upgrade_marker_schemas(schemas_, needed_schemas_, passes); });
  plan.meta["markerSchema"] = json::fixed_text(schemas_.dump());
  plan.meta["preprocessedProfileVersion"] = json::fixed_text(std::to_string(to_));
  if (crosses(54)) plan.meta["doesNotUseFrameImplementation"] = nullptr;
  if (crosses(54) && script_category_ != kNone)
    plan.meta["categories"] = json::fixed_text(categories_.dump());

  for (auto& [key, tracks] : plan.tracks) {
    for (Track& track : tracks) {
      if (crosses(47) && track.object["pid"].exists())
        track.changes["pid"] = json::fixed_text(json::quoted(track.pid));
      if (key != "counters") continue;
      if (crosses(48)) {
        track.sample_groups.clear();
        track.changes["sampleGroups"] = nullptr;
      }
      with_small_json("a counter", [&] { upgrade_counter_display(track.object, track.changes, passes); });
    }
  }
}

}  // namespace profilt
