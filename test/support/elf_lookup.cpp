#include "support/elf_lookup.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "support/program.h"

namespace profilt::test {

Library library_at(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  // The pair of ids is one that samply wrote.
  return {name,
          path,
          name,
          path,
          "8CA174D54BD7170DABF4BD7C4D474A9F0",
          "d574a18cd74b0d17abf4bd7c4d474a9f9fa06b03"};
}

std::string Answer::at(Address address) const {
  std::string text;
  const auto symbol = symbols.find(address);
  if (symbol == symbols.end()) return text;
  for (const Symbol::Call& call : symbol->second.calls) {
    text +=
        (text.empty() ? "" : " > ") + call.function + (call.line != 0 ? fmt::format(":{}", call.line) : "");
  }
  return text;
}

Answer look_up(const Library& library, std::vector<Address> addresses,
               const std::vector<std::string>& directories) {
  std::sort(addresses.begin(), addresses.end());
  Lookup lookup{library, std::move(addresses), {}};
  SourceReport finding = elf_source(directories)(lookup);
  return {std::move(lookup.symbols), std::move(finding)};
}

Address address_of(const std::string& symbol, const std::string& path) {
  const std::string table = '\n' + output_of({"nm", "--format=posix", path});
  const std::string row = table.substr(table.find('\n' + symbol + ' '));
  return static_cast<Address>(std::stoul(row.substr(symbol.size() + sizeof "\n T"), nullptr, 16));
}

}  // namespace profilt::test
