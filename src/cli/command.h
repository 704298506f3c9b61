#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "profilt/error.h"
#include "stream/output_guard.h"

namespace profilt::cli {

/// The command line is wrong, rather than an input: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

struct Number {
  int* value;
  int min;
  int max;
};

/// A row of the option table, from which the parser, `--help`, the man page and the completions are made.
struct Option {
  std::string_view names;  ///< "-o,--output"; empty for a positional argument.
  std::string_view value;  ///< "FILE", "DIR", "N"...; empty for a flag.
  std::string_view help;
  std::variant<bool*, Number, std::string*, std::vector<std::string>*> target;
  bool required = false;
  bool is_input = false;     ///< Its values name files that are read, which the guard then protects.
  std::string_view heading;  ///< In `--help`, options with the same one are listed together.
};

struct Example {
  std::string_view command;
  std::string_view purpose;
};

struct Usage {
  std::string_view name;
  std::string_view synopsis;  ///< What follows the name.
  std::string_view summary;   ///< One line, with no full stop.
  std::vector<Option> options;
  std::vector<Example> examples;
};

class Command {
 public:
  virtual ~Command() = default;

  /// The options point into this object, and the parser fills them in before `run`.
  [[nodiscard]] virtual Usage usage() = 0;

  /// Returns the exit status, or throws Error (status 1) or UsageError (status 2). `guard` knows the inputs
  /// that the options name, and that stdout leads to none of them.
  virtual int run(OutputGuard& guard) = 0;
};

using Commands = std::vector<std::unique_ptr<Command>>;

/// Every command, the default one first.
Commands all_commands();

}  // namespace profilt::cli
