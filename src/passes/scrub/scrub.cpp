#include "passes/scrub/scrub.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "demangle/demangler.h"
#include "format/compaction.h"
#include "format/tables/references.h"
#include "format/threads.h"
#include "json/spelling.h"
#include "passes/scrub/scrub_markers.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

TextKind kind_of_resource(double type) {
  constexpr double kAddOn = 2;
  constexpr double kWebHost = 3;
  constexpr double kOtherHost = 4;
  if (type == kAddOn) return TextKind::kExtension;
  return type == kWebHost || type == kOtherHost ? TextKind::kHost : TextKind::kFile;
}

TextKind kind_of(const ColumnSpec& column) {
  if (column.table == TableId::kJsTracer) return TextKind::kMarkerName;
  if (column.name == "host") return TextKind::kHost;
  return column.table == TableId::kSources || is_one_of(column.name, {"fileName", "leanSiteFile"})
             ? TextKind::kFile
             : TextKind::kFunction;
}

/// Calls `visit(row, kind)` for each string that a table refers to, which returns the row to use in its
/// place.
template <typename Visit>
void visit_strings(ThreadGroup& group, bool with_markers, Visit visit) {
  const Strings& strings = group.texts->strings;
  std::map<TextKind, std::vector<Row>> answers;
  const auto ask = [&](Row& row, TextKind kind, bool& changed) {
    if (row == kNone) return;
    std::vector<Row>& known = answers[kind];
    known.resize(std::max<std::size_t>(known.size(), strings.size()), kNone);
    if (known[row] == kNone) known[row] = visit(row, kind);
    changed = changed || known[row] != row;
    row = known[row];
  };
  for (Table* table : tables_of(group.stack_tables)) {
    for (const ColumnSpec* spec : table->known_columns()) {
      if (spec->target != TableId::kStrings || (!with_markers && kind_of(*spec) == TextKind::kMarkerName))
        continue;
      const auto& [rows, changed] = table->references(spec->name);
      const bool is_resource = table->id() == TableId::kResources && spec->name == "name";
      for (Row at = 0; at < rows.size(); ++at)
        ask(rows[at], is_resource ? kind_of_resource(table->numbers(column::kType)[at]) : kind_of(*spec),
            changed);
    }
  }
  std::vector<References> of_markers;
  for (StackTables& tables : with_markers ? StackTablesList(group.stack_tables) : StackTablesList()) {
    for (Thread& thread : tables.threads) thread.markers.add_references(TableId::kStrings, of_markers);
  }
  for (const auto& [rows, changed] : of_markers) {
    for (Row& row : rows) ask(row, TextKind::kMarkerName, changed);
  }
}

/// They will not be written, so they need not hold up any renumbering.
void forget_unknown_columns(ThreadGroup& group) {
  group.texts->unknown.clear();
  for (StackTables& tables : group.stack_tables) {
    for (Thread& thread : tables.threads) {
      thread.unknown.clear();
      thread.markers.forget_unknown_columns();
    }
  }
  for (Table* table : tables_of(group.stack_tables)) table->forget_unknown_columns();
}

