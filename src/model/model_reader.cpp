#include "model/model_reader.h"

#include <cstdlib>
#include <map>
#include <unordered_map>
#include <utility>

#include "format/location.h"
#include "format/pointers.h"
#include "format/processed.h"

namespace profilt {
namespace {

using Index = Model::Index;
using json::Kind;
using json::Node;
using json::Take;

/// What the layouts have in common.
class ModelBuilder {
 public:
  explicit ModelBuilder(std::vector<std::string>& notes) : notes_(notes) {}

  Index add_function(Model::Function function) {
    model.functions.push_back(std::move(function));
    return static_cast<Index>(model.functions.size() - 1);
  }

  /// Functions that are equal, and equal in `detail`, become one.
  Index join_function(Model::Function function, const std::string& detail) {
    const auto [found, fresh] =
        joined_.try_emplace(detail + '\0' + function.name + '\0' + function.lib + '\0' + function.file, 0);
    if (fresh) found->second = add_function(std::move(function));
    return found->second;
  }

  /// Adds the stacks, whose frames are the last `frame_count` of the model, and the samples of `threads`.
  void add_stacks(const Table& stacks, Row frame_count, const std::vector<const Node*>& threads) {
    if (model.stacks.size() + stacks.size() >= Model::kNone) damaged_profile("it has over 4 billion stacks");
    const auto first_frame = static_cast<Index>(model.frames.size() - frame_count);
    const auto first_stack = static_cast<Index>(model.stacks.size());
    const Parents parents(stacks);
    const Column frame = stacks.column("frame");
    const std::size_t needed = model.stacks.size() + stacks.size();
    // Spare room costs nothing until it is touched, whereas each move touches every page again.
    if (needed > model.stacks.capacity()) model.stacks.reserve(std::min(8 * needed, 2 * needed + (4 << 20)));
    model.stacks.resize(needed);
    for (Row row = 0; row < stacks.size(); ++row) {
      Model::Stack& stack = model.stacks[first_stack + row];
      if (const Row parent = parents.of(row); parent != Parents::kRoot) stack.parent = first_stack + parent;
      stack.frame = first_frame + frame.index(row, frame_count);
    }
    for (const Node* thread : threads) add_thread(*thread, first_stack, stacks.size());
  }

  Model model;

 private:
  void add_thread(const Node& node, Index first_stack, Row stack_count) {
    const Table samples(node, "samples");
    const Column stack = samples.column("stack");
    const Column weight = samples.column("weight");
    if (samples.size() > 0 && !stack.exists()) damaged_profile("samples.stack is missing");
    Model::Thread thread{node["name"].string(), {}};
    for (Row row = 0; row < samples.size(); ++row) {
      if (const auto index = stack.optional_index(row, stack_count)) {
        thread.samples.push_back({first_stack + *index, std::isnan(weight[row]) ? 1 : weight[row]});
      }
    }
    const std::string type = samples.node()["weightType"].string();
    const std::string unit = type == "tracing-ms" ? "ms" : type == "bytes" ? type : "samples";
    if (!thread.samples.empty() && !std::exchange(unit_known_, true)) model.unit = unit;
    if (thread.samples.empty() || unit == model.unit) {
      model.threads.push_back(std::move(thread));
    } else {
      notes_.push_back("thread " + thread.name + " is left out: it counts " + unit + ", not " + model.unit);
    }
  }

