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

/// Firefox once began the label of each entry into JavaScript with it.
constexpr std::string_view kEntryPrefix = "AutoEntryScript ";
constexpr int kGeckoWithoutEntryPrefix = 14;
constexpr int kProcessedWithoutEntryPrefix = 17;

/// Before it, a script's function is named by its whole location.
constexpr int kProcessedWithFiles = 4;

/// The scripts of one web site count as one library.
std::string library_of_script(std::string_view url) {
  const bool is_web = url.starts_with("http://") || url.starts_with("https://");
  return std::string(is_web ? url.substr(0, url.find('/', sizeof "https://")) : url);
}

void split_script_names(Scope& scope) {
  Strings& strings = scope.strings();
  std::vector<Row> files(scope.funcs.size(), kNone);
  std::vector<double> lines(files.size(), json::kNull);
  for (Row func = 0; func < files.size(); ++func) {
    if (scope.funcs.numbers("isJS")[func] != 1) continue;
    Row& name = scope.funcs.edit_indexes("name")[func];
    const std::string entry = strings[name];
    const Location location = parse_location(entry);
    if (location.form != Location::Form::kScript) continue;
    files[func] = strings.add(std::string(location.origin));
    name = location.name.empty() ? files[func] : strings.add(std::string(location.name));
    lines[func] = json::to_number(location.place.substr(0, location.place.find(':')));
  }
  scope.funcs.put("fileName", std::move(files));
  scope.funcs.put("lineNumber", std::move(lines));
  for (Row& name : scope.resources.edit_indexes("name")) {
    if (name != kNone) name = strings.add(library_of_script(strings[name]));
  }
}

Row add_location(Scope& scope, FunctionAdder& functions, const std::string& entry, const std::string& symbol,
                 const AddressSpace& space) {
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
    lib = library_of_script(file);
  }
  const Row func =
      functions.add({name, lib, file, parse_location(symbol).name, location.form == Location::Form::kScript});
  const std::size_t colon = std::min(location.place.find(':'), location.place.size());
  scope.funcs.edit_numbers("lineNumber")[func] = json::to_number(location.place.substr(0, colon));
  scope.funcs.edit_numbers("columnNumber")[func] =
      json::to_number(location.place.substr(std::min(colon + 1, location.place.size())));
  return func;
}

}  // namespace

void add_gecko_functions(Scope& scope, json::Value libs, json::Value version) {
  const AddressSpace space(libs);
  const bool has_prefixes = version.number().value_or(0) < kGeckoWithoutEntryPrefix;
  scope.funcs = Table(TableId::kFuncs, kOldestEditable);
  scope.resources = Table(TableId::kResources, kOldestEditable);
  FunctionAdder functions(scope);
  std::vector<Row> func_of_entry(scope.strings().size(), kNone);
  std::vector<Row> funcs = scope.frames.indexes("location");
  for (Row& row : funcs) {
    if (func_of_entry[row] == kNone) {
      std::string entry = scope.strings()[row];
      if (has_prefixes && entry.starts_with(kEntryPrefix)) entry.erase(0, kEntryPrefix.size());
      func_of_entry[row] =
          add_location(scope, functions, entry, std::string(scope.strings().symbol(row)), space);
    }
    row = func_of_entry[row];
  }
  scope.frames.put("func", std::move(funcs));
}

void update_old_functions(Scope& scope, int version) {
  if (version < kProcessedWithFiles && !scope.funcs.has("fileName")) split_script_names(scope);
  if (version >= kProcessedWithoutEntryPrefix) return;
  Strings& strings = scope.strings();
  for (Row& name : scope.funcs.edit_indexes("name")) {
    if (strings[name].starts_with(kEntryPrefix))
      name = strings.add(strings[name].substr(kEntryPrefix.size()));
  }
}

}  // namespace profilt
