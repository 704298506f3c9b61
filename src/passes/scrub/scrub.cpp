#include "passes/scrub/scrub.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "demangle/characters.h"
#include "demangle/demangler.h"
#include "format/compaction.h"
#include "format/marker_spans.h"
#include "format/recorded.h"
#include "format/tables/references.h"
#include "format/threads.h"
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

TextKind kind_of(const ColumnSpec& spec) {
  if (spec.table == TableId::kJsTracer) return TextKind::kMarkerName;
  if (spec.name == column::kHost) return TextKind::kHost;
  return spec.table == TableId::kSources || is_one_of(spec.name, {column::kFileName, column::kLeanSiteFile})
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
      const bool is_resource = table->id() == TableId::kResources && spec->name == column::kName;
      for (Row at = 0; at < rows.size(); ++at)
        ask(rows[at], is_resource ? kind_of_resource(table->numbers(column::kType)[at]) : kind_of(*spec),
            changed);
    }
  }
  std::vector<References> of_markers;
  for (Thread* thread : threads_of(with_markers ? StackTablesList(group.stack_tables) : StackTablesList()))
    thread->markers.add_references(TableId::kStrings, of_markers);
  for (const auto& [rows, changed] : of_markers) {
    for (Row& row : rows) ask(row, TextKind::kMarkerName, changed);
  }
}

/// They will not be written, so they need not hold up any renumbering.
void forget_unknown_columns(ThreadGroup& group) {
  group.texts->unknown.clear();
  for (Thread* thread : threads_of(group.stack_tables)) {
    thread->unknown.clear();
    thread->markers.forget_unknown_columns();
  }
  for (Table* table : tables_of(group.stack_tables)) table->forget_unknown_columns();
}

/// What becomes of the payloads of one group. It goes by the strings as they were read, and outlives them.
class Payloads {
 public:
  Payloads(Strings& strings, MemberScrubber& members, TextScrubber& texts)
      : members_(members), texts_(texts) {
    const std::vector<Pattern>& patterns = texts.options().kept_markers;
    for (Row row = 0; !patterns.empty() && row < strings.size(); ++row)
      kept_names_.push_back(any_found_in(patterns, strings[row]));
  }

  [[nodiscard]] bool goes_by_name() const { return !kept_names_.empty(); }

  /// A string may also be a name, which stays. So each field gets a string of its own.
  void copy_strings(std::span<const json::Child> payload, Strings& strings, Row stored_count) {
    for (const KnownMember& field : members_.fields().of(type_of(payload)).members) {
      const Row row = field.is_string_index ? json::to_index(json::find_member(payload, field.key)) : kNone;
      if (row >= stored_count) continue;
      const auto [copies, fresh] = copies_[&field].try_emplace(row);
      if (!fresh) continue;
      const std::string text = strings.whole(row);
      const auto copy = [&](bool is_kept) {
        const std::string kept = members_.field_text(field, text, is_kept);
        return kept == text && strings.is_exact(row) ? row : strings.add(kept);
      };
      copies->second = {copy(false), goes_by_name() ? copy(true) : kNone};
    }
  }

  [[nodiscard]] Row string_for(const Marker& marker, std::string_view key, Row row) const {
    const auto field = copies_.find(members_.fields().of(marker.type).find(key));
    if (field == copies_.end() || !field->second.contains(row)) return kNone;
    const Copies& copies = field->second.at(row);
    return is_kept(marker) ? copies.kept : copies.scrubbed;
  }

  void scrub(const Marker& marker, std::string& payload) const {
    if (payload == "null") return;
    const bool kept = is_kept(marker);
    if (kept) texts_.note_kept_marker();
    members_.scrub_payload(payload, members_.fields().of(marker.type), kept);
  }

 private:
  struct Copies {
    Row scrubbed = kNone;
    Row kept = kNone;
  };

  [[nodiscard]] bool is_kept(const Marker& marker) const {
    return goes_by_name() &&
           ((marker.name < kept_names_.size() && kept_names_[marker.name]) ||
            (!marker.type.empty() && any_found_in(texts_.options().kept_markers, marker.type)));
  }

  MemberScrubber& members_;
  TextScrubber& texts_;
  RowMask kept_names_;
  std::map<const KnownMember*, std::unordered_map<Row, Copies>> copies_;
};

/// Drops screenshots and the markers of private windows, and has every other payload scrubbed as it is
/// written. Strings that only payloads used become unused. Must come before any renumbering.
void scrub_markers(ThreadGroup& group, const PrivateBrowsing& private_browsing, MemberScrubber& members,
                   TextScrubber& texts) {
  Strings& strings = group.texts->strings;
  const Row stored_count = strings.size();
  const auto payloads = std::make_shared<Payloads>(strings, members, texts);
  Markers::Revision revision{.needs_names = payloads->goes_by_name(),
                             .edit = std::bind_front(&Payloads::scrub, payloads)};
  if (texts.options().scrub) revision.redirect = std::bind_front(&Payloads::string_for, payloads);

  const auto goes_whole = [&](std::span<const json::Child> payload) {
    const bool is_screenshot = type_of(payload) == kScreenshotType;
    if (!is_screenshot && !private_browsing.owns(payload)) return false;
    texts.note(is_screenshot ? Removed::kScreenshots : Removed::kPrivateWindows);
    return true;
  };
  for (Thread* thread : threads_of(group.stack_tables)) {
    bool drops_any = false;
    const auto look_at = [&](std::span<const json::Child> payload) {
      if (goes_whole(payload)) {
        drops_any = true;
      } else {
        payloads->copy_strings(payload, strings, stored_count);
      }
    };
    if (texts.options().scrub) thread->markers.for_each_payload(look_at);
    if (drops_any) {
      keep_markers(
          thread->markers, [](const MarkerSpan& span) { return !span.is_marked; },
          [&](const Marker& marker) { return goes_whole(marker.payload); });
    }
    thread->markers.revise(revision);
  }
}

/// Lean spells any other character with an escape.
bool is_plain_lean_symbol(std::string_view symbol) {
  return starts_with_any(symbol, {"l_", "lp_"}) && !contains(symbol, "_x") &&
         consists_of(symbol, is_identifier_char);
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
  for (const Thread* thread : threads_of(group.stack_tables)) {
    texts_->number_places(thread->name, TextKind::kThread);
    texts_->number_places(process_name_of(*thread), TextKind::kProcess);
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
  rename_thread(thread, [&](std::string& name, bool is_process) {
    return texts_->scrub(name, is_process ? TextKind::kProcess : TextKind::kThread);
  });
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
  std::string product = product_of(document_);
  texts_->scrub(product, TextKind::kProcess);
  plan.rename_product(product);
  if (!scrubs()) return;
  private_browsing_.drop_pages(plan);
  plan.drop_unused_shared();  // No pass has seen it.
  if (plan.drop_extensions()) texts_->note(Removed::kExtensions);
}

}  // namespace profilt