  std::vector<std::string>& notes_;
  std::unordered_map<std::string, Index> joined_;
  bool unit_known_ = false;
};

/// The model's function for each row of the scope's funcTable.
std::vector<Index> add_functions(const Scope& scope, ModelBuilder& builder) {
  const std::vector<std::string>& strings = scope.strings.strings;
  const Table funcs(scope.tables, "funcTable");
  const Table resources(scope.tables, "resourceTable");
  const Table sources(scope.shared, "sources");
  const Column name = funcs.column("name");
  const Column file_name = funcs.column("fileName");
  const Column script = funcs.column("isJS");
  const Column relevant = funcs.column("relevantForJS");
  const Column line = funcs.column("lineNumber");
  const Column column = funcs.column("columnNumber");
  const OptionalColumn resource(funcs, "resource", func_flag::kResource);
  const OptionalColumn source(funcs, "source", func_flag::kSource);
  const Column resource_name = resources.column("name");
  const Column source_name = sources.column("filename");
  const auto text = [&](const Column& names, std::optional<Row> row) {
    const auto index = row ? names.optional_index(*row, strings.size()) : std::nullopt;
    return index ? strings[*index] : "";
  };

  std::vector<Index> functions;
  for (Row row = 0; row < funcs.size(); ++row) {
    const Row name_index = name.index(row, strings.size());
    Model::Function function{
        strings[name_index], text(resource_name, resource.index(row, resources.size())),
        source.exists() ? text(source_name, source.index(row, sources.size())) : text(file_name, row)};
    if (!source.exists() && !file_name.exists() && script[row] == 1) {  // Before version 4, as in Gecko.
      const Location location = parse_location(strings[name_index]);
      if (!location.name.empty()) function.name = location.name;
    }
    if (scope.shares_tables()) {
      functions.push_back(builder.add_function(std::move(function)));
      continue;
    }
    std::string detail = scope.shares_strings() ? std::to_string(name_index) : "";
    for (const Column* part : {&script, &relevant, &line, &column})
      detail += ' ' + std::to_string(part->or_zero(row));
    functions.push_back(builder.join_function(std::move(function), detail));
  }
  return functions;
}

void read_processed(Source& json, ModelBuilder& builder) {
  const auto choose = [](std::string_view path, Kind kind) {
    if (is_one_of(path, {"/name", "/samples/weightType"})) return Take::kScalar;
    return take_columns(
        path, kind,
        {"/samples/stack", "/samples/weight", "/stackTable/prefix", "/stackTable/prefixOffset",
         "/stackTable/frame", "/frameTable/func", "/frameTable/line", "/frameTable/flags", "/funcTable/*",
         "/resourceTable/name", "/sources/filename"});
  };
  for_each_scope(json, choose, [&](const Scope& scope) {
    const std::vector<Index> functions = add_functions(scope, builder);
    const Table frames(scope.tables, "frameTable");
    const Column func = frames.column("func");
    const OptionalColumn line(frames, "line", frame_flag::kLine);
    for (Row row = 0; row < frames.size(); ++row) {
      builder.model.frames.push_back({functions[func.index(row, functions.size())], line.or_zero(row)});
    }
    builder.add_stacks(Table(scope.tables, "stackTable"), frames.size(), scope.threads);
  });
}

/// The names of a Gecko process's libraries, by address.
class AddressSpace {
 public:
  explicit AddressSpace(const Node& libs) {
    for (const Node& lib : libs.children) {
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

Index join_location(const std::string& entry, const AddressSpace& space, ModelBuilder& builder) {
  constexpr std::string_view kThunk = "non-virtual thunk to ";
  const Location location = parse_location(entry);
  Model::Function function{std::string(location.name), std::string(location.origin), ""};
  if (location.form == Location::Form::kAddress) function.lib = space.library_at(entry);
  if (location.form == Location::Form::kNative && function.name.starts_with(kThunk))
    function.name.erase(0, kThunk.size());
  if (location.form == Location::Form::kScript) {
    function.file = location.origin;
    if (function.name.empty()) function.name = "(root scope) " + function.file;
    if (function.lib.starts_with("http"))
      function.lib = function.lib.substr(0, function.lib.find('/', sizeof "https://"));
  }
  return builder.join_function(std::move(function), std::string(location.place));
}

void add_gecko_process(const Node& process, ModelBuilder& builder) {
  const AddressSpace space(process["libs"]);
  for (const Node& thread : process["threads"].children) {
    const std::vector<std::string>& strings = thread["stringTable"].strings;
    std::vector<Index> functions(strings.size(), Model::kNone);
    const Table frames(thread, "frameTable");
    const Column location = frames.column("location");
    const Column line = frames.column("line");
    for (Row row = 0; row < frames.size(); ++row) {
      const Row entry = location.index(row, strings.size());
      if (functions[entry] == Model::kNone) functions[entry] = join_location(strings[entry], space, builder);
      builder.model.frames.push_back({functions[entry], line.or_zero(row)});
    }
    builder.add_stacks(Table(thread, "stackTable"), frames.size(), {&thread});
  }
  for (const Node& child : process["processes"].children) add_gecko_process(child, builder);
}

void read_gecko(Source& json, ModelBuilder& builder, std::vector<std::string>& notes) {
  bool embedded = false;
  const auto choose = [&](std::string_view whole_path, Kind kind) {
    embedded |= is_embedded_process(whole_path, kind);
    if (string_table_at(whole_path, kind) != StringTable::kNone) return Take::kStrings;
    const std::string_view path = within_process(whole_path);
    if (is_one_of(path, {"/libs/*/name", "/libs/*/start", "/libs/*/end", "/threads/*/name"}))
      return Take::kScalar;
    for (const std::string_view table :
         {"/threads/*/samples", "/threads/*/stackTable", "/threads/*/frameTable"}) {
      if (!path.starts_with(table)) continue;
      const std::string_view rest = path.substr(table.size());
      if (rest.empty() || rest == "/schema") return Take::kChildren;
      return rest == "/data" ? Take::kNumbers : rest.starts_with("/schema/") ? Take::kScalar : Take::kNothing;
    }
    return leads_to_string_table(whole_path, kind) || is_one_of(path, {"/libs", "/libs/*"}) ? Take::kChildren
                                                                                            : Take::kNothing;
  };
  const Node root = json::extract(json, {choose, nullptr});
  add_gecko_process(root["threads"].exists() ? root : root["profile"], builder);
  if (embedded)
    notes.emplace_back(
        "child processes are left out, since they are embedded as strings (Gecko format 4 or older)");
}

}  // namespace

Model read_model(Source& json, const Summary& summary, std::vector<std::string>& notes) {
  ModelBuilder builder(notes);
  if (summary.gecko) {
    read_gecko(json, builder, notes);
  } else {
    read_processed(json, builder);
  }
  builder.model.interval_ms = summary.interval_ms;
  return std::move(builder.model);
}

}  // namespace profilt
