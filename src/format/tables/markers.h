#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "format/tables/table.h"

namespace profilt {

/// For each type of payload, the keys of the fields that index the strings.
using StringFields = std::map<std::string, std::set<std::string>, std::less<>>;

StringFields string_fields_of(json::Value meta);

/// Every field that a marker schema describes, with the type of payload that has it.
std::vector<std::pair<std::string, json::Value>> marker_fields(json::Value meta);

/// Valid until this thread next unquotes.
std::string_view type_of(std::span<const json::Child> payload);

/// What is known of a marker while it streams past.
struct Marker {
  enum class Phase { kInstant, kInterval, kOpens, kCloses };

  Row name = 0;  ///< In the strings as they were read.
  Phase phase = Phase::kInstant;
  double start = 0;  ///< The two are equal unless it is an interval.
  double end = 0;
  std::string_view type;  ///< Of its payload, if that was asked for.
  std::span<const json::Child> payload;
};

/// A thread's markers. They can be most of a file, so they are never held: only a bit for each, and each
/// distinct row that they refer to.
class Markers {
 public:
  /// Changes the JSON of a cell, as it is written.
  using Edit = std::function<void(std::string& cell)>;

  Markers(Table table, std::shared_ptr<const StringFields> fields);

  [[nodiscard]] Row size() const { return table_.size(); }

  /// These two must come before any renumbering.
  void for_each(bool with_payloads, const std::function<void(const Marker&)>& visit) const;
  void keep(const RowMask& mask);

  /// Visits the members of each payload as it was read, but not of one that repeats the last.
  void for_each_payload(const std::function<void(std::span<const json::Child>)>& visit) const;

  /// Equal cells may be edited only once.
  void edit(std::string_view name, const Edit& change);

  /// Says of each that it came from the thread with the JSON `tid`, unless it names one.
  void label_with(const std::string& tid);

  [[nodiscard]] const Table& table() const { return table_; }
  void add_references(TableId target, std::vector<References>& references);
  void check();
  void append(Markers other);

  /// Whether the column's cells change, so that it must be written by `print`.
  [[nodiscard]] bool changes(const ColumnSpec& spec) const;
  [[nodiscard]] SourcePtr print(const ColumnSpec& spec) const;

 private:
  /// The distinct rows of one table that are referred to: as the input numbers them, and as they are now.
  struct Links {
    std::vector<Row> stored;
    std::vector<Row> current;
    bool changed = false;
  };

  /// One for each stored table.
  struct Part {
    std::shared_ptr<const StringFields> fields;
    std::map<TableId, Links> links;
    std::multimap<std::string_view, Edit> edits;  // By column.
  };

  void find_links();
  static void append_payload(std::string& out, std::string_view payload, const Part& part,
                             std::vector<json::Child>& members);

  Table table_;
  std::vector<Part> parts_;
  bool linked_ = false;
};

}  // namespace profilt
