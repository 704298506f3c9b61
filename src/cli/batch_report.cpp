#include "cli/batch_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cli/options/quantities.h"
#include "cli/terminal.h"
#include "json/spelling.h"
#include "text/unprintable.h"
#include "views/json_text.h"

namespace profilt::cli {
namespace {

constexpr std::array<const char*, 4> kStatusNames{"rewritten", "unchanged", "skipped", "failed"};

std::size_t index_of(Status status) { return static_cast<std::size_t>(status); }

std::string library_json(const LibraryAccount& library) {
  const auto part = [](const LibraryAccount::Part& each) {
    return fmt::format(R"({{"addresses":{},"share":{:.4f}}})", each.addresses, each.share);
  };
  return json_object({{"name", json::quoted(library.name)},
                      {"named", part(library.named)},
                      {"by_start", part(library.by_start)},
                      {"unresolved", part(library.unresolved)},
                      {"cause", text_or_null(library.unresolved.addresses > 0 ? library.cause()
                                                                              : library.finding.problem)}});
}

std::string json_line(const std::string& input, const Job& job, const TaskResult& result) {
  const Outcome& outcome = result.outcome;
  const bool done = result.error.empty();
  std::vector<std::string> libraries(outcome.libraries.size());
  std::transform(outcome.libraries.begin(), outcome.libraries.end(), libraries.begin(), library_json);
  std::vector<std::string> notes(outcome.notes.size());
  std::transform(outcome.notes.begin(), outcome.notes.end(), notes.begin(), json::quoted);
  const Contents& dropped = outcome.dropped;
  const std::string line = json_object(
      {{"input", input},
       {"output", text_or_null(done ? job.output : "")},
       {"status", json::quoted(kStatusNames[index_of(result.status)])},
       {"names", fmt::to_string(outcome.names)},
       {"error", text_or_null(result.error)},
       {"resolved", fmt::to_string(outcome.addresses)},
       {"unresolved", fmt::to_string(outcome.unresolved)},
       {"cause", text_or_null(outcome.cause)},
       {"libraries", json_array(libraries)},
       {"bytes_before", done ? fmt::to_string(outcome.bytes_before) : "null"},
       {"bytes_after", done ? fmt::to_string(outcome.bytes_after) : "null"},
       {"dropped", fmt::format(R"({{"threads":{},"samples":{},"markers":{},"allocations":{}}})",
                               dropped.threads, dropped.samples, dropped.markers, dropped.allocations)},
       {"notes", json_array(notes)}});
  return json::printable_json(line) + '\n';
}

std::string sizes(std::uint64_t before, std::uint64_t after) {
  return fmt::format("{} to {}", size_text(static_cast<double>(before)),
                     size_text(static_cast<double>(after)));
}

/// "; dropped 2 threads and 10 markers", or nothing.
std::string losses(const Contents& dropped) {
  std::vector<std::string> parts;
  for (const auto& [count, what] : {std::pair(dropped.threads, "thread"),
                                    {dropped.samples, "sample"},
                                    {dropped.markers, "marker"},
                                    {dropped.allocations, "allocation"}}) {
    if (count > 0) parts.push_back(fmt::format("{} {}{}", count, what, count == 1 ? "" : "s"));
  }
  return parts.empty() ? "" : fmt::format("; dropped {}", fmt::join(parts, ", "));
}

}  // namespace

void say_notes(const std::string& prefix, const Outcome& outcome) {
  for (const std::string& note : outcome.notes) say(prefix + note);
  if (quiet && !outcome.omission.empty()) complain(prefix + outcome.omission);
}

void say_outcome(const std::string& prefix, const Job& job, const Outcome& outcome) {
  say_notes(prefix, outcome);
  if (job.in_place && !outcome.changed) return say("Nothing to change in " + job.input);
  if (job.dry_run) {
    say(fmt::format("Would demangle {} names and write {}", outcome.names,
                    job.output == "-" ? "to stdout" : job.output));
  } else if (job.output != "-") {
    say(fmt::format("Demangled {} names, wrote {}", outcome.names, job.output));
  }
  if (outcome.edited || job.in_place)
    say(fmt::format("{}{}{}", prefix, sizes(outcome.bytes_before, outcome.bytes_after),
                    losses(outcome.dropped)));
}

std::string merge_json(const std::vector<std::string>& inputs, const Job& job, const Outcome& outcome) {
  std::vector<std::string> quoted(inputs.size());
  std::transform(inputs.begin(), inputs.end(), quoted.begin(), json::quoted);
  return json_line(json_array(quoted), job, {Status::kRewritten, outcome, ""});
}

BatchReport::BatchReport(const std::vector<Task>& tasks, bool json)
    : json_(json), several_(tasks.size() > 1) {
  std::uint64_t total = 0;
  for (const Task& task : tasks) total += task.size;
  if (!quiet && terminal_width(STDERR_FILENO) > 0) bar_.emplace(total);
}

BatchObserver BatchReport::observer() {
  BatchObserver observer{[this](const Task& task, const TaskResult& result) { report(task, result); },
                         nullptr};
  if (bar_) observer.advanced = [this](std::uint64_t bytes) { bar_->advance(bytes); };
  return observer;
}

void BatchReport::report(const Task& task, const TaskResult& result) {
  ++counts_[index_of(result.status)];
  bytes_before_ += result.outcome.bytes_before;
  bytes_after_ += result.outcome.bytes_after;
  worth_summing_ |= task.job.in_place || task.other_kind || result.outcome.edited;
  dropped_ += result.outcome.dropped;
  if (bar_) bar_->clear();
  if (json_) print(json_line(json::quoted(task.job.input), task.job, result));
  const std::string prefix = (task.job.input == "-" ? "stdin" : task.job.input) + ": ";
  if (result.status == Status::kFailed) {
    complain(result.error);
  } else if (result.status != Status::kSkipped) {
    say_outcome(prefix, task.job, result.outcome);
  } else {
    say("Skipped " + result.error);
  }
}

int BatchReport::finish() {
  if (several_ && (bar_ || worth_summing_)) {
    std::vector<std::string> counts(counts_.size());
    for (std::size_t i = 0; i < counts_.size(); ++i)
      counts[i] = fmt::format("{} {}", counts_[i], kStatusNames[i]);
    say(fmt::format("{}{}; {}{}", fmt::join(counts, ", "), bar_ ? "; read " + bar_->summary() : "",
                    sizes(bytes_before_, bytes_after_), losses(dropped_)));
  }
  return counts_[index_of(Status::kFailed)] > 0 ? 1 : 0;
}

}  // namespace profilt::cli
