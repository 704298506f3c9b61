#include "rewrite/rewriter.h"

#include <fmt/format.h>

#include "format/name_rewriter.h"
#include "format/slabs/slab_packer.h"
#include "import/open_profile.h"
#include "rewrite/fit.h"
#include "rewrite/tasks.h"
#include "stream/pipeline.h"

namespace profilt {
namespace {

/// The table at the start of the container holds every slab's size, so all edits come before any output.
void rename_in_slabs(SlabFile& slabs, NameRewriter& names, Sink& sink, const PipelineOptions& options) {
  json::Patches edits = names.edits(*slabs.skeleton());
  run_pipeline(*slabs.edited(std::move(edits)), sink, options);
}

/// Results bear no mark. One starts when its recording does, and has nothing that the recording lacks.
bool is_result_of(ProfileFile& recording, const std::string& path, ThreadBudget& threads) {
  Input input(path);
  std::optional<ProfileFile> result;
  const auto contents = [&](ProfileFile& profile) {
    return contents_of(Document(profile.text(), profile.summary(), Document::Purpose::kViewing, threads,
                                Document::Stacks::kPassedOver));
  };
  Contents kept;
  try {
    const auto identity = [](const Summary& summary) {
      return std::pair(summary.start_time_ms, summary.source_checksum);
    };
    if (identity(result.emplace(input).summary()) != identity(recording.summary())) return false;
    kept = contents(*result);
  } catch (const BadInput&) {
    return false;
  } catch (const WrongKindOfInput&) {
    return false;
  }
  const Contents all = contents(recording);
  return kept.threads <= all.threads && kept.samples <= all.samples && kept.markers <= all.markers &&
         kept.allocations <= all.allocations;
}

/// Null unless the profile's JSON can be read again at no cost in space.
std::function<SourcePtr()> rereading(ProfileFile& profile) {
  if (profile.slabs() != nullptr || !S_ISREG(profile.input().status().st_mode)) return nullptr;
  return
      [&profile] { return profile.imported_from().empty() ? profile.input().open() : profile.read_once(); };
}

/// Renaming leaves the binary columns unread, and they say which names are in use.
std::size_t addresses_in_use(SlabFile& slabs, const Demangler& demangler) {
  NameRewriter names(demangler);
  names.edits(*slabs.whole());
  return names.addresses_in_use();
}

}  // namespace

std::string why_input_stays(const SelectOptions& select) {
  return select.from_ms || select.to_ms ? "a rerun with --range would cut it again; write elsewhere" : "";
}

Rewriter::Rewriter(const RewriteOptions& options, const OutputGuard& guard, Level level)
    : guard_(guard),
      level_(options.level),
      level_policy_(level),
      edits_(options.select, options.edit),
      driver_(options) {
  if (level_ < 1 || level_ > 9)
    throw Error(fmt::format("the gzip level must be from 1 to 9, not {}", level_));
}

Outcome Rewriter::run(const Job& job, const Progress& progress) {
  Input input(job.input);
  return run(input, job, progress);
}

Outcome Rewriter::run(Input& input, const Job& job, const Progress& progress) {
  JobProgress tracker(size_of(job.input), progress);
  tracker.follow(input);
  return input.reading([&] { return convert(job, input, tracker); });
}

Destination Rewriter::destination_of(const Job& job, ProfileFile& profile) {
  Destination destination{job.output, Audience(profile.input()), &profile.input(),
                          why_input_stays(edits_.selection.options)};
  if (!profile.imported_from().empty()) destination.why_origin_stays = kNeverReplaced;
  if (job.has_default_name)
    destination.is_own_result = [&](const std::string& path) {
      return is_result_of(profile, path, threads());
    };
  return destination;
}

Outcome Rewriter::convert(const Job& job, Input& input, JobProgress& progress) {
  const std::unique_ptr<ProfileFile> opened =
      open_profile(input, {job.found_by_search ? Evidence::kStrong : Evidence::kAny, job.in_place});
  ProfileFile& profile = *opened;
  if (edits_.any()) check_editable(profile.summary());
  JobOutput output(job, guard_, destination_of(job, profile), {input.gzipped(), profile.slabs() != nullptr});
  const Level policy = job.in_place && input.gzipped() ? level_policy_ : Level::kAsGiven;
  const int level = policy == Level::kAsInput ? matching_level(input) : level_;
  const SlabLayout layout = layout_for(std::max(profile.summary().version, edits_.version),
                                       profile.slabs() != nullptr ? profile.slabs()->layout() : SlabLayout());
  const Encoding encoding{output.container().gzipped ? level : 0,
                          output.container().slabs ? &layout : nullptr, &threads(), &progress};

  Outcome outcome;
  if (edits_.any()) {
    write_edited(profile, encoding, output, outcome);
  } else {
    write_renamed(profile, encoding, output, outcome);
  }
  input.check_not_modified();
  // What a scrub removes is asked for, and a file that it passed over would be taken for scrubbed.
  const bool loses =
      !profile.omission().empty() && outcome.omission.find(profile.omission()) != std::string::npos;
  if (output.replaces_input() && loses && !edits_.options.scrub)
    throw BadInput("it is not replaced, since it would lose a part; write elsewhere (" + profile.omission() +
                   ')');
  if (!outcome.omission.empty()) outcome.notes.push_back(outcome.omission);
  outcome.changed |= policy == Level::kRecompress && output.size() < input.size();
  outcome.bytes_after = outcome.bytes_before = input.size();
  if (outcome.changed || !job.in_place) {
    output.commit();
    outcome.bytes_after = output.size();
  }
  return outcome;
}

void Rewriter::write_renamed(ProfileFile& profile, const Encoding& encoding, JobOutput& output,
                             Outcome& outcome) {
  Input& input = profile.input();
  const bool needs_tables = driver_.needs_tables(profile);
  const Summary summary = needs_tables ? profile.summary() : profile.stored_summary();
  std::optional<Document> document;
  if (needs_tables || driver_.demangler().wants_symbols()) {
    encoding.progress->expect(kPassesToCheck + kPassesToLookUp + kPassesToWrite);
    using enum Document::Purpose;
    document.emplace(needs_tables ? profile.text() : profile.stored_text(), summary,
                     summary.needs_conversion() ? kViewing : kWriting, threads(),
                     Document::Stacks::kPassedOver);
  }
  const ResolvedNames resolved =
      document ? driver_.resolve(profile, *document) : ResolvedNames{driver_.demangler()};
  const bool restores = driver_.demangler().wants_symbols() && document->keeps_symbols();
  const bool uses_tables = resolved.symbols.improved > 0 || resolved.naming().lean_sources != nullptr ||
                           (restores && summary.is_fully_known());
  encoding.progress->expect(uses_tables ? kPassesToWrite - 1 : 1);
  auto [json, prepare] =
      uses_tables ? name_profile(*document, resolved.naming(), outcome.changed) : Planned();
  if (restores && !json) {
    json = document->with_strings([&](Strings& strings) {
      outcome.changed |= restore_symbols(strings, resolved.demangler, summary.string_table());
    });
  }
  if (!output.container().gzipped && !input.gzipped() && profile.imported_from().empty())
    output.expect(input.size());
  NameRewriter names(resolved.demangler, {.keeps_symbols = resolved.demangler.keeps_symbols() &&
                                                           (json || output.replaces_input()),
                                          .reopen = rereading(profile)});
  PipelineOptions pipeline{.gzip_level = encoding.gzip_level, .threads = &threads()};
  SlabFile* const slabs = profile.slabs();
  const bool patches_slabs = !json && slabs != nullptr && encoding.slabs != nullptr;
  if (!json && !patches_slabs) json = profile.read_once();
  if (patches_slabs) {
    rename_in_slabs(*slabs, names, output, pipeline);
  } else if (encoding.slabs != nullptr) {
    SlabFile packed(*SlabPacker(*encoding.slabs).pack(*json));
    rename_in_slabs(packed, names, output, pipeline);
  } else {
    pipeline.prepare = prepare;
    names.rewrite(*json, output, pipeline);
  }

  const bool recount = encoding.slabs != nullptr && slabs != nullptr && names.saw_addresses();
  const std::size_t in_use = resolved.symbols.attempted ? 0
                             : recount                  ? addresses_in_use(*slabs, resolved.demangler)
                                                        : names.addresses_in_use();
  outcome.names = names.names();
  account(resolved, {names.saw_addresses(), outcome.names > 0, in_use}, summary, outcome);
  outcome.omit(uses_tables ? profile.omission() : "");
  outcome.omit(names.omission().value_or(""));
  outcome.changed |= outcome.names > 0 || !profile.imported_from().empty();
}

void Rewriter::write_edited(ProfileFile& profile, const Encoding& encoding, JobOutput& output,
                            Outcome& outcome) {
  // Tables that come from the spool do not count as reading the input.
  const double to_write =
      edits_.options.max_size > 0 ? kPassesToFit : kPassesToWrite - (profile.input().gzipped() ? 1 : 0);
  const bool looks_up = driver_.looks_up_symbols(profile);
  encoding.progress->expect(kPassesToCheck + (looks_up ? kPassesToLookUp : 0) + to_write);
  const Document document(profile.text(), profile.summary(), Document::Purpose::kWriting, threads());
  const ResolvedNames resolved = driver_.resolve(profile, document);
  encoding.progress->expect(to_write);
  const EditReport report = write(document, edits_, resolved.naming(), encoding, output, outcome.changed);

  outcome.changed |= edits_.options.max_size > 0 && profile.input().size() > edits_.options.max_size;
  outcome.names = report.names;
  account(resolved, report.remaining_names(resolved.symbols), profile.summary(), outcome);
  outcome.notes.insert(outcome.notes.end(), report.notes.begin(), report.notes.end());
  outcome.omit(profile.omission());
  outcome.edited = true;
  outcome.dropped = contents_of(document) - report.kept;
}

EditReport Rewriter::write(const Document& document, const PassOptions& edits, Naming naming,
                           const Encoding& encoding, JobOutput& output, bool& differs) {
  encoding.progress->set_json_size(document.root().end());
  if (edits.options.max_size > 0) {
    PassOptions within = edits;
    within.options.max_size -= output.adds_newline() && within.options.max_size > 1 ? 1U : 0U;
    const Fitted fitted = fit_profile(document, within, naming, encoding);
    run_pipeline(*fitted.bytes.open(0, fitted.bytes.size()), output, {});
    differs = fitted.differs;
    return fitted.report;
  }
  EditReport report;
  const Validate validate = output.can_be_taken_back() ? Validate::kWhileWriting : Validate::kBeforeWriting;
  encode_edited(document, edits, naming, validate, encoding, output, report, differs);
  return report;
}

void Rewriter::account(const ResolvedNames& resolved, const RemainingNames& remaining_names,
                       const Summary& summary, Outcome& outcome) const {
  const Symbolication& symbols = resolved.symbols;
  outcome.addresses += symbols.improved;
  outcome.unresolved += symbols.unresolved + remaining_names.addresses_in_use;
  outcome.libraries.insert(outcome.libraries.end(), symbols.libraries.begin(), symbols.libraries.end());
  for (std::string& note : driver_.notes(resolved, remaining_names, summary))
    outcome.notes.push_back(std::move(note));
  outcome.omit(symbols.warning);
  if (remaining_names.addresses_in_use > 0)
    outcome.cause = "they were not looked up; " + driver_.advice(summary);
  for (const LibraryAccount& library : symbols.libraries) {
    if (library.unresolved.addresses == 0) continue;
    outcome.cause +=
        fmt::format("{}{}: {}", outcome.cause.empty() ? "" : "; ", library.name, library.cause());
  }
}

RewriteResult rewrite(const std::string& input, const std::string& output, const RewriteOptions& options) {
  return Rewriter(options, OutputGuard()).run({input, output});
}

}  // namespace profilt
