#include "symbols/sidecar.h"

#include <algorithm>
#include <filesystem>

#include "json/spelling.h"
#include "stream/input.h"
#include "symbols/fields.h"

namespace profilt {
namespace {

namespace dom = simdjson::dom;

/// A UUID, with the age after it unless that is 0.
std::string to_breakpad_id(std::string_view debug_id) {
  std::string id(debug_id);
  std::erase(id, '-');
  return id.size() == 32 ? id + '0' : id;
}

class Sidecar {
 public:
  explicit Sidecar(const Recording& recording) {
    if (!recording.path.empty()) path_ = std::filesystem::path(recording.path).replace_extension("syms.json");
  }

  Finding resolve(Lookup& lookup) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path_, ignored)) return {};
    try {
      if (!loaded_) load();
      for (const dom::object library : libraries_) {
        if (!same_id(to_breakpad_id(library["debug_id"].get_string()), lookup.library.breakpad_id)) continue;
        lookup.symbols = read_symbols(library, lookup.addresses);
        return {path_, ""};
      }
      return {"", path_ + " does not list this build"};
    } catch (const simdjson::simdjson_error& error) {
      return {"", "the sidecar " + path_ + " is damaged (" + error.what() + ")"};
    }
  }

 private:
  void load() {
    Input input(path_);
    const std::string text = input.reading([&] { return input.open()->read_all(); });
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
      if (file) symbol.calls.front().file = checked(strings_, *file);
    }
    return symbol;
  }

  std::string path_;
  bool loaded_ = false;
  dom::parser parser_;
  std::vector<std::string_view> strings_;
  dom::array libraries_;
};

}  // namespace

SymbolSource sidecar_source(const Recording& recording, const std::vector<std::string>& /*directories*/) {
  return
      [sidecar = std::make_shared<Sidecar>(recording)](Lookup& lookup) { return sidecar->resolve(lookup); };
}

}  // namespace profilt
