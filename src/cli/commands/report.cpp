#include <algorithm>
#include <climits>
#include <filesystem>

#include "cli/comparison.h"
#include "cli/options/parser.h"
#include "cli/options/view_flags.h"
#include "cli/terminal.h"
#include "import/open_profile.h"
#include "model/cut_off.h"
#include "views/html/site.h"

namespace profilt::cli {
namespace {

namespace fs = std::filesystem;

std::string title_of(const std::string& path, const Input& input) {
  return is_directory_of_runs(path) ? fs::canonical(path).filename() : fs::path(input.name()).filename();
}

/// Namesakes gain the folders that the user typed, until they differ.
void tell_apart(std::string& title, const fs::path& path, std::string& other_title, const fs::path& other) {
  const auto folders_of = [](const fs::path& whole) {
    const fs::path folder = (whole / "").lexically_normal().parent_path().parent_path();
    return std::vector<fs::path>(folder.begin(), folder.end());
  };
  std::vector<fs::path> folders = folders_of(path);
  std::vector<fs::path> other_folders = folders_of(other);
  if (folders == other_folders) return;
  const auto lengthen = [](std::string& text, std::vector<fs::path>& left) {
    if (left.empty()) return;
    text = left.back() / text;
    left.pop_back();
  };
  while (title == other_title) {
    lengthen(title, folders);
    lengthen(other_title, other_folders);
  }
}

class Report final : public Command {
 public:
  Usage usage() override {
    return {
        "report",
        "INPUT -o DIR [--base OLD] [--source-dir DIR]...",
        "Write HTML pages: flame graph, callers and callees, and heat-coloured sources",
        join({{{"-o,--output", "DIR", "Write the pages here", &site_.directory, true},
               {"--base", "OLD", "Show what changed since this profile, or directory of runs", &base_, false,
                true},
               {"--files", "REGEX|N", "Make pages only for matching files, or for the N costliest", &files_}},
              view_.options()}),
        {{"profilt report profile.json.gz -o report --source-dir src", "Then open report/index.html"},
         {"profilt report new.json.gz --base old.json.gz -o report", "See what got slower or faster"},
         {"gprof -l -L ./a.out | profilt report - -o report", "Colour the sources by gprof's line times"}}};
  }

  int run(OutputGuard& guard) override {
    if (site_.directory.empty() || site_.directory == "-") throw UsageError("-o takes a directory");
    site_.guard = &guard;
    choose_files();
    std::optional<Runs> runs;
    if (!base_.empty()) runs = view_.open_runs(base_, guard);
    std::shared_ptr<Input> input(runs ? nullptr : new Input(view_.open()));
    TextScrubber& scrubber = view_.scrub_texts_later();
    site_.source_directories = shown_directories(view_.sources());
    site_.filters = view_.flags().describe_filters();
    const bool in_time = runs && runs->has_directory() && count_runs(*runs);
    if (runs) input = runs->median_run(Side::kNew);
    Model model = load(*input);
    if (runs) load_base(*runs, *input, model, in_time);
    if (runs && !scrubber.options().scrub) tell_apart(site_.title, view_.path(), site_.base_title, base_);

    std::vector<std::string> notes;
    write_site(model, site_, scrubber, notes);
    for (const std::string& note : notes) say(note);
    for (const std::string& note : scrubber.notes()) say(note);
    say("Wrote " + (fs::path(site_.directory) / "index.html").string());
    return 0;
  }

 private:
  /// Keeps its warnings for the page.
  Model read(Input& input, ExtraData need, const std::string& side) {
    ViewData loaded = view_.load(input, need);
    for (const std::string& note : loaded.notes) site_.warnings.push_back({side, note});
    if (const std::string kept = note_on_filters(loaded);
        !kept.empty() && (loaded.weight_after > 0 || !side.empty()))
      site_.warnings.push_back({side, kept});
    if (loaded.is_wall_time)
      site_.warnings.push_back(
          {side, "Lean's trace alone is in wall time, which counts waiting and its own cost"});
    gather_cut_off(loaded.model);
    return std::move(loaded.model);
  }

  Model load(Input& input) {
    site_.title = title_of(view_.path(), input);
    site_.audience = site_.audience.with(input);
    if (input.reading([&] { return foreign_format_of(input); }) == "gprof") site_.original = input.contents();
    Model model = base_.empty() ? read(input, ExtraData::kRuntimeCosts, "")
                                : read(input, ExtraData::kDeclarations, "New");
    assume_start_time(model, input);
    return model;
  }

  /// Returns whether they are compared in time.
  bool count_runs(Runs& runs) {
    std::vector<Changes> counters(kGroupings.begin(), kGroupings.end());
    const bool in_time = runs.count(
        [this](Input& input, const Counter& count) {
          return view_.load(input, ExtraData::kDeclarations, count);
        },
        counters);
    site_.audience = runs.audience();
    for (std::size_t i = 0; i < counters.size(); ++i) {
      Ranking ranking = counters[i].rank(in_time);
      if (ranking.comparison && ranking.comparison->is_repeated())
        site_.medians.emplace(kGroupings.at(i),
                              Medians{std::move(counters[i].pairing()), std::move(ranking)});
    }
    return in_time;
  }

  void load_base(const Runs& runs, const Input& input, Model& model, bool in_time) {
    const std::shared_ptr<Input> base_input = runs.median_run(Side::kBase);
    Model& base = site_.base.emplace(read(*base_input, ExtraData::kDeclarations, "Base"));
    std::array measures{Measure(*base_input, base), Measure(input, model)};
    if (!runs.has_directory()) in_time = check_comparable(measures);
    measures[0].name = "the base";
    measures[1].name = "the new profile";
    if (const std::string note = note_on_rates(measures); !note.empty()) site_.warnings.push_back({"", note});
    if (in_time) {
      count_as_time(base);
      count_as_time(model);
    }
    site_.base_title = title_of(base_, *base_input);
    site_.audience = site_.audience.with(*base_input);
  }

  void choose_files() {
    std::vector<std::string> expressions;
    for (const std::string& choice : files_) {
      if (choice.find_first_not_of("0123456789") == std::string::npos) {
        site_.max_pages = static_cast<std::size_t>(parse_number("--files", choice, 0, INT_MAX));
      } else {
        expressions.push_back(choice);
      }
    }
    site_.files = as_usage([&] { return compile_patterns("--files", expressions); });
  }

  ViewFlags view_;
  SiteOptions site_;
  std::string base_;
  std::vector<std::string> files_;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace profilt::cli