/// Lean spells any other character with an escape.
bool is_plain_lean_symbol(std::string_view symbol) {
  return (symbol.starts_with("l_") || symbol.starts_with("lp_")) &&
         symbol.find("_x") == std::string_view::npos &&
         std::ranges::all_of(symbol, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

}  // namespace

Scrubber::Scrubber(const Document& document, std::shared_ptr<TextScrubber> texts)
    : document_(document),
      texts_(std::move(texts)),
      members_(document, *texts_),
      private_browsing_(document) {
  texts_->read(document);
}

// As in the viewer, a sample keeps its time and loses its stack.
void Scrubber::drop_private_windows(ThreadGroup& group) {
  bool any = false;
  for (StackTables& tables : group.stack_tables)
    any |=
        std::erase_if(tables.threads, [](const Thread& thread) { return PrivateBrowsing::owns(thread); }) > 0;
  Row first_open = 0;
  while (any && PrivateBrowsing::owns(document_.thread_alone(first_open))) {
    if (++first_open == document_.thread_count())
      throw BadInput("all its threads are of private windows, so --scrub would leave nothing");
  }
  group.drop_idle_tables();
  for (StackTables& tables :
       private_browsing_.has_windows() ? StackTablesList(group.stack_tables) : StackTablesList()) {
    const RowMask is_private = private_browsing_.frames_in(tables);
    const std::vector<Row>& frames = tables.stacks.indexes(column::kFrame);
    const std::vector<Row>& parents = tables.stacks.indexes(column::kPrefix);
    std::vector<Row> stacks(frames.size());
    for (Row row = 0; row < stacks.size(); ++row)
      stacks[row] =
          is_private[frames[row]] || (parents[row] != kNone && stacks[parents[row]] == kNone) ? kNone : row;
    renumber(TableId::kStacks, {&tables, 1}, stacks);
  }
  if (any || private_browsing_.has_windows()) texts_->note(Removed::kPrivateWindows);
}

void Scrubber::drop_private(ThreadGroup& group) {
  if (scrubs()) forget_unknown_columns(group);
  scrub_markers(group, private_browsing_, members_, *texts_);
  if (scrubs()) drop_private_windows(group);
}

void Scrubber::number_directories(ThreadGroup& group) {
  if (!scrubs()) return;
  const Strings& strings = group.texts->strings;
  visit_strings(group, false, [&](Row row, TextKind kind) {
    texts_->number_places(strings.is_exact(row) ? strings[row] : strings.whole(row), kind);
    return row;
  });
  for (const StackTables& tables : group.stack_tables) {
    for (const Thread& thread : tables.threads) {
      texts_->number_places(thread.name, TextKind::kThread);
      texts_->number_places(process_name_of(thread), TextKind::kProcess);
    }
  }
}

void Scrubber::scrub_strings(ThreadGroup& group) {
  Strings& strings = group.texts->strings;
  visit_strings(group, true, [&](Row row, TextKind kind) {
    std::string text = strings.whole(row);
    const bool is_no_string = text.empty() && !strings.is_exact(row);
    return texts_->scrub(text, kind) || is_no_string ? strings.add(text) : row;
  });
}

// A symbol spells its name in another way, and may say more.
void Scrubber::scrub_symbols(Strings& strings) {
  const Demangler raw({.raw = true});
  const Demangler folded({});
  const bool redacts = !texts_->options().redacted.empty();
  for (Row row = 0; row < strings.size(); ++row) {
    const std::string_view symbol = strings.symbol(row);
    if (symbol.empty() || (!redacts && is_plain_lean_symbol(symbol))) continue;
    std::string text;
    bool is_private = !(raw.append(symbol, text) || folded.append(symbol, text)) ||
                      texts_->scrub(text, TextKind::kFreeText);
    if (redacts)
      is_private |=
          texts_->redact(text = symbol) || (folded.append(symbol, text.erase()) && texts_->redact(text));
    if (is_private) strings.forget_symbol(row);
  }
}

void Scrubber::scrub_thread(Thread& thread, bool will_be_written) {
  const auto rename = [&](const char* key, std::string& name, TextKind kind) {
    const json::Value stored = thread.object[key];
    if (texts_->scrub(name, kind) || (stored.exists() && !stored.is(json::Kind::kString)))
      thread.changes[key] = json::fixed_text(json::quoted(name));
    // The last of a repeated key counts, and the others must not stay behind.
    if (stored.exists()) thread.changes.try_emplace(key, json::fixed_text(stored.json()));
  };
  std::string process = process_name_of(thread);
  rename("name", thread.name, TextKind::kThread);
  rename("processName", process, TextKind::kProcess);
  if (!will_be_written) {
    texts_->scrub(thread.pid, TextKind::kId);
    texts_->scrub(thread.tid, TextKind::kId);
  }
  if (!scrubs()) return;
  for (Table* events : thread.events()) events->remove(column::kArgumentValues);
}

void Scrubber::scrub(ThreadGroup& group) {
  scrub_strings(group);
  for (StackTables& tables : group.stack_tables) {
    for (Thread& thread : tables.threads) scrub_thread(thread, tables.will_be_written);
  }
  if (scrubs() && group.texts->sources.clear(column::kContent)) texts_->note(Removed::kSources);
  drop_unused_rows(group, TableId::kStrings);
  scrub_symbols(group.texts->strings);
}

void Scrubber::scrub(Plan& plan) {
  const json::Value meta = plan.root["meta"];
  if (std::string product = meta["product"].string(); meta["product"].exists()) {
    texts_->scrub(product, TextKind::kProcess);
    plan.meta["product"] = json::fixed_text(json::quoted(product));
  }
  if (!scrubs()) return;
  private_browsing_.drop_pages(plan);
  if (!document_.is_one_group()) plan.changes["shared"] = nullptr;  // No pass has seen it.
  if (meta["extensions"]["length"].number() == 0) return;
  if (meta["extensions"].exists()) texts_->note(Removed::kExtensions);
  plan.meta["extensions"] = nullptr;
}

}  // namespace profilt
