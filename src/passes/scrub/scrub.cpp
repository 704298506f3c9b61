#include "passes/scrub/scrub.h"

#include "demangle/demangler.h"
#include "format/compaction.h"
#include "format/functions.h"
#include "format/pointers.h"
#include "format/tables/references.h"
#include "json/spelling.h"
#include "json/string_filter.h"
#include "passes/marker_spans.h"

namespace profilt {
namespace {

bool is_id(std::string_view key) { return is_one_of(key, {"pid", "tid", "otherPid", "threadId"}); }

/// These hold words that the viewer knows, or ids that must keep matching, and no text of anyone's.
bool is_structural(std::string_view key) {
  return is_id(key) ||
         is_one_of(key, {"weightType", "processType", "format", "display", "color", "key", "graphType",
                         "breakpadId", "codeId", "threadCPUDelta", "eventDelay", "time", "containsPII"});
}

bool is_private_field(json::Value field) {
  return (field["containsPII"].exists() && field["key"].string() != "name") ||
         is_one_of(field["format"].string(), {"url", "file-path", "sanitized-string"});
}

/// Gives each reference in `uses` a string of its own if `edit` changes that.
template <typename Edit>
void replace_strings(Strings& strings, const std::vector<References>& uses, Edit edit) {
  std::unordered_map<Row, Row> replaced;
  for (const References& references : uses) {
    for (Row& row : references.rows) {
      if (row == kNone) continue;
      const auto [found, fresh] = replaced.try_emplace(row, row);
      if (fresh) {
        std::string text = strings.whole(row);
        if (edit(text)) found->second = strings.add(text);
      }
      references.changed = references.changed || found->second != row;
      row = found->second;
    }
  }
}

}  // namespace

Scrubber::Scrubber(const Document& document, const ScrubOptions& options) : TextScrubber(options.redacted) {
  if (!options.scrub) return;
  Clues clues;
  clues.read(document);
  remove_private_text(std::move(clues));
  private_fields_ = {{"PreferenceRead", "prefValue"}, {"Network", "URI"}, {"Network", "RedirectURI"}};
  for (const auto& [type, field] : marker_fields(document.meta())) {
    if (is_private_field(field)) private_fields_.emplace(type, field["key"].string());
  }
}

void Scrubber::number_directories(Group&) {}

void Scrubber::drop_private(Group& group) {
  if (!private_) return;
  for (Scope& scope : group.scopes)
    for (Thread& thread : scope.threads) {
      bool any = false;
      thread.markers.for_each_payload(
          [&](std::span<const json::Child> payload) { any |= type_of(payload) == "CompositorScreenshot"; });
      if (!any) continue;
      private_->note(Private::kScreenshot);
      keep_markers(
          thread.markers, [](const MarkerSpan& span) { return !span.is_marked; },
          [](const Marker& marker) { return marker.type == "CompositorScreenshot"; });
    }
}

void Scrubber::scrub_strings(Group& group) {
  std::map<Role, std::vector<References>> uses;
  std::vector<References> hosts;
  for (Table* table : tables_of(group.scopes)) {
    for (const ColumnSpec* spec : table->known_columns()) {
      if (spec->target != TableId::kStrings) continue;
      const bool function = spec->name == "name" && table->id() != TableId::kResources;
      (spec->name == "host" && private_ ? hosts : uses[function ? Role::kFunction : Role::kPlace])
          .push_back(table->references(spec->name));
    }
  }
  for (Scope& scope : group.scopes) {
    for (Thread& thread : scope.threads)
      thread.markers.add_references(TableId::kStrings, uses[Role::kMarker]);
  }
  Strings& strings = group.texts->strings;
  for (const auto& [role, references] : uses) {
    replace_strings(strings, references,
                    [this, used_as = role](std::string& text) { return scrub(text, used_as); });
  }
  replace_strings(strings, hosts, [this](std::string& text) {
    const bool scrubbed_before = text.starts_with("<URL");
    if (!scrubbed_before) text = private_->numbered(text);
    return !scrubbed_before;
  });
}

void Scrubber::remove(json::Value object, json::Changes& changes, std::initializer_list<const char*> keys,
                      Private kind) {
  for (const char* key : keys) {
    if (object[key].exists()) private_->note(kind);
    changes[key] = nullptr;
  }
}

void Scrubber::scrub_payload(std::string& payload) {
  std::vector<json::Child> members;
  json::split(payload, members);
  const std::string type(type_of(members));
  std::string scrubbed;
  json::StringFilter([&](std::string_view key, std::string& text) {
    if (!private_fields_.contains({type, std::string(key)}))
      return !is_id(key) && key != "type" && scrub(text, Role::kMarker);
    if (text != "<removed>")
      private_->note(text.find("://") != std::string::npos ? Private::kUrl : Private::kPath);
    text = "<removed>";
    return true;
  }).feed(payload + ',', scrubbed);
  payload = scrubbed.substr(0, scrubbed.size() - 1);
}

void Scrubber::scrub_thread(Thread& thread) {
  for (const char* key : {"name", "processName"}) {
    const std::string before = thread.object[key].string();
    std::string name = before;
    private_->cut_arguments(name);
    if (name != before) thread.changes[key] = json::literally(json::quoted(name));
  }
  remove(thread.object, thread.changes, {"eTLD+1"}, Private::kUrl);
  remove(thread.object, thread.changes, {"tracedValuesBuffer", "tracedObjectShapes"}, Private::kOther);
  for (Table* events : thread.events()) events->remove("argumentValues");
}

// A symbol spells its name in another way, and may say more.
void Scrubber::scrub_symbols(Scope& scope) {
  const Demangler raw({.raw = true});
  const Demangler folded({});
  Strings& strings = scope.strings();
  for (Row row = 0; row < strings.size(); ++row) {
    const std::string_view symbol = strings.symbol(row);
    if (symbol.empty()) continue;
    std::string text;
    bool is_private = !raw.append(symbol, text) || scrub(text, Role::kPlain);
    if (redacts())
      is_private |= scrub(text = symbol, Role::kPlain) ||
                    (folded.append(symbol, text.erase()) && scrub(text, Role::kPlain));
    if (is_private) strings.forget_symbol(row);
  }
}

void Scrubber::scrub(Group& group) {
  scrub_strings(group);
  for (Scope& scope : group.scopes) {
    scrub_symbols(scope);
    for (Thread& thread : scope.threads) {
      if (private_) scrub_thread(thread);
      thread.markers.edit("data", [this](std::string& payload) { scrub_payload(payload); });
    }
  }
  if (private_ && group.texts->sources.clear("content")) private_->note(Private::kSource);
  drop_unused_rows(group, TableId::kStrings);
}

void Scrubber::scrub(Plan& plan) {
  if (!private_) return;
  const json::Value meta = plan.root["meta"];
  remove(meta, plan.meta, {"arguments"}, Private::kArguments);
  remove(meta, plan.meta, {"fileName", "extra", "device", "oscpu", "CPUName"}, Private::kOther);
  if (meta["extensions"]["length"].number() != 0) remove(meta, plan.meta, {"extensions"}, Private::kOther);
  remove(plan.root, plan.changes, {"profilingLog", "profileGatheringLog"}, Private::kOther);

  const std::string product = meta["product"].string();
  std::string program = product.substr(
      0, product.find(" (perf ") != std::string::npos ? product.rfind(" on ") : product.size());
  if (program != product) private_->note(Private::kHost);
  private_->cut_arguments(program);
  if (program != product) plan.meta["product"] = json::literally(json::quoted(program));
}

SourcePtr Scrubber::scrub(SourcePtr json) {
  return json::edit_strings(
      std::move(json), [this, harmless = std::string()](std::string_view key, std::string& text) mutable {
        if (text == harmless || key == "stringArray" || key == kKeptSymbols) return false;
        if (is_structural(key) && text.find_first_of("/\\") == std::string::npos) return false;
        if (scrub(text, Role::kPlain)) return true;
        harmless = text;  // Most are the types of payloads.
        return false;
      });
}

}  // namespace profilt
