// The numbers of fields are those of profile.proto, in github.com/google/pprof.

#include "import/importers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <protozero/pbf_reader.hpp>
#include <set>
#include <unordered_map>

#include "format/pointers.h"
#include "format/profile_builder.h"
#include "stream/bad_input.h"

namespace profilt {
namespace pprof {
namespace {

using Number = std::uint64_t;

// NOLINTBEGIN(performance-enum-size): they index arrays.
enum OfProfile { kSampleType = 1, kSample, kMapping, kLocation, kFunction, kString };
enum OfWhole { kTimeNanos = 9, kPeriodType = 11, kPeriod, kComment, kDefaultType, kDocUrl };
enum OfValueType { kType = 1, kUnit };
enum OfSample { kLocations = 1, kValues, kLabel };
enum OfLabel { kKey = 1, kText, kNumber };
enum OfMapping { kId = 1, kStart, kOffset = 4, kPath, kBuildId };
enum OfLocation { kMappingId = 2, kAddress, kLine };
enum OfLine { kFunctionId = 1, kLineNumber };
enum OfFunction { kName = 2, kSystemName, kFile, kStartLine };
// NOLINTEND(performance-enum-size)

struct Field {
  std::uint32_t tag = 0;
  std::optional<Number> number;  ///< Else it has bytes.
  std::string_view bytes;
};

/// Takes the first from `message`, unless it throws protozero::exception.
Field take_field(std::string_view& message) {
  protozero::pbf_reader reader(message.data(), message.size());
  reader.next();
  Field field{.tag = reader.tag()};
  if (reader.has_wire_type(protozero::pbf_wire_type::varint)) {
    field.number = reader.get_uint64();
  } else if (reader.has_wire_type(protozero::pbf_wire_type::length_delimited)) {
    const protozero::data_view bytes = reader.get_view();
    field.bytes = {bytes.data(), bytes.size()};
  } else {
    reader.skip();
  }
  message.remove_prefix(message.size() - reader.length());
  return field;
}

/// A message's numbers by their tags, with 0 for those that it leaves out.
using Numbers = std::array<Number, kBuildId + 1>;

Numbers numbers_of(std::string_view message) {
  Numbers numbers{};
  while (!message.empty()) {
    if (const Field field = take_field(message); field.tag < numbers.size())
      numbers[field.tag] = field.number.value_or(0);
  }
  return numbers;
}

/// A repeated number may be packed or not.
void append_numbers(const Field& field, std::vector<Number>& numbers) {
  if (field.number) numbers.push_back(*field.number);
  const char* const end = field.bytes.data() + field.bytes.size();
  for (const char* at = field.bytes.data(); at != end;) numbers.push_back(protozero::decode_varint(&at, end));
}

/// protozero reads only what is in memory, so the top level is cut up here.
void for_each_field(Source& source, const std::function<void(const Field&)>& take) {
  std::string held;
  std::string_view rest;
  Number end = 0;
  const auto read_more = [&] {
    held.erase(0, held.size() - rest.size());
    const std::size_t kept = held.size();
    held.resize(2 * kept + (1 << 18));
    held.resize(kept + source.fill(std::span(held).subspan(kept)).size());
    rest = held;
    end += held.size() - kept;
    return held.size() > kept;
  };
  while (!rest.empty() || read_more()) {
    const auto refuse = [at = end - rest.size()](std::string_view fault) {
      throw BadInput(fmt::format("at byte {} of this pprof profile, {}", at, fault));
    };
    std::optional<Field> field;
    try {
      take(field.emplace(take_field(rest)));
    } catch (const protozero::end_of_buffer_exception&) {
      if (field || !read_more()) refuse("a field is cut short");
    } catch (const protozero::exception&) {
      refuse("a field is damaged");
    } catch (const BadInput& fault) {
      refuse(fault.what());
    }
  }
}

template <typename Value>
Value& with_id(std::unordered_map<Number, Value>& table, Number id, std::string_view what) {
  const auto found = table.find(id);
  if (found == table.end()) throw BadInput(fmt::format("{} {} is used but not defined", what, id));
  return found->second;
}

double as_signed(Number number) { return static_cast<double>(static_cast<std::int64_t>(number)); }

class Reader {
 public:
  Imported read(const Seekable& bytes) {
    // The tables may come last.
    for_each_field(*bytes.whole(), [this](const Field& field) { add_to_tables(field); });
    describe();
    for_each_field(*bytes.whole(), [this](const Field& field) {
      if (field.tag == kSample) add_sample(field.bytes);
    });
    return {std::move(profile_).finish(), left_out()};
  }

 private:
  struct Location {
    Numbers numbers{};
    std::vector<Numbers> lines;  // The innermost first.
    std::vector<Row> frames;     // The outermost first, once it is used.
  };

  struct Step {
    Number location = 0;
    Row stack = kNone;
    std::size_t depth = 0;
  };

