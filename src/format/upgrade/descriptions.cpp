#include "format/upgrade/descriptions.h"

#include <algorithm>
#include <map>

namespace profilt {
namespace {

SmallJson text_field(const char* key, const char* label) {
  return {{"key", key}, {"label", label}, {"format", "string"}};
}

bool has_schema(const SmallJson& schemas, std::string_view name) {
  return std::any_of(schemas.begin(), schemas.end(),
                     [&](const SmallJson& schema) { return schema.value("name", "") == name; });
}

void add_tracing_schemas(SmallJson& schemas, const std::set<std::string>& needed) {
  for (const auto& [name, track] :
       {std::pair("tracing", "timeline-overview"), {kCollectorType, "timeline-memory"}}) {
    if (!needed.contains(name) || has_schema(schemas, name)) continue;
    schemas.push_back({{"name", name},
                       {"display", {"marker-chart", "marker-table", track}},
                       {"data", SmallJson::array({text_field("category", "Type")})}});
  }
}

SmallJson extension_text_schema() {
  constexpr const char* kLabel =
      "{marker.data.extensionId}{marker.data.extensionId ? ', ' : ''}{marker.data.name}";
  SmallJson id = text_field("extensionId", "Extension ID");
  SmallJson details = text_field("name", "Details");
  id["containsPII"] = SmallJson::array({"extension-id"});
  details["containsPII"] = SmallJson::array({"url"});
  return {{"name", kExtensionTextType},
          {"tableLabel", kLabel},
          {"chartLabel", kLabel},
          {"display", {"marker-chart", "marker-table"}},
          {"fields", SmallJson::array({id, details})}};
}

/// A row without a key was fixed text. One such may stay, as the description.
void split_off_description(SmallJson& schema) {
  SmallJson fields = SmallJson::array();
  std::optional<SmallJson> fixed;
  for (const SmallJson& row : schema.value("data", SmallJson::array())) {
    if (!row.contains("value")) fields.push_back(row);
    if (!row.contains("key") &&
        (!fixed || (row.value("label", "") == "Description" && fixed->value("label", "") != "Description")))
      fixed = row;
  }
  if (!schema.contains("fields")) schema["fields"] = fields;
  schema.erase("data");
  if (fixed) schema["description"] = fixed->value("value", SmallJson());
}

void mark_private_fields(SmallJson& schema) {
  using Fields = std::vector<std::pair<std::string, std::string>>;
  static const std::map<std::string, Fields> kPrivate{
      {"Network", {{"URI", "url"}, {"RedirectURI", "url"}, {"isPrivateBrowsing", "private-browsing"}}},
      {"Text", Fields{{"name", "url"}}},
      {"PreferenceRead", Fields{{"prefValue", "preference-value"}}}};
  const auto listed = kPrivate.find(schema.value("name", ""));
  if (listed == kPrivate.end()) return;
  SmallJson& fields = schema["fields"];
  for (const auto& [key, kind] : listed->second) {
    const auto field = std::find_if(fields.begin(), fields.end(), [&, &wanted = key](const SmallJson& each) {
      return each.value("key", "") == wanted;
    });
    if (field == fields.end()) {
      fields.push_back(
          {{"key", key}, {"format", "string"}, {"hidden", true}, {"containsPII", SmallJson::array({kind})}});
    } else if (!field->contains("containsPII")) {
      (*field)["containsPII"] = SmallJson::array({kind});
    }
  }
}

void upgrade_schema(SmallJson& schema, const Crosses& crosses) {
  const std::string name = schema.value("name", "");
  if (crosses(44) && name == "FileIO") schema["data"].push_back(text_field("threadId", "Thread ID"));
  if (crosses(44) && name == "DOMEvent") schema["data"].push_back(text_field("eventType", "Event Type"));
  if (crosses(55)) split_off_description(schema);
  if (crosses(57)) {
    for (SmallJson& field : schema["fields"]) field.erase("searchable");
  }
  if (crosses(69) && name == "Network" && schema.contains("display")) {
    SmallJson& display = schema["display"];
    if (std::find(display.begin(), display.end(), "timeline-network") == display.end())
      display.push_back("timeline-network");
  }
  if (crosses(72)) mark_private_fields(schema);
  if (crosses(73) && name == "FileIO" && !schema.contains("tableLabel")) {
    schema["tableLabel"] =
        "{marker.data.source ? '(' : ''}{marker.data.source}{marker.data.source ? ') ' : "
        "''}{marker.data.operation}"
        "{marker.data.filename ? ' — ' : ''}{marker.data.filename}";
  }
}

/// A row of a counter's tooltip. The viewer translates it by `key`, and shows `label` only if it has none.
struct TooltipRow {
  std::string_view category;
  const char* source;
  const char* unit;
  const char* co2;
  const char* scale;
  const char* key;
  const char* label;
};

struct CounterKind {
  std::string_view category;
  const char* graph;
  const char* unit;
  const char* color;
  int sort_weight;
  const char* label;  // Null for the counter's own name.
};

constexpr CounterKind kKinds[] = {{"Bandwidth", "line-rate", "bytes", "blue", 10, "Bandwidth"},
                                  {"Memory", "line-accumulated", "bytes", "orange", 20, "Memory"},
                                  {"power", "line-rate", "pWh", "grey", 30, nullptr},
                                  {"CPU", "line-rate", "percent", "grey", 40, "Process CPU"},
                                  {"", "line-rate", "", "grey", 50, nullptr}};

constexpr TooltipRow kTooltipRows[] = {
    {"Bandwidth", "rate", "bytes-per-second", "per-byte", nullptr, "bandwidth-speed", "Speed"},
    {"Bandwidth", "sample-number", "number", nullptr, nullptr, "bandwidth-operations", "Operations"},
    {"Bandwidth", "accumulated", "bytes", "per-byte", nullptr, "bandwidth-cumulative", "Transferred so far"},
    {"Bandwidth", "count-range", "bytes", "per-byte", nullptr, "bandwidth-total-graph",
     "Transferred in view"},
    {"Bandwidth", "selection-total", "bytes", "per-byte", nullptr, "bandwidth-total-selection",
     "Transferred in the selection"},
    {"Memory", "accumulated", "bytes", nullptr, nullptr, "memory-relative", "Change so far"},
    {"Memory", "count-range", "bytes", nullptr, nullptr, "memory-range", "Range in view"},
    {"Memory", "sample-number", "number", nullptr, nullptr, "memory-operations", "Operations"},
    {"power", "count", "number", "per-watthour", "power", "power", "Power"},
    {"power", "selection-total", "number", "per-watthour", "energy", "power-energy-preview",
     "Energy in the selection"},
    {"power", "selection-rate", "number", "per-watthour", "power", "power-average-preview",
     "Mean power in the selection"},
    {"power", "committed-range-total", "number", "per-watthour", "energy", "power-energy-range",
     "Energy in view"},
    {"CPU", "cpu-ratio", "percent", nullptr, nullptr, "cpu", "CPU"},
    {"", "count", "number", nullptr, nullptr, nullptr, nullptr}};

const CounterKind& kind_of(const std::string& category, const std::string& name) {
  return *std::find_if(std::begin(kKinds), std::end(kKinds) - 1, [&](const CounterKind& kind) {
    return kind.category == category && (category != "CPU" || name == "processCPU");
  });
}

SmallJson tooltip_row(const TooltipRow& row, const std::string& name) {
  SmallJson json{{"type", "value"},
                 {"source", row.source},
                 {"format", {{"unit", row.unit}}},
                 {"label", row.label != nullptr ? row.label : name}};
  if (row.co2 != nullptr) json["format"]["co2"] = row.co2;
  if (row.scale != nullptr) json["format"]["scale"] = row.scale;
  if (row.key != nullptr) json["labelKey"] = row.key;
  if (std::string_view(row.source).starts_with("selection-")) json["requiresPreviewSelection"] = true;
  return json;
}

}  // namespace

void upgrade_marker_schemas(SmallJson& schemas, const std::set<std::string>& needed, const Crosses& crosses) {
  add_tracing_schemas(schemas, needed);
  for (SmallJson& schema : schemas) upgrade_schema(schema, crosses);
  if (needed.contains(kExtensionTextType) && !has_schema(schemas, kExtensionTextType))
    schemas.push_back(extension_text_schema());
}

void upgrade_counter_display(json::Value counter, json::Changes& changes, const Crosses& crosses) {
  if (!crosses(63)) return;
  const std::string name = counter["name"].string();
  const CounterKind& kind = kind_of(counter["category"].string(), name);
  SmallJson display{
      {"graphType", kind.graph},
      {"unit", kind.unit},
      {"color", counter["color"].is(json::Kind::kString) ? counter["color"].string() : kind.color},
      {"markerSchemaLocation", kind.category == "Memory" ? SmallJson("timeline-memory") : SmallJson()},
      {"sortWeight", kind.sort_weight},
      {"label", kind.label != nullptr ? kind.label : name}};
  if (counter["display"].exists()) {
    display = SmallJson::parse(counter["display"].json());
  } else {
    changes["color"] = nullptr;
  }
  const bool has_rows = display.contains("tooltipRows");
  for (const TooltipRow& row : kTooltipRows) {
    if (!has_rows && row.category == kind.category) display["tooltipRows"].push_back(tooltip_row(row, name));
  }
  changes["display"] = json::fixed_text(display.dump());
}

}  // namespace profilt
