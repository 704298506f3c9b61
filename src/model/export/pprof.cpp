#include <algorithm>
#include <map>
#include <protozero/pbf_builder.hpp>
#include <unordered_map>

#include "format/stack_finder.h"
#include "model/export/exporters.h"

namespace profilt {
namespace {

using Index = Model::Index;
using Tag = protozero::pbf_tag_type;
template <typename Fields>
using Message = protozero::pbf_builder<Fields>;

// The field numbers of profile.proto.
// NOLINTBEGIN(performance-enum-size): protozero demands its own type.
enum class Profile : Tag {
  kSampleType = 1,
  kSample,
  kMapping,
  kLocation,
  kFunction,
  kString,
  kTimeNanos = 9,
  kPeriodType = 11,
  kPeriod
};
enum class ValueType : Tag { kType = 1, kUnit };
enum class Sample : Tag { kLocation = 1, kValue, kLabel };
enum class Label : Tag { kKey = 1, kText };
enum class Mapping : Tag {
  kId = 1,
  kStart,
  kLimit,
  kFile = 5,
  kHasFunctions = 7,
  kHasFiles,
  kHasLines,
  kHasInlines
};
enum class Location : Tag { kId = 1, kMapping, kLine = 4 };
enum class Line : Tag { kFunction = 1, kNumber };
enum class Function : Tag { kId = 1, kName, kFile = 4, kStartLine };
// NOLINTEND(performance-enum-size)

/// Ids are our indexes plus one.
class Writer {
 public:
  Writer(const Model& model, WholeWeights weights)
      : model_(model), weights_(std::move(weights)), used_functions_(model.functions.size()) {
    number_of("");
    find_locations();
  }

  bool append(std::string& out) {
    if (finished_) return false;
    while (waiting_.empty() && next_thread_ < model_.threads.size())
      start_thread(model_.threads[next_thread_++]);
    Message<Profile> profile(out);
    if (waiting_.empty()) {
      write_tables(profile);
      finished_ = true;
    } else {
      write_sample(profile);
    }
    return true;
  }

 private:
  struct Node {
    Index location;
    Index caller;  ///< The stack above the location's outermost frame.
  };

  /// A location is a frame with those that were inlined into it, so locations form a tree too.
  void find_locations() {
    StackFinder tree(locations_);
    nodes_.reserve(model_.stacks.size());
    for (const auto& [parent, frame] : model_.stacks) {
      const bool continues = parent != Model::kNone && model_.frames[frame].is_inlined;
      const Node above = continues ? nodes_[parent] : Node{Model::kNone, parent};
      nodes_.push_back({tree.find_or_add(above.location, frame), above.caller});
    }
    used_locations_.resize(locations_.size());
  }

  std::int64_t number_of(const std::string& text) {
    const auto [entry, added] = string_numbers_.try_emplace(text, std::ssize(strings_));
    if (added) strings_.push_back(&entry->first);
    return entry->second;
  }

  void start_thread(const Model::Thread& thread) {
    waiting_ = thread.samples;
    std::stable_sort(waiting_.begin(), waiting_.end(),
                     [](const auto& a, const auto& b) { return a.stack > b.stack; });
    labels_.clear();
    for (const auto& [key, text] : {std::pair("thread", &thread.name),
                                    {"tid", &thread.tid},
                                    {"process", &thread.process},
                                    {"pid", &thread.pid}}) {
      if (!text->empty()) labels_.push_back({number_of(key), number_of(*text)});
    }
  }

  void write_sample(Message<Profile>& profile) {
    const Index leaf = waiting_.back().stack;
    double weight = 0;
    for (; !waiting_.empty() && waiting_.back().stack == leaf; waiting_.pop_back())
      weight += waiting_.back().weight;
    if (weights_(weight) == 0) return;

    Message<Sample> sample(profile, Profile::kSample);
    {
      protozero::packed_field_uint32 ids(sample, static_cast<Tag>(Sample::kLocation));
      for (Index stack = leaf; stack != Model::kNone; stack = nodes_[stack].caller) {
        used_locations_[nodes_[stack].location] = true;
        ids.add_element(nodes_[stack].location + 1);
      }
    }
    sample.add_int64(Sample::kValue, weights_(weight));
    for (const auto& [key, text] : labels_) {
      Message<Label> label(sample, Sample::kLabel);
      label.add_int64(Label::kKey, key);
      label.add_int64(Label::kText, text);
    }
  }

