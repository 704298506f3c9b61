// The members that hold no table are written first, and the tables are then put in them as in any edit.

#include "format/profile_builder.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "format/recorded.h"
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

SmallJson meta_of(const Description& description, std::uint64_t checksum) {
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
                 {"symbolicated", !description.needs_symbols},
                 {"symbolicationNotSupported", !description.needs_symbols},
                 {"usesOnlyOneStackType", true},
                 {"sourceCodeIsNotOnSearchfox", true}};
  meta[std::string(kSourceChecksum)] = checksum;
  if (description.interval_ms <= 0) meta[std::string(kIntervalIsUnknown)] = true;
  if (!description.has_times) meta[std::string(kTimesAreUnknown)] = true;
  if (!description.counted.empty()) meta[std::string(kCounted)] = description.counted;
  if (description.unit == "seconds" || description.unit == "counts")
    meta[std::string(kShownUnit)] = description.unit;
  return meta;
}

SmallJson library_of(const std::string& path, const std::string& build_id) {
  const bool is_hex =
      !build_id.empty() && build_id.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
  const std::string id = breakpad_id_of(is_hex ? build_id : "");
  const std::string name = path.substr(path.rfind('/') + 1);
  return {{"name", name},      {"path", path},     {"debugName", name},
          {"debugPath", path}, {"breakpadId", id}, {"codeId", is_hex ? SmallJson(build_id) : SmallJson()},
          {"arch", nullptr}};
}

SmallJson thread_of(const ThreadText& thread, bool is_main) {
  const char* const weight_type = is_time(thread.unit)     ? "tracing-ms"
                                  : thread.unit == "bytes" ? "bytes"
                                                           : "samples";
  return {{"name", thread.name},
          {"processName", thread.process},
          {"isMainThread", is_main},
          {"pid", thread.pid},
          {"tid", thread.tid},
          {"processType", "default"},
          {"processStartupTime", 0},
          {"processShutdownTime", nullptr},
          {"registerTime", 0},
          {"unregisterTime", nullptr},
          {"pausedRanges", SmallJson::array()},
          {"markers", SmallJson::parse(R"({"length":0,"category":[],"data":[],"endTime":[],"name":[],
                                           "phase":[],"startTime":[]})")},
          {"samples", {{"length", 0}, {"weightType", weight_type}, {"stack", SmallJson::array()}}}};
}

}  // namespace

ProfileBuilder::ProfileBuilder(Description description)
    : description_(std::move(description)),
      texts_(empty_texts(kUpgradedVersion)),
      tables_(empty_stack_tables(*texts_, kUpgradedVersion)) {}

Row ProfileBuilder::add_function(const FunctionText& function, std::uint32_t line) {
  const Row func = functions_.add(function);
  tables_.funcs.edit_numbers(column::kLineNumber)[func] = line_or_null(line);
  return func;
}

Row ProfileBuilder::find_function(const FunctionText& function, std::uint32_t line, std::uint32_t column) {
  const auto [known, is_new] = known_functions_.try_emplace(fmt::format(
      "{1}{0}{2}{0}{3}{0}{4}:{5}", '\0', function.name, function.lib, function.file, line, column));
  if (!is_new) return known->second;
  known->second = add_function(function, line);
  tables_.funcs.edit_numbers(column::kColumnNumber)[known->second] = line_or_null(column);
  return known->second;
}

Row ProfileBuilder::add_library(const std::string& path, const std::string& build_id) {
  return libraries_.try_emplace({path, build_id}, libraries_.size()).first->second;
}

Row ProfileBuilder::add_frame(const Frame& frame) {
  Table& frames = tables_.frames;
  const auto pair = [&](Row first, Row second) {
    return frame_parts_.find_or_add(first, second, frame_parts_.size());
  };
  const Row place = pair(pair(frame.line, frame.inline_depth), pair(frame.library, frame.address));
  const Row known = known_frames_.find_or_add(frame.function, place, frames.size());
  if (known != frames.size()) return known;
  const Row row = frames.add_row();
  frames.edit_indexes(column::kFunc)[row] = frame.function;
  frames.edit_indexes(column::kCategory)[row] = 0;
  frames.edit_numbers(column::kSubcategory)[row] = 0;
  frames.edit_numbers(column::kLine)[row] = line_or_null(frame.line);
  frames.edit_numbers(column::kInlineDepth)[row] = frame.inline_depth;
  frames.edit_indexes(column::kLib)[row] = frame.library;
  frames.edit_numbers(column::kAddress)[row] = frame.library != kNone ? frame.address : json::kNull;
  return row;
}

Row ProfileBuilder::add_thread(ThreadText thread) {
  if (thread.pid.empty()) thread.pid = "1";
  if (thread.tid.empty()) thread.tid = std::to_string(threads_.size() + 1);
  threads_.push_back({std::move(thread), {}});
  return static_cast<Row>(threads_.size() - 1);
}

