#include "format/slabs/slab_numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

#include "json/compose.h"
#include "json/elements.h"
#include "json/spelling.h"

namespace profilt {
namespace {

static_assert(std::endian::native == std::endian::little, "slabs are read in this machine's byte order");

struct ElementType {
  std::uint32_t size;
  void (*print)(const char* bytes, std::string& out);
  bool (*encode)(std::string_view cell, std::string& out);
  void (*decode)(const char* bytes, std::span<double> numbers);
};

template <typename T>
void decode(const char* bytes, std::span<double> numbers) {
  for (double& number : numbers) {
    T value;
    std::memcpy(&value, std::exchange(bytes, bytes + sizeof value), sizeof value);
    number = static_cast<double>(value);
  }
}

template <typename T>
void print(const char* bytes, std::string& out) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  if constexpr (std::is_integral_v<T>) {
    const fmt::format_int digits(value);
    out.append(digits.data(), digits.size());
  } else if (std::isinf(value)) {
    out += value < 0 ? "-1e999" : "1e999";
  } else {
    json::append_number(out, value);
  }
}

template <typename T>
bool encode(std::string_view cell, std::string& out) {
  T value{};
  if constexpr (std::is_integral_v<T>) {
    const auto read = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (read.ec != std::errc() || read.ptr != cell.data() + cell.size()) return false;
  } else {
    const double number = json::to_number(cell);
    if (cell.ends_with('e') || (std::isfinite(number) && std::abs(number) > std::numeric_limits<T>::max()))
      return false;
    value = static_cast<T>(number);
    if (value != number && cell != "null") return false;
  }
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
  return true;
}

template <typename T>
constexpr ElementType element_type() {
  return {sizeof(T), print<T>, encode<T>, decode<T>};
}

constexpr std::array kTypes{
    element_type<std::int8_t>(),   element_type<std::uint8_t>(), element_type<std::int16_t>(),
    element_type<std::uint16_t>(), element_type<std::int32_t>(), element_type<std::uint32_t>(),
    element_type<float>(),         element_type<double>(),       element_type<std::int64_t>(),
    element_type<std::uint64_t>(),
};

}  // namespace

std::uint32_t element_size(std::uint32_t type) { return type == kJsonSlab ? 1 : kTypes.at(type).size; }

bool encode_number(std::string_view cell, std::uint32_t type, std::string& out) {
  return kTypes.at(type).encode(cell, out);
}

SourcePtr NumberSlab::print() const {
  return json::generated_array(
      [&kind = kTypes.at(type), stored = std::shared_ptr<Source>(bytes())](std::string& out) {
        std::array<char, 1 << 15> room;
        const std::string_view piece = stored->fill(room);
        for (std::size_t at = 0; at < piece.size(); at += kind.size) {
          kind.print(&piece[at], out);
          out += ',';
        }
        return piece.size() == room.size();
      });
}

void NumberSlab::read(std::span<double> numbers) const {
  std::string stored(numbers.size() * element_size(type), 0);
  bytes()->fill(stored);
  kTypes.at(type).decode(stored.data(), numbers);
}

void NumberSlab::read(std::span<std::uint32_t> indexes) const {
  if (type == kInt32Slab) {
    bytes()->fill({reinterpret_cast<char*>(indexes.data()), indexes.size_bytes()});
    for (std::uint32_t& index : indexes)
      index = index > INT32_MAX && index != json::kNoIndex ? json::kBadIndex : index;
    return;
  }
  std::vector<double> numbers(indexes.size());
  read(numbers);
  std::ranges::transform(numbers, indexes.begin(), [](double number) {
    return std::isnan(number) ? json::kNoIndex : json::index_of(number);
  });
}

}  // namespace profilt
