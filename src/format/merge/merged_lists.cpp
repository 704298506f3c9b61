#include "format/merge/merged_lists.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "format/tables/references.h"

namespace profilt {
namespace {

Row find_or_add(SmallJson& list, const SmallJson& item) {
  const auto row = static_cast<Row>(std::find(list.begin(), list.end(), item) - list.begin());
  if (row == list.size()) list.push_back(item);
  return row;
}

/// A profile without a list relies on the viewer's. What lies beyond that becomes its first, Other.
SmallJson categories_of(const Document& document, StackTables& tables) {
  if (document.meta()["categories"].is(json::Kind::kArray)) return small_list(document.meta()["categories"]);
  SmallJson list = SmallJson::array();
  for (const auto& [name, color] : {std::pair("Other", "grey"),
                                    {"Idle", "transparent"},
                                    {"Layout", "purple"},
                                    {"JavaScript", "yellow"},
                                    {"GC / CC", "orange"},
                                    {"Network", "lightblue"},
                                    {"Graphics", "green"},
                                    {"DOM", "blue"}})
    list.push_back({{"name", name}, {"color", color}, {"subcategories", SmallJson::array({"Other"})}});
  for (const References& references : references_to(TableId::kCategories, {&tables, 1})) {
    std::replace_if(
        references.rows.begin(), references.rows.end(),
        [&](Row row) { return row != kNone && row >= list.size(); }, 0);
    references.changed = true;
  }
  return list;
}

}  // namespace

void MergedLists::add_libs(const Document& document, StackTables& tables) {
  std::vector<Row> rows;
  for (const json::Value lib : document.root()["libs"].children()) {
    const std::string id = lib["breakpadId"].string();
    const bool has_id = id.find_first_not_of('0') != std::string::npos;
    const std::string key =
        has_id ? fmt::format("{}/{}/{}", lib["debugName"].string(), id, lib["codeId"].string()) : lib.json();
    rows.push_back(lib_rows_.try_emplace(key, libs_.size()).first->second);
    if (rows.back() == libs_.size()) libs_.push_back(SmallJson::parse(lib.json()));
  }
  renumber(TableId::kLibs, {&tables, 1}, rows);
}

Row MergedLists::category_like(const SmallJson& category) {
  const auto same_name = [&](const SmallJson& other) {
    return other.value("name", "") == category.value("name", "");
  };
  const auto row =
      static_cast<Row>(std::find_if(categories_.begin(), categories_.end(), same_name) - categories_.begin());
  if (row == categories_.size()) categories_.push_back(category);
  return row;
}

void MergedLists::add_categories(const Document& document, StackTables& tables) {
  std::vector<Row> rows;
  std::vector<std::vector<Row>> subcategory_rows;
  for (const SmallJson& category : categories_of(document, tables)) {
    SmallJson& subcategories = categories_[rows.emplace_back(category_like(category))]["subcategories"];
    std::vector<Row>& own = subcategory_rows.emplace_back();
    for (const SmallJson& name : category.value("subcategories", SmallJson::array()))
      own.push_back(find_or_add(subcategories, name));
  }
  const std::vector<Row>& categories = tables.frames.indexes(column::kCategory);
  const std::vector<double>& subcategories = tables.frames.numbers(column::kSubcategory);
  for (Row frame = 0; frame < categories.size(); ++frame) {
    if (categories[frame] == kNone) continue;
    const std::vector<Row>& own = subcategory_rows[categories[frame]];
    const double old = subcategories[frame];
    if (!(old >= 0 && old < static_cast<double>(own.size())) || own[static_cast<Row>(old)] == old) continue;
    tables.frames.edit_numbers(column::kSubcategory)[frame] = own[static_cast<Row>(old)];
  }
  renumber(TableId::kCategories, {&tables, 1}, rows);
}

// Namesakes can share a schema only if they agree on which fields are indexes.
void MergedLists::add_schemas(const Document& document, Renamed& renamed) {
  StringFields fields = string_fields_of(document.meta());
  for (SmallJson schema : small_list(document.meta()["markerSchema"])) {
    const std::string own_name = schema.value("name", "");
    for (int attempt = 1;; ++attempt) {
      const std::string name = attempt == 1 ? own_name : fmt::format("{} {}", own_name, attempt);
      const auto [known, fresh] = string_fields_.try_emplace(name, fields[own_name]);
      if (known->second != fields[own_name]) continue;
      schema["name"] = name;
      if (fresh) schemas_.push_back(schema);
      if (attempt > 1) renamed.types[own_name] = name;
      break;
    }
  }
}

void MergedLists::add_pages(const Document& document, Renamed& renamed) {
  SmallJson pages = small_list(document.root()["pages"]);
  double unused = page_rows_.empty() ? 0 : page_rows_.rbegin()->first;
  for (const SmallJson& page : pages) unused = std::max(unused, page.value("innerWindowID", 0.0));
  for (const SmallJson& page : pages) {
    const auto known = page_rows_.find(page.value("innerWindowID", 0.0));
    if (known != page_rows_.end() && pages_[known->second] != page) renamed.windows[known->first] = ++unused;
  }
  for (SmallJson& page : pages) {
    for (const char* key : {"innerWindowID", "embedderInnerWindowID"}) {
      const auto window = renamed.windows.find(page.value(key, 0.0));
      if (window != renamed.windows.end()) page[key] = static_cast<std::uint64_t>(window->second);
    }
    if (page_rows_.try_emplace(page.value("innerWindowID", 0.0), pages_.size()).second)
      pages_.push_back(page);
  }
}

MergedLists::Renamed MergedLists::add(const Document& document, StackTables& tables) {
  return with_small_json("its libraries, categories, marker schemas or pages", [&] {
    Renamed renamed;
    add_libs(document, tables);
    add_categories(document, tables);
    add_schemas(document, renamed);
    add_pages(document, renamed);
    return renamed;
  });
}

void MergedLists::write(Plan& plan) const {
  plan.changes["libs"] = json::fixed_text(libs_.dump());
  plan.changes["pages"] = json::fixed_text(pages_.dump());
  plan.meta["categories"] = json::fixed_text(categories_.dump());
  plan.meta["markerSchema"] = json::fixed_text(schemas_.dump());
}

}  // namespace profilt
