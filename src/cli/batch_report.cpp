#include "cli/batch_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <optional>

#include "cli/options/quantities.h"
#include "cli/progress.h"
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

/// "3.0 MB to 1.0 MB; dropped 2 threads, 10 markers"
std::string shrinkage(const Outcome& outcome) {
  const Contents& dropped = outcome.dropped;
  std::vector<std::string> parts;
  for (const auto& [count, what] : {std::pair(dropped.threads, "thread"),
                                    {dropped.samples, "sample"},
                                    {dropped.markers, "marker"},
                                    {dropped.allocations, "allocation"}}) {
    if (count > 0) parts.push_back(counted(count, what));
  }
  return fmt::format("{} to {}{}{}", size_text(static_cast<double>(outcome.bytes_before)),
                     size_text(static_cast<double>(outcome.bytes_after)), parts.empty() ? "" : "; dropped ",
                     fmt::join(parts, ", "));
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
  if (outcome.edited || job.in_place) say(prefix + shrinkage(outcome));
}

std::string merge_json(const std::vector<std::string>& inputs, const Job& job, const Outcome& outcome) {
  return result_json(inputs, job, {Status::kRewritten, outcome, ""});
}

int run_and_report(Rewriter& rewriter, const std::vector<Task>& tasks, bool as_json) {
  std::optional<ProgressBar> bar;
  std::array<std::size_t, kStatusNames.size()> counts{};
  Outcome sum;
  bool worth_summing = false;  // Even off a terminal, since the lines for each file do not say it all.
  BatchObserver observer;
  observer.finished = [&](const Task& task, const TaskResult& result) {
    ++counts[index_of(result.status)];
    sum.bytes_before += result.outcome.bytes_before;
    sum.bytes_after += result.outcome.bytes_after;
    sum.dropped += result.outcome.dropped;
    worth_summing |= task.job.in_place || task.other_kind || result.outcome.edited;
    if (bar) bar->clear();
    if (as_json) print(result_json(task.job.input, task.job, result));
    if (result.status == Status::kFailed) return complain(result.error);
    if (result.status == Status::kSkipped) return say("Skipped " + result.error);
    say_outcome((task.job.input == "-" ? "stdin" : task.job.input) + ": ", task.job, result.outcome);
  };
  if (!quiet && terminal_width(STDERR_FILENO) > 0) {
    std::uint64_t total = 0;
    for (const Task& task : tasks) total += task.size;
    bar.emplace(total);
    observer.advanced = [&](std::uint64_t bytes) { bar->advance(bytes); };
  }
  run_batch(rewriter, tasks, observer);

  if (tasks.size() > 1 && (bar || worth_summing)) {
    std::vector<std::string> parts(counts.size());
    for (std::size_t i = 0; i < counts.size(); ++i)
      parts[i] = fmt::format("{} {}", counts[i], kStatusNames[i]);
    say(fmt::format("{}{}; {}", fmt::join(parts, ", "), bar ? "; read " + bar->summary() : "",
                    shrinkage(sum)));
  }
  return counts[index_of(Status::kFailed)] > 0 ? 1 : 0;
}

}  // namespace profilt::cli
