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
  json::Elements elements(array.whole());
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
    json::Scanner(*this).scan(json);

    packer_.add_copy(kJsonSlab, texts_.front());
  }

 private:
  [[nodiscard]] bool is_slab(std::string_view pointer, json::Kind kind) const {
    const auto here = layout_.find(pointer);
    // An object in place of a binary array stands for one that has been added.
    return here != layout_.end() && !pointer.empty() &&
           (kind == json::Kind::kArray || (kind == json::Kind::kObject && here->second.contains(kJsonSlab)));
  }

  bool begin(std::string_view pointer, json::Kind kind, std::uint64_t /*offset*/) override {
    if (is_slab(pointer, kind)) texts_.emplace_back();
    const std::string inside = std::string(pointer) + '/';
    const auto below = layout_.lower_bound(inside);
    return below != layout_.end() && below->first.starts_with(inside);
  }

  void text(std::string_view bytes) override { texts_.back().append(bytes); }

  void end(std::string_view pointer, json::Kind kind, std::uint64_t /*offset*/) override {
    if (!is_slab(pointer, kind)) return;
    const Spool slab = std::move(texts_.back());
    texts_.pop_back();
    for (const std::uint32_t type : layout_.find(pointer)->second) {
      const auto encoded =
          kind == json::Kind::kArray && type != kJsonSlab ? encode_array(slab, type) : std::nullopt;
      if (encoded) return text(packer_.add_copy(type, *encoded));
    }
    text(packer_.add_copy(kJsonSlab, slab));
  }

  SlabPacker& packer_;
  const SlabLayout& layout_;
  std::vector<Spool> texts_ = std::vector<Spool>(1);  // Of the slabs that have begun, the root first.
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
  const auto number = static_cast<std::uint32_t>(slabs_.size());
  slabs_.push_back({number, type, size, std::move(bytes)});
  return fmt::format(R"({{"$s":{}}})", number);
}

std::string SlabPacker::add_copy(std::uint32_t type, const Spool& bytes) {
  const std::uint64_t begin = copies_->size();
  copies_->append(*bytes.whole());
  return add(type, bytes.size(),
             [copies = copies_, begin, end = copies_->size()] { return copies->open(begin, end); });
}

SourcePtr SlabPacker::pack(Source& json) {
  Splitter(*this).split(json);
  const std::uint32_t root = slabs_.back().number;
  return write_slabs(std::move(slabs_), root, kAlignment);
}

}  // namespace profilt
