#include "format/slab_numbers.h"

#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <utility>

#include "json/spelling.h"

namespace profilt {
namespace {

static_assert(std::endian::native == std::endian::little, "slabs are read in this machine's byte order");

struct ElementType {
  std::uint32_t size;
  double (*read)(const char* bytes);
};

template <typename T>
constexpr ElementType element_type() {
  return {sizeof(T), [](const char* bytes) {
            T value;
            std::memcpy(&value, bytes, sizeof value);
            return static_cast<double>(value);
          }};
}

constexpr std::array kTypes{
    element_type<std::int8_t>(),   element_type<std::uint8_t>(), element_type<std::int16_t>(),
    element_type<std::uint16_t>(), element_type<std::int32_t>(), element_type<std::uint32_t>(),
    element_type<float>(),         element_type<double>(),       element_type<std::int64_t>(),
    element_type<std::uint64_t>(),
};

class NumberPrinter final : public Source {
 public:
  NumberPrinter(SourcePtr elements, ElementType type) : elements_(std::move(elements)), type_(type) {}

  std::size_t read(std::span<char> buffer) override {
    if (pending_.empty() && elements_) print_more();
    return move_bytes(pending_, buffer);
  }

 private:
  void print_more() {
    const std::string_view bytes = elements_->fill(buffer_.span());
    text_.clear();
    for (std::size_t at = 0; at < bytes.size(); at += type_.size) {
      text_ += std::exchange(separator_, ',');
      json::append_number(text_, type_.read(&bytes[at]));
    }
    if (bytes.size() < buffer_.span().size()) {
      text_ += separator_ == '[' ? "[]" : "]";
      elements_.reset();
    }
    pending_ = text_;
  }

  SourcePtr elements_;
  ElementType type_;
  Buffer buffer_{1 << 15};
  char separator_ = '[';
  std::string text_;
  std::string_view pending_;
};

}  // namespace

std::uint32_t element_size(std::uint32_t type) { return type == kJsonSlab ? 1 : kTypes.at(type).size; }

SourcePtr print_numbers(SourcePtr elements, std::uint32_t type) {
  return std::make_unique<NumberPrinter>(std::move(elements), kTypes.at(type));
}

}  // namespace profilt
