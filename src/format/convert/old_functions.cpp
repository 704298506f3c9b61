// A Gecko thread has no functions or resources: its frames' locations spell them. The first processed
// versions have those tables, but kept some of the spellings.

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "format/convert/conversion.h"
#include "format/location.h"
#include "json/spelling.h"

namespace profilt {
namespace {

using Form = Location::Form;

// The types of resources.
constexpr Row kLibrary = 1;
constexpr Row kExtension = 2;
constexpr Row kWebHost = 3;
constexpr Row kUrl = 5;

struct Function {
  Row name = 0;
  Row resource = kNone;
  bool is_script = false;
  bool is_relevant = false;  ///< To a view of scripts alone.
  Row file = kNone;
  Row line = kNone;
  Row column = kNone;

  auto operator<=>(const Function&) const = default;
};

struct Resource {
  Row name;
  Row type;
  Row host = kNone;
  Row lib = kNone;

  auto operator<=>(const Resource&) const = default;
};

/// Null unless it is an index.
Row index_or_none(std::string_view json) {
  const Row row = json::to_index(json);
  return row == json::kBadIndex ? kNone : row;
}

Row parse_count(std::string_view digits) {
  return index_or_none(digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1)));
}

/// Before profiles listed their categories, a frame had one of these bits.
std::string_view category_of_bit(Row bit) {
  static const std::map<Row, std::string_view> kNames{{32, "Layout"},   {64, "JavaScript"},
                                                      {128, "GC / CC"}, {256, "GC / CC"},
                                                      {512, "Network"}, {1024, "Graphics"}};
  return kNames.contains(bit) ? kNames.at(bit) : "Other";
}

class FunctionConverter {
 public:
  explicit FunctionConverter(OldThread& thread)
      : thread_(thread),
        conversion_(thread.conversion),
        strings_(thread.strings),
        stored_strings_(strings_.size()) {}

  void run() {
    if (!conversion_.gecko) {
      const json::Value owner = thread_.object["libs"].exists() ? thread_.object : thread_.process.object;
      const std::vector<LoadedLibrary> libraries = conversion_.add_libraries(owner["libs"]);
      read_resources(libraries);
      read_natives(libraries);
      read_functions();
    }
    std::vector<std::optional<OldFrame>> by_location(conversion_.gecko ? stored_strings_ : 0);
    for (RowReader rows = thread_.rows_of("frameTable"); rows.next();) {
      if (!conversion_.gecko) {
        add_frame(rows, stored_frame(rows));
        continue;
      }
      const Row location = rows.index("location", stored_strings_);
      const bool is_relevant = rows["relevantForJS"] == "true";
      if (!by_location[location])
        by_location[location] = locate({.name = location, .is_relevant = is_relevant});
      add_frame(rows, *by_location[location]);
    }
    print();
  }

 private:
  template <typename T>
  static Row find_or_add(const T& value, std::vector<T>& list, std::map<T, Row>& rows) {
    const auto [found, fresh] = rows.try_emplace(value, static_cast<Row>(list.size()));
    if (fresh) list.push_back(value);
    return found->second;
  }

  Row add(std::string_view text, std::string_view symbol = "") {
    return strings_.add(std::string(text), symbol);
  }
  Row add(const Resource& resource) { return find_or_add(resource, resources_, resource_rows_); }

  /// The scripts of one web site, or of one extension, count as one library.
  Resource resource_of_script(std::string_view url) {
    const std::string_view origin = origin_of(url);
    if (origin.empty()) return {add(url), kUrl};
    const auto extension = conversion_.extensions.find(origin);
    if (extension == conversion_.extensions.end())
      return {add(origin), kWebHost, add(origin.substr(origin.find("//") + 2))};
    const std::string id = extension->second.text("id");
    return {add("Extension " + json::quoted(extension->second.text("name")) + " (ID: " + id + ')'),
            kExtension, add(id)};
  }

  void place_script(Function& function, const Location& location) {
    const std::size_t colon = location.place.find(':');
    function.file = add(location.origin);
    function.line = parse_count(location.place.substr(0, colon));
    if (colon != std::string_view::npos) function.column = parse_count(location.place.substr(colon + 1));
  }

  /// Before labels said whether they concern scripts, their names did.
  void judge_relevance(Function& function) {
    constexpr std::string_view kEntry = "AutoEntryScript ";
    static const RE2 kDomCall(R"(([gs]et )?\w+(\.\w+| constructor))");
    if (!conversion_.is_before(14, 17)) return;
    const std::string name = strings_.whole(function.name);
    function.is_relevant = name.starts_with(kEntry) || RE2::FullMatch(name, kDomCall);
    if (name.starts_with(kEntry)) function.name = add(name.substr(kEntry.size()));
  }

  /// Gives the frame its address, and returns the resource of its library.
  Row locate_address(const std::string& hex, OldFrame& frame) {
    const std::uint64_t address = std::strtoull(hex.c_str(), nullptr, 16);
    const std::vector<LoadedLibrary>& libraries = thread_.process.libraries;
    const auto after = std::ranges::upper_bound(libraries, address, {}, &LoadedLibrary::start);
    if (after == libraries.begin() || address >= std::prev(after)->end) return kNone;
    const LoadedLibrary& library = *std::prev(after);
    frame.address = static_cast<double>(address - library.start + library.offset);
    return add({add(library.name), kLibrary, kNone, library.row});
  }

