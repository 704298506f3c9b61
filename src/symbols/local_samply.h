#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "symbols/symbol_source.h"

namespace profilt {

/// For binaries that profilt cannot read itself: asks `samply load`, which is started on loopback when first
/// needed, serves later profiles with the same libraries, and is stopped with this object. Thread-safe.
class LocalSamply {
 public:
  explicit LocalSamply(std::vector<std::string> directories) : directories_(std::move(directories)) {}

  /// As a SymbolSource. `all` are those of the same profile.
  SourceReport resolve(Lookup& lookup, const Lookups& all);

 private:
  class Instance;

  [[nodiscard]] std::string locate(const Library& library) const;
  std::shared_ptr<Instance> instance_for(const Library& library, const Lookups& all);

  std::vector<std::string> directories_;
  std::mutex mutex_;
  std::deque<std::shared_ptr<Instance>> instances_;
};

/// How to get samply, as the end of a message.
inline constexpr const char* kInstallSamply =
    "install it with 'cargo install --locked samply' or 'brew install samply'";

}  // namespace profilt
