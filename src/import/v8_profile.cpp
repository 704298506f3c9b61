// The members are those of Profiler.Profile in the Chrome DevTools Protocol. Times are in microseconds.

#include "import/importers.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "format/profile_builder.h"
#include "format/profile_file.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

struct Node {
  double id = 0;
  Row function = kNone;
  bool is_root = false;
  double hits = 0;
};

/// A whole profile, or what one event adds to it.
struct Chunk {
  std::vector<Node> nodes;
  std::vector<std::pair<double, double>> calls;  ///< The ids of a node and of its parent.
  std::vector<double> samples;
  std::vector<double> deltas;
  std::vector<double> lines;  ///< For each sample, or none.
};

std::vector<double> numbers_in(std::string_view list, std::string_view name) {
  if (!list.empty() && !list.starts_with('[')) throw BadInput(fmt::format("{} is not a list", name));
  const std::vector<json::Child> elements = json::split(list);
  const std::string what = fmt::format("one of {}", name);
  std::vector<double> numbers(elements.size());
  std::ranges::transform(elements, numbers.begin(),
                         [&](const json::Child& element) { return number_in(element.value, what); });
  return numbers;
}

std::string path_or_url(const std::string& url) {
  constexpr std::string_view kScheme = "file://";
  const bool is_plain_path =
      url.starts_with("file:///") && url.find_first_of("%:", kScheme.size()) > url.size();
  return is_plain_path ? url.substr(kScheme.size()) : url;
}

/// `first` is the number of a script's first line and column.
Node node_of(const JsonObject& node, const JsonObject& call, double first, ProfileBuilder& profile) {
  const std::string name = call.text("functionName");
  const std::string file = path_or_url(call.text("url"));
  const auto place = [&](std::string_view key) { return as_line(call.number(key, -1) + 1 - first); };
  const Row function =
      profile.find_function({.name = name.empty() ? "(anonymous)" : name, .file = file, .is_script = true},
                            place("lineNumber"), place("columnNumber"));
  return {node.number("id"), function, name == "(root)", node.number("hitCount", 0)};
}

void add_node(std::string_view json, Chunk& chunk, ProfileBuilder& profile) {
  const JsonObject node(json);
  if (!node["callFrame"].starts_with('{')) throw BadInput("a node has no callFrame");
  const double id = chunk.nodes.emplace_back(node_of(node, JsonObject(node["callFrame"]), 0, profile)).id;
  if (!node["parent"].empty()) chunk.calls.emplace_back(id, node.number("parent"));
  for (const double child : numbers_in(node["children"], "children")) chunk.calls.emplace_back(child, id);
}

/// Returns the node's id. The scanner has limited the depth.
double add_nested_node(std::string_view json, Chunk& chunk, ProfileBuilder& profile) {
  const JsonObject node(json);
  const double id = chunk.nodes.emplace_back(node_of(node, node, 1, profile)).id;
  for (const json::Child& child : json::split(node["children"])) {
    const double child_id = add_nested_node(child.value, chunk, profile);
    chunk.calls.emplace_back(child_id, id);
  }
  return id;
}

/// Of a profile that started at `start`. The older layout has times in place of their differences.
void read_samples(const std::function<std::string(std::string_view)>& member, double start, Chunk& chunk) {
  chunk.samples = numbers_in(member("samples"), "samples");
  chunk.deltas = numbers_in(member("timeDeltas"), "timeDeltas");
  for (const double time : numbers_in(chunk.deltas.empty() ? member("timestamps") : "", "timestamps"))
    chunk.deltas.push_back(time - std::exchange(start, time));
}

/// Turns the chunks of one profile into samples.
class Recording {
 public:
  Recording(ProfileBuilder& profile, Row thread, double start)
      : profile_(&profile), thread_(thread), time_(start) {}

