// The layout is that of Linux's tools/perf/Documentation/perf.data-file-format.txt and perf_event_open(2).

#include "import/perf_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <fstream>

namespace profilt {
namespace {

constexpr std::string_view kLittleEndian = "PERFILE2";
constexpr std::string_view kBigEndian = "2ELIFREP";

constexpr std::uint64_t kSizeAt = 8;
constexpr std::uint64_t kEventSizeAt = 16;
constexpr std::uint64_t kEventsAt = 24;  // A section is an offset and a size.
constexpr std::uint64_t kRecordsAt = 40;
constexpr std::uint64_t kFeaturesAt = 72;
constexpr std::uint64_t kPipedSize = 16;
constexpr int kSampleTimesBit = 21;
constexpr int kCompressedBit = 27;

// Within a perf_event_attr, after its type.
constexpr std::uint64_t kConfigAt = 8;
constexpr std::uint64_t kPeriodAt = 16;
constexpr std::uint64_t kFieldsAt = 24;
constexpr std::uint64_t kFlagsAt = 40;
constexpr std::uint64_t kClockAt = 92;
constexpr int kFrequencyBit = 10;
constexpr int kNamesClockBit = 25;
constexpr std::uint64_t kMonotonic = 1;

// Fields have 8 bytes each. Samples have them at their start, and other records at their end.
constexpr std::uint64_t kTimeField = 1 << 2;
constexpr std::uint64_t kFieldsBeforeTime = 1 << 16 | 1 << 0 | 1 << 1;  // IDENTIFIER, IP, TID
constexpr std::uint64_t kFieldsAfterTime =
    1 << 6 | 1 << 9 | 1 << 7 | 1 << 16;  // ID, STREAM_ID, CPU, IDENTIFIER

// A record starts with its type, flags and size.
constexpr std::uint64_t kRecordHeaderSize = 8;
constexpr std::uint64_t kNameRecord = 3;
constexpr std::uint64_t kSampleRecord = 9;
constexpr std::uint64_t kEndOfRound = 68;
constexpr std::uint64_t kIsExec = 1 << 13;

class Numbers {
 public:
  explicit Numbers(const std::string& path)
      : file_(path, std::ios::binary), is_big_endian_(file_.peek() == kBigEndian[0]) {}

  /// 0 beyond the end.
  std::uint64_t operator()(std::uint64_t offset, std::size_t size = 8) {
    std::string bytes(size, '\0');
    file_.clear();
    if (!file_.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes))) return 0;
    if (!is_big_endian_) std::ranges::reverse(bytes);
    std::uint64_t value = 0;
    for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
  }

  [[nodiscard]] bool is_big_endian() const { return is_big_endian_; }

 private:
  std::ifstream file_;
  bool is_big_endian_;
};

bool has_flag(Numbers& number, std::uint64_t event, int bit) {
  return (number(event + kFlagsAt) >> (number.is_big_endian() ? 63 - bit : bit) & 1) != 0;
}

std::string counted_by(Numbers& number, std::uint64_t event) {
  const std::uint64_t type = number(event, 4);
  const std::uint64_t config = number(event + kConfigAt);
  const std::uint64_t period = number(event + kPeriodAt);
  const bool has_frequency = has_flag(number, event, kFrequencyBit);
  const bool is_clock = type == 1 && config <= 1;
  const bool is_cycles =
      type == 0 && static_cast<std::uint32_t>(config) == 0;  // The high half names a kind of core.
  if (period == 0 || is_clock || (is_cycles && has_frequency)) return "";
  return fmt::format(
      "samples of perf's event {}:{:#x}, {}", type, config,
      has_frequency ? fmt::format("up to {} a second", period) : fmt::format("one in {}", period));
}

/// Those of every record; 0 if events differ in where they have their times.
std::uint64_t common_fields(Numbers& number) {
  const auto fields_of = [&](std::uint64_t offset) {
    return number(number(kEventsAt) + offset + kFieldsAt) &
           (kFieldsBeforeTime | kTimeField | kFieldsAfterTime);
  };
  const std::uint64_t fields = fields_of(0);
  const std::uint64_t step = number(kEventSizeAt);
  if ((fields & kTimeField) == 0 || step < kFlagsAt) return 0;
  for (std::uint64_t offset = step; offset < number(kEventsAt + 8); offset += step) {
    if (fields_of(offset) != fields) return 0;
  }
  return fields;
}

// Within a round, records are in the order of their processors and not of time.
double lead_ms_of(Numbers& number) {
  const std::uint64_t fields = common_fields(number);
  const auto size_of = [&](std::uint64_t kinds) {
    return 8 * static_cast<std::uint64_t>(std::popcount(fields & kinds));
  };
  std::uint64_t exec = UINT64_MAX;
  std::uint64_t sample = UINT64_MAX;
  const std::uint64_t end = number(kRecordsAt) + number(kRecordsAt + 8);
  for (std::uint64_t record = number(kRecordsAt), size = 0; fields != 0 && record < end; record += size) {
    const std::uint64_t type = number(record, 4);
    size = number(record + 6, 2);
    if (size < kRecordHeaderSize || (type == kEndOfRound && sample != UINT64_MAX)) break;
    if (type == kSampleRecord)
      sample = std::min(sample, number(record + kRecordHeaderSize + size_of(kFieldsBeforeTime)));
    if (type == kNameRecord && (number(record + 4, 2) & kIsExec) != 0)
      exec = std::min(exec, number(record + size - size_of(kTimeField | kFieldsAfterTime)));
  }
  return 0 < exec && exec < sample && sample != UINT64_MAX ? static_cast<double>(sample - exec) / 1e6 : 0;
}

/// After the records comes a section for each feature. Without this one, samply leaves the times as they are.
std::uint64_t monotonic_zero_of(Numbers& number) {
  const std::uint64_t event = number(kEventsAt);
  const std::uint64_t features = number(kFeaturesAt);
  const bool is_monotonic =
      has_flag(number, event, kNamesClockBit) && number(event + kClockAt, 4) == kMonotonic;
  if (!is_monotonic || (features >> kSampleTimesBit & 1) == 0) return 0;
  const auto earlier = static_cast<std::uint64_t>(std::popcount(features & ((1U << kSampleTimesBit) - 1)));
  return number(number(number(kRecordsAt) + number(kRecordsAt + 8) + 16 * earlier));
}

}  // namespace

bool is_perf_data(std::string_view head) {
  return head.starts_with(kLittleEndian) || head.starts_with(kBigEndian);
}

PerfHeader read_perf_header(const std::string& path) {
  Numbers number(path);
  if (number(kSizeAt) == kPipedSize) return {.is_piped = true};
  // samply's samples are those of the first event.
  return {.is_compressed = (number(kFeaturesAt) >> kCompressedBit & 1) != 0,
          .counted = counted_by(number, number(kEventsAt)),
          .lead_ms = lead_ms_of(number),
          .monotonic_zero_ns = monotonic_zero_of(number)};
}

}  // namespace profilt
