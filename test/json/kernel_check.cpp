// Compares each vector kernel with a scalar twin. It links nothing else, so that it can be cross-compiled and
// run under qemu-user.

#include <cstdio>
#include <random>
#include <string>

#include "json/kernel.h"

namespace {

bool is_plain_number(std::string_view item) {
  if (item.starts_with(' ')) item.remove_prefix(1);
  if (item == "null") return true;
  if (item.starts_with('-')) item.remove_prefix(1);
  const auto digits = [](std::string_view part) {
    return !part.empty() && part.find_first_not_of("0123456789") == part.npos;
  };
  const std::string_view whole = item.substr(0, item.find('.'));
  return digits(whole) && (whole == "0" || whole[0] != '0') &&
         (whole == item || digits(item.substr(whole.size() + 1)));
}

std::size_t scalar_skip_numbers(std::string_view text) {
  std::size_t done = 0;
  for (std::size_t comma = 0; (comma = text.find(',', done)) != text.npos; done = comma + 1) {
    if (!is_plain_number(text.substr(done, comma - done))) break;
  }
  return done;
}

std::size_t scalar_skip_text(std::string_view text) {
  std::size_t done = 0;
  while (static_cast<unsigned char>(text[done]) >= 0x20 && text[done] != '"' && text[done] != '\\') ++done;
  return done;
}

/// On valid elements only, which is all that the kernel is given.
bool reads_and_writes_indexes(const profilt::json::Kernel& kernel, std::mt19937& random) {
  std::vector<std::uint32_t> indexes(random() % 200);
  std::string text;
  const auto rarity_of_long = 1 + random() % 2 * 50;
  const auto short_limit = 1 + random() % 10;
  for (std::uint32_t& index : indexes) {
    index = static_cast<std::uint32_t>(
        random() % rarity_of_long == 0 ? random() % 100'000'000 >> random() % 28 : random() % short_limit);
    text += std::to_string(index) + ',';
  }
  const std::vector<std::string> others{"null", "-1", "100000000", "2.5", "1e3", " 7", "4294967296"};
  const std::string padded = text + others[random() % others.size()] + ',' + std::string(80, ' ');
  std::vector<std::uint32_t> read(indexes.size() + profilt::json::kIndexesPerStep);
  std::uint32_t* out = read.data();
  const char* const stop =
      kernel.read_indexes(padded.data(), padded.data() + padded.size(), out, out + read.size());
  read.resize(static_cast<std::size_t>(out - read.data()));
  if (stop != &padded[text.size()] || read != indexes) return false;

  indexes.push_back(100'000'000);
  std::string written(9 * indexes.size(), ' ');
  const std::uint32_t* at = indexes.data();
  written.resize(static_cast<std::size_t>(kernel.write_indexes(at, at + indexes.size(), written.data()) -
                                          written.data()));
  return at == &indexes.back() && written == text;
}

std::string random_text(std::mt19937& random) {
  const std::vector<std::string> items{"0",  "7",   "10",    "4096", "123456789", "null",
                                       "-1", "0.5", "-0.25", " 3",   "12.000"};
  const std::size_t kinds = random() % 2 == 0 ? 5 : items.size();
  std::string text;
  while (text.size() < 400) text += items[random() % kinds] + ',';
  const std::string_view likely = "0,.- nul\"\\/:";
  text[random() % text.size()] =
      random() % 4 == 0 ? static_cast<char>(random()) : likely[random() % likely.size()];
  return text + std::string(64, '"');  // So that no kernel stops for lack of a whole block.
}

}  // namespace

int main() {
  int failures = 0;
  for (const profilt::json::Kernel& kernel : profilt::json::kernels()) {
    if (kernel.name == "scalar") continue;
    std::mt19937 random(1);
    for (int round = 0; round < 20'000; ++round) {
      const std::string text = random_text(random);
      const char* const end = text.data() + text.size();
      if (kernel.skip_numbers(text.data(), end) != &text[scalar_skip_numbers(text)] ||
          kernel.skip_text(text.data(), end) != &text[scalar_skip_text(text)]) {
        if (++failures < 5) std::printf("differs on %s\n", text.c_str());
      }
      if (!reads_and_writes_indexes(kernel, random) && ++failures < 5)
        std::printf("indexes differ in round %d\n", round);
    }
    std::printf("checked %s\n", std::string(kernel.name).c_str());
  }
  return failures == 0 ? 0 : 1;
}