  void add(const Chunk& chunk) {
    for (const Node& node : chunk.nodes) {
      if (Node& known = nodes_[row_of(node.id)].node; known.function == kNone) known = node;
    }
    for (const auto& [child, parent] : chunk.calls) {
      const Row parent_row = row_of(parent);
      nodes_[row_of(child)].parent = parent_row;
    }
    const bool has_times = profile_->description().has_times;
    if (has_times && chunk.deltas.size() < chunk.samples.size())
      throw BadInput(fmt::format("{} samples have only {} times", chunk.samples.size(), chunk.deltas.size()));
    for (std::size_t i = 0; i < chunk.samples.size(); ++i) {
      if (has_times) time_ += chunk.deltas[i];
      add_sample(chunk.samples[i], 1, i < chunk.lines.size() ? as_line(chunk.lines[i]) : 0);
    }
  }

  void add_sample(double id, double weight, std::uint32_t line) {
    const Placed& leaf = placed(id);
    const Row stack = profile_->add_stack(leaf.caller, profile_->add_frame({leaf.node.function, line}));
    profile_->add_sample(thread_, {stack, weight, time_ / 1000});
  }

 private:
  struct Placed {
    Node node;  // Without a function until it is defined.
    Row parent = kNone;
    bool is_placed = false;
    Row caller = kNone;  // The stack above it.
  };

  Row row_of(double id) {
    const auto bits = std::bit_cast<std::uint64_t>(id + 0.0);  // -0 is 0.
    const auto fresh = static_cast<Row>(nodes_.size());
    const Row row = rows_.find_or_add(static_cast<Row>(bits >> 32), static_cast<Row>(bits), fresh);
    if (row == fresh) nodes_.push_back({{id}});
    return row;
  }

  Placed& defined(Row row) {
    if (nodes_[row].node.function == kNone)
      throw BadInput(fmt::format("node {} is used but not defined", nodes_[row].node.id));
    return nodes_[row];
  }

  const Placed& placed(double id) {
    std::vector<Placed*> path{&defined(row_of(id))};
    while (!path.back()->is_placed && path.back()->parent != kNone) {
      if (path.size() > nodes_.size()) throw BadInput(fmt::format("the callers of node {} form a loop", id));
      path.push_back(&defined(path.back()->parent));
    }
    for (std::size_t i = path.size() - 1; i > 0; --i) {
      const Placed& parent = *path[i];
      // V8's root is no function.
      if (!parent.node.is_root || parent.caller != kNone)
        path[i - 1]->caller = profile_->add_stack(parent.caller, profile_->add_frame(parent.node.function));
      path[i - 1]->is_placed = true;
    }
    return *path.front();
  }

  ProfileBuilder* profile_;
  Row thread_;
  double time_;
  PairMap rows_;  // By the two halves of an id.
  std::vector<Placed> nodes_;
};

class TraceReader {
 public:
  void add_event(std::string_view json) {
    const JsonObject event(json);
    const std::string name = event.text("name");
    const bool is_profile = name == "CpuProfile" || (event.text("ph") == "P" && name.starts_with("Profile"));
    if (is_profile) return add_piece(event, name);
    if (event.text("ph") != "M") ++other_events_;
    if (name == "thread_name" || name == "process_name") {
      names_[{event.text("pid"), name == "thread_name" ? event.text("tid") : ""}] =
          JsonObject(event["args"]).text("name");
    }
  }

