#include "cli/options/view_flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/options/parser.h"
#include "cli/short_name.h"
#include "cli/terminal.h"
#include "os/heap.h"
#include "passes/scrub/text_scrubber.h"
#include "views/figures.h"
#include "views/top.h"

namespace profilt::cli {

std::string note_on_filters(const ViewData& loaded) {
  const std::string& unit = loaded.model.unit;
  const std::string kept = rounded(loaded.weight_after, unit);
  const std::string all = rounded(loaded.weight_before, unit);
  if (kept == all) return "";
  return fmt::format("the filters keep {} of {} {} ({})", kept, all, unit,
                     percent(loaded.weight_after, loaded.weight_before));
}

void assume_start_time(Model& model, const Input& input) {
  constexpr double kTimeToCopyTogether = 60;
  if (model.start_time_ms <= 0 && S_ISREG(input.status().st_mode))
    model.start_time_ms = 1e3 * (static_cast<double>(modified(input.status()).tv_sec) + kTimeToCopyTogether);
}

std::vector<Option> ViewFlags::options() {
  return join(
      {{{"", "INPUT", "A profile, perf.data, folded stacks, gprof's output or llvmprof.out; - is stdin",
         &path_, true, true},
        {"--weight", "KIND", "Count samples, cpu time or allocations", &weight_},
        flags_.jobs(),
        quiet_option()},
       flags_.for_viewing()});
}

const ViewOptions& ViewFlags::resolve() {
  const RewriteOptions options = flags_.resolve();
  reading_ = {std::make_shared<Driver>(options), PassOptions(options.select, options.edit)};
  reading_.edits.text_scrubber = std::make_shared<TextScrubber>(reading_.edits.scrub);
  constexpr std::array kWeights{Weight::kSamples, Weight::kCpu, Weight::kAllocations};
  if (!weight_.empty())
    reading_.weight = kWeights.at(choice_of("--weight", weight_, {"samples", "cpu", "allocations"}));
  return reading_;
}

Input ViewFlags::open() {
  resolve();
  if (is_directory_of_runs(path_))
    throw Error(path_ + ": is a directory; name a file in it, or compare its runs with top or report --base");
  return Input(path_);
}

TextScrubber& ViewFlags::scrub_texts_later() {
  reading_.edits.scrubs_texts_later = true;
  return *reading_.edits.text_scrubber;
}

Runs ViewFlags::open_runs(const std::string& base, OutputGuard& guard) {
  resolve();
  reading_.is_compared = true;
  return {base, path_, guard};
}

ViewData ViewFlags::load(Input& input, ExtraData need, const Counter& count) {
  ViewData loaded = read_profile(input, reading_, need, count);
  if (!count) trim_heap();
  std::vector<std::string> notes = loaded.notes;
  const Selection& selection = reading_.edits.selection;
  if (!loaded.contents.empty()) {
    notes.push_back(input.name() + ": the selection leaves no sample; " + loaded.contents);
    const bool goes_by_function =
        selection.focus.size() + selection.ignore.size() + selection.hide.size() > 0;
    if (const std::string names = goes_by_function ? hottest(input, Grouping::kFunction, false) : "";
        !names.empty())
      notes.push_back(input.name() + ": its hottest functions are " + names);
  }
  if (const std::string kept = note_on_filters(loaded); !kept.empty())
    notes.push_back(input.name() + ": " + kept);
  for (const std::string& note : notes) {
    if (!said_.contains(note)) say(note);
  }
  said_.insert(notes.begin(), notes.end());
  return loaded;
}

std::string ViewFlags::hottest(Input& input, Grouping grouping, bool filtered) const {
  constexpr std::size_t kListed = 5;
  constexpr std::size_t kWidth = 60;
  ViewOptions reading = reading_;
  Selection& selection = reading.edits.selection;
  if (!filtered) selection.focus = selection.ignore = selection.hide = {};
  const Ranking ranking = rank_functions(
      [&](const Counter& count) { return read_profile(input, reading, ExtraData::kDeclarations, count); },
      grouping);
  std::vector<std::string> names;
  for (const Ranking::Row& row : at_most(kListed, ranking.rows))
    names.push_back(short_name(printable(row.function.name), kWidth));
  if (ranking.rows.size() > kListed)
    names.push_back(fmt::format("and {} more", ranking.rows.size() - kListed));
  return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace profilt::cli
