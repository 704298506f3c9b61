// Each input is edited and upgraded by itself into a draft, so only one is open at a time. The drafts are
// joined, and the edits that concern the whole come last.

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "format/merge/merge_profiles.h"
#include "format/slabs/slab_packer.h"
#include "format/upgrade/upgrade.h"
#include "format/writer/profile_writer.h"
#include "import/open_profile.h"
#include "rewrite/drafts.h"
#include "rewrite/rewriter.h"
#include "rewrite/tasks.h"

namespace profilt {
namespace {

/// An input, which stays open only if it could not be opened again, or would be imported again.
struct Opened {
  explicit Opened(const std::string& path)
      : input(path), profile(input.reading([this] {
          auto file = open_profile(input);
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

/// What a first look at every input shows.
class Overview {
 public:
  explicit Overview(const std::vector<std::string>& paths) : paths_(paths) {
    for (const std::string& path : paths) {
      const auto opened = std::make_shared<Opened>(path);
      version = common_version(version, opened->profile->summary());
      if (const SlabFile* slabs = opened->profile->slabs()) layout = slabs->layout();
      audience = audience.with(opened->input);
      size += size_of(path);

      statuses_.push_back(opened->input.status());
      const bool stays_open =
          path == "-" || !S_ISREG(statuses_.back().st_mode) || !opened->profile->imported_from().empty();
      open_.push_back(stays_open ? opened : nullptr);
    }
  }

  /// Once for each input.
  std::shared_ptr<Opened> reopen(std::size_t number) {
    if (open_[number]) return std::move(open_[number]);
    auto opened = std::make_shared<Opened>(paths_[number]);
    if (!same_contents(opened->input.status(), statuses_[number]))
      throw Error(paths_[number] + ": " + ChangedInput().what());
    return opened;
  }

  int version = kUpgradedVersion;
  SlabLayout layout;
  Audience audience;
  std::uint64_t size = 0;

 private:
  const std::vector<std::string>& paths_;
  std::vector<struct stat> statuses_;
  std::vector<std::shared_ptr<Opened>> open_;
};

/// The edits for each input by itself.
PassOptions edits_of_each(PassOptions edits, int version) {
  edits.options.merge_threads = false;
  edits.scrub = {};
  edits.may_keep_nothing = true;
  edits.version = version;
  return edits;
}

PassOptions edits_of_whole(const EditOptions& options) {
  PassOptions whole({}, {.merge_threads = options.merge_threads,
                         .scrub = options.scrub,
                         .redact = options.redact,
                         .max_size = options.max_size,
                         .scrub_keep = options.scrub_keep});
  whole.merge_processes = options.merge_threads;
  return whole;
}

bool finds_anything(const Selection& selection, const Document& selected) {
  for (Row number = 0; number < selected.thread_count(); ++number) {
    if (selection.finds_anything_in(selected.thread_alone(number))) return true;
  }
  return false;
}

}  // namespace

Outcome Rewriter::merge(const std::vector<std::string>& inputs, const Job& job, const Progress& progress) {
  Overview overview(inputs);
  const PassOptions each = edits_of_each(edits_, overview.version);
  JobOutput output(job, guard_, {job.output, overview.audience}, {});
  JobProgress tracker(overview.size, progress);
  const double to_write = edits_.options.max_size > 0 ? kPassesToFit : 1;
  tracker.expect(kPassesToCheck + kPassesToWrite + to_write);

  Outcome outcome;
  Drafts drafts(threads());
  std::vector<MergedInput> merged;
  Contents before;
  bool found = edits_.selection.is_everything();
  std::string contents;
  for (const std::string& label : labels_of(inputs)) {
    const auto opened = overview.reopen(merged.size());
    Input& input = opened->input;
    tracker.follow(input);
    input.reading([&] {
      const Document document(opened->profile->text(), opened->profile->summary(),
                              Document::Purpose::kWriting, threads());
      const ResolvedNames resolved = driver_.resolve(*opened->profile, document);
      EditReport report;
      merged.push_back({label, &drafts.add(*edit_profile(document, each, resolved.naming(), report).json)});
      input.check_not_modified();
      found |= finds_anything(edits_.selection, *merged.back().document);
      if (!found && contents.empty()) contents = input.name() + ": " + describe_contents(document);

      const std::size_t earlier = outcome.notes.size();
      account(resolved, report.remaining_names(resolved.symbols), document.summary(), outcome);
      outcome.notes.insert(outcome.notes.end(), report.notes.begin(), report.notes.end());
      for (std::string& note : std::span(outcome.notes).subspan(earlier)) note.insert(0, input.name() + ": ");
      if (const std::string omission = opened->profile->omission(); !omission.empty())
        outcome.omit(input.name() + ": " + omission);
      outcome.names += report.names;
      outcome.bytes_before += input.size();
      before += contents_of(document);
    });
  }
  std::erase_if(merged, [](const MergedInput& input) { return input.document->thread_count() == 0; });
  if (!found) throw Error("the selection leaves no sample in any input; " + contents);

  const Document& joined = drafts.add(*write_profile(merge_profiles(merged, outcome.notes)));
  tracker.expect(to_write);
  const SlabLayout layout = layout_for(overview.version, overview.layout);
  const Encoding encoding{output.container().gzipped ? level_ : 0,
                          output.container().slabs ? &layout : nullptr, &threads(), &tracker};
  const EditReport report =
      write(joined, edits_of_whole(edits_.options), {}, encoding, output, outcome.changed);
  output.commit();
  outcome.notes.insert(outcome.notes.end(), report.notes.begin(), report.notes.end());
  if (!outcome.omission.empty()) outcome.notes.push_back(outcome.omission);
  outcome.changed = outcome.edited = true;
  outcome.bytes_after = output.size();
  outcome.dropped = before - report.kept;
  return outcome;
}

}  // namespace profilt
