#include "rewrite/tasks.h"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "format/profile_file.h"
#include "import/open_profile.h"
#include "stream/gzip.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSuffix = "-demangled";

bool is_sidecar(const std::string& name) { return has_extension(stem_of(name), ".syms"); }

bool is_named_as_result(const std::string& name) {
  return stem_of(name).ends_with(kSuffix) ||
         (has_extension(name, ".gz") && fs::path(name).stem().string().ends_with(kSuffix));
}

bool holds_profile(const fs::path& path) try {
  if (!fs::is_regular_file(path)) return false;
  Input input(path);
  const ProfileFile profile(input);
  return true;
} catch (const std::runtime_error&) {
  return false;
}

/// What a look at a file's start tells.
struct Glance {
  bool is_foreign = false;
  std::string obstacle = {};  ///< Why it cannot be read, if that shows.
};

Glance glance_at(const fs::path& path, Evidence evidence) try {
  if (!fs::is_regular_file(path)) return {};
  Input input(path);
  return {!foreign_format_of(input, evidence).empty()};
} catch (const std::runtime_error& error) {
  std::string_view why = error.what();
  if (const std::string lead = path.string() + ": "; why.starts_with(lead)) why.remove_prefix(lead.size());
  return {.obstacle = std::string(why)};
}

/// What an imported file's result is named after: NAME.pb for NAME.pb.gz, and NAME for NAME.json.
std::string_view import_stem_of(std::string_view path) {
  const std::string_view stem = stem_of(path);
  return stem == path && has_extension(path, ".gz") ? path.substr(0, path.rfind('.')) : stem;
}

std::string default_import_for(std::string_view path) {
  return fmt::format("{}{}.json.gz", import_stem_of(path), kSuffix);
}

class Planner {
 public:
  explicit Planner(const BatchOptions& options) : options_(options) {}

  void add_input(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      search(path, "");
    } else {
      add_file(path, path.filename(), false, glance_at(path, Evidence::kAny).is_foreign);
    }
  }

  std::vector<Task> tasks;

 private:
  [[nodiscard]] bool must_change_all() const { return options_.in_place && options_.leaves_none_out; }

  void fail(const fs::path& path, const std::string& why) {
    tasks.push_back({.job = {path}, .error = path.string() + ": " + why});
  }

  void search(const fs::path& directory, const fs::path& relative) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error); entry != fs::directory_iterator();
         entry.increment(error)) {
      entries.push_back(*entry);
    }
    if (error) fail(directory, "cannot search: " + error.message());
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
      const fs::path name = entry.path().filename();
      if (!entry.is_directory(error)) {
        consider(entry, relative / name);
      } else if (entry.is_symlink(error)) {
        if (must_change_all())
          fail(entry, "not scrubbed: it is a symbolic link; name the directory that it points to");
      } else if (!fs::equivalent(entry, options_.directory, error)) {
        search(entry, relative / name);
      }
    }
  }

  void consider(const fs::path& path, const fs::path& relative) {
    const std::string name = path.filename();
    if (is_sidecar(name) && must_change_all())
      return fail(path, "not scrubbed: it is samply's sidecar, which holds paths; delete it");
    // In a "._" file, macOS keeps attributes on other file systems.
    if (name.starts_with("._") || is_sidecar(name)) return;
    if (!options_.leaves_none_out && (is_named_as_result(name) || name.starts_with(kTemporaryPrefix))) return;
    // Such a name suits an import too, so a batch of these need not be opened twice.
    if (has_extension(name, ".json.gz") && !must_change_all()) return add_file(path, relative, true, false);
    const Glance glance = glance_at(path, Evidence::kStrong);
    if (glance.is_foreign && must_change_all())
      return fail(path, "not scrubbed: " + std::string(kNeverReplaced));
    if (glance.is_foreign || stem_of(name) != name) return add_file(path, relative, true, glance.is_foreign);
    // Anything may be called NAME.gz, so such a file must show that it is a profile.
    const bool is_profile = holds_profile(path);
    if (is_profile && (has_extension(name, ".gz") || must_change_all()))
      return add_file(path, relative, true, false);
    if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return;
    const std::string reason =
        is_profile ? "its name does not end in .json or .jslb" : "it is in no format that profilt reads";
    tasks.push_back({.job = {.input = path, .found_by_search = true},
                     .other_kind = true,
                     .skip_reason = glance.obstacle.empty() ? reason : glance.obstacle});
  }

  void add_file(const fs::path& path, const fs::path& relative, bool found_by_search, bool is_foreign) {
    Task task{.job = {path}, .size = size_of(path), .is_import = is_foreign && !options_.in_place};
    Job& job = task.job;
    job.found_by_search = found_by_search;
    job.in_place = options_.in_place;
    job.has_default_name = !job.in_place;
    job.create_directories = !options_.directory.empty();
    job.output = job.in_place             ? job.input
                 : job.create_directories ? (options_.directory / relative).string()
                                          : sibling_of(path);
    if (task.is_import) {
      job.output = job.create_directories ? fmt::format("{}.json.gz", import_stem_of(job.output))
                                          : default_import_for(job.input);
    } else if (job.in_place || job.create_directories) {
      job.compression = Job::Compression::kAsInput;
    }
    std::error_code ignored;
    if (job.in_place || (found_by_search && !fs::is_regular_file(fs::symlink_status(path, ignored))))
      task.skip_reason = obstacle_to_replacing(path);
    if (!task.skip_reason.empty() && must_change_all() && holds_profile(path))
      return fail(path, "not scrubbed: " + task.skip_reason);
    tasks.push_back(std::move(task));
  }

  const BatchOptions& options_;
};

