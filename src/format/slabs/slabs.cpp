#include "format/slabs/slabs.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <utility>

#include "demangle/characters.h"
#include "format/slabs/slab_numbers.h"
#include "json/scanner.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

/// After the magic, the header is one of these, and so is each slab's entry in the table.
using Triple = std::array<std::uint32_t, 3>;

constexpr std::uint32_t kSlabsVersion = 1;
constexpr std::uint32_t kMaxSlabs = 1 << 20;
constexpr std::uint64_t kMaxPadding = 7;
constexpr int kMaxNesting = 64;
constexpr std::size_t kMaxPointer = 128;  // A slab further down is written inside its parent.

[[noreturn]] void damaged(const std::string& cause) {
  throw BadInput("damaged JsonSlabs file: " + cause + "; copy or save it again");
}

bool describes_names(std::string_view pointer) {
  return pointer.ends_with("/funcTable/name") || pointer.ends_with("/funcTable/flags") ||
         pointer.ends_with("/funcTable/isJS");
}

bool may_have_placeholders(Source& text) {
  bool found = false;
  text.for_each_piece(
      [&](std::string_view piece) { found |= contains(piece, "$") || contains(piece, "\\"); });
  return found;
}

/// Finds the objects whose only key is "$s".
class PlaceholderFinder final : public json::Visitor {
 public:
  struct Value {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::size_t children = 0;
    std::uint64_t index_begin = 0;
    std::uint64_t index_end = 0;
    std::string pointer;
  };

  explicit PlaceholderFinder(bool searches) : searches_(searches) {}

  bool begin(std::string_view pointer, json::Kind /*kind*/, std::uint64_t offset) override {
    if (!open_.empty() && ++open_.back().children == 1 && pointer.ends_with("/$s")) {
      open_.back().index_begin = offset;
      open_.back().pointer = pointer.substr(0, std::min(pointer.rfind('/'), kMaxPointer));
    }
    open_.push_back({offset});
    return searches_;
  }

  void end(std::string_view /*pointer*/, json::Kind /*kind*/, std::uint64_t offset) override {
    Value value = std::move(open_.back());
    open_.pop_back();
    value.end = offset;
    if (!open_.empty()) open_.back().index_end = offset;
    if (value.children != 1 || value.index_begin == 0) return;
    if (found.size() == kMaxSlabs) damaged("it has over a million references to slabs");
    found.push_back(value);
  }

  std::vector<Value> found;

 private:
  bool searches_;
  std::vector<Value> open_;
};

}  // namespace

SourcePtr write_slabs(std::vector<NewSlab> slabs, std::uint32_t root, std::uint64_t alignment) {
  std::vector<Triple> table(1 + slabs.size(),
                            {kSlabsVersion, static_cast<std::uint32_t>(slabs.size()), root});
  std::uint64_t offset = kSlabsMagic.size() + sizeof(Triple) * table.size();
  std::vector<json::LazyText> parts(1);
  for (NewSlab& slab : slabs) {
    const std::uint64_t padding =
        -offset % std::max<std::uint64_t>(std::exchange(alignment, 1), element_size(slab.type));
    offset += padding + slab.size;
    if (offset > UINT32_MAX)
      throw BadInput("the result would pass JsonSlabs' 4 GiB; save the profile as JSON");
    table[1 + slab.number] = {slab.type, static_cast<std::uint32_t>(offset - slab.size),
                              static_cast<std::uint32_t>(slab.size)};
    parts.insert(parts.end(), {json::fixed_text(std::string(padding, '\0')), std::move(slab.bytes)});
  }
  parts.front() = json::fixed_text(
      std::string(kSlabsMagic)
          .append(reinterpret_cast<const char*>(table.data()), sizeof(Triple) * table.size()));
  return json::sequence(std::move(parts));
}

SlabFile::SlabFile(Source& source) {
  auto spool = std::make_unique<Spool>();
  const std::uint64_t end = read_table(*source_from([&](std::span<char> buffer) {
    const std::size_t count = source.read(buffer);
    spool->append({buffer.data(), count});
    return count;
  }));

  spool->append(*first_bytes(source_from([&](std::span<char> buffer) { return source.read(buffer); }),
                             end + kMaxPadding + 1 - spool->size()));
  size_ = spool->size();
  file_ = std::move(spool);
  index(end);
}

SlabFile::SlabFile(std::unique_ptr<Seekable> file, std::uint64_t size) : file_(std::move(file)), size_(size) {
  index(read_table(*file_->open(0, size)));
}

