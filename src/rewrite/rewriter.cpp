#include "rewrite/rewriter.h"

#include <filesystem>

#include "format/name_rewriter.h"
#include "stream/gzip.h"
#include "stream/pipeline.h"

namespace profilt {
namespace {

/// Passes bytes on, unless this is a dry run, and remembers the last.
class Tap final : public Sink {
 public:
  explicit Tap(Sink* next) : next_(next) {}

  void write(std::string_view bytes) override {
    if (!bytes.empty()) last = bytes.back();
    if (next_ != nullptr) next_->write(bytes);
  }

  char last = 0;

 private:
  Sink* next_;
};

bool wants_gzip(const Job& job, const Input& input) {
  if (job.compression == Job::Compression::kByExtension) return has_extension(job.output, ".gz");
  return job.compression == Job::Compression::kGzip || input.gzipped();
}

void create_parent(const std::string& path) {
  const std::filesystem::path parent = std::filesystem::path(path).parent_path();
  std::error_code error;
  std::filesystem::create_directories(parent, error);
  errno = error.value();
  if (error) throw_system_error(parent, "create the directory");
}

/// For a dry run, which may not even try to create a file.
void check_destination(const Job& job) {
  std::error_code ignored;
  if (job.output == "-" || std::filesystem::is_other(job.output, ignored)) return;
  std::filesystem::path directory = std::filesystem::absolute(job.output).parent_path();
  while (job.create_directories && !std::filesystem::exists(directory, ignored))
    directory = directory.parent_path();
  if (access((directory / ".").c_str(), W_OK) != 0) throw_system_error(job.output, "create");
}

/// The table at the start of the container holds every slab's size, so all edits come before any output.
void rewrite_slabs(SlabFile& original, json::Edits symbols, NameRewriter& names, Sink& sink,
                   const PipelineOptions& options) {
  std::optional<SlabFile> symbolicated;
  SlabFile& slabs = symbols.empty() ? original : symbolicated.emplace(*original.edited(std::move(symbols)));
  json::Edits edits = names.edits(*slabs.json(SlabFile::Numbers::kOmitted));
  run_pipeline(*slabs.edited(std::move(edits)), sink, options);
}

}  // namespace

Rewriter::Rewriter(const RewriteOptions& options)
    : level_(options.level),
      demangler_(options.names),
      symbolizer_(options.symbols, options.names),
      threads_(options.threads) {
  if (level_ < 1 || level_ > 9)
    throw Error("the gzip level must be from 1 to 9, not " + std::to_string(level_));
}

Outcome Rewriter::run(const Job& job, const Progress& progress) {
  Input input(job.input);
  input.on_progress(progress);
  return input.reading([&] { return convert(job, input); });
}

Outcome Rewriter::convert(const Job& job, Input& input) {
  ProfileFile profile(input);
  const bool gzip = wants_gzip(job, input) && !job.dry_run;
  const bool text = !gzip && profile.slabs() == nullptr;
  std::optional<Output> output;
  if (job.dry_run) {
    check_destination(job);
  } else {
    if (job.create_directories) create_parent(job.output);
    if (output.emplace(job.output, &input).is_terminal() && !text) {
      throw Error(input.name() + ": binary output is not written to a terminal; redirect it, or use -o FILE");
    }
  }

  if (output && !gzip && !input.gzipped()) output->expect(static_cast<std::uint64_t>(input.status().st_size));

  Symbolication symbols = symbolizer_.run(profile, input.path());
  NameRewriter names(demangler_);
  Tap sink(output ? &*output : nullptr);
  PipelineOptions pipeline{.gzip_level = gzip ? level_ : 0, .threads = &threads_};
  if (SlabFile* slabs = profile.slabs()) {
    rewrite_slabs(*slabs, std::move(symbols.edits), names, sink, pipeline);
  } else {
    pipeline.filter = [&](std::string_view chunk, bool last) { return names.filter(chunk, last); };
    run_pipeline(*json::patch(profile.json(Input::Pass::kLast), std::move(symbols.edits)), sink, pipeline);
  }
  if (job.output == "-" && text && sink.last != '\n') sink.write("\n");

  Outcome outcome{{names.names(), symbols.addresses, std::move(symbols.notes)},
                  false,
                  names.omission().value_or(symbols.warning)};
  if (!profile.summary().symbolicated && outcome.addresses == 0 && names.saw_addresses()) {
    outcome.notes.push_back(symbolizer_.advice(profile.summary(), outcome.names == 0));
  }
  if (!outcome.omission.empty()) outcome.notes.push_back(outcome.omission);
  outcome.written = output && (outcome.changed() || !job.in_place);
  if (outcome.written) output->commit();
  return outcome;
}

RewriteResult rewrite(const std::string& input, const std::string& output, const RewriteOptions& options) {
  return Rewriter(options).run({input, output});
}

}  // namespace profilt
