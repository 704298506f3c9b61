#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "json/scanner.h"

namespace profilt {

/// Counts, while a processed profile streams past, the addresses that still name a function which is in a
/// library and in use. The strings alone cannot tell, since symbolication leaves the old names in them. So
/// that memory stays bounded, it looks at no more than a table's first million rows.
class AddressWatch final : public json::Visitor {
 public:
  /// Around each chunk that the scanner is fed.
  void start_chunk(std::string_view chunk) { chunk_ = chunk; }
  void end_chunk() { take_until(taken_ + chunk_.size()); }

  bool begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) override;
  void end(std::uint64_t offset) override;

  /// Once the profile has ended.
  [[nodiscard]] std::size_t count() const { return found_.size(); }

 private:
  enum class Reading { kNothing, kFrameFuncs, kNames, kResources, kFlags, kEntry };

  void take_until(std::uint64_t offset);
  void take_number();
  void end_tables();
  void end_strings();

  std::string_view chunk_;  // What is left of it, from `taken_` on.
  std::uint64_t taken_ = 0;
  int depth_ = 0;
  int owner_depth_ = 0;    // 0 outside a thread and the shared tables.
  int strings_depth_ = 0;  // 0 outside a string table.
  bool has_own_strings_ = false;

  Reading reading_ = Reading::kNothing;
  std::uint32_t row_ = 0;
  std::int64_t number_ = 0;  // Negative for null and -1.
  std::string entry_;

  std::vector<bool> used_funcs_;
  std::vector<bool> funcs_without_library_;
  std::vector<std::uint32_t> names_;
  std::vector<bool> used_names_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> addresses_;  // With the rows of their strings.
  std::vector<std::uint32_t> found_;
};

}  // namespace profilt
