#include "support/real_viewer.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>
#include <stdexcept>

#include "support/editing.h"
#include "support/program.h"
#include "support/raw_layouts.h"

namespace profilt::test {

using nlohmann::json;

std::string ascii_only(const std::string& name) {
  std::string text;
  for (const char c : name) {
    const bool ascii = static_cast<unsigned char>(c) < 0x80;
    if (ascii || !text.ends_with('?')) text += ascii ? c : '?';
  }
  return text;
}

std::ostream& operator<<(std::ostream& out, const ViewerFunction& function) {
  return out << function.name << " (" << function.lib << ") " << function.self << '/' << function.total;
}

std::vector<ViewerFunction> as_in_viewer(const json& top) {
  std::vector<ViewerFunction> functions;
  for (const json& row : top["functions"]) {
    functions.push_back(
        {ascii_only(row["name"]), row["lib"].is_null() ? "" : row["lib"], row["self"], row["total"]});
  }
  std::sort(functions.begin(), functions.end());
  return functions;
}

std::vector<ViewerFunction> viewer_top(const std::string& path) {
  const Outcome outcome = run({"bash", corpus("tools/viewer-top.sh"), path, "0"});
  if (outcome.status != 0) throw std::runtime_error("the viewer did not load " + path + ": " + outcome.err);
  return as_in_viewer({{"functions", json::parse(outcome.out)}});
}

// `profiler-cli load` would give its daemon only half a second to start.
Viewer::Viewer(const std::string& profile, const std::string& symbol_server)
    : symbol_server_(symbol_server), daemon_(command({"--daemon", profile})) {
  output_of({"timeout", "60", "sh", "-c", R"(until grep -qs 'loaded successfully' "$0"; do sleep 0.1; done)",
             session_ / "v.log"});
}

std::string Viewer::ask(const Arguments& arguments) const { return output_of(command(arguments)); }

Arguments Viewer::command(const Arguments& arguments) const {
  const Arguments env{"env", "-u",         "HTTP_PROXY",
                      "-u",  "http_proxy", "PROFILER_CLI_SESSION_DIR=" + session_.path()};
  return env +
         (symbol_server_.empty()
              ? Arguments{"PROFILER_CLI_NO_SYMBOLICATE=1", "profiler-cli"} + arguments
              : Arguments{"profiler-cli"} + arguments + Arguments{"--symbol-server", symbol_server_}) +
         Arguments{"--session", "v"};
}

std::string reference_faults(const std::string& path, bool compact) {
  const TempDir dir;
  const bool slabs = read_unzipped(path).starts_with("\xdc\xdfJSLB");
  std::vector<std::string> command{
      "python3", corpus("edit/check_references.py"),
      slabs ? dir.write("expanded.json", read_any_container(path).dump()) : path};
  if (compact) command.emplace_back("--compact");
  const Outcome outcome = run(command);
  return outcome.status == 0 ? "" : "faults:\n" + outcome.out + outcome.err;
}

}  // namespace profilt::test
