#include "format/upgrade/extension_markers.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <map>

#include "format/pointers.h"
#include "format/upgrade/descriptions.h"
#include "json/spelling.h"

namespace profilt {
namespace {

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
    std::vector<json::Child> members;
    for (const auto& [key, value] :
         {std::pair("name", conversion->second), {"type", json::quoted(kExtensionTextType)}}) {
      json::split(payload, members);
      json::replace_part(payload, json::find_member(members, key), value);
    }
  };
  return {.needs_names = true, .redirect = redirect, .edit = edit};
}

}  // namespace

bool separate_extension_ids(ThreadGroup& group) {
  const Strings& strings = group.texts->strings;
  Row first = 0;
  while (first < strings.size() && !is_of_extension(strings[first])) ++first;
  if (first == strings.size()) return false;
  bool any = false;
  for (StackTables& tables : group.stack_tables) {
    for (Thread& thread : tables.threads) {
      const auto conversions = std::make_shared<const Conversions>(find_conversions(thread.markers, strings));
      if (conversions->empty()) continue;
      thread.markers.revise(revision_for(conversions));
      any = true;
    }
  }
  return any;
}

}  // namespace profilt
