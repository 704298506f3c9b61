#include "cli/command.h"

namespace profilt::cli {

Commands all_commands() { return {}; }

}  // namespace profilt::cli
