#include "rewrite/job.h"

#include <filesystem>

#include "stream/gzip.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

Container container_for(const Job& job, Container input) {
  const auto ends_in = [&](const std::string& extension) {
    return !job.in_place &&
           (has_extension(job.output, extension) || has_extension(job.output, extension + ".gz"));
  };
  using enum Job::Compression;
  return {job.compression == kByExtension ? has_extension(job.output, ".gz")
                                          : job.compression == kGzip || input.gzipped,
          ends_in(".jslb") || (input.slabs && !ends_in(".json"))};
}

bool is_origin(const Destination& destination) {
  struct stat status {};
  return destination.origin != nullptr && destination.path != "-" &&
         stat(destination.path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         same_file(status, destination.origin->status());
}

/// For a dry run, which may not even try to create a file.
void check_destination(const Job& job) {
  std::error_code ignored;
  if (job.output == "-" || fs::is_other(job.output, ignored)) return;
  fs::path directory = fs::absolute(job.output).parent_path();
  while (job.create_directories && !fs::exists(directory, ignored)) directory = directory.parent_path();
  if (access((directory / ".").c_str(), W_OK) != 0) throw_system_error(job.output, "create");
}

}  // namespace

JobOutput::JobOutput(const Job& job, const OutputGuard& guard, const Destination& destination, Container like)
    : container_(container_for(job, like)),
      replaces_input_(is_origin(destination)),
      wants_newline_(job.output == "-" && !container_.gzipped && !container_.slabs) {
  if (job.dry_run) {
    guard.check(destination);
    check_destination(job);
    return;
  }
  if (job.create_directories) make_directories(fs::path(job.output).parent_path());
  if (output_.emplace(guard, destination).is_terminal() && (container_.gzipped || container_.slabs))
    throw Error("binary output is not written to a terminal; redirect it, or use -o FILE");
}

void JobOutput::expect(std::uint64_t size) {
  if (output_) output_->expect(size);
}

void JobOutput::write(std::string_view bytes) {
  if (!bytes.empty()) last_ = bytes.back();
  size_ += bytes.size();
  if (output_) output_->write(bytes);
}

void JobOutput::commit() {
  if (wants_newline_ && last_ != '\n') write("\n");
  if (output_) output_->commit();
}

}  // namespace profilt
