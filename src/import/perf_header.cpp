// The layout is that of Linux's tools/perf/Documentation/perf.data-file-format.txt and perf_event_open(2).

#include "import/perf_header.h"

#include <fmt/format.h>

#include <cstdint>

namespace profilt {
namespace {

constexpr std::string_view kLittleEndian = "PERFILE2";
constexpr std::string_view kBigEndian = "2ELIFREP";

constexpr std::size_t kSizeAt = 8;
constexpr std::size_t kEventsAt = 24;
constexpr std::size_t kFeaturesAt = 72;
constexpr std::uint64_t kPipedSize = 16;
constexpr int kCompressedBit = 27;

// Within a perf_event_attr, after its type.
constexpr std::size_t kConfigAt = 8;
constexpr std::size_t kPeriodAt = 16;
constexpr std::size_t kFlagsAt = 40;
constexpr int kFrequencyBit = 10;

}  // namespace

bool is_perf_data(std::string_view head) {
  return head.starts_with(kLittleEndian) || head.starts_with(kBigEndian);
}

PerfHeader read_perf_header(std::string_view head) {
  const bool is_big_endian = head.starts_with(kBigEndian);
  const auto number = [&](std::size_t offset, std::size_t size = 8) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size && offset + size <= head.size(); ++i)
      value = value << 8 | static_cast<unsigned char>(head[offset + (is_big_endian ? i : size - 1 - i)]);
    return value;
  };
  if (number(kSizeAt) == kPipedSize) return {.is_piped = true};
  PerfHeader header{.is_compressed = (number(kFeaturesAt) >> kCompressedBit & 1) != 0};

  // samply's samples are those of the first event.
  const std::size_t event = number(kEventsAt);
  if (event > head.size() || head.size() - event < kFlagsAt + 8) return header;
  const std::uint64_t type = number(event, 4);
  const std::uint64_t config = number(event + kConfigAt);
  const bool has_frequency =
      (number(event + kFlagsAt) >> (is_big_endian ? 63 - kFrequencyBit : kFrequencyBit) & 1) != 0;
  const bool is_clock = type == 1 && config <= 1;
  const bool is_cycles =
      type == 0 && static_cast<std::uint32_t>(config) == 0;  // The high half names a kind of core.
  if (is_clock || (is_cycles && has_frequency)) return header;
  header.counted = fmt::format("samples of perf's event {}:{:#x}", type, config);
  const std::uint64_t period = number(event + kPeriodAt);
  header.counted +=
      has_frequency ? fmt::format(", up to {} a second", period) : fmt::format(", one in {}", period);
  return header;
}

}  // namespace profilt
