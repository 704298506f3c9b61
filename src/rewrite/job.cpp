#include "rewrite/job.h"

#include <filesystem>

#include "stream/gzip.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

bool wants_gzip(const Job& job, const Input& input) {
  if (job.compression == Job::Compression::kByExtension) return has_extension(job.output, ".gz");
  return job.compression == Job::Compression::kGzip || input.gzipped();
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

JobOutput::JobOutput(const Job& job, const Input& origin, const Audience& audience, bool slabs)
    : gzipped_(wants_gzip(job, origin)), wants_newline_(job.output == "-" && !gzipped_ && !slabs) {
  if (job.dry_run) {
    check_destination(job);
    return;
  }
  if (job.create_directories) make_directories(fs::path(job.output).parent_path());
  if (output_.emplace(job.output, audience, &origin).is_terminal() && (gzipped_ || slabs)) {
    throw Error(origin.name() + ": binary output is not written to a terminal; redirect it, or use -o FILE");
  }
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
