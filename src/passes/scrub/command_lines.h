#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "format/document.h"

namespace profilt {

/// The command lines that samply's --include-args makes the names of processes.
class CommandLines {
 public:
  void read(const Document& document);

  /// Leaves only the program of each that `text` repeats. Returns whether there was one.
  bool cut_known(std::string& text) const;

  /// Also cuts any other name that has options or paths.
  bool cut_name(std::string& name) const;

 private:
  void learn(std::string_view name);
  [[nodiscard]] std::size_t program_size(std::string_view name) const;

  std::set<std::string, std::less<>> libraries_;
  std::map<std::string, std::size_t, std::less<>> lines_;  // With the size of the program's name.
};

}  // namespace profilt