  Imported finish() {
    if (pieces_.empty()) {
      throw WrongKindOfInput(
          "this Chrome trace holds no CPU profile; open it in Perfetto, or record it again with the category "
          "disabled-by-default-v8.cpu_profiler");
    }
    // Events come in any order, and another thread than the sampled one writes the chunks.
    std::ranges::stable_sort(pieces_, {},
                             [](const Piece& each) { return std::pair(each.time, !each.start); });
    std::map<Id, Recording> recordings;
    for (Piece& piece : pieces_) {
      const Id id{piece.thread.first, piece.id};
      if (piece.start)
        recordings.insert_or_assign(id, Recording(profile_, thread_for(piece.thread), *piece.start));
      try {
        if (!recordings.contains(id)) throw BadInput("a ProfileChunk comes before any Profile event");
        recordings.at(id).add(std::exchange(piece.chunk, {}));
      } catch (const BadInput& fault) {
        throw BadInput(fmt::format("profile {} of process {}: {}", id.second, id.first, fault.what()));
      }
    }
    profile_.measure_interval();
    return {std::move(profile_).finish(),
            other_events_ > 0
                ? fmt::format("only its CPU profiles are read; {} other events are left out", other_events_)
                : ""};
  }

 private:
  using Id = std::pair<std::string, std::string>;  // A pid, and something within that process.

  struct Piece {
    Id thread;
    std::string id;
    double time = 0;
    std::optional<double> start;  // If it begins a profile.
    Chunk chunk;
  };

  void add_piece(const JsonObject& event, std::string_view name) {
    const JsonObject args(event["args"]);
    const JsonObject data(args["data"]);
    const JsonObject inner(data["cpuProfile"]);
    Piece piece{{event.text("pid"), event.text("tid")},
                event.text("id") + JsonObject(event["id2"]).text("local"),
                event.number("ts")};
    if (name == "Profile") piece.start = data.number("startTime", piece.time);
    if (name == "CpuProfile") piece.start = inner.number("startTime", piece.time);
    for (const json::Child& node : json::split(inner["nodes"])) add_node(node.value, piece.chunk, profile_);
    read_samples(
        [&](std::string_view key) { return std::string(inner[key].empty() ? data[key] : inner[key]); }, 0,
        piece.chunk);
    piece.chunk.lines = numbers_in(data["lines"], "lines");
    pieces_.push_back(std::move(piece));
  }

  Row thread_for(const Id& id) {
    const auto [known, is_new] = threads_.try_emplace(id);
    const std::string name = names_[id].empty() ? "thread " + id.second : names_[id];
    if (is_new) known->second = profile_.add_thread({name, id.first, id.second, names_[{id.first, ""}]});
    return known->second;
  }

  ProfileBuilder profile_{{.title = "Chrome", .has_times = true}};
  std::vector<Piece> pieces_;
  std::map<Id, std::string> names_;
  std::map<Id, Row> threads_;
  std::size_t other_events_ = 0;
};

}  // namespace

Imported import_cpuprofile(const Seekable& text) {
  const CheckedJson checked(text, {"/profile"});
  const json::Value root = top_level(checked.root());
  ProfileBuilder profile({.title = "V8"});
  Chunk chunk;
  const bool is_nested = root["head"].exists() && !root["nodes"].exists();
  if (is_nested) {
    add_nested_node(root["head"].json(), chunk, profile);
  } else {
    for_each_element(root["nodes"], "nodes", [&](std::string_view node) { add_node(node, chunk, profile); });
  }
  const double start =
      is_nested ? 0 : number_in(root["startTime"].exists() ? root["startTime"].json() : "0", "startTime");
  read_samples([&](std::string_view key) { return root[key].json(); }, start, chunk);
  profile.description().has_times = !chunk.deltas.empty() && !chunk.samples.empty();

  Recording recording(profile, profile.add_thread({"V8"}), start);
  recording.add(chunk);
  for (const Node& node : chunk.nodes) {
    if (chunk.samples.empty() && node.hits > 0) recording.add_sample(node.id, node.hits, 0);
  }
  profile.measure_interval();
  return {std::move(profile).finish()};
}

Imported import_chrome_trace(const Seekable& text) {
  const CheckedJson checked(text, {}, true);
  const json::Value root = checked.root();
  TraceReader reader;
  for_each_element(root.is(json::Kind::kArray) ? root : root["traceEvents"], "traceEvents",
                   [&](std::string_view event) { reader.add_event(event); });
  return reader.finish();
}

}  // namespace profilt
