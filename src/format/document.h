#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "format/profile_file.h"
#include "format/tables/stack_tables.h"
#include "json/outline.h"
#include "os/thread_budget.h"

namespace profilt {

/// A profile that has been checked and outlined, so that its tables can be read when wanted. Of one that
/// `needs_conversion`, only the strings can.
class Document {
 public:
  enum class Purpose {
    kViewing,  ///< Threads come without markers.
    kWriting,
  };

  /// Whether the stack tables are likely to be read. It changes only how long that takes.
  enum class Stacks { kRead, kPassedOver };

  /// Reads all of `text`, which must outlive this. Throws BadInput.
  Document(const Seekable& text, const Summary& summary, Purpose purpose, ThreadBudget& threads,
           Stacks stacks = Stacks::kRead);

  [[nodiscard]] const Summary& summary() const { return summary_; }
  [[nodiscard]] ThreadBudget& budget() const { return budget_; }
  [[nodiscard]] Purpose purpose() const { return purpose_; }
  [[nodiscard]] json::Value root() const { return top_level(outline_.root()); }
  [[nodiscard]] json::Value meta() const { return root()["meta"]; }

  [[nodiscard]] Row thread_count() const { return static_cast<Row>(threads_.size()); }

  [[nodiscard]] bool has_counters() const { return !root()["counters"].children().empty(); }

  /// Whether an earlier run kept symbols.
  [[nodiscard]] bool keeps_symbols() const;

  /// Whether `holds` for any string table. Reads one at a time.
  [[nodiscard]] bool any_strings(const std::function<bool(const Strings&)>& holds) const;

  /// The JSON of the profile, of any layout, with `edit` made to each string table.
  [[nodiscard]] SourcePtr with_strings(std::function<void(Strings&)> edit) const;

  /// A thread without the tables that it refers to, so its indexes mean nothing. Reads nothing yet.
  [[nodiscard]] Thread thread_alone(Row number) const;

  [[nodiscard]] bool is_one_group() const { return shared_["stringArray"].exists(); }
  [[nodiscard]] Row group_count() const { return is_one_group() ? 1 : thread_count(); }

  /// Reads its strings. Each call gives a fresh one, which must not outlive this. Threads may call it at
  /// once.
  [[nodiscard]] ThreadGroup open(Row group) const;

 private:
  json::Outline::Take choose(std::string_view pointer, json::Kind kind);

  /// What may hold a string table, in the order of the text.
  [[nodiscard]] std::vector<json::Value> string_owners() const;
  [[nodiscard]] Thread open_thread(Row number, const Limits& limits) const;
  [[nodiscard]] StackTables open_stack_tables(json::Value owner, TextTables& texts, Limits& limits) const;
  [[nodiscard]] std::vector<Table> unknown_tables(json::Value owner, const Limits& limits) const;

  Summary summary_;
  Purpose purpose_;
  ThreadBudget& budget_;
  bool keeps_stacks_;
  bool is_in_bulk_ = false;  // These two are of the scan.
  bool keeps_chunk_ = false;
  json::Outline outline_;
  json::Value shared_;
  std::vector<json::Value> threads_;
  std::shared_ptr<const StringFields> string_fields_;
  Limits limits_{};
};

}  // namespace profilt
