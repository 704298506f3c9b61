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

  /// The root is the last slab that it adds.
  void split(Source& json) {
    json::Scanner scanner(*this);
    const Buffer buffer(1 << 16);
    while (const std::size_t count = json.read(buffer.span())) {
      rest_ = {buffer.span().data(), count};
      scanner.feed(rest_);
      take_until(taken_ + rest_.size());
    }
    scanner.finish();

    packer_.add_copy(kJsonSlab, texts_.front());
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
      if (encoded) return packer_.add_copy(type, *encoded);
    }
    return packer_.add_copy(kJsonSlab, text);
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

std::string SlabPacker::add(std::uint32_t type, std::uint64_t size, json::LazyText bytes) {
  const std::uint64_t padding = -size_ % element_size(type);
  table_.push_back(slab_entry(type, size_ + padding, size));
  size_ += padding + size;
  parts_.insert(parts_.end(), {json::fixed_text(std::string(padding, '\0')), std::move(bytes)});
  return fmt::format(R"({{"$s":{}}})", table_.size() - 1);
}

std::string SlabPacker::add_copy(std::uint32_t type, const Spool& bytes) {
  const std::uint64_t begin = copies_->size();
  copies_->append(*bytes.open(0, bytes.size()));
  return add(type, bytes.size(),
             [copies = copies_, begin, end = copies_->size()] { return copies->open(begin, end); });
}

SourcePtr SlabPacker::pack(Source& json) {
  Splitter(*this).split(json);
  const auto root = static_cast<std::uint32_t>(table_.size() - 1);
  const std::uint64_t table_end = slab_header(table_, root).size();
  const std::uint64_t start = table_end + -table_end % kAlignment;
  for (Triple& entry : table_) entry = slab_entry(entry[0], start + entry[1], entry[2]);
  std::string header = slab_header(table_, root);
  header.resize(start);
  parts_.front() = json::fixed_text(header);
  return json::sequence(std::move(parts_));
}

}  // namespace profilt
