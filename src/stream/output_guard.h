#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "stream/audience.h"
#include "stream/input.h"

namespace profilt {

/// A file that is to be written, or stdout for "-", and what it may take the place of.
struct Destination {
  std::string path;
  Audience audience = {};
  /// The input that it is made from. It may replace that one, with the care due to an only copy...
  const Input* origin = nullptr;
  /// ...unless this says why not.
  std::string why_origin_stays = {};
  /// Set for a name that the user did not type. Says whether the file there is profilt's own result.
  std::function<bool(const std::string& path)> is_own_result = {};
};

/// The user named an input as the destination.
class WouldReplaceInput : public Error {
 public:
  using Error::Error;
};

/// Decides what a run may write over. No Output opens without it. It knows the inputs by identity, so links
/// and other spellings of a path make no difference.
class OutputGuard {
 public:
  /// "-" is stdin. What is no regular file cannot be lost, and is passed over.
  void add_input(const std::string& path);

  /// Throws Error, or WouldReplaceInput, if writing there would lose something. Threads may call it at once.
  void check(const Destination& destination) const;

  /// Throws Error if `descriptor` is open on an input, as after `>> INPUT`.
  void check_redirection(int descriptor, const Input* origin = nullptr) const;

 private:
  /// The name of the input that has `status`, or null.
  [[nodiscard]] const std::string* find(const struct stat& status, const Input* origin) const;

  std::map<std::pair<dev_t, ino_t>, std::string> inputs_;
};

/// Why a new file cannot take the place of the one at `path` for all who know it; empty if it can.
std::string obstacle_to_replacing(const std::string& path);

/// Renames the file at `path`, if there is one, to the first free name such as NAME.old1.EXTENSIONS. Returns
/// that, or else nothing. Throws Error.
std::string move_aside(const std::string& path);

}  // namespace profilt
