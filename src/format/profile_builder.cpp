// The members that hold no table are written first, and the tables are then put in them as in any edit.

#include "format/profile_builder.h"

#include <algorithm>
#include <cmath>

#include "format/small_json.h"
#include "format/tables/events.h"
#include "format/upgrade/upgrade.h"
#include "format/writer/profile_writer.h"
#include "json/spelling.h"

namespace profilt {
namespace {

double line_or_null(std::uint32_t line) { return line == 0 ? json::kNull : line; }

bool is_time(const std::string& unit) { return unit == "ms" || unit == "seconds"; }

void add_rows(Table& table, std::size_t count) {
  for (std::size_t row = 0; row < count; ++row) table.add_row();
}

SmallJson meta_of(const Description& description) {
  constexpr int kGeckoVersion = 24;
  const SmallJson category{{"name", "Other"}, {"color", "yellow"}, {"subcategories", {"Other"}}};
  SmallJson meta{{"preprocessedProfileVersion", kUpgradedVersion},
                 {"version", kGeckoVersion},
                 {"product", description.title + " (" + description.unit + ')'},
                 {"interval", description.interval_ms > 0 ? description.interval_ms : 1},
                 {"startTime", description.start_time_ms},
                 {"processType", 0},
                 {"categories", SmallJson::array({category})},
                 {"markerSchema", SmallJson::array()},
                 {"symbolicated", true},
                 {"symbolicationNotSupported", true},
                 {"usesOnlyOneStackType", true},
                 {"sourceCodeIsNotOnSearchfox", true}};
  if (description.interval_ms <= 0) meta[std::string(kIntervalIsUnknown)] = true;
  if (!description.has_times) meta[std::string(kTimesAreUnknown)] = true;
  if (!description.counted.empty()) meta[std::string(kCounted)] = description.counted;
  if (description.unit == "seconds" || description.unit == "counts")
    meta[std::string(kShownUnit)] = description.unit;
  return meta;
}

}  // namespace

ProfileBuilder::ProfileBuilder(Description description)
    : description_(std::move(description)),
      texts_(empty_texts(kUpgradedVersion)),
      scope_(empty_scope(*texts_, kUpgradedVersion)) {}

Row ProfileBuilder::add_function(const FunctionText& function, std::uint32_t line) {
  const Row func = functions_.add(function);
  scope_.funcs.edit_numbers("lineNumber")[func] = line_or_null(line);
  return func;
}

Row ProfileBuilder::add_frame(Row function, std::uint32_t line) {
  Table& frames = scope_.frames;
  const Row frame = frames.add_row();
  frames.edit_indexes("func")[frame] = function;
  frames.edit_indexes("category")[frame] = 0;
  frames.edit_numbers("subcategory")[frame] = 0;
  frames.edit_numbers("line")[frame] = line_or_null(line);
  return frame;
}

Row ProfileBuilder::add_thread(std::string name) {
  threads_.push_back({std::move(name), {}});
  return static_cast<Row>(threads_.size() - 1);
}

std::string ProfileBuilder::skeleton() const {
  const std::string& unit = description_.unit;
  const char* const weight_type = is_time(unit) ? "tracing-ms" : unit == "bytes" ? "bytes" : "samples";
  SmallJson threads = SmallJson::array();
  for (const SampledThread& thread : threads_) {
    threads.push_back(
        {{"name", thread.name},
         {"processName", thread.name},
         {"isMainThread", threads.empty()},
         {"pid", "1"},
         {"tid", std::to_string(threads.size() + 1)},
         {"processType", "default"},
         {"processStartupTime", 0},
         {"processShutdownTime", nullptr},
         {"registerTime", 0},
         {"unregisterTime", nullptr},
         {"pausedRanges", SmallJson::array()},
         {"markers", SmallJson::parse(R"({"length":0,"category":[],"data":[],"endTime":[],"name":[],
                                                       "phase":[],"startTime":[]})")},
         {"samples", {{"length", 0}, {"weightType", weight_type}, {"stack", SmallJson::array()}}}});
  }
  return SmallJson{{"meta", meta_of(description_)},
                   {"libs", SmallJson::array()},
                   {"shared", {{"stringArray", SmallJson::array()}}},
                   {"threads", threads}}
      .dump(-1, ' ', false, SmallJson::error_handler_t::replace);
}

void ProfileBuilder::fill(Table& samples, const SampledThread& thread) const {
  std::vector<Row> stacks;
  std::vector<double> times;
  std::vector<double> weights;
  std::vector<double> calls;
  double end = 0;
  for (const Sample& sample : thread.samples) {
    stacks.push_back(sample.stack);
    weights.push_back(description_.unit == "seconds" ? rounded_time(sample.weight * 1000) : sample.weight);
    times.push_back(description_.has_times ? sample.time_ms : end);
    calls.push_back(static_cast<double>(sample.calls));
    end += is_time(description_.unit) ? std::abs(weights.back()) : 1;
  }
  add_rows(samples, stacks.size());
  samples.put("stack", std::move(stacks));
  samples.put("time", std::move(times));
  samples.put("weight", std::move(weights));
  if (std::ranges::any_of(calls, [](double count) { return count > 0; }))
    samples.put("callCount", std::move(calls));
}

Spool ProfileBuilder::finish() && {
  Spool text;
  text.append(skeleton());
  ThreadBudget alone(1);
  const Document document(text, summarise(*text.open(0, text.size())), Document::Purpose::kWriting, alone);

  add_rows(scope_.stacks, stacks_.size());
  std::ranges::transform(stacks_, scope_.stacks.edit_indexes("prefix").begin(), &StackNode::parent);
  std::ranges::transform(stacks_, scope_.stacks.edit_indexes("frame").begin(), &StackNode::frame);
  for (Row number = 0; number < threads_.size(); ++number)
    fill(scope_.threads.emplace_back(document.thread_alone(number)).samples, threads_[number]);
  auto group = std::make_shared<Group>(
      Group{kUpgradedVersion, true, true, document.root()["shared"], std::move(texts_)});
  group->scopes.push_back(std::move(scope_));

  Plan plan(document);
  plan.next_group = [group] { return std::optional(std::move(*group)); };
  Spool json;
  json.append(*write_profile(std::move(plan)));
  return json;
}

}  // namespace profilt
