#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "format/document.h"

namespace profilt {

/// The command lines that recorders make the names of processes, and that other names repeat.
class CommandLines {
 public:
  CommandLines();

  void read(const Document& document);

  /// The program's name alone, after any labels that a merge put first.
  [[nodiscard]] std::string cut_process(const std::string& name) const;

  /// Likewise if the name is a command line. Otherwise it stays.
  [[nodiscard]] std::string cut_thread(const std::string& name) const;

  /// Leaves only the program of each that `text` repeats. Returns whether there was one.
  bool cut_repeats(std::string& text) const;

 private:
  using Names = std::set<std::string, std::less<>>;

  void learn(const std::string& name);
  [[nodiscard]] std::size_t size_of_labels(const std::string& name) const;
  [[nodiscard]] std::string program_of(std::string line) const;
  [[nodiscard]] std::string program_at_path(const std::string& line) const;
  [[nodiscard]] std::string_view known_name_at(std::string_view text) const;

  Names names_;     // Whatever may be a program's, and stays anyway: of libraries, of threads, and titles.
  Names programs_;  // Of the processes.
  Names labels_;
  std::map<std::string, std::string, std::less<>> lines_;  // With the program of each.
};

}  // namespace profilt
