// What `record` knows of Lean's and Lake's command lines.

#pragma once

#include <string>
#include <vector>

namespace profilt::cli {

/// A command that has Lean check one file.
class LeanCommand {
 public:
  explicit LeanCommand(std::vector<std::string> words);

  /// Empty if it can be traced.
  [[nodiscard]] std::string obstacle() const;

  [[nodiscard]] const std::string& file() const { return file_; }

  /// The command, made to write its trace to `path`.
  [[nodiscard]] std::vector<std::string> traced(const std::string& path) const;

 private:
  std::vector<std::string> words_;
  std::size_t options_at_ = 0;  // Where Lean's own options go; 0 if it does not run Lean.
  std::string file_;
};

/// The module that a process of Lean with these words checks; empty if it is none.
std::string module_of(const std::vector<std::string>& words);

}  // namespace profilt::cli