std::string identity(const std::string& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : resolved.string();
}

/// An archive may hold perf.data beside perf.data.json.gz, or cpu.pb beside cpu.pb.gz.
void rename_colliding_imports(std::vector<Task>& tasks) {
  std::unordered_map<std::string, std::unordered_set<std::string>> inputs;  // By their outputs.
  for (const Task& task : tasks) inputs[task.job.output].insert(task.job.input);
  for (Task& task : tasks) {
    Job& job = task.job;
    if (!task.is_import || inputs[job.output].size() == 1) continue;
    const std::string name = fs::path(job.input).filename();
    job.output = fs::path(job.output)
                     .replace_filename(
                         fmt::format("{}-imported{}.json.gz", name, job.create_directories ? "" : kSuffix));
  }
}

/// Drops a task that repeats an earlier one, and one for a result that another task is about to make again.
std::vector<Task> without_collisions(const std::vector<Task>& tasks) {
  std::unordered_map<std::string, const Task*> writers;
  std::vector<Task> kept;
  for (const Task& task : tasks) {
    const Job& job = task.job;
    if (task.skip_reason.empty() && task.error.empty()) {
      const auto [writer, fresh] = writers.try_emplace(identity(job.output), &task);
      if (!fresh && identity(writer->second->job.input) == identity(job.input)) continue;
      if (!fresh) {
        throw Error(writer->second->job.input + " and " + job.input + " would both be written to " +
                    job.output + "; name a directory that holds both, or convert them separately");
      }
    }
    kept.push_back(task);
  }
  std::erase_if(kept, [&](const Task& task) {
    const Job& job = task.job;
    return job.found_by_search && !job.in_place && !job.create_directories && is_named_as_result(job.input) &&
           writers.contains(identity(job.input));
  });
  return kept;
}

}  // namespace

std::vector<Task> plan_batch(const std::vector<std::string>& inputs, const BatchOptions& options,
                             OutputGuard& guard) {
  Planner planner(options);
  for (const std::string& input : inputs) planner.add_input(input);
  rename_colliding_imports(planner.tasks);
  std::vector<Task> tasks = without_collisions(planner.tasks);
  for (const Task& task : tasks) {
    // An empty file may be the one that the shell has just made for stdout.
    if (task.size > 0) guard.add_input(task.job.input);
  }
  for (const Task& task : tasks) {
    if (task.job.has_default_name && task.skip_reason.empty()) guard.check({task.job.output});
  }
  return tasks;
}

std::string_view stem_of(std::string_view path) {
  for (const std::string_view extension : {".json", ".json.gz", ".jslb", ".jslb.gz"}) {
    if (has_extension(path, extension)) return path.substr(0, path.size() - extension.size());
  }
  return path;
}

std::string sibling_of(const std::string& input) {
  const std::string_view stem = stem_of(input);
  const bool only_gz = stem == input && has_extension(input, ".gz");
  return std::string(input).insert(only_gz ? input.rfind('.') : stem.size(), kSuffix);
}

std::string default_output_for(const std::string& input) {
  return glance_at(input, Evidence::kAny).is_foreign ? default_import_for(input) : sibling_of(input);
}

std::uint64_t size_of(const std::string& path) {
  std::error_code error;
  const std::uint64_t size = fs::file_size(path, error);
  return error ? 0 : size;
}

}  // namespace profilt
