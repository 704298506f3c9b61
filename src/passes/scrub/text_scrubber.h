#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "passes/pattern.h"
#include "passes/scrub/private_text.h"

namespace profilt {

/// `--scrub` and `--redact`, for one text at a time.
class TextScrubber {
 public:
  using Role = PrivateText::Role;

  explicit TextScrubber(std::vector<Pattern> redacted) : redacted_(std::move(redacted)) {}

  /// Turns `--scrub` on. Throws BadInput.
  void remove_private_text(Clues clues) { private_.emplace(std::move(clues)); }

  [[nodiscard]] bool redacts() const { return !redacted_.empty(); }
  [[nodiscard]] bool is_active() const { return private_ || redacts(); }

  /// Returns whether `text` changed.
  bool scrub(std::string& text, Role role);

  /// Leaves only the program of a thread's or a process's name that holds its command line.
  void cut_arguments(std::string& name);

  /// What was removed, for the user.
  [[nodiscard]] std::vector<std::string> notes() const;

 protected:
  std::optional<PrivateText> private_;

 private:
  std::vector<Pattern> redacted_;
  std::atomic<bool> any_redacted_ = false;
};

}  // namespace profilt
