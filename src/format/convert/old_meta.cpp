// What describes a whole profile: categories, marker schemas, extensions, libraries and pages.

#include <algorithm>
#include <charconv>

#include "format/convert/conversion.h"
#include "format/convert/convert.h"
#include "format/small_json.h"
#include "format/upgrade/descriptions.h"
#include "json/spelling.h"

namespace profilt {
namespace {

using json::Value;

/// Profiles had these before they listed their own.
constexpr std::pair<const char*, const char*> kCategories[] = {
    {"Idle", "transparent"}, {"Other", "grey"}, {"JavaScript", "yellow"}, {"Layout", "purple"},
    {"Graphics", "green"},   {"DOM", "blue"},   {"GC / CC", "orange"},    {"Network", "lightblue"}};

/// A type of marker from before profiles had schemas.
struct ImpliedSchema {
  const char* type;
  const char* track;  // Null if it has none.
  const char* label;  // Likewise.
  std::vector<std::pair<const char*, const char*>> formats;
};

SmallJson implied_schemas() {
  constexpr const char* kText = "string";
  constexpr const char* kCount = "integer";
  static const std::vector<ImpliedSchema> kSchemas{
      {"GCMajor", "memory", nullptr, {}},
      {"GCMinor", "memory", nullptr, {}},
      {"GCSlice", "memory", nullptr, {}},
      {"CC", "memory", nullptr, {}},
      {"FileIO", nullptr, nullptr, {{"operation", kText}, {"source", kText}, {"filename", "file-path"}}},
      {"MediaSample",
       nullptr,
       nullptr,
       {{"sampleStartTimeUs", "microseconds"}, {"sampleEndTimeUs", "microseconds"}}},
      {"Styles",
       "overview",
       nullptr,
       {{"elementsTraversed", kCount},
        {"elementsStyled", kCount},
        {"elementsMatched", kCount},
        {"stylesShared", kCount},
        {"stylesReused", kCount}}},
      {"PreferenceRead",
       nullptr,
       nullptr,
       {{"prefName", kText}, {"prefKind", kText}, {"prefType", kText}, {"prefValue", kText}}},
      {"UserTiming", nullptr, "{marker.data.name}", {{"name", kText}, {"entryType", kText}}},
      {"Text", nullptr, "{marker.data.name}", {{"name", kText}}},
      {"Log", nullptr, "{marker.data.name}", {{"module", kText}, {"name", kText}}},
      {"DOMEvent", "overview", "{marker.data.eventType}", {{"latency", "duration"}}},
      {"IPC", "ipc", "{marker.data.messageType}", {{"messageType", kText}, {"sync", kText}}},
      {"RefreshDriverTick", "overview", nullptr, {{"name", kText}}},
      {"Network", nullptr, nullptr, {}}};
  SmallJson schemas = SmallJson::array();
  for (const auto& [type, track, label, formats] : kSchemas) {
    SmallJson schema{{"name", type}, {"display", SmallJson::array({"marker-chart", "marker-table"})}};
    if (track != nullptr) schema["display"].push_back(std::string("timeline-") + track);
    if (label != nullptr) schema["tableLabel"] = schema["chartLabel"] = label;
    schema["data"] = SmallJson::array();
    for (const auto& [key, format] : formats)
      schema["data"].push_back({{"key", key}, {"label", key}, {"format", format}});
    schemas.push_back(std::move(schema));
  }
  return schemas;
}

std::string schemas_of(const Conversion& conversion, const std::vector<RecordedProcess>& processes) {
  SmallJson schemas = conversion.is_before(22, 33) ? implied_schemas() : SmallJson::array();
  std::set<std::string> types;
  for (const SmallJson& schema : schemas) types.insert(schema.value("name", ""));
  for (const RecordedProcess& process : processes) {
    for (SmallJson& schema : small_list(process.object["meta"]["markerSchema"])) {
      if (!schema.contains("data")) schema["data"] = SmallJson::array();
      if (types.insert(schema.value("name", "")).second) schemas.push_back(std::move(schema));
    }
  }
  if (conversion.is_before(26, 44))
    upgrade_marker_schemas(schemas, {"tracing"}, [](int version) { return version <= kConvertedVersion; });
  return schemas.dump();
}

std::string categories_of(Conversion& conversion, Value meta) {
  std::vector<std::string> list = elements_of(conversion.is_before(11, 12) ? "" : meta["categories"].json());
  std::vector<std::string>& names = conversion.categories;
  for (const std::string& category : list) names.push_back(Members(category).text("name"));
  const bool needs_all = list.empty() || conversion.is_before(16, 28);  // For markers that name none.
  for (const auto& [name, color] : kCategories) {
    if (!needs_all || std::ranges::count(names, std::string_view(name)) > 0) continue;
    names.emplace_back(name);
    list.push_back(SmallJson{{"name", name}, {"color", color}}.dump());
  }
  for (std::string& text : list) {
    Members category(text);
    category.set_if_missing("subcategories", R"(["Other"])");
    text = category.json();
  }
  return array_text(list);
}

json::LazyText extensions_of(Conversion& conversion, Value table) {
  RowReader rows(table, conversion.left_out);
  Members extension;
  const std::vector<std::string> keys = rows.keys();
  const auto copy = [&](std::string_view key) {
    extension.set(key, rows[key]);
    if (key == keys.back()) conversion.extensions.emplace(origin_of(extension.text("baseURL")), extension);
    return rows[key];
  };
  return copy_rows(rows, keys, copy).print();
}

/// Exact even in the kernel's half, which a double is not.
std::uint64_t to_address(std::string_view json) {
  std::uint64_t address = 0;
  if (std::from_chars(json.data(), json.data() + json.size(), address).ptr == json.data() + json.size())
    return address;
  const double number = json::to_number(json);
  return number >= 0 && number < 0x1p64 ? static_cast<std::uint64_t>(number) : 0;
}

std::string base_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

/// The oldest have a path for a name, and on Windows the parts of an id.
void name_library(Members& library) {
  library.set_if_missing("path", json::quoted(library.text("name")));
  if (library.has("debugName")) return;
  const std::string name = library.has("pdbName") ? library.text("pdbName") : base_name(library.text("name"));
  library.set("debugName", json::quoted(name));
  library.set("name", json::quoted(name.substr(0, name.ends_with(".pdb") ? name.rfind('.') : name.size())));
  std::string id;
  for (const char c : library.text("pdbSignature")) {
    if (c != '{' && c != '}' && c != '-') id += c >= 'a' && c <= 'f' ? static_cast<char>(c - 'a' + 'A') : c;
  }
  id += library["pdbAge"].starts_with('"') ? library.text("pdbAge") : std::string(library["pdbAge"]);
  library.set_if_missing("breakpadId", json::quoted(id));
}

}  // namespace

Row Conversion::category(std::string_view name) const {
  auto found = std::ranges::find(categories, name);
  if (found == categories.end()) found = std::ranges::find(categories, "Other");
  return found == categories.end() ? 0 : static_cast<Row>(found - categories.begin());
}

std::vector<LoadedLibrary> Conversion::add_libraries(Value list) {
  std::string text = list.json();
  if (list.is(json::Kind::kString)) {  // Up to Gecko 3.
    text = with_small_json("libs", [&] { return SmallJson::parse(list.string()).dump(); });
  }
  std::vector<LoadedLibrary> loaded;
  for (const std::string& element : elements_of(text)) {
    Members library(element);
    name_library(library);
    loaded.push_back({0, base_name(library.text("name")), to_address(library["start"]),
                      to_address(library["end"]), to_address(library["offset"])});
    library.erase({"start", "end", "offset", "pdbName", "pdbSignature", "pdbAge"});
    for (const char* key : {"debugPath", "breakpadId", "arch"}) library.set_if_missing(key, R"("")");
    library.set_if_missing("codeId", "null");
    loaded.back().row =
        libraries.try_emplace(library.json(), static_cast<Row>(libraries.size())).first->second;
  }
  return loaded;
}

std::string_view origin_of(std::string_view url) {
  for (const std::string_view scheme : {"http://", "https://", "moz-extension://"}) {
    if (url.starts_with(scheme)) return url.substr(0, url.find_first_of("/?#", scheme.size()));
  }
  return {};
}

json::Changes convert_meta(Conversion& conversion, const std::vector<RecordedProcess>& processes) {
  const Value meta = processes.front().object["meta"];
  json::Changes changes{{"preprocessedProfileVersion", json::fixed_text(std::to_string(kConvertedVersion))},
                        {"categories", json::fixed_text(categories_of(conversion, meta))},
                        {"markerSchema", json::fixed_text(with_small_json("meta.markerSchema", [&] {
                           return schemas_of(conversion, processes);
                         }))}};
  if (Members configuration(meta["configuration"].json()); configuration.has("activeBrowsingContextID")) {
    configuration.rename("activeBrowsingContextID", "activeTabID");
    changes["configuration"] = json::fixed_text(configuration.json());
  }
  if (!conversion.gecko) return changes;
  if (meta["extensions"]["schema"].exists())
    changes["extensions"] = extensions_of(conversion, meta["extensions"]);
  if (!meta["product"].is(json::Kind::kString)) changes["product"] = json::fixed_text(R"("")");
  changes["symbolicated"] = json::fixed_text(meta["presymbolicated"].json() == "true" ? "true" : "false");
  changes["presymbolicated"] = changes["shutdownTime"] = nullptr;
  return changes;
}

std::string convert_pages(std::vector<RecordedProcess>& processes) {
  std::vector<std::string> pages;
  std::map<std::pair<Row, std::string>, Row> tabs;
  for (RecordedProcess& process : processes) {
    for (const std::string& element : elements_of(process.object["pages"].json())) {
      Members page(element);
      if (page.has("docshellId") && !page.has("innerWindowID")) {
        const auto window = static_cast<double>(pages.size() + 1);
        process.windows[history_entry(page["docshellId"], page["historyId"])] = window;
        const auto fresh_tab = static_cast<Row>(tabs.size() + 1);
        page.set("tabID",
                 tabs.try_emplace({process.first_thread, page.text("docshellId")}, fresh_tab).first->second);
        page.set("innerWindowID", window);
        page.set("embedderInnerWindowID", "0");
        page.erase({"docshellId", "historyId", "isSubFrame"});
      }
      page.rename("browsingContextID", "tabID");
      pages.push_back(page.json());
    }
  }
  return array_text(pages);
}

}  // namespace profilt
