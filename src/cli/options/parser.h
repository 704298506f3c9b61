#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace profilt::cli {

/// Stores `arguments` in the targets of the options. Returns false if they ask for help. Throws UsageError.
bool parse(const Usage& usage, std::vector<std::string> arguments);

/// Throws UsageError, which calls the value `name`, unless `text` is a number in the range.
int parse_number(const std::string& name, const std::string& text, int min, int max);

/// What was given for an option that takes a text, or several.
std::vector<std::string> texts_given(const Option& option);

/// The option's names, one by one.
std::vector<std::string> spellings(const Option& option);

/// The names of all its options, with --help first.
std::vector<std::string> spellings(const Usage& usage);

/// The one of `known` that `word` is probably a slip for, or "".
std::string nearest(const std::string& word, const std::vector<std::string>& known);

/// The place of `value` among `choices`. Throws UsageError, which lists them.
std::size_t choice_of(std::string_view option, const std::string& value,
                      const std::vector<std::string_view>& choices);

}  // namespace profilt::cli
