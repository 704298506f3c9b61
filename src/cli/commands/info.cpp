#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "cli/info_text.h"
#include "cli/options/view_flags.h"
#include "import/open_profile.h"
#include "rewrite/tasks.h"

namespace profilt::cli {
namespace {

namespace fs = std::filesystem;

/// All below it that may be profiles, in order.
std::set<std::string> files_below(const std::string& directory) {
  std::set<std::string> files;
  std::error_code error;
  fs::recursive_directory_iterator next(directory, fs::directory_options::skip_permission_denied, error);
  for (; next != fs::recursive_directory_iterator(); next.increment(error)) {
    const std::string name = next->path().filename();
    if (name.starts_with('.')) {
      next.disable_recursion_pending();
    } else if (std::error_code unknown; next->is_regular_file(unknown) && !name.ends_with(".syms.json")) {
      files.insert(next->path());
    }
  }
  if (error) throw Error(directory + ": cannot search: " + error.message());
  return files;
}

class Info final : public Command {
 public:
  Usage usage() override {
    std::vector<Option> reading = view_.options();
    std::erase_if(reading,
                  [](const Option& option) { return option.names.empty() || option.heading == "Sharing"; });
    return {
        "info",
        "INPUT... [--json]",
        "Say what a file is, what is in it, what makes it large, and when it was busy",
        join({{{"", "INPUT", "Files in any format, or directories of them; - is stdin", &inputs_, true, true},
               {"--json", "", "Print a line of JSON for each input", &json_}},
              reading}),
        {{"profilt info profile.json.gz", "Find the --range or the --drop-markers that you need"},
         {"profilt info profile.json.gz --focus parse", "See when a function ran"},
         {"profilt info runs", "List the profiles in a directory"}}};
  }

  int run(OutputGuard& guard) override {
    reading_ = &view_.resolve();
    if (std::ranges::count(inputs_, "-") > 1) throw UsageError("stdin can be read only once");
    is_list_ = inputs_.size() > 1 || is_directory_of_runs(inputs_.front());
    for (const std::string& path : inputs_) {
      trying([&] {
        if (!is_directory_of_runs(path)) return show(path, Evidence::kAny, guard);
        const std::size_t before = shown_ + failed_;
        for (const std::string& file : files_below(path))
          trying([&] { show(file, Evidence::kStrong, guard); });
        if (shown_ + failed_ == before) throw Error(path + ": no profile is in it");
      });
    }
    return failed_ > 0 ? 1 : 0;
  }

 private:
  /// One bad input does not stop the rest.
  template <typename Work>
  void trying(Work work) {
    try {
      work();
    } catch (const ClosedPipe&) {
      throw;
    } catch (const WouldReplaceInput&) {
      throw;
    } catch (const Error& error) {
      complain(error.what());
      ++failed_;
    }
  }

  /// Null for a file that a search found, and that neither is a profile nor is named as one.
  static std::unique_ptr<ProfileFile> open(Input& input, Evidence evidence) try {
    return open_profile(input, {evidence});
  } catch (const WrongKindOfInput&) {
    if (evidence == Evidence::kAny) throw;
    return nullptr;
  } catch (const BadInput&) {
    if (evidence == Evidence::kAny || stem_of(input.path()) != input.path()) throw;
    return nullptr;
  }

  void show(const std::string& path, Evidence evidence, OutputGuard& guard) {
    Input input(path);
    const std::unique_ptr<ProfileFile> profile = input.reading([&] { return open(input, evidence); });
    if (!profile) return;
    guard.add_input(path);
    guard.check_redirection(STDOUT_FILENO);
    const Screen screen = json_ ? Screen() : Screen::of(STDOUT_FILENO);
    const Overview overview =
        input.reading([&] { return survey_profile(*profile, *reading_, timeline_room(screen)); });
    if (json_) {
      print(to_json(overview));
    } else if (is_list_) {
      print((shown_ == 0 ? overview_heading() : "") + overview_line(overview));
    } else {
      for (const std::string& note : overview.notes) say(note);
      print(overview_screen(overview, screen));
    }
    ++shown_;
  }

  std::vector<std::string> inputs_;
  bool json_ = false;
  ViewFlags view_;

  const ViewOptions* reading_ = nullptr;
  bool is_list_ = false;
  std::size_t shown_ = 0;
  std::size_t failed_ = 0;
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<Info>(); }

}  // namespace profilt::cli
