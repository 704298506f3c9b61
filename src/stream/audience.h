#pragma once

#include <sys/types.h>

#include <string>

#include "stream/input.h"

namespace profilt {

/// Who may read a derived file, besides its owner: only those who can read every input. A pipe sets no limit.
class Audience {
 public:
  /// Everyone.
  Audience() = default;
  explicit Audience(const Input& input);

  /// Those of them who can also read `input`.
  [[nodiscard]] Audience with(const Input& input) const;

  [[nodiscard]] bool is_everyone() const { return members_ && others_; }

  /// Whether a derived file may be given to `user`.
  [[nodiscard]] bool may_own(uid_t user) const { return is_everyone() || user == owner_; }

  /// Gives `file` as much of `mode` as this allows. If only the inputs' group may read it, it joins that
  /// group where it can.
  void admit(const File& file, mode_t mode) const;

 private:
  static constexpr uid_t kNoOwner = static_cast<uid_t>(-1);
  static constexpr gid_t kNoGroup = static_cast<gid_t>(-1);

  uid_t owner_ = kNoOwner;
  gid_t group_ = kNoGroup;
  bool members_ = true;
  bool others_ = true;
};

/// Returns whether `to` now has the same one as `from`, or like it none.
bool copy_access_list(const File& from, const File& to);

/// Creates `path` and the directories above it, unless it exists. Only `audience` can list it. Throws Error.
void make_directories(const std::string& path, const Audience& audience = {});

}  // namespace profilt
