#include "cli/command.h"

namespace profilt::cli {

// Each is defined in the file of its name.
std::unique_ptr<Command> rewrite_command();
std::unique_ptr<Command> names_command();
std::unique_ptr<Command> record_command();
std::unique_ptr<Command> serve_command();

Commands all_commands() {
  Commands commands;
  for (const auto make : {
           rewrite_command,
           names_command,
           record_command,
           serve_command,
       }) {
    commands.push_back(make());
  }
  return commands;
}

}  // namespace profilt::cli
