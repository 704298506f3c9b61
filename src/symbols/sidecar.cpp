#include "symbols/sidecar.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

#include "json/spelling.h"
#include "stream/input.h"
#include "symbols/fields.h"

namespace profilt {
namespace {

namespace dom = simdjson::dom;
namespace fs = std::filesystem;

/// A UUID, with the age after it unless that is 0.
std::string to_breakpad_id(std::string_view debug_id) {
  std::string id(debug_id);
  std::erase(id, '-');
  return id.size() == 32 ? id + '0' : id;
}

/// samply replaces only the last extension, so compressing or unpacking either file leaves a near name.
void add_named_after(const fs::path& profile, const fs::path& directory, std::vector<fs::path>& found) {
  if (profile.empty()) return;
  const fs::path name = profile.filename();
  const std::string stem = (name.extension() == ".gz" ? name.stem() : name).stem();
  for (const std::string& start : {name.stem().string(), stem, stem + ".json", name.string()}) {
    for (const char* ending : {".syms.json", ".syms.json.gz"}) {
      const fs::path path = directory / (start + ending);
      if (is_file(path) && std::find(found.begin(), found.end(), path) == found.end()) found.push_back(path);
    }
  }
}

std::set<fs::path> all_sidecars(const std::vector<std::string>& directories) {
  std::set<fs::path> found;
  for (const std::string& directory : directories) {
    std::error_code error;
    for (fs::directory_iterator next(directory, error); next != fs::directory_iterator();
         next.increment(error)) {
      const std::string& path = next->path().native();
      if ((path.ends_with(".syms.json") || path.ends_with(".syms.json.gz")) && is_file(path))
        found.insert(path);
    }
  }
  return found;
}

/// One file, read when it is first asked.
class Sidecar {
 public:
  explicit Sidecar(std::string path) : path_(std::move(path)) {}

  /// Adds to `symbols`, and replaces none of them.
  SourceReport add_symbols(const Lookup& lookup, Symbols& symbols) {
    try {
      if (!loaded_) load();
      for (const dom::object library : libraries_) {
        if (!same_id(to_breakpad_id(library["debug_id"].get_string()), lookup.library.breakpad_id)) continue;
        symbols.merge(read_symbols(library, lookup.addresses));
        return {path_, ""};
      }
      return {"", path_ + " does not list this build"};
    } catch (const simdjson::simdjson_error& error) {
      return {"", "the sidecar " + path_ + " is damaged (" + error.what() + ")"};
    } catch (const Error& error) {
      return {"", error.what()};
    }
  }

 private:
  void load() {
    const std::string text = Input(path_).contents();
    const std::string_view body = json::without_byte_order_mark(text);
    const dom::object root = parser_.parse(body.data(), body.size()).get_object();
    strings_.clear();
    for (const std::string_view string : root["string_table"].get_array()) strings_.push_back(string);
    libraries_ = root["data"].get_array();
    loaded_ = true;
  }

  template <typename T>
  static const T& checked(const std::vector<T>& table, std::uint64_t index) {
    if (index >= table.size()) throw simdjson::simdjson_error(simdjson::INDEX_OUT_OF_BOUNDS);
    return table[index];
  }

  [[nodiscard]] Symbols read_symbols(dom::object library, const std::vector<Address>& wanted) const {
    std::vector<Symbol> table;
    for (const dom::object entry : library["symbol_table"].get_array()) table.push_back(read_symbol(entry));
    Symbols symbols;
    for (const dom::array pair : library["known_addresses"].get_array()) {
      const Address address = to_32_bits(pair.at(0).get_uint64());
      const Symbol& symbol = checked(table, pair.at(1).get_uint64());
      if (covers(symbol, address) && std::binary_search(wanted.begin(), wanted.end(), address))
        symbols[address] = symbol;
    }
    return symbols;
  }

  // samply stores one address's lines and inlined calls for the whole symbol, so only the file is taken from
  // them.
  [[nodiscard]] Symbol read_symbol(dom::object entry) const {
    Symbol symbol{to_32_bits(entry["rva"].get_uint64()),
                  {},
                  {{std::string(checked(strings_, entry["symbol"].get_uint64()))}}};
    if (const auto size = optional_field<std::uint64_t>(entry, "size")) symbol.size = to_32_bits(*size);
    if (const auto frames = optional_field<dom::array>(entry, "frames"); frames && frames->size() > 0) {
      const auto file = optional_field<std::uint64_t>(frames->at(frames->size() - 1).get_object(), "file");
      if (file) symbol.calls.front().file = portable_source_path(std::string(checked(strings_, *file)));
    }
    return symbol;
  }

  std::string path_;
  bool loaded_ = false;
  dom::parser parser_;
  std::vector<std::string_view> strings_;
  dom::array libraries_;
};

SourceReport ask_each(std::deque<Sidecar>& sidecars, bool are_named_after_profile, Lookup& lookup) {
  Symbols symbols;
  SourceReport result;
  int listing_it = 0;
  for (Sidecar& sidecar : sidecars) {
    const SourceReport report = sidecar.add_symbols(lookup, symbols);
    if (result.origin.empty() && (result.problem.empty() || !report.origin.empty())) result = report;
    listing_it += report.origin.empty() ? 0 : 1;
  }
  if (!are_named_after_profile && listing_it > 1 && lookup.library.code_id.empty())
    return {"",
            "it has no build id to choose among several sidecars by; name the right one after the profile"};
  lookup.symbols = std::move(symbols);
  return result;
}

}  // namespace

SymbolSource sidecar_source(const std::string& profile_path, const std::vector<std::string>& directories) {
  std::vector<fs::path> named = sidecars_beside(profile_path);
  for (const std::string& directory : directories) add_named_after(profile_path, directory, named);
  const auto sidecars = std::make_shared<std::deque<Sidecar>>(named.begin(), named.end());
  if (named.empty()) {
    for (const fs::path& path : all_sidecars(directories)) sidecars->emplace_back(path);
  }
  return [sidecars, are_named = !named.empty()](Lookup& lookup) {
    return ask_each(*sidecars, are_named, lookup);
  };
}

std::vector<fs::path> sidecars_beside(const std::string& profile_path) {
  std::vector<fs::path> found;
  add_named_after(profile_path, fs::path(profile_path).parent_path(), found);
  return found;
}

}  // namespace profilt
