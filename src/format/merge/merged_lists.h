#pragma once

#include <map>
#include <string>
#include <vector>

#include "format/small_json.h"
#include "format/writer/plan.h"

namespace profilt {

/// The libraries, categories, marker schemas and pages of several profiles as one list each.
class MergedLists {
 public:
  /// What an input's payloads and threads must say instead of what they do.
  struct Renamed {
    std::map<std::string, std::string, std::less<>> types;
    std::map<double, double> windows;
  };

  /// Takes in the lists of `document`, and points the tables of `tables`, which is its own, at the result.
  Renamed add(const Document& document, StackTables& tables);

  void write(Plan& plan) const;

 private:
  void add_libs(const Document& document, StackTables& tables);
  void add_categories(const Document& document, StackTables& tables);
  void add_schemas(const Document& document, Renamed& renamed);
  void add_pages(const Document& document, Renamed& renamed);
  Row category_like(const SmallJson& category);

  SmallJson libs_ = SmallJson::array();
  SmallJson categories_ = SmallJson::array();
  SmallJson schemas_ = SmallJson::array();
  SmallJson pages_ = SmallJson::array();
  std::map<std::string, Row> lib_rows_;
  std::map<std::string, std::set<std::string>> string_fields_;  // By the name of a schema.
  std::map<double, std::size_t> page_rows_;
};

}  // namespace profilt
