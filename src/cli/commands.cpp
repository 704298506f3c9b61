#include "cli/command.h"

namespace profilt::cli {

// Each is defined in the file of its name.
std::unique_ptr<Command> rewrite_command();
std::unique_ptr<Command> merge_command();
std::unique_ptr<Command> names_command();
std::unique_ptr<Command> record_command();
std::unique_ptr<Command> serve_command();
std::unique_ptr<Command> info_command();
std::unique_ptr<Command> top_command();
std::unique_ptr<Command> folded_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> import_command();
std::unique_ptr<Command> paths_command();

Commands all_commands() {
  Commands commands;
  for (const auto make : {
           rewrite_command,
           merge_command,
           names_command,
           record_command,
           serve_command,
           info_command,
           top_command,
           folded_command,
           report_command,
           export_command,
           import_command,
           paths_command,
       }) {
    commands.push_back(make());
  }
  return commands;
}

}  // namespace profilt::cli
