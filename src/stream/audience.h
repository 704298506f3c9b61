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

  /// Gives `file` as much of `mode` as this allows. If only the inputs' group may read it, it joins that
  /// group where it can.
  void admit(const File& file, mode_t mode) const;

 private:
  static constexpr gid_t kNoGroup = static_cast<gid_t>(-1);

  gid_t group_ = kNoGroup;
  bool members_ = true;
  bool others_ = true;
};

/// Creates `path` and the directories above it, unless it exists. Only `audience` can list it. Throws Error.
void create_directory(const std::string& path, const Audience& audience = {});

}  // namespace profilt
