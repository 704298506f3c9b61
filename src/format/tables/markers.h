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

  /// A change to payloads that may depend on their markers. Each function is shown the payload as it was
  /// read, and the name if that is needed. Equal markers may be shown only once.
  struct Revision {
    bool needs_names = false;
    /// The string that a field refers to from now on, or kNone. It may be one that was added since.
    std::function<Row(const Marker& marker, std::string_view key, Row string)> redirect = {};
    /// Comes after every Edit, and after the revisions that are made later.
    std::function<void(const Marker& marker, std::string& payload)> edit = {};
  };

  Markers(Table table, std::shared_ptr<const StringFields> fields);

  [[nodiscard]] Row size() const { return table_.size(); }

  /// These two must come before any renumbering.
  void for_each(bool with_payloads, const std::function<void(const Marker&)>& visit) const;
  void keep(const RowMask& mask);

  /// Visits the members of each payload as it was read, but not of one that repeats the last.
  void for_each_payload(const std::function<void(std::span<const json::Child>)>& visit) const;

  /// Equal cells may be edited only once.
  void edit(std::string_view name, const Edit& change);

  /// Must come before the strings are renumbered, and before `append`.
  void revise(const Revision& revision);

  void forget_unknown_columns() { table_.forget_unknown_columns(); }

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
    std::vector<Revision> revisions;

    [[nodiscard]] Row redirected(const Marker& marker, TableId target, std::string_view key, Row row) const;
  };

  void find_links();
  [[nodiscard]] std::optional<Cells> names_if_needed() const;
  static void append_payload(std::string& out, std::string_view payload, const Marker& marker,
                             const Part& part);
  static std::string printed(std::string_view cell, const ColumnSpec& spec, Row name, const Part& part);

  Table table_;
  std::vector<Part> parts_;
  bool linked_ = false;
};

}  // namespace profilt
