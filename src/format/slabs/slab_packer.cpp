#include "format/slabs/slab_packer.h"

#include <utility>

#include <fmt/format.h>

#include "format/slabs/slab_numbers.h"
#include "json/compose.h"
#include "json/elements.h"
#include "stream/spool.h"

namespace profilt {
namespace {

constexpr std::uint64_t kAlignment = 8;

std::optional<Spool> encode_array(const Spool& array, std::uint32_t type) {
  Spool encoded;
  std::string piece;
  json::Elements elements(array.open(0, array.size()));
  for (std::string_view cell; !(cell = elements.next()).empty();) {
    if (!encode_number(cell, type, piece)) return std::nullopt;
    if (piece.size() < 1 << 16) continue;
    encoded.append(piece);
    piece.clear();
  }
  encoded.append(piece);
  return encoded;
}

class Packer final : private json::Visitor {
 public:
  explicit Packer(const SlabLayout& layout) : layout_(layout) {}

  SourcePtr pack(Source& json) {
    json::Scanner scanner(*this);
    const Buffer buffer(1 << 16);
    while (const std::size_t count = json.read(buffer.span())) {
      rest_ = {buffer.span().data(), count};
      scanner.feed(rest_);
      take_until(taken_ + rest_.size());
    }
    scanner.finish();

    const std::uint32_t root = store(texts_.front(), kJsonSlab);
    const std::uint64_t table_end = slab_header(table_, root).size();
    const std::uint64_t start = table_end + -table_end % kAlignment;
    for (Triple& entry : table_) entry = slab_entry(entry[0], start + entry[1], entry[2]);
    std::string header = slab_header(table_, root);
    header.resize(start);
    return json::sequence({json::literally(header), [data = data_] { return data->open(0, data->size()); }});
  }

 private:
  struct Open {
    const std::set<std::uint32_t>* types;  // Null unless it is a slab.
    bool array;
  };

  bool begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) override {
    const auto here = layout_.find(pointer);
    const bool slab = here != layout_.end() && !pointer.empty() && kind < json::Kind::kString;
    open_.push_back({slab ? &here->second : nullptr, kind == json::Kind::kArray});
    if (slab) {
      take_until(offset);
      texts_.emplace_back();
    }
    const std::string inside = std::string(pointer) + '/';
    const auto below = layout_.lower_bound(inside);
    return below != layout_.end() && below->first.starts_with(inside);
  }

  void end(std::uint64_t offset) override {
    const Open value = open_.back();
    open_.pop_back();
    if (value.types == nullptr) return;
    take_until(offset);
    const std::uint32_t index = store_best(texts_.back(), value);
    texts_.pop_back();
    texts_.back().append(fmt::format(R"({{"$s":{}}})", index));
  }

  void take_until(std::uint64_t offset) {
    const std::size_t count = offset - std::exchange(taken_, offset);
    texts_.back().append(rest_.substr(0, count));
    rest_.remove_prefix(count);
  }

  std::uint32_t store_best(const Spool& text, const Open& value) {
    for (const std::uint32_t type : *value.types) {
      const auto encoded = value.array && type != kJsonSlab ? encode_array(text, type) : std::nullopt;
      if (encoded) return store(*encoded, type);
    }
    return store(text, kJsonSlab);
  }

  std::uint32_t store(const Spool& bytes, std::uint32_t type) {
    data_->append(std::string(-data_->size() % element_size(type), '\0'));
    table_.push_back(slab_entry(type, data_->size(), bytes.size()));
    data_->append(*bytes.open(0, bytes.size()));
    return static_cast<std::uint32_t>(table_.size() - 1);
  }

  const SlabLayout& layout_;
  std::vector<Open> open_;
  std::vector<Spool> texts_ = std::vector<Spool>(1);  // Of the slabs that have begun, the root first.
  std::string_view rest_;
  std::uint64_t taken_ = 0;
  std::vector<Triple> table_;
  std::shared_ptr<Spool> data_ = std::make_shared<Spool>();
};

}  // namespace

SourcePtr pack_slabs(Source& json, const SlabLayout& layout) { return Packer(layout).pack(json); }

}  // namespace profilt
