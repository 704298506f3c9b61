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

}  // namespace

class SlabPacker::Splitter final : private json::Visitor {
 public:
  explicit Splitter(SlabPacker& packer) : packer_(packer), layout_(packer.layout_) {}

  /// Returns the root slab.
  std::uint32_t split(Source& json) {
    json::Scanner scanner(*this);
    const Buffer buffer(1 << 16);
    while (const std::size_t count = json.read(buffer.span())) {
      rest_ = {buffer.span().data(), count};
      scanner.feed(rest_);
      take_until(taken_ + rest_.size());
    }
    scanner.finish();

    return packer_.store(*texts_.front().open(0, UINT64_MAX), kJsonSlab);
  }

 private:
  struct Open {
    const std::set<std::uint32_t>* types;  // Null unless it is a slab.
    bool array;
  };

  bool begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) override {
    const auto here = layout_.find(pointer);
    // An object in place of a binary array stands for one that has been added.
    const bool slab =
        here != layout_.end() && !pointer.empty() &&
        (kind == json::Kind::kArray || (kind == json::Kind::kObject && here->second.contains(kJsonSlab)));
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
    const std::string placeholder = add_best(texts_.back(), value);
    texts_.pop_back();
    texts_.back().append(placeholder);
  }

  void take_until(std::uint64_t offset) {
    const std::size_t count = offset - std::exchange(taken_, offset);
    texts_.back().append(rest_.substr(0, count));
    rest_.remove_prefix(count);
  }

  std::string add_best(const Spool& text, const Open& value) {
    for (const std::uint32_t type : *value.types) {
      const auto encoded = value.array && type != kJsonSlab ? encode_array(text, type) : std::nullopt;
      if (encoded) return packer_.add(*encoded->open(0, UINT64_MAX), type);
    }
    return packer_.add(*text.open(0, UINT64_MAX), kJsonSlab);
  }

  SlabPacker& packer_;
  const SlabLayout& layout_;
  std::vector<Open> open_;
  std::vector<Spool> texts_ = std::vector<Spool>(1);  // Of the slabs that have begun, the root first.
  std::string_view rest_;
  std::uint64_t taken_ = 0;
};

SlabLayout layout_for(int version, SlabLayout input) {
  constexpr int kFirstWithTypedStacks = 70;
  input["/threads"].insert(kJsonSlab);
  if (version < kFirstWithTypedStacks) return input;
  for (const char* column :
       {"/shared/stackTable/frame", "/shared/stackTable/prefixOffset", "/shared/frameTable/func"})
    input[column] = {kInt32Slab};
  input["/shared/stringArray"].insert(kJsonSlab);
  return input;
}

bool SlabPacker::wants_integers(std::string_view pointer) const {
  const auto types = layout_.find(pointer);
  return types != layout_.end() && types->second == std::set{kInt32Slab};
}

std::uint32_t SlabPacker::store(Source& bytes, std::uint32_t type) {
  data_->append(std::string(-data_->size() % element_size(type), '\0'));
  const std::uint64_t offset = data_->size();
  data_->append(bytes);
  table_.push_back(slab_entry(type, offset, data_->size() - offset));
  return static_cast<std::uint32_t>(table_.size() - 1);
}

std::string SlabPacker::add(Source& bytes, std::uint32_t type) {
  return fmt::format(R"({{"$s":{}}})", store(bytes, type));
}

SourcePtr SlabPacker::pack(Source& json) {
  const std::uint32_t root = Splitter(*this).split(json);
  const std::uint64_t table_end = slab_header(table_, root).size();
  const std::uint64_t start = table_end + -table_end % kAlignment;
  for (Triple& entry : table_) entry = slab_entry(entry[0], start + entry[1], entry[2]);
  std::string header = slab_header(table_, root);
  header.resize(start);
  return json::sequence({json::literally(header), [data = data_] { return data->open(0, data->size()); }});
}

}  // namespace profilt
