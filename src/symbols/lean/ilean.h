#pragma once

// The index of names that Lean writes for each module. Only version 5, from Lean 4.27 on, is read.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace profilt::lean {

/// Lines count from 1, and columns in UTF-16 units from 0.
struct Range {
  std::uint32_t first_line = 0;  ///< Of the whole declaration, with its comment and attributes.
  std::uint32_t last_line = 0;
  std::uint32_t line = 0;  ///< Of its name.
  std::uint32_t column = 0;
  std::uint32_t end_column = 0;  ///< 0 if the name is not written on one line.
};

using NameVisitor = std::function<void(std::string_view name, const Range& range)>;

/// Reads no more than the start of the file. Throws Error, without the path, if it is damaged or unknown.
void read_declarations(const std::string& path, const NameVisitor& visit);

/// Constructors, fields and the like, of which only the name's line is known. Throws likewise.
void read_definitions(const std::string& path, const NameVisitor& visit);

}  // namespace profilt::lean
