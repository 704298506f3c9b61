#include "rewrite/tasks.h"

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "format/profile_file.h"
#include "stream/gzip.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSuffix = "-demangled";

/// Not a sidecar, an earlier output, or the "._" file in which macOS keeps attributes on other file systems.
bool is_candidate(const std::string& name) {
  const std::string_view stem = stem_of(name);
  return stem.size() < name.size() && !has_extension(stem, ".syms") && !stem.ends_with(kSuffix) &&
         !name.starts_with("._");
}

/// Anything may be called NAME.gz, so such a file must show that it is a profile.
bool is_gzipped_profile(const fs::directory_entry& entry) try {
  const std::string path = entry.path();
  if (!has_extension(path, ".gz") || stem_of(path) != path || !entry.is_regular_file()) return false;
  if (entry.path().stem().string().ends_with(kSuffix)) return false;
  Input input(path);
  const ProfileFile profile(input);
  return true;
} catch (const std::runtime_error&) {
  return false;
}

class Planner {
 public:
  explicit Planner(const Destination& destination) : destination_(destination) {}

  void add_input(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      search(path, "");
    } else {
      add_file(path, path.filename(), false);
    }
  }

  std::vector<Task> tasks;

 private:
  void search(const fs::path& directory, const fs::path& relative) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error); entry != fs::directory_iterator();
         entry.increment(error)) {
      entries.push_back(*entry);
    }
    if (error)
      tasks.push_back(
          {.job = {directory}, .error = directory.string() + ": cannot search: " + error.message()});
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
      const fs::path name = entry.path().filename();
      if (name.string().starts_with(kTemporaryPrefix)) continue;
      if (!entry.is_symlink(error) && entry.is_directory(error)) {
        if (!fs::equivalent(entry, destination_.directory, error)) search(entry, relative / name);
      } else if (is_candidate(name) || is_gzipped_profile(entry)) {
        add_file(entry, relative / name, true);
      } else if (stem_of(name.string()).size() == name.string().size() && entry.is_regular_file(error)) {
        tasks.push_back({.job = {entry.path()},
                         .found_by_search = true,
                         .other_kind = true,
                         .skip_reason = "its name does not end in .json or .jslb"});
      }
    }
  }

  void add_file(const fs::path& path, const fs::path& relative, bool found_by_search) {
    Task task{.job = {path}, .size = size_of(path), .found_by_search = found_by_search};
    Job& job = task.job;
    job.in_place = destination_.in_place;
    job.create_directories = !destination_.directory.empty();
    job.output = job.in_place             ? job.input
                 : job.create_directories ? (destination_.directory / relative).string()
                                          : sibling_of(path);
    if (job.in_place || job.create_directories) job.compression = Job::Compression::kAsInput;

    struct stat status {};
    if ((found_by_search || job.in_place) && lstat(path.c_str(), &status) == 0) {
      if (S_ISLNK(status.st_mode)) {
        task.skip_reason = "it is a symbolic link; name the file that it points to";
      } else if (!S_ISREG(status.st_mode)) {
        task.skip_reason = "it is not a regular file";
      } else if (job.in_place && status.st_nlink > 1) {
        task.skip_reason = "replacing it would part it from its other hard links; use --out-dir or -o";
      }
    }
    tasks.push_back(std::move(task));
  }

  const Destination& destination_;
};

std::string identity(const std::string& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : resolved.string();
}

/// Also drops a task that repeats an earlier one.
std::vector<Task> without_collisions(std::vector<Task> tasks) {
  std::vector<std::string> sources;
  std::unordered_map<std::string, std::size_t> readers;
  for (const Task& task : tasks) {
    sources.push_back(identity(task.job.input));
    if (!task.other_kind) readers.emplace(sources.back(), sources.size() - 1);
  }
  std::unordered_map<std::string, std::size_t> writers;
  std::vector<Task> kept;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const Job& job = tasks[i].job;
    if (tasks[i].skip_reason.empty() && tasks[i].error.empty()) {
      const std::string target = job.in_place ? sources[i] : identity(job.output);
      const auto [writer, fresh] = writers.try_emplace(target, i);
      if (!fresh && sources[writer->second] == sources[i]) continue;
      if (!fresh) {
        throw Error(tasks[writer->second].job.input + " and " + job.input + " would both be written to " +
                    job.output + "; name a directory that holds both, or convert them separately");
      }
      if (!job.in_place && readers.contains(target)) {
        throw Error("the output of " + job.input + " would replace the input " + job.output +
                    "; leave that out, or use --in-place or another --out-dir");
      }
    }
    kept.push_back(tasks[i]);
  }
  return kept;
}

}  // namespace

std::vector<Task> plan_batch(const std::vector<std::string>& inputs, const Destination& destination) {
  Planner planner(destination);
  for (const std::string& input : inputs) planner.add_input(input);
  return without_collisions(std::move(planner.tasks));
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

std::uint64_t size_of(const std::string& path) {
  std::error_code error;
  const std::uint64_t size = fs::file_size(path, error);
  return error ? 0 : size;
}

}  // namespace profilt