  /// For a function that has its whole location for a name.
  OldFrame locate(Function function) {
    constexpr std::string_view kThunk = "non-virtual thunk to ";
    judge_relevance(function);
    const std::string entry = strings_.whole(function.name);
    const std::string symbol(parse_location(strings_.symbol(function.name)).name);
    Location location = parse_location(entry);
    OldFrame frame;
    if (location.form == Form::kAddress) {
      function.resource = locate_address(entry, frame);
    } else if (location.form == Form::kNative) {
      if (location.name.starts_with(kThunk)) location.name.remove_prefix(kThunk.size());
      function.name = add(location.name, symbol);
      function.resource = add({add(location.origin), kLibrary});
    } else if (location.form == Form::kScript) {
      function.name = location.name.empty() ? add("(root scope) " + std::string(location.origin))
                                            : add(location.name, symbol);
      function.resource = add(resource_of_script(location.origin));
      function.is_script = true;
      place_script(function, location);
    }
    function.is_relevant &= location.form == Form::kLabel;
    frame.func = find_or_add(function, functions_, function_rows_);
    return frame;
  }

  void read_resources(const std::vector<LoadedLibrary>& libraries) {
    for (RowReader rows = thread_.rows_of("resourceTable"); rows.next();) {
      const Row name = rows.optional_index("name", stored_strings_);
      const Row lib = rows.optional_index("lib", libraries.size());
      Resource resource{name != kNone ? name : add("<unnamed resource>"), index_or_none(rows["type"]),
                        rows.optional_index("host", stored_strings_),
                        lib != kNone ? libraries[lib].row : kNone};
      if (conversion_.is_before(0, 4) && resource.type == kUrl)
        resource = resource_of_script(strings_.whole(resource.name));
      resources_.push_back(resource);
    }
  }

  void read_natives(const std::vector<LoadedLibrary>& libraries) {
    for (RowReader rows = thread_.rows_of("nativeSymbols"); rows.next();) {
      natives_.add_row({libraries[rows.index("libIndex", libraries.size())].row, rows["address"],
                        rows.index("name", stored_strings_), rows["functionSize"]});
    }
  }

  /// At first a script's function was named by its whole location, and then its file ended in its line.
  void split_script(Function& function) {
    const bool has_file = function.file != kNone;
    if (!conversion_.is_before(0, has_file ? 18 : 4)) return;
    const std::string entry = strings_.whole(has_file ? function.file : function.name);
    const Location location = parse_location(entry);
    if (location.form != Form::kScript) return;
    function.column = function.line;
    place_script(function, location);
    if (!has_file) function.name = location.name.empty() ? function.file : add(location.name);
  }

  void read_functions() {
    for (RowReader rows = thread_.rows_of("funcTable"); rows.next();) {
      Function function{rows.index("name", stored_strings_),
                        rows.optional_index("resource", resources_.size()),
                        rows["isJS"] == "true",
                        rows["relevantForJS"] == "true",
                        rows.optional_index("fileName", stored_strings_),
                        index_or_none(rows["lineNumber"]),
                        index_or_none(rows["columnNumber"])};
      if (function.is_script) split_script(function);
      judge_relevance(function);
      functions_.push_back(function);
      // Before there were native symbols, a function had the address of its own.
      const Row lib = function.resource != kNone ? resources_[function.resource].lib : kNone;
      const bool is_native = rows.number("address") >= 0 && lib != kNone;
      native_of_function_.push_back(is_native ? natives_.size() : kNone);
      if (is_native) natives_.add_row({lib, rows["address"], function.name, "null"});
    }
  }

  OldFrame stored_frame(RowReader& rows) {
    const Row func = rows.index("func", functions_.size());
    return {func, rows.number("address") >= 0 ? rows.number("address") : -1,
            rows.has("nativeSymbol") ? rows.optional_index("nativeSymbol", natives_.size())
                                     : native_of_function_[func]};
  }

  void add_frame(RowReader& rows, OldFrame frame) {
    frame.category = json::to_index(rows["category"]);
    frame.subcategory = index_or_none(rows["subcategory"]);
    if (frame.category != kNone) {
      const bool is_bit = conversion_.is_before(11, 12);
      if (is_bit || frame.category >= conversion_.categories.size()) {
        frame.category = conversion_.category(is_bit ? category_of_bit(frame.category) : "Other");
        frame.subcategory = 0;
      }
      if (frame.subcategory == kNone) frame.subcategory = 0;
    }
    frame.implementation = rows.optional_index("implementation", stored_strings_);
    frame.window = std::fmax(rows.number("innerWindowID"), 0);
    frame.line = rows.number("line");
    frame.column = rows.number("column");
    frame.inline_depth = std::fmax(rows.number("inlineDepth"), 0);
    thread_.frames.push_back(frame);
  }

  void print() {
    const auto flag = [](bool value) { return value ? "true" : "false"; };
    ColumnWriter functions(
        {"name", "resource", "isJS", "relevantForJS", "fileName", "lineNumber", "columnNumber"});
    for (const Function& each : functions_) {
      functions.add_row({each.name, each.resource != kNone ? Cell(each.resource) : "-1", flag(each.is_script),
                         flag(each.is_relevant), each.file, each.line, each.column});
    }
    ColumnWriter resources({"name", "type", "host", "lib"});
    for (const Resource& each : resources_) resources.add_row({each.name, each.type, each.host, each.lib});
    thread_.changes["funcTable"] = std::move(functions).print();
    thread_.changes["resourceTable"] = std::move(resources).print();
    thread_.changes["nativeSymbols"] = std::move(natives_).print();
  }

  OldThread& thread_;
  Conversion& conversion_;
  Strings& strings_;
  Row stored_strings_;
  std::vector<Function> functions_;
  std::map<Function, Row> function_rows_;
  std::vector<Resource> resources_;
  std::map<Resource, Row> resource_rows_;
  ColumnWriter natives_{{"libIndex", "address", "name", "functionSize"}};
  std::vector<Row> native_of_function_;
};

}  // namespace

void convert_functions(OldThread& thread) { FunctionConverter(thread).run(); }

}  // namespace profilt
