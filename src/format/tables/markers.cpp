#include "format/tables/markers.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "format/tables/columns.h"
#include "json/compose.h"
#include "json/spelling.h"

namespace profilt {
namespace {

const ColumnSpec& spec_of(std::string_view name) {
  const std::span<const ColumnSpec> specs = columns_of(TableId::kMarkers);
  return *std::find_if(specs.begin(), specs.end(), [&](const ColumnSpec& spec) { return spec.name == name; });
}

Cells cells_of(const Table& table, std::string_view name) { return {table.rows(), &spec_of(name), name}; }

/// Calls `visit(target, key, cell)` for each index in a payload, in no order. Text or null in its place is
/// none.
template <typename Visit>
void for_each_index(std::span<const json::Child> payload, const StringFields& fields, Visit visit) {
  const auto visit_number = [&](TableId target, std::string_view key, std::string_view cell) {
    if (cell.starts_with('-') || (!cell.empty() && cell.front() >= '0' && cell.front() <= '9'))
      visit(target, key, cell);
  };
  if (const std::string_view cause = json::find_member(payload, "cause"); !cause.empty()) {
    thread_local std::vector<json::Child> members;
    json::split(cause, members);
    visit_number(TableId::kStacks, "cause.stack", json::find_member(members, "stack"));
  }
  const auto keys = fields.find(type_of(payload));
  if (keys == fields.end()) return;
  for (const std::string& key : keys->second)
    visit_number(TableId::kStrings, key, json::find_member(payload, key));
}

void sort_distinct(std::vector<Row>& rows) {
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
}

/// Keeps `rows` within a few times the number of distinct ones.
void add_distinct(std::vector<Row>& rows, Row row) {
  if (!rows.empty() && rows.back() == row) return;
  if (rows.size() == rows.capacity()) {
    sort_distinct(rows);
    rows.reserve(2 * rows.size() + 64);
  }
  rows.push_back(row);
}

template <typename Links>
void append_current(std::string& out, Row stored, const Links& links) {
  const auto found = std::lower_bound(links.stored.begin(), links.stored.end(), stored);
  const bool known = found != links.stored.end() && *found == stored;
  const Row current = known ? links.current[static_cast<std::size_t>(found - links.stored.begin())] : kNone;
  out += current == kNone ? "null" : fmt::format_int(current).c_str();
}

}  // namespace

std::string_view type_of(std::span<const json::Child> payload) {
  const std::string_view type = json::find_member(payload, "type");
  return type.starts_with('"') ? json::unquote(type).value_or("") : "";
}

std::vector<std::pair<std::string, json::Value>> marker_fields(json::Value meta) {
  std::vector<std::pair<std::string, json::Value>> fields;
  for (const json::Value schema : meta["markerSchema"].children()) {
    for (const json::Value field :
         (schema["fields"].exists() ? schema["fields"] : schema["data"]).children()) {
      fields.emplace_back(schema["name"].string(), field);
    }
  }
  return fields;
}

StringFields string_fields_of(json::Value meta) {
  StringFields fields{{"CompositorScreenshot", {"url"}}};
  for (const auto& [type, field] : marker_fields(meta)) {
    const std::string format = field["format"].string();
    if (format == "unique-string" || format == "flow-id" || format == "terminating-flow-id")
      fields[type].insert(field["key"].string());
  }
  return fields;
}

Markers::Markers(Table table, std::shared_ptr<const StringFields> fields)
    : table_(std::move(table)), parts_(table_.rows().stored().size(), Part{std::move(fields)}) {}

void Markers::for_each(bool with_payloads, const std::function<void(const Marker&)>& visit) const {
  Cells names = cells_of(table_, column::kName);
  Cells phases = cells_of(table_, column::kPhase);
  Cells starts = cells_of(table_, column::kStartTime);
  Cells ends = cells_of(table_, column::kEndTime);
  Cells payloads = cells_of(table_, column::kData);
  std::vector<json::Child> members;
  std::string type;
  for (Row row = 0; row < size(); ++row) {
    const std::string_view name = names.next();
    Marker marker{json::to_index(name), static_cast<Marker::Phase>(json::to_index(phases.next()) % 4)};
    if (const Row limit = table_.limit(TableId::kStrings); marker.name >= limit) {
      refuse_index(fmt::format("markers.name[{}]", names.stored_row()), name, limit);
    }
    const std::string_view start = starts.next();
    const std::string_view end = ends.next();
    marker.start = json::to_number(marker.phase == Marker::Phase::kCloses ? end : start);
    marker.end = marker.phase == Marker::Phase::kInterval ? json::to_number(end) : marker.start;
    if (with_payloads) {
      json::split(payloads.next(), members);
      marker.payload = members;
      marker.type = type = type_of(members);
    }
    visit(marker);
  }
}

void Markers::keep(const RowMask& mask) { table_.keep(mask); }

Row Markers::Part::redirected(const Marker& marker, TableId target, std::string_view key, Row row) const {
  for (const Revision& revision : revisions) {
    if (revision.redirect && target == TableId::kStrings && row != kNone)
      row = revision.redirect(marker, key, row);
  }
  return row;
}

std::optional<Cells> Markers::names_if_needed() const {
  const auto needs_names = [](const Part& part) {
    return std::ranges::any_of(part.revisions, &Revision::needs_names);
  };
  return std::ranges::any_of(parts_, needs_names) ? std::optional(cells_of(table_, column::kName))
                                                  : std::nullopt;
}

void Markers::find_links() {
  if (std::exchange(linked_, true) || size() == 0) return;
  Part& part = parts_.front();
  const auto checked = [&](TableId target, std::string_view cell, const auto& place) {
    const Row row = json::to_index(cell);
    if (row >= table_.limit(target)) refuse_index(place(), cell, table_.limit(target));
    return row;
  };
  for (const ColumnSpec* spec : table_.known_columns()) {
    if (!spec->is_reference() && spec->name != "data") continue;
    Cells cells(table_.rows(), spec, spec->key());
    std::optional<Cells> names = spec->is_reference() ? std::nullopt : names_if_needed();
    const auto place = [&] { return fmt::format("markers.{}[{}]", spec->key(), cells.stored_row()); };
    std::vector<json::Child> members;
    Marker marker;
    std::string type;
    std::string last;  // Neighbours are often alike.
    for (Row row = 0; row < size(); ++row) {
      const std::string_view cell = cells.next();
      const Row name = names ? json::to_index(names->next()) : 0;
      if ((cell == last && name == marker.name) || (cell == "null" && spec->absent != Absent::kNever))
        continue;
      last = cell;
      if (spec->is_reference())
        add_distinct(part.links[spec->target].stored, checked(spec->target, cell, place));
      json::split(cell, members);
      marker = {.name = name, .type = type = type_of(members), .payload = members};
      for_each_index(
          members, *part.fields, [&](TableId target, std::string_view key, std::string_view index) {
            const Row stored = checked(target, index, [&] { return fmt::format("{}.{}", place(), key); });
            const Row linked = part.redirected(marker, target, key, stored);
            if (linked != kNone) add_distinct(part.links[target].stored, linked);
          });
    }
  }
  for (auto& [target, links] : part.links) {
    sort_distinct(links.stored);
    links.stored.shrink_to_fit();
    links.current = links.stored;
  }
}

void Markers::add_references(TableId target, std::vector<References>& references) {
  if (target != TableId::kStacks && target != TableId::kStrings && target != TableId::kCategories) return;
  find_links();
  for (Part& part : parts_) {
    Links& links = part.links[target];
    references.push_back({links.current, links.changed});
  }
}

void Markers::check() {
  find_links();
  for (const StoredTable& stored : table_.rows().stored()) {
    for (const ColumnSpec& spec : columns_of(TableId::kMarkers)) {
      const bool read = table_.has(spec.name) && (spec.is_reference() || spec.name == "data");
      if (!read && table_.rows().untouched()) StoredCells(stored, &spec, spec.key()).check_length();
    }
  }
}

void Markers::append(Markers other) {
  find_links();
  other.find_links();
  if (other.table_.has(column::kThreadId)) table_.expect(column::kThreadId);
  table_.append_unread(std::move(other.table_));
  std::move(other.parts_.begin(), other.parts_.end(), std::back_inserter(parts_));
}

void Markers::for_each_payload(const std::function<void(std::span<const json::Child>)>& visit) const {
  Cells payloads = cells_of(table_, column::kData);
  std::vector<json::Child> members;
  std::string last;
  for (Row row = 0; row < size(); ++row) {
    const std::string_view payload = payloads.next();
    if (payload == last) continue;
    json::split(last = payload, members);
    visit(members);
  }
}

void Markers::edit(std::string_view name, const Edit& change) {
  for (Part& part : parts_) part.edits.emplace(spec_of(name).name, change);
}

void Markers::revise(const Revision& revision) {
  if (parts_.empty()) return;
  Part& part = parts_.front();
  part.revisions.push_back(revision);
  if (!revision.redirect || !std::exchange(linked_, false)) return;
  std::map<TableId, Links> others = std::exchange(part.links, {});
  others.erase(TableId::kStrings);
  find_links();
  for (auto& [target, links] : others) part.links[target] = std::move(links);
}

void Markers::label_with(const std::string& tid) {
  if (tid.empty() || size() == 0) return;
  table_.expect(column::kThreadId);
  edit("threadId", [tid](std::string& cell) { cell = cell == "null" ? tid : cell; });
}

void Markers::append_payload(std::string& out, std::string_view payload, const Marker& marker,
                             const Part& part) {
  struct Index {
    std::string_view cell;
    Row row;
    const Links* links;
  };
  thread_local std::vector<Index> indexes;
  indexes.clear();
  for_each_index(marker.payload, *part.fields,
                 [&](TableId target, std::string_view key, std::string_view cell) {
                   const auto links = part.links.find(target);
                   const Row stored = json::to_index(cell);
                   const Row row = part.redirected(marker, target, key, stored);
                   if (links != part.links.end() && (links->second.changed || row != stored))
                     indexes.push_back({cell, row, &links->second});
                 });
  std::ranges::sort(indexes, {}, [](const Index& index) { return index.cell.data(); });

  for (const auto& [cell, row, links] : indexes) {
    const auto before = static_cast<std::size_t>(cell.data() - payload.data());
    append_current(out += payload.substr(0, before), row, *links);
    payload.remove_prefix(before + cell.size());
  }
  out += payload;
}

std::string Markers::printed(std::string_view cell, const ColumnSpec& spec, Row name, const Part& part) {
  thread_local std::vector<json::Child> members;
  const bool is_payload = spec.name == "data";
  json::split(cell, members);
  const std::string type(type_of(members));
  const Marker marker{.name = name, .type = type, .payload = members};
  std::string out;
  if (is_payload) {
    append_payload(out, cell, marker, part);
  } else if (const auto links = part.links.find(spec.target);
             links != part.links.end() && links->second.changed) {
    append_current(out, json::to_index(cell), links->second);
  } else {
    out = cell;
  }
  for (auto [edit, end] = part.edits.equal_range(spec.name); edit != end; ++edit) edit->second(out);
  for (auto revision = part.revisions.rbegin(); is_payload && revision != part.revisions.rend(); ++revision)
    revision->edit(marker, out);
  return out;
}

bool Markers::changes(const ColumnSpec& spec) const {
  const bool payloads = spec.name == "data";
  // Even without rows, since the column may be longer than its table.
  if (payloads && !std::ranges::all_of(parts_, [](const Part& part) { return part.revisions.empty(); }))
    return true;
  const auto affects = [&](const Part& part) {
    return part.edits.contains(spec.name) ||
           std::any_of(part.links.begin(), part.links.end(), [&](const auto& links) {
             return links.second.changed &&
                    (payloads ? links.first != TableId::kCategories : links.first == spec.target);
           });
  };
  return size() > 0 && std::any_of(parts_.begin(), parts_.end(), affects);
}

SourcePtr Markers::print(const ColumnSpec& spec) const {
  struct State {
    Cells cells;
    std::optional<Cells> names;
    Row row = 0;

    // Of the last row.
    std::string cell = {};
    Row name = 0;
    std::size_t part = 0;
    std::string printed = {};
  };
  const auto state = std::make_shared<State>(
      State{{table_.rows(), &spec, spec.key()}, spec.name == "data" ? names_if_needed() : std::nullopt});
  return json::generated_array([this, &spec, state](std::string& out) {
    if (state->row == size()) return false;
    const std::string_view cell = state->cells.next();
    const Row name = state->names ? json::to_index(state->names->next()) : 0;
    if (cell != state->cell || name != state->name || state->cells.table() != state->part) {
      state->cell = cell;
      state->name = name;
      state->part = state->cells.table();
      state->printed = printed(cell, spec, name, parts_[state->part]);
    }
    out.append(state->printed).push_back(',');
    return ++state->row < size();
  });
}

}  // namespace profilt
