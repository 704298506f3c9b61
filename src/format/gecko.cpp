#include "format/gecko.h"

#include <cstdlib>
#include <map>

#include "format/functions.h"
#include "format/location.h"
#include "json/spelling.h"

namespace profilt {
namespace {

/// The names of a process's libraries, by address.
class AddressSpace {
 public:
  explicit AddressSpace(json::Value libs) {
    for (const json::Value lib : libs.children()) {
      const std::string name = lib["name"].string();
      by_end_[lib["end"].number().value_or(0)] = {lib["start"].number().value_or(0),
                                                  name.substr(name.rfind('/') + 1)};
    }
  }

  [[nodiscard]] std::string library_at(const std::string& hex) const {
    const auto address = static_cast<double>(std::strtoull(hex.c_str(), nullptr, 16));
    const auto found = by_end_.upper_bound(address);
    return found != by_end_.end() && found->second.first <= address ? found->second.second : "";
  }

 private:
  std::map<double, std::pair<double, std::string>> by_end_;
};

Row add_location(Scope& scope, const std::string& entry, const AddressSpace& space) {
  constexpr std::string_view kThunk = "non-virtual thunk to ";
  const Location location = parse_location(entry);
  std::string name(location.name);
  std::string lib(location.origin);
  std::string file;
  if (location.form == Location::Form::kAddress) lib = space.library_at(entry);
  if (location.form == Location::Form::kNative && name.starts_with(kThunk)) name.erase(0, kThunk.size());
  if (location.form == Location::Form::kScript) {
    file = location.origin;
    if (name.empty()) name = "(root scope) " + file;
    if (lib.starts_with("http")) lib = lib.substr(0, lib.find('/', sizeof "https://"));
  }
  const Row func = add_function(scope, {name, lib, file});
  const std::size_t colon = std::min(location.place.find(':'), location.place.size());
  scope.funcs.edit_numbers("lineNumber")[func] = json::to_number(location.place.substr(0, colon));
  scope.funcs.edit_numbers("columnNumber")[func] =
      json::to_number(location.place.substr(std::min(colon + 1, location.place.size())));
  return func;
}

}  // namespace

void add_gecko_functions(Scope& scope, json::Value libs) {
  const AddressSpace space(libs);
  scope.funcs = Table(TableId::kFuncs, kOldestEditable);
  scope.resources = Table(TableId::kResources, kOldestEditable);
  std::vector<Row> func_of_entry(scope.strings().size(), kNone);
  std::vector<Row> funcs = scope.frames.indexes("location");
  for (Row& row : funcs) {
    if (func_of_entry[row] == kNone)
      func_of_entry[row] = add_location(scope, std::string(scope.strings()[row]), space);
    row = func_of_entry[row];
  }
  scope.frames.put("func", std::move(funcs));
}

}  // namespace profilt