void ProfileBuilder::measure_interval() {
  std::vector<double> gaps;
  for (const SampledThread& thread : threads_) {
    for (std::size_t i = 1; description_.has_times && i < thread.samples.size(); ++i)
      gaps.push_back(thread.samples[i].time_ms - thread.samples[i - 1].time_ms);
  }
  constexpr std::size_t kTooFew = 10;
  if (gaps.size() < kTooFew) return;
  const auto median = gaps.begin() + std::ssize(gaps) / 2;
  std::ranges::nth_element(gaps, median);
  // More digits would differ between runs.
  description_.interval_ms = json::to_number(fmt::format("{:.2g}", *median));
}

std::uint64_t ProfileBuilder::checksum() const {
  uLong sum = 0;
  const auto add = [&](const void* bytes, std::size_t size) {
    if (size > 0) sum = crc32_z(sum, static_cast<const Bytef*>(bytes), size);
  };
  const Strings& strings = texts_->strings;
  for (Row row = 0; row < strings.size(); ++row) add(strings[row].c_str(), strings[row].size() + 1);
  add(stacks_.data(), sizeof(StackNode) * stacks_.size());
  for (const SampledThread& thread : threads_) {
    for (const Sample& sample : thread.samples) {
      add(&sample.stack, sizeof sample.stack);
      add(&sample.weight, sizeof sample.weight);
    }
  }
  return sum;
}

std::string ProfileBuilder::skeleton() const {
  // A process's main thread has its id, or else is its first.
  std::map<std::string, const SampledThread*> mains;
  for (const SampledThread& thread : threads_) {
    if (const SampledThread*& main = mains[thread.pid]; main == nullptr || thread.tid == thread.pid)
      main = &thread;
  }
  SmallJson threads = SmallJson::array();
  for (const SampledThread& thread : threads_) {
    ThreadText text = static_cast<const ThreadText&>(thread);
    if (text.process.empty()) text.process = (thread.pid == "0" ? &thread : mains[thread.pid])->name;
    threads.push_back(thread_of(text, mains[thread.pid] == &thread));
  }
  SmallJson libs = SmallJson::array();
  for (const auto& [library, row] : libraries_) libs[row] = library_of(library.first, library.second);
  return SmallJson{{"meta", meta_of(description_, checksum())},
                   {"libs", libs},
                   {"shared", {{"stringArray", SmallJson::array()}}},
                   {"threads", threads}}
      .dump(-1, ' ', false, SmallJson::error_handler_t::replace);
}

void ProfileBuilder::fill(Table& samples, SampledThread& thread) const {
  if (description_.has_times) std::ranges::stable_sort(thread.samples, {}, &Sample::time_ms);
  std::vector<Row> stacks;
  std::vector<double> times;
  std::vector<double> weights;
  std::vector<double> calls;
  double end = 0;
  for (const Sample& sample : thread.samples) {
    stacks.push_back(sample.stack);
    weights.push_back(thread.unit == "seconds" ? rounded_time(sample.weight * 1000) : sample.weight);
    times.push_back(description_.has_times ? rounded_time(sample.time_ms) : end);
    calls.push_back(static_cast<double>(sample.calls));
    end += is_time(thread.unit) ? std::abs(weights.back()) : 1;
  }
  add_rows(samples, stacks.size());
  samples.put(column::kStack, std::move(stacks));
  samples.put(column::kTime, std::move(times));
  samples.put(column::kWeight, std::move(weights));
  if (std::ranges::any_of(calls, [](double count) { return count > 0; }))
    samples.put(column::kCallCount, std::move(calls));
}

Spool ProfileBuilder::finish() && {
  if (threads_.empty()) add_thread({description_.title});  // The viewer needs one.
  for (SampledThread& thread : threads_) {
    if (thread.unit.empty()) thread.unit = description_.unit;
  }
  const Spool text(skeleton());
  ThreadBudget alone(1);
  const Document document(text, summarise(*text.whole()), Document::Purpose::kWriting, alone);

  tables_.funcs.edit_indexes(column::kResource);  // So that "none" is spelled as the format has it.
  add_rows(tables_.stacks, stacks_.size());
  std::ranges::transform(stacks_, tables_.stacks.edit_indexes(column::kPrefix).begin(), &StackNode::parent);
  std::ranges::transform(stacks_, tables_.stacks.edit_indexes(column::kFrame).begin(), &StackNode::frame);
  for (Row number = 0; number < threads_.size(); ++number)
    fill(tables_.threads.emplace_back(document.thread_alone(number)).samples, threads_[number]);
  auto group = std::make_shared<ThreadGroup>(
      ThreadGroup{kUpgradedVersion, true, true, document.root()["shared"], std::move(texts_)});
  group->stack_tables.push_back(std::move(tables_));

  Plan plan(document);
  plan.next_group = [group] { return std::optional(std::move(*group)); };
  return Spool(*write_profile(std::move(plan)));
}

}  // namespace profilt
