// The only file that knows CLI11.

#include "cli/options/parser.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <sstream>
#include <utility>

namespace profilt::cli {
namespace {

std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t best =
          std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

CLI::Option* add(CLI::App& app, const Option& option) {
  const std::string names(option.names);
  if (const auto* flag = std::get_if<bool*>(&option.target)) return app.add_flag(names, **flag);
  if (const auto* number = std::get_if<Number>(&option.target)) {
    // CLI11's own conversion would read 010 as eight.
    return app.add_option_function<std::string>(names, [number = *number, names](const std::string& text) {
      *number.value = parse_number(names.substr(names.rfind(',') + 1), text, number.min, number.max);
    });
  }
  if (const auto* text = std::get_if<std::string*>(&option.target)) {
    // An unset shell variable must not be taken for an absent option.
    return app.add_option(names, **text)->check([](const std::string& value) {
      return value.empty() ? "the value is empty" : "";
    });
  }
  // Through a plain callback, because CLI11's own conversion splits a value such as "[a,b]".
  auto* list = std::get<std::vector<std::string>*>(option.target);
  CLI::Option* added = app.add_option(names, [list](const CLI::results_t& values) {
    *list = values;
    return true;
  });
  return added->take_all()->allow_extra_args(false);
}

[[noreturn]] void reject(const Usage& usage, const std::string& argument) {
  const std::string guess = nearest(argument.substr(0, argument.find('=')), spellings(usage));
  if (!guess.empty()) throw UsageError(fmt::format("unknown option {} (did you mean {}?)", argument, guess));
  const bool runs_a_command = usage.synopsis.find(" -- ") != std::string_view::npos;
  throw UsageError(fmt::format("unknown option {}{}", argument,
                               runs_a_command ? " (put -- before a command that has options)" : ""));
}

void reject_options(const Usage& usage, const std::vector<std::string>& remaining_names) {
  for (const std::string& word : remaining_names) {
    if (word.size() > 1 && word.front() == '-') reject(usage, word);
  }
}

/// A later setting overrides an earlier one, as aliases need. But a second file or range reads as one more.
void reject_repeats(const Usage& usage, const CLI::App& app) {
  constexpr std::array<std::string_view, 4> kNotSettings{"FILE", "DIR", "OLD", "FROM..TO"};
  for (const Option& option : usage.options) {
    if (option.names.empty() || !std::holds_alternative<std::string*>(option.target)) continue;
    const std::string name = spellings(option).front();
    if (std::ranges::count(kNotSettings, option.value) > 0 && app.count(name) > 1)
      throw UsageError(name + " can be given only once");
  }
}

/// Positional arguments are shared out here: CLI11 would read "[a,b]" as two.
void assign_positionals(const Usage& usage, const std::vector<std::string>& words) {
  auto next = words.begin();
  for (const Option& option : usage.options) {
    if (!option.names.empty()) continue;
    if (next == words.end() && option.required) throw UsageError(std::string(option.value) + " is missing");
    if (const auto* list = std::get_if<std::vector<std::string>*>(&option.target)) {
      (*list)->assign(std::exchange(next, words.end()), words.end());
    } else if (next != words.end()) {
      *std::get<std::string*>(option.target) = *next++;
    }
  }
  if (next != words.end()) throw UsageError("one argument too many: " + *next);
}

}  // namespace

bool parse(const Usage& usage, std::vector<std::string> arguments) {
  CLI::App app;
  app.allow_extras();
  app.option_defaults()->take_last();
  for (const Option& option : usage.options) {
    if (!option.names.empty()) add(app, option)->required(option.required);
  }
  const auto separator = std::find(arguments.begin(), arguments.end(), "--");
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(separator), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return false;
  } catch (const CLI::ParseError& error) {
    reject_options(usage, app.remaining());  // A slip may be why a required option is missing.
    throw UsageError(error.what());
  }
  std::vector<std::string> words = app.remaining();
  reject_options(usage, words);
  reject_repeats(usage, app);
  if (separator != arguments.end()) words.insert(words.end(), separator + 1, arguments.end());
  assign_positionals(usage, words);
  return true;
}

int parse_number(const std::string& name, const std::string& text, int min, int max) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < min || value > max) {
    throw UsageError(fmt::format("{} takes a whole number from {} to {}, not '{}'", name, min, max, text));
  }
  return value;
}

std::string nearest(const std::string& word, const std::vector<std::string>& known) {
  std::string best;
  std::size_t least = std::min<std::size_t>(word.size(), 3);
  for (const std::string& candidate : known) {
    if (const std::size_t distance = edit_distance(word, candidate);
        distance < least && candidate.size() > 2) {
      best = candidate;
      least = distance;
    }
  }
  return best;
}

std::vector<std::string> texts_given(const Option& option) {
  if (const auto* list = std::get_if<std::vector<std::string>*>(&option.target)) return **list;
  const auto* text = std::get_if<std::string*>(&option.target);
  return text != nullptr && !(*text)->empty() ? std::vector{**text} : std::vector<std::string>();
}

std::vector<std::string> spellings(const Option& option) {
  std::vector<std::string> names;
  std::istringstream list{std::string(option.names)};
  for (std::string name; std::getline(list, name, ',');) names.push_back(name);
  return names;
}

std::vector<std::string> spellings(const Usage& usage) {
  std::vector<std::string> names{"--help"};
  for (const Option& option : usage.options) {
    for (std::string& name : spellings(option)) names.push_back(std::move(name));
  }
  return names;
}

std::size_t choice_of(std::string_view option, const std::string& value,
                      const std::vector<std::string_view>& choices) {
  const auto found = std::find(choices.begin(), choices.end(), value);
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  throw UsageError(fmt::format("{} takes {} or {}, not '{}'", option,
                               fmt::join(choices.begin(), choices.end() - 1, ", "), choices.back(), value));
}

}  // namespace profilt::cli