void SlabFile::index(std::uint64_t end) {
  if (size_ > end + kMaxPadding) damaged("other data follows the last slab");
  if (size_ < end) damaged("it is truncated at byte " + std::to_string(size_));
  for (Slab& slab : slabs_) {
    if (slab.type == kJsonSlab) find_references(slab);
  }
  std::uint64_t budget = 4 * size_;
  lay_out(root_, "", 0, budget);
}

std::uint64_t SlabFile::read_table(Source& source) {
  const auto next = [&](std::span<char> buffer) {
    if (source.fill(buffer).size() < buffer.size()) damaged("it ends inside its table");
  };
  const auto next_triple = [&] {
    Triple words{};
    next({reinterpret_cast<char*>(words.data()), sizeof words});
    return words;
  };
  std::array<char, kSlabsMagic.size()> magic{};
  next(magic);
  const auto [version, count, root] = next_triple();
  if (version != kSlabsVersion) {
    throw BadInput("JsonSlabs version " + std::to_string(version) +
                   " is not supported; save the profile as JSON");
  }
  if (count > kMaxSlabs) damaged("it has over a million slabs");
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto [type, offset, size] = next_triple();
    if (type > kJsonSlab)
      damaged("slab " + std::to_string(i) + " has the unknown type " + std::to_string(type));
    if ((offset | size) % element_size(type) != 0) damaged("slab " + std::to_string(i) + " is misaligned");
    slabs_.push_back({type, offset, size});
  }
  if (root >= count || slabs_[root].type != kJsonSlab) damaged("its root is not a JSON slab");
  root_ = root;

  std::uint64_t end = kSlabsMagic.size() + sizeof(Triple) * (count + 1);
  for (const std::uint32_t index : file_order()) {
    const Slab& slab = slabs_[index];
    if (slab.size > 0 && slab.offset < end)
      damaged("slab " + std::to_string(index) + " overlaps something else");
    end = std::max(end, std::uint64_t{slab.offset} + slab.size);
  }
  if (end > UINT32_MAX) damaged("its slabs reach past 4 GiB");

  return end;
}

void SlabFile::find_references(Slab& slab) const {
  const std::string name = "slab " + std::to_string(&slab - slabs_.data());
  PlaceholderFinder finder(may_have_placeholders(*bytes_of(slab)));
  try {
    json::Scanner scanner(finder);
    scanner.hurry_over_numbers();
    scanner.scan(*bytes_of(slab));
  } catch (const BadInput& fault) {
    throw BadInput("in " + name + ": " + fault.what());
  }
  for (const auto& value : finder.found) {
    constexpr std::uint64_t kLongestIndex = 16;
    const std::uint64_t begin = slab.offset + value.index_begin;
    const std::string digits =
        file_->open(begin, begin + std::min(value.index_end - value.index_begin, kLongestIndex))->read_all();
    std::uint32_t index = 0;
    const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
    if (error != std::errc() || stop != digits.data() + digits.size() || index >= slabs_.size()) {
      damaged(name + " refers to a slab that does not exist");
    }
    slab.references.push_back({static_cast<std::uint32_t>(value.begin), static_cast<std::uint32_t>(value.end),
                               index, value.pointer});
  }
}

std::vector<SlabFile::Segment>::const_iterator SlabFile::segment_at(std::uint64_t offset) const {
  return std::ranges::partition_point(
      segments_, [&](const Segment& segment) { return segment.text_offset + segment.size <= offset; });
}

SourcePtr SlabFile::read(std::uint64_t begin, std::uint64_t end, bool with_numbers) const {
  return concatenate([this, begin, end, with_numbers, next = segment_at(begin)]() mutable -> SourcePtr {
    if (begin >= end || next == segments_.end() || next->text_offset >= end) return nullptr;
    const Segment& segment = *next++;
    const Slab& slab = slabs_[segment.slab];
    if (slab.type != kJsonSlab)
      return segment.is_omitted && !with_numbers ? string_source("[]") : numbers_of(slab).print();
    const std::uint64_t start = std::uint64_t{slab.offset} + segment.slab_offset;
    return file_->open(start + (std::max(begin, segment.text_offset) - segment.text_offset),
                       start + std::min(end - segment.text_offset, segment.size));
  });
}

