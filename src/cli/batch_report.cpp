#include "cli/batch_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "cli/options/quantities.h"
#include "cli/terminal.h"
#include "views/figures.h"
#include "views/json_output.h"

namespace profilt::cli {
namespace {

constexpr std::array<const char*, 4> kStatusNames{"rewritten", "unchanged", "skipped", "failed"};

std::size_t index_of(Status status) { return static_cast<std::size_t>(status); }

Json account_json(const LibraryAccount& library) {
  const auto part = [](const LibraryAccount::Part& each) {
    return Json{{"addresses", each.addresses}, {"share", std::nearbyint(each.share * 1e4) / 1e4}};
  };
  return {{"name", library.name},
          {"named", part(library.named)},
          {"by_start", part(library.by_start)},
          {"unresolved", part(library.unresolved)},
          {"cause", or_null(library.unresolved.addresses > 0 ? library.cause() : library.finding.problem)}};
}

std::string result_json(const Json& input, const Job& job, const TaskResult& result) {
  const Outcome& outcome = result.outcome;
  const bool done = result.error.empty();
  const Contents& dropped = outcome.dropped;
  return json_line({{"input", input},
                    {"output", done ? or_null(job.output) : Json()},
                    {"status", kStatusNames[index_of(result.status)]},
                    {"names", outcome.names},
                    {"error", or_null(result.error)},
                    {"resolved", outcome.addresses},
                    {"unresolved", outcome.unresolved},
                    {"cause", or_null(outcome.cause)},
                    {"libraries", array_of(outcome.libraries, account_json)},
                    {"bytes_before", done ? Json(outcome.bytes_before) : Json()},
                    {"bytes_after", done ? Json(outcome.bytes_after) : Json()},
                    {"dropped",
                     {{"threads", dropped.threads},
                      {"samples", dropped.samples},
                      {"markers", dropped.markers},
                      {"allocations", dropped.allocations}}},
                    {"notes", outcome.notes}});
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
    if (count > 0) parts.push_back(counted(count, what));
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
  return result_json(inputs, job, {Status::kRewritten, outcome, ""});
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
  if (json_) print(result_json(task.job.input, task.job, result));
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
