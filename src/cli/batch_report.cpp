#include "cli/batch_report.h"

#include "cli/terminal.h"
#include "json/spelling.h"

namespace profilt::cli {
namespace {

constexpr std::array<const char*, 4> kStatusNames{"rewritten", "unchanged", "skipped", "failed"};

std::size_t index_of(Status status) { return static_cast<std::size_t>(status); }

std::string json_line(const Task& task, const TaskResult& result) {
  const auto text_or_null = [](const std::string& text) {
    return text.empty() ? "null" : json::quoted(text);
  };
  return R"({"input":)" + json::quoted(task.job.input) + R"(,"output":)" +
         text_or_null(result.error.empty() ? task.job.output : "") + R"(,"status":)" +
         json::quoted(kStatusNames[index_of(result.status)]) + R"(,"names":)" +
         std::to_string(result.outcome.names) + R"(,"error":)" +
         text_or_null(result.error.empty() ? result.outcome.omission : result.error) + "}\n";
}

void say_what_was_done(const Job& job, const Outcome& outcome) {
  const std::string names = std::to_string(outcome.names) + " names";
  if (job.in_place && !outcome.changed()) {
    say("Nothing to change in " + job.input);
  } else if (job.dry_run) {
    say("Would demangle " + names + " and write " + (job.output == "-" ? "to stdout" : job.output));
  } else if (job.output != "-") {
    say("Demangled " + names + ", wrote " + job.output);
  }
}

}  // namespace

BatchReport::BatchReport(const std::vector<Task>& tasks, bool json, bool quiet)
    : json_(json), quiet_(quiet), several_(tasks.size() > 1) {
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
  if (bar_) bar_->clear();
  if (json_) print(json_line(task, result));
  const std::string prefix = (task.job.input == "-" ? "stdin" : task.job.input) + ": ";
  if (result.status == Status::kFailed) {
    complain(result.error);
  } else if (quiet_) {
    if (!result.outcome.omission.empty()) complain(prefix + result.outcome.omission);
  } else if (result.status == Status::kSkipped) {
    say("Skipped " + result.error);
  } else {
    for (const std::string& note : result.outcome.notes) say(prefix + note);
    say_what_was_done(task.job, result.outcome);
  }
}

int BatchReport::finish() {
  if (bar_ && several_) {
    std::string counts;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      counts += (i == 0 ? "" : ", ") + std::to_string(counts_[i]) + ' ' + kStatusNames[i];
    }
    say(counts + "; read " + bar_->summary());
  }
  return counts_[index_of(Status::kFailed)] > 0 ? 1 : 0;
}

}  // namespace profilt::cli