  void add_to_tables(const Field& field) {
    if (field.tag == kSample) return;
    if (field.tag == kString) strings_.emplace_back(field.bytes);
    if (field.tag < whole_.size()) whole_[field.tag] = field.number.value_or(0);
    if (field.tag > kFunction && field.tag != kPeriodType) return;
    const Numbers numbers = numbers_of(field.bytes);
    if (field.tag == kSampleType) types_.push_back(numbers);
    if (field.tag == kPeriodType) period_type_ = numbers;
    if (field.tag == kMapping) mappings_[numbers[kId]] = numbers;
    if (field.tag == kFunction) functions_[numbers[kId]] = numbers;
    if (field.tag != kLocation) return;
    Location& location = locations_[numbers[kId]] = {numbers};
    for (std::string_view rest = field.bytes; !rest.empty();) {
      if (const Field part = take_field(rest); part.tag == kLine)
        location.lines.push_back(numbers_of(part.bytes));
    }
  }

  [[nodiscard]] const std::string& string(Number index) const {
    if (index < strings_.size()) return strings_[index];
    throw BadInput(
        fmt::format("string {} is used, but the pprof profile has only {}", index, strings_.size()));
  }

  void describe() {
    if (types_.empty()) throw BadInput("this pprof profile has no sample type, so it may be cut short");
    const auto chosen = std::ranges::find(types_, string(whole_[kDefaultType]),
                                          [&](const Numbers& type) { return string(type[kType]); });
    type_ = chosen != types_.end() ? static_cast<std::size_t>(chosen - types_.begin()) : types_.size() - 1;
    std::string type = string(types_[type_][kType]);
    const std::string& unit = string(types_[type_][kUnit]);

    Description& description = profile_.description();
    description.title = "pprof, " + type;
    description.start_time_ms = std::max(0.0, as_signed(whole_[kTimeNanos]) / 1e6);
    description.interval_ms = as_signed(whole_[kPeriod]) * milliseconds_in(string(period_type_[kUnit]));
    if (const double ms = milliseconds_in(unit); ms > 0) {
      description.unit = "ms";
      per_weight_ = std::round(1e6 / ms) / 1e6;
      if (!is_one_of(type, {"cpu", "time"})) description.counted = type;
      return;
    }
    // Our own export writes fractions so.
    if (is_one_of(type, {"millisamples", "millicounts", "millibytes", "millicycles"})) {
      type.erase(0, std::string_view("milli").size());
      per_weight_ = 1000;
    }
    if (is_one_of(type, {"samples", "sample"})) return;
    description.interval_ms = 0;
    const bool is_size = is_one_of(unit, {"bytes", "byte"}) || type == "bytes";
    if (!type.starts_with("samples of ")) description.unit = is_size ? "bytes" : "counts";
    if (!is_one_of(type, {"counts", "bytes", "alloc_space"}))
      description.counted =
          is_size || is_one_of(unit, {"count", ""}) ? type : fmt::format("{} in {}", type, unit);
  }

  [[nodiscard]] std::string left_out() const {
    std::vector<std::string> parts;
    for (const Numbers& type : types_) {
      if (&type != &types_[type_] && !is_one_of(string(type[kType]), {"samples", "sample"}))
        parts.push_back(string(type[kType]));
    }
    for (const std::string_view key : other_labels_) parts.push_back(fmt::format("the label {}", key));
    if (parts.empty()) return "";
    return fmt::format("weights are its {}; left out: {}", string(types_[type_][kType]),
                       fmt::join(parts, ", "));
  }

  void add_sample(std::string_view sample) {
    ids_.clear();
    values_.clear();
    ThreadText thread;
    while (!sample.empty()) {
      const Field field = take_field(sample);
      if (field.tag == kLocations) append_numbers(field, ids_);
      if (field.tag == kValues) append_numbers(field, values_);
      if (field.tag == kLabel) apply(numbers_of(field.bytes), thread);
    }
    if (values_.size() != types_.size())
      throw BadInput(fmt::format("a sample has {} values for {} types", values_.size(), types_.size()));
    if (values_[type_] == 0) return;
    if (thread.name.empty()) thread.name = !thread.process.empty() ? thread.process : "pprof";
    const auto [known, is_new] = threads_.try_emplace(thread);
    if (is_new) known->second = profile_.add_thread(std::move(thread));
    profile_.add_sample(known->second, {stack_of_ids(), as_signed(values_[type_]) / per_weight_});
  }

  void apply(const Numbers& label, ThreadText& thread) {
    const std::string& key = string(label[kKey]);
    const std::string value = label[kText] != 0 ? string(label[kText]) : std::to_string(label[kNumber]);
    if (is_one_of(key, {"thread", "thread name", "thread_name", "thread.name", "thread_comm"})) {
      thread.name = value;
    } else if (is_one_of(key, {"tid", "thread id", "thread_id", "thread.id"})) {
      thread.tid = value;
    } else if (is_one_of(key, {"process", "comm", "execname"})) {
      thread.process = value;
    } else if (key == "pid") {
      thread.pid = value;
    } else {
      other_labels_.insert(key);
    }
  }