std::optional<NumberSlab> SlabFile::numbers_at(std::uint64_t offset) const {
  const auto segment = segment_at(offset);
  if (segment == segments_.end() || slabs_[segment->slab].type == kJsonSlab) return std::nullopt;
  return numbers_of(slabs_[segment->slab]);
}

// A slab may be used more than once, so without `budget` a small file could stand for an endless text.
void SlabFile::lay_out(std::uint32_t index, const std::string& pointer, int depth, std::uint64_t& budget) {
  const Slab& slab = slabs_[index];
  if (depth > kMaxNesting || slab.size > budget || segments_.size() > 3 * kMaxSlabs) {
    damaged("its slabs contain themselves, or repeat each other too often");
  }
  budget -= slab.size;
  layout_[pointer].insert(slab.type);
  const auto add = [&](std::uint32_t from, std::uint64_t size) {
    const std::uint64_t offset = segments_.empty() ? 0 : segments_.back().text_offset + segments_.back().size;
    if (size > 0) segments_.push_back({offset, size, index, from});
  };
  if (slab.type != kJsonSlab) {
    const bool is_omitted = !describes_names(pointer);
    add(0, is_omitted ? sizeof "[]" - 1 : numbers_of(slab).print()->drain());
    segments_.back().is_omitted = is_omitted;
    return;
  }
  std::uint32_t done = 0;
  for (const Reference& reference : slab.references) {
    add(done, reference.begin - done);
    lay_out(reference.slab, (pointer + reference.pointer).substr(0, kMaxPointer), depth + 1, budget);
    done = reference.end;
  }
  add(done, slab.size - done);
}

std::vector<json::Patches> SlabFile::edits_by_slab(json::Patches edits) const {
  std::vector<int> uses(slabs_.size());
  for (const Segment& segment : segments_) uses[segment.slab] += segment.slab_offset == 0 ? 1 : 0;

  std::vector<json::Patches> by_slab(slabs_.size());
  for (json::Patch& edit : edits) {
    const Segment& segment = *segment_at(edit.begin);
    if (edit.end > segment.text_offset + segment.size || uses[segment.slab] > 1) {
      throw BadInput("slab " + std::to_string(segment.slab) +
                     " is shared or split in a way that cannot be rewritten; save the profile as JSON");
    }
    const std::uint64_t begin =
        edit.begin - segment.text_offset + segment.slab_offset + slabs_[segment.slab].offset;
    by_slab[segment.slab].push_back({begin, begin + (edit.end - edit.begin), std::move(edit.text)});
  }
  return by_slab;
}

SourcePtr SlabFile::edited(json::Patches edits) const {
  if (edits.empty()) return file_->open(0, size_);
  std::vector<json::Patches> by_slab = edits_by_slab(std::move(edits));

  std::vector<NewSlab> slabs;
  for (const std::uint32_t index : file_order()) {
    const Slab& slab = slabs_[index];
    std::uint64_t size = slab.size;
    for (const json::Patch& edit : by_slab[index]) size += edit.text()->drain() - (edit.end - edit.begin);
    slabs.push_back({index, slab.type, size, [this, &slab, patches = std::move(by_slab[index])] {
                       return json::patched(*file_, slab.offset, std::uint64_t{slab.offset} + slab.size,
                                            patches);
                     }});
  }
  return write_slabs(std::move(slabs), root_);
}

std::vector<std::uint32_t> SlabFile::file_order() const {
  std::vector<std::uint32_t> order(slabs_.size());
  std::iota(order.begin(), order.end(), 0U);
  std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(slabs_[a].offset, a) < std::pair(slabs_[b].offset, b);
  });
  return order;
}

SourcePtr SlabFile::bytes_of(const Slab& slab) const {
  return file_->open(slab.offset, std::uint64_t{slab.offset} + slab.size);
}

NumberSlab SlabFile::numbers_of(const Slab& slab) const {
  return {slab.type, file_.get(), slab.offset, slab.size / element_size(slab.type)};
}

SourcePtr skeleton_of(const Seekable& text) {
  const auto* const slabs = dynamic_cast<const SlabFile*>(&text);
  return slabs != nullptr ? slabs->skeleton() : text.whole();
}

std::optional<NumberSlab> binary_array(json::Value value) {
  const auto* const slabs =
      value.is(json::Kind::kArray) ? dynamic_cast<const SlabFile*>(&value.text()) : nullptr;
  return slabs != nullptr ? slabs->numbers_at(value.begin()) : std::nullopt;
}

}  // namespace profilt
