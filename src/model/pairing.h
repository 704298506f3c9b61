#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/model.h"
#include "model/tally.h"

namespace profilt {

/// Numbers the functions of two profiles alike, by name and library.
class Pairing {
 public:
  using Functions = std::vector<Model::Function>;

  /// For as long as it is not known which libraries each side has.
  Pairing() = default;

  /// Libraries that only one side has count as one: a rebuilt program often has a new name.
  Pairing(const Functions& one_side, const Functions& other_side);

  Key key_of(const Model::Function& function);
  std::vector<Key> keys_of(const Functions& functions);

  /// By key, the first that was given it.
  [[nodiscard]] const Functions& functions() const { return functions_; }

 private:
  std::optional<std::set<std::string>> shared_libraries_;
  std::map<std::pair<std::string, std::string>, Key> keys_;
  Functions functions_;
};

}  // namespace profilt
