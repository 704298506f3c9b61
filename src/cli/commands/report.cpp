#include <climits>
#include <filesystem>

#include "cli/options/parser.h"
#include "cli/options/view_flags.h"
#include "cli/terminal.h"
#include "model/load.h"
#include "views/html/site.h"

namespace profilt::cli {
namespace {

namespace fs = std::filesystem;

class Report final : public Command {
 public:
  Usage usage() override {
    return {
        "report",
        "INPUT -o DIR [--source-dir DIR]...",
        "Write HTML pages: functions, flame graph and heat-coloured sources",
        join({{{"-o,--output", "DIR", "Write the pages here", &site_.directory, true},
               {"--files", "REGEX|N", "Make pages only for matching files, or for the N costliest", &files_}},
              view_.options()}),
        {{"profilt report profile.json.gz -o report --source-dir src", "Then open report/index.html"},
         {"gprof -l -L ./a.out | profilt report - -o report", "Colour the sources by gprof's line times"}}};
  }

  int run() override {
    if (site_.directory.empty() || site_.directory == "-") throw UsageError("-o takes a directory");
    choose_files();
    Input input = view_.open();
    site_.source_directories = shown_directories(view_.sources());
    site_.title = fs::path(input.name()).filename();
    site_.filters = view_.describe_filters();
    if (const Importer* importer = find_importer(input); importer != nullptr && importer->is_text) {
      site_.original = read_contents(input);
    }

    std::vector<std::string> notes;
    Model model = view_.load(input, Need::kRuntimeCosts).model;
    if (model.start_time_ms <= 0 && S_ISREG(input.status().st_mode)) {
      constexpr double kTimeToCopyTogether = 60;
      model.start_time_ms =
          1e3 * (static_cast<double>(modified(input.status()).tv_sec) + kTimeToCopyTogether);
    }
    write_site(model, site_, notes);
    for (const std::string& note : notes) say(note);
    say("Wrote " + (fs::path(site_.directory) / "index.html").string());
    return 0;
  }

 private:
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
  std::vector<std::string> files_;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace profilt::cli