  /// Samples mostly start as the one before did.
  Row stack_of_ids() {
    constexpr std::size_t kMaxDepth = 1'000'000;
    auto [step, id] = std::mismatch(path_.begin(), path_.end(), ids_.rbegin(), ids_.rend(),
                                    [](const Step& known, Number next) { return known.location == next; });
    path_.erase(step, path_.end());
    Step last = path_.empty() ? Step() : path_.back();
    for (; id != ids_.rend(); ++id) {
      Location& location = with_id(locations_, last.location = *id, "location");
      if (location.frames.empty()) make_frames(location);
      last.depth += location.frames.size();
      if (last.depth > kMaxDepth) throw BadInput("a stack is over a million frames deep, which is the limit");
      for (const Row frame : location.frames) last.stack = profile_.add_stack(last.stack, frame);
      path_.push_back(last);
    }
    return last.stack;
  }

  void make_frames(Location& location) {
    // Some writers number a mapping that they do not write, which pprof allows.
    const auto found = mappings_.find(location.numbers[kMappingId]);
    const Numbers mapping = found != mappings_.end() ? found->second : Numbers();
    const std::string& path = string(mapping[kPath]);
    const std::string lib = path.substr(path.rfind('/') + 1);
    const Number address = location.numbers[kAddress] - mapping[kStart] + mapping[kOffset];

    ProfileBuilder::Frame frame;
    if (!lib.empty() && location.numbers[kAddress] != 0 && address <= INT32_MAX) {
      frame.library = profile_.add_library(path, string(mapping[kBuildId]));
      frame.address = static_cast<std::uint32_t>(address);
    }
    const std::string nameless = fmt::format("{:#x}", lib.empty() ? location.numbers[kAddress] : address);
    if (location.lines.empty()) location.lines.emplace_back();
    for (auto line = location.lines.rbegin(); line != location.lines.rend(); ++line, ++frame.inline_depth) {
      const Number id = (*line)[kFunctionId];
      const Numbers function = id != 0 ? with_id(functions_, id, "function") : Numbers();
      const std::string& name = string(function[string(function[kName]).empty() ? kSystemName : kName]);
      profile_.description().needs_symbols |= name.empty() && frame.library != kNone;
      frame.function = profile_.find_function({name.empty() ? nameless : name, lib, string(function[kFile])},
                                              as_line(as_signed(function[kStartLine])));
      frame.line = as_line(as_signed((*line)[kLineNumber]));
      location.frames.push_back(profile_.add_frame(frame));
    }
  }

  std::array<Number, kDocUrl> whole_{};
  Numbers period_type_{};
  std::vector<Numbers> types_;
  std::vector<std::string> strings_;
  std::unordered_map<Number, Numbers> mappings_;
  std::unordered_map<Number, Numbers> functions_;
  std::unordered_map<Number, Location> locations_;

  ProfileBuilder profile_{{}};
  std::size_t type_ = 0;
  double per_weight_ = 1;
  std::map<ThreadText, Row> threads_;
  std::set<std::string_view> other_labels_;
  std::vector<Number> ids_;
  std::vector<Number> values_;
  std::vector<Step> path_;
};

/// Throws protozero::exception.
bool can_be_of_profile(Field field) {
  if (field.tag == kComment || field.tag > kDocUrl) return field.tag <= 2 * kDocUrl;
  const bool has_bytes = field.tag <= kString || field.tag == kPeriodType;
  if (has_bytes == field.number.has_value()) return false;
  while (field.tag != kString && !field.bytes.empty()) {
    const Field part = take_field(field.bytes);
    if (part.tag > kDocUrl || (!part.number && field.tag != kSample && field.tag != kLocation)) return false;
  }
  return true;
}

bool starts_as_profile(std::string_view head) {
  std::size_t messages = 0;
  std::size_t strings = 0;
  std::optional<Field> field;
  try {
    for (; !head.empty(); field.reset()) {
      if (!can_be_of_profile(field.emplace(take_field(head)))) return false;
      if (field->tag == kString && strings++ == 0 && !field->bytes.empty()) return false;
      if (field->tag != kString && field->bytes.size() > 1 && field->bytes.front() < ' ') ++messages;
    }
  } catch (const protozero::end_of_buffer_exception&) {
    if (field) return false;
  } catch (const protozero::exception&) {
    return false;
  }
  return messages + strings > 1;
}

}  // namespace
}  // namespace pprof

bool is_pprof(std::string_view head) { return pprof::starts_as_profile(head); }

Imported import_pprof(const Seekable& bytes) { return pprof::Reader().read(bytes); }

}  // namespace profilt
