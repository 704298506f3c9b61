// The members are those of https://www.speedscope.app/file-format-schema.json.

#include "import/importers.h"

#include <fmt/format.h>

#include "format/profile_builder.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

class SpeedscopeReader {
 public:
  /// py-spy and others write a frame for each line of a function.
  void add_frame(std::string_view json) {
    const JsonObject frame(json);
    const std::string name = frame.text("name");
    const std::string file = frame.text("file");
    const Row function = profile_.find_function({.name = name.empty() ? "(unnamed)" : name, .file = file});
    frames_.push_back(profile_.add_frame({function, as_line(frame.number("line", 0))}));
  }

  void add_profile(json::Value source) {
    const std::string type = source["type"].string();
    const std::string unit = source["unit"].string();
    if (type != "sampled" && type != "evented") throw BadInput("its type is neither sampled nor evented");
    ms_ = milliseconds_in(unit);
    if (ms_ == 0 && unit != "none" && unit != "bytes")
      throw BadInput("its unit is not none, bytes, or one from nanoseconds to seconds");
    scale_ = ms_ > 0 && unit != "seconds" ? ms_ : 1;

    ThreadText thread{source["name"].label()};
    if (thread.name.empty()) thread.name = "speedscope";
    thread.unit = unit == "none" ? (type == "sampled" ? "samples" : "counts") : unit;
    if (ms_ > 0 && unit != "seconds") thread.unit = "ms";
    if (thread_ == kNone) profile_.description().unit = thread.unit;
    profile_.description().has_times &= ms_ > 0;
    thread_ = profile_.add_thread(std::move(thread));
    now_ = source["startValue"].exists() ? number_in(source["startValue"].json(), "startValue") : 0;
    if (type == "evented") return add_events(source);
    add_samples(source);
  }

  Spool finish() { return std::move(profile_).finish(); }

 private:
  [[nodiscard]] Row frame_at(std::string_view index) const {
    if (const Row row = json::to_index(index.empty() ? "null" : index); row < frames_.size())
      return frames_[row];
    throw BadInput(fmt::format("a frame's index is not one of the {} in shared.frames", frames_.size()));
  }

  void add_sample(Row stack, double weight) {
    if (weight != 0) profile_.add_sample(thread_, {stack, weight * scale_, now_ * ms_});
  }

  void add_samples(json::Value source) {
    std::vector<double> weights;
    for_each_element(source["weights"], "weights",
                     [&](std::string_view weight) { weights.push_back(number_in(weight, "it")); });
    std::size_t count = 0;
    std::vector<json::Child> indexes;
    for_each_element(source["samples"], "samples", [&](std::string_view sample) {
      if (!sample.starts_with('[')) throw BadInput("it is not a list");
      if (count == weights.size()) throw BadInput("it has no weight");
      json::split(sample, indexes);
      Row stack = kNone;
      for (const json::Child& index : indexes) stack = profile_.add_stack(stack, frame_at(index.value));
      add_sample(stack, weights[count]);
      profile_.description().has_times &= weights[count] >= 0;
      now_ += weights[count++];
    });
    if (count < weights.size())
      throw BadInput(fmt::format("it has {} weights for {} samples", weights.size(), count));
  }

  /// The span between two events is a sample.
  void add_events(json::Value source) {
    struct Open {
      Row frame;
      Row stack;
    };
    std::vector<Open> open;
    std::optional<double> last;
    for_each_element(source["events"], "events", [&](std::string_view json) {
      const JsonObject event(json);
      const double at = event.number("at");
      const Row frame = frame_at(event["frame"]);
      const std::string type = event.text("type");
      if (at < last.value_or(at)) throw BadInput("it is earlier than the event before it");
      if (!open.empty()) add_sample(open.back().stack, at - now_);
      last = now_ = at;
      if (type == "O")
        return open.push_back({frame, profile_.add_stack(open.empty() ? kNone : open.back().stack, frame)});
      if (type != "C") throw BadInput("its type is neither O nor C");
      if (open.empty() || open.back().frame != frame)
        throw BadInput("it closes a frame that is not the innermost open one");
      open.pop_back();
    });
    if (!open.empty()) throw BadInput(fmt::format("{} of its frames are never closed", open.size()));
  }

  ProfileBuilder profile_{{.title = "speedscope", .has_times = true}};
  std::vector<Row> frames_;
  Row thread_ = kNone;
  double ms_ = 0;     // In the unit of the profile being read; 0 unless that is time.
  double scale_ = 1;  // From that unit to its thread's.
  double now_ = 0;
};

}  // namespace

Imported import_speedscope(const Seekable& text) {
  const CheckedJson checked(text, {"/shared", "/profiles", "/profiles/*"});
  const json::Value root = checked.root();
  SpeedscopeReader reader;
  for_each_element(root["shared"]["frames"], "shared.frames",
                   [&](std::string_view frame) { reader.add_frame(frame); });
  if (!root["profiles"].is(json::Kind::kArray)) throw BadInput("profiles is not a list");
  for (std::size_t index = 0; const json::Value profile : root["profiles"].children()) {
    try {
      reader.add_profile(profile);
    } catch (const BadInput& fault) {
      throw BadInput(fmt::format("profiles[{}]: {}", index, fault.what()));
    }
    ++index;
  }
  return {reader.finish()};
}

}  // namespace profilt