  void write_location(Message<Profile>& profile, Index index) {
    Message<Location> location(profile, Profile::kLocation);
    location.add_uint32(Location::kId, index + 1);
    Index outermost = 0;
    for (Index part = index; part != Model::kNone; part = locations_[part].parent) {
      const Model::Frame& frame = model_.frames[locations_[part].frame];
      used_functions_[outermost = frame.function] = true;
      Message<Line> line(location, Location::kLine);
      line.add_uint32(Line::kFunction, frame.function + 1);
      line.add_uint32(Line::kNumber, frame.line);
    }
    const auto mapping = mappings_.try_emplace(model_.functions[outermost].lib, mappings_.size() + 1).first;
    location.add_uint64(Location::kMapping, mapping->second);
  }

  // With a system name, pprof would shorten C++ names and so merge overloads.
  void write_function(Message<Profile>& profile, Index index) {
    Message<Function> function(profile, Profile::kFunction);
    function.add_uint32(Function::kId, index + 1);
    function.add_int64(Function::kName, number_of(model_.functions[index].name));
    function.add_int64(Function::kFile, number_of(model_.functions[index].file));
    function.add_uint32(Function::kStartLine, model_.functions[index].lines.line);
  }

  // Without the flags, pprof would open the binaries.
  void write_mapping(Message<Profile>& profile, const std::string& lib, std::uint64_t id) {
    Message<Mapping> mapping(profile, Profile::kMapping);
    mapping.add_uint64(Mapping::kId, id);
    mapping.add_uint64(Mapping::kStart, id << 32);
    mapping.add_uint64(Mapping::kLimit, (id + 1) << 32);
    mapping.add_int64(Mapping::kFile, number_of(lib));
    for (const Mapping flag :
         {Mapping::kHasFunctions, Mapping::kHasFiles, Mapping::kHasLines, Mapping::kHasInlines})
      mapping.add_bool(flag, true);
  }

  void write_type(Message<Profile>& profile, Profile field, const std::string& type,
                  const std::string& unit) {
    Message<ValueType> value(profile, field);
    value.add_int64(ValueType::kType, number_of(type));
    value.add_int64(ValueType::kUnit, number_of(unit));
  }

  void write_units(Message<Profile>& profile) {
    const auto nanoseconds = [](double ms) { return ms > 0 && ms < 9e12 ? std::llround(ms * 1e6) : 0; };
    const std::string& unit = weights_.unit;
    const std::string time = model_.sample_weight > 0 ? "cpu" : "time";
    const bool is_count = unit != "nanoseconds" && unit != "bytes";
    const std::string usual = is_count ? unit : unit == "bytes" ? "alloc_space" : time;
    const bool is_named = !model_.counted.empty() && !unit.starts_with("milli");
    write_type(profile, Profile::kSampleType, is_named ? model_.counted : usual, is_count ? "count" : unit);
    write_type(profile, Profile::kPeriodType, "time", "nanoseconds");
    profile.add_int64(Profile::kPeriod, nanoseconds(model_.interval_ms));
    profile.add_int64(Profile::kTimeNanos, nanoseconds(model_.start_time_ms));
  }

  void write_tables(Message<Profile>& profile) {
    for (Index location = 0; location < locations_.size(); ++location) {
      if (used_locations_[location]) write_location(profile, location);
    }
    for (Index function = 0; function < used_functions_.size(); ++function) {
      if (used_functions_[function]) write_function(profile, function);
    }
    // pprof takes the first for the program, which a process is mostly named for.
    const auto is_program = [&](const std::string& lib) {
      return std::any_of(model_.threads.begin(), model_.threads.end(),
                         [&](const Model::Thread& thread) { return !lib.empty() && thread.process == lib; });
    };
    for (const bool programs : {true, false}) {
      for (const auto& [lib, id] : mappings_) {
        if (is_program(lib) == programs) write_mapping(profile, lib, id);
      }
    }
    write_units(profile);
    for (const std::string* text : strings_) profile.add_string(Profile::kString, *text);
  }

  const Model& model_;
  WholeWeights weights_;
  std::vector<Node> nodes_;  // By stack.
  std::vector<Model::Stack> locations_;
  std::vector<bool> used_locations_;
  std::vector<bool> used_functions_;
  std::map<std::string, std::uint64_t> mappings_;
  std::unordered_map<std::string, std::int64_t> string_numbers_;
  std::vector<const std::string*> strings_;
  std::vector<std::array<std::int64_t, 2>> labels_;
  std::vector<Model::Sample> waiting_;
  std::size_t next_thread_ = 0;
  bool finished_ = false;
};

}  // namespace

SourcePtr export_pprof(const Model& model, const WholeWeights& weights) {
  return generate(
      [writer = std::make_shared<Writer>(model, weights)](std::string& out) { return writer->append(out); });
}

}  // namespace profilt
