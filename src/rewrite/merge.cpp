// Each input is edited and upgraded by itself into a draft, so only one is open at a time. The drafts are
// joined, and the edits that concern the whole come last.

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "format/upgrade/upgrade.h"
#include "format/writer/profile_writer.h"
#include "passes/merge/merge_profiles.h"
#include "rewrite/drafts.h"
#include "rewrite/rewriter.h"
#include "rewrite/tasks.h"
#include "stream/gzip.h"

namespace profilt {
namespace {

/// An input, which stays open only if it could not be opened again.
struct Opened {
  explicit Opened(const std::string& path)
      : input(path), profile(input.reading([this] {
          auto file = std::make_unique<ProfileFile>(input);
          check_editable(file->summary());
          return file;
        })) {}

  Input input;
  std::unique_ptr<ProfileFile> profile;
};

/// Base names without their extensions, or whole paths where those are alike. Each is one word, and differs.
std::vector<std::string> labels_of(const std::vector<std::string>& paths) {
  std::vector<std::string> labels;
  std::map<std::string, std::set<std::string>> owners;
  for (const std::string& path : paths)
    owners[labels.emplace_back(path == "-" ? "stdin"
                                           : stem_of(std::filesystem::path(path).filename().string()))]
        .insert(path);
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (owners[labels[i]].size() > 1) labels[i] = stem_of(paths[i]);
    std::replace(labels[i].begin(), labels[i].end(), ' ', '_');
    if (const int use = ++uses[labels[i]]; use > 1) labels[i] += '#' + std::to_string(use);
  }
  return labels;
}

mode_t readers_of(const Input& input) {
  return S_ISREG(input.status().st_mode) ? input.status().st_mode & (S_IRGRP | S_IROTH) : 0777;
}

}  // namespace

Outcome Rewriter::merge(const std::vector<std::string>& inputs, const Job& job) {
  Edits each = edits_;
  each.options.merge_threads = each.options.scrub = false;
  each.redact.clear();
  each.may_keep_nothing = true;
  each.version = kUpgradedVersion;
  std::vector<std::shared_ptr<Opened>> pipes;
  std::shared_ptr<Opened> most_private;
  SlabLayout layout;
  for (const std::string& path : inputs) {
    const auto opened = std::make_shared<Opened>(path);
    each.version = common_version(each.version, opened->profile->summary());
    if (const SlabFile* slabs = opened->profile->slabs()) layout = slabs->layout();
    if (!most_private || readers_of(opened->input) < readers_of(most_private->input)) most_private = opened;
    pipes.push_back(path == "-" || !S_ISREG(opened->input.status().st_mode) ? opened : nullptr);
  }
  const bool slabs = has_extension(job.output, ".jslb") || has_extension(job.output, ".jslb.gz");
  JobOutput output(job, most_private->input, slabs);

  Outcome outcome;
  Drafts drafts(threads_);
  std::vector<MergedInput> merged;
  Contents before;
  std::string contents;
  for (const std::string& label : labels_of(inputs)) {
    const auto opened = pipes[merged.size()] ? std::move(pipes[merged.size()])
                                             : std::make_shared<Opened>(inputs[merged.size()]);
    Input& input = opened->input;
    input.reading([&] {
      const Document document(opened->profile->text(), opened->profile->summary(),
                              Document::Purpose::kWriting, threads_);
      const Findings findings = find(document, input);
      EditReport report;
      merged.push_back(
          {label, &drafts.add(*edit_profile(document, each, findings.naming(demangler_), report).json)});
      input.check_not_modified();
      if (report.kept.samples == 0 && contents.empty())
        contents = input.name() + ": " + describe_contents(document);

      const std::size_t earlier = outcome.notes.size();
      account(findings, report.leftovers(findings.symbols), document.summary(), outcome);
      outcome.notes.insert(outcome.notes.end(), report.notes.begin(), report.notes.end());
      for (std::string& note : std::span(outcome.notes).subspan(earlier)) note.insert(0, input.name() + ": ");
      outcome.names += report.names;
      outcome.bytes_before += input.size();
      before += contents_of(document);
    });
  }
  std::erase_if(merged, [](const MergedInput& input) { return input.document->thread_count() == 0; });
  const auto has_samples = [](const MergedInput& input) { return contents_of(*input.document).samples > 0; };
  if (!edits_.selection.is_everything() && std::none_of(merged.begin(), merged.end(), has_samples)) {
    throw Error("the selection leaves no sample in any input; " + contents);
  }

  const Document& joined = drafts.add(*write_profile(merge_profiles(merged, outcome.notes)));
  Edits whole({}, {.merge_threads = edits_.options.merge_threads,
                   .scrub = edits_.options.scrub,
                   .redact = edits_.options.redact,
                   .max_size = edits_.options.max_size});
  whole.merge_processes = whole.options.merge_threads;
  const EditReport report =
      write(joined, whole, {}, {output.gzipped() ? level_ : 0, slabs ? &layout : nullptr, &threads_}, output,
            outcome.changed);
  output.commit();
  outcome.notes.insert(outcome.notes.end(), report.notes.begin(), report.notes.end());
  if (!outcome.omission.empty()) outcome.notes.push_back(outcome.omission);
  outcome.changed = outcome.edited = true;
  outcome.bytes_after = output.size();
  outcome.dropped = before - report.kept;
  return outcome;
}

}  // namespace profilt
