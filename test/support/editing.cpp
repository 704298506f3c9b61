#include "support/editing.h"

#include <stdexcept>

#include "support/raw_layouts.h"

namespace profilt::test {

using nlohmann::json;

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

json top_of(const std::string& path, const Arguments& flags) {
  const Outcome outcome = run_profilt(Arguments{"top", path, "--json", "--limit", "0"} + flags);
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return json::parse(outcome.out);
}

Edited::Edited(const json& profile, const Arguments& flags, const std::string& output_name)
    : input(dir.write("in.json", profile.dump())),
      output(dir / output_name),
      outcome(run_profilt(Arguments{input, "-o", output} + flags)) {}

json Edited::profile() const {
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return read_any_container(output);
}

std::string difference(const json& expected, const json& actual) {
  return json::diff(expected, actual).dump().substr(0, 600);
}

}  // namespace profilt::test
