#include "model/pairing.h"

namespace profilt {

Pairing::Pairing(const Functions& one_side, const Functions& other_side) {
  std::set<std::string_view> libraries;
  for (const Model::Function& function : one_side) libraries.insert(function.lib);
  std::set<std::string>& shared = shared_libraries_.emplace();
  for (const Model::Function& function : other_side) {
    if (libraries.contains(function.lib)) shared.insert(function.lib);
  }
}

Key Pairing::key_of(const Model::Function& function) {
  const bool is_shared = !shared_libraries_ || shared_libraries_->contains(function.lib);
  const auto [entry, added] =
      keys_.try_emplace({function.name, is_shared ? function.lib : ""}, static_cast<Key>(functions_.size()));
  if (added) functions_.push_back(function);
  return entry->second;
}

std::vector<Key> Pairing::keys_of(const Functions& functions) {
  std::vector<Key> keys;
  keys.reserve(functions.size());
  for (const Model::Function& function : functions) keys.push_back(key_of(function));
  return keys;
}

}  // namespace profilt
