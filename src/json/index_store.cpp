// An array is packed in pieces, each in the shortest of three forms: runs that repeat an index or count up
// from it, 16 bits an index, or 32.

#include "json/index_store.h"

#include <algorithm>
#include <array>
#include <utility>

#include "json/compose.h"
#include "json/elements.h"

namespace profilt::json {
namespace {

using Index = std::uint32_t;

constexpr std::size_t kPiece = 4096;
constexpr std::size_t kLongestElement = 1024;  // With its spacing.

struct Header {
  Index count;
  Index runs;   // 0 if each index is stored.
  Index step;   // Within a run.
  Index width;  // In bytes, of each stored index.
};

struct Run {
  Index first;
  Index start;
};

template <typename T>
void append_bytes(std::string& out, const T* values, std::size_t count) {
  out.append(reinterpret_cast<const char*>(values), count * sizeof(T));
}

template <typename T>
void read_bytes(Source& source, T* values, std::size_t count) {
  source.fill({reinterpret_cast<char*>(values), count * sizeof(T)});
}

// The loops have no branch, so that they compile to vector code.
void pack(std::span<const Index> indexes, std::string& out) {
  Index repeats = 0;
  Index successors = 0;
  Index bits = indexes[0];
  for (std::size_t at = 1; at < indexes.size(); ++at) {
    repeats += indexes[at] == indexes[at - 1] ? 1U : 0U;
    successors += indexes[at] == indexes[at - 1] + 1 ? 1U : 0U;
    bits |= indexes[at];
  }
  const auto count = static_cast<Index>(indexes.size());
  Header header{count, count - std::max(repeats, successors), successors > repeats ? 1U : 0U,
                bits <= UINT16_MAX ? 2U : 4U};
  if (header.runs * sizeof(Run) >= std::size_t{count} * header.width) header.runs = 0;
  append_bytes(out, &header, 1);
  if (header.runs > 0) {
    std::array<Run, kPiece> runs;
    runs[0] = {indexes[0], 0};
    for (Index at = 1, found = 1; found < header.runs; ++at) {
      runs[found] = {indexes[at], at};
      found += indexes[at] != indexes[at - 1] + header.step ? 1U : 0U;
    }
    append_bytes(out, runs.data(), header.runs);
  } else if (header.width == 2) {
    std::array<std::uint16_t, kPiece> narrow;
    std::ranges::transform(indexes, narrow.begin(), [](Index index) { return std::uint16_t(index); });
    append_bytes(out, narrow.data(), count);
  } else {
    append_bytes(out, indexes.data(), count);
  }
}

/// Returns how many there were, which is 0 at the end. `indexes` has room for a piece.
Index unpack(Source& packed, Index* indexes) {
  Header header{};
  read_bytes(packed, &header, 1);
  if (header.runs > 0) {
    std::array<Run, kPiece> runs;
    read_bytes(packed, runs.data(), header.runs);
    runs[header.runs].start = header.count;
    for (Index run = 0; run < header.runs; ++run) {
      Index index = runs[run].first;
      for (Index& each : std::span(indexes + runs[run].start, indexes + runs[run + 1].start))
        each = std::exchange(index, index + header.step);
    }
  } else if (header.width == 2) {
    std::array<std::uint16_t, kPiece> narrow;
    read_bytes(packed, narrow.data(), header.count);
    std::copy_n(narrow.begin(), header.count, indexes);
  } else {
    read_bytes(packed, indexes, header.count);
  }
  return header.count;
}

}  // namespace

void IndexStore::Array::read(std::span<Index> indexes) const {
  const SourcePtr packed = spool->open(begin, end);
  for (std::array<Index, kPiece> piece; !indexes.empty();) {
    const std::size_t size = std::min<std::size_t>(unpack(*packed, piece.data()), indexes.size());
    std::copy_n(piece.begin(), size, indexes.begin());
    indexes = indexes.subspan(size);
  }
}

SourcePtr IndexStore::Array::print() const {
  return generated_array([packed = std::shared_ptr<Source>(spool->open(begin, end))](std::string& out) {
    std::array<Index, kPiece> piece;
    const Index size = unpack(*packed, piece.data());
    append_indexes(out, {piece.data(), size}, "null");
    return size > 0;
  });
}

void IndexStore::begin(std::uint64_t offset) {
  open_ = {offset, {&spool_, spool_.size(), 0, 0}};
  text_.clear();
}

void IndexStore::add(std::string_view json) {
  if (!open_) return;
  const std::size_t last = (text_ += json).find_last_of(",]");
  if (last != std::string::npos) {
    const bool ends = std::exchange(text_[last], ']') == ']';
    if (!add_elements(std::string_view(text_).substr(0, last + 1))) return open_.reset();
    if (ends) arrays_.insert(*std::exchange(open_, std::nullopt));
    text_.replace(0, last + 1, "[");
  }
  if (text_.size() > kLongestElement) open_.reset();
}

bool IndexStore::add_elements(std::string_view array) {
  // A piece may end inside a string or a nested array, and would then be no JSON.
  for (const char sign : {'-', '.', 'e', 'E', '"', '['}) {
    if (array.find(sign, 1) != std::string_view::npos) return false;
  }
  Elements elements(array);
  std::string packed;
  std::array<Index, kPiece> room;
  while (const std::size_t count = elements.read_indexes(room)) {
    const std::span<const Index> piece(room.data(), count);
    if (std::ranges::count(piece, kBadIndex) > 0) return false;
    pack(piece, packed);
    open_->second.count += count;
  }
  if (!spool_.append_if_room(packed)) return false;
  open_->second.end = spool_.size();
  return true;
}

std::optional<IndexStore::Array> IndexStore::find(std::uint64_t offset) const {
  const auto found = arrays_.find(offset);
  return found != arrays_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace profilt::json
