#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "format/slabs/slab_numbers.h"
#include "json/compose.h"
#include "json/outline.h"
#include "stream/source.h"
#include "stream/spool.h"

namespace profilt {

inline constexpr std::string_view kSlabsMagic{"\xdc\xdfJSLB\x01\x00", 8};

/// The types of the slabs at each JSON pointer that has any.
using SlabLayout = std::map<std::string, std::set<std::uint32_t>, std::less<>>;

/// A slab that is to be written.
struct NewSlab {
  std::uint32_t number;
  std::uint32_t type;
  std::uint64_t size;
  json::LazyText bytes;
};

/// A file of `slabs`, in that order. The first starts at a multiple of `alignment`. Throws BadInput.
SourcePtr write_slabs(std::vector<NewSlab> slabs, std::uint32_t root, std::uint64_t alignment = 1);

/// A JsonSlabs file: JSON in which {"$s": N} stands for slab N, which is more JSON or an array of binary
/// numbers.
///
/// Its offsets are those of its skeleton: the one JSON text that it stands for, but with `[]` for each binary
/// array, except the few that say how to read a name. `open` prints the arrays in its range, and so gives
/// more bytes than the range has. Sources must not outlive it.
class SlabFile final : public Seekable {
 public:
  /// Reads all of `source` into a spool and checks it. Throws BadInput.
  explicit SlabFile(Source& source);

  /// Likewise, but reads `size` bytes where they are.
  SlabFile(std::unique_ptr<Seekable> file, std::uint64_t size);

  [[nodiscard]] SourcePtr open(std::uint64_t begin, std::uint64_t end) const override {
    return read(begin, end, true);
  }
  [[nodiscard]] SourcePtr skeleton() const { return read(0, UINT64_MAX, false); }

  /// The binary array that starts at `offset`, if one does.
  [[nodiscard]] std::optional<NumberSlab> numbers_at(std::uint64_t offset) const;

  /// The container, with `edits` to the strings of its skeleton. Any other change goes through SlabPacker.
  [[nodiscard]] SourcePtr edited(json::Patches edits) const;

  [[nodiscard]] const SlabLayout& layout() const { return layout_; }

 private:
  struct Reference {
    std::uint32_t begin;
    std::uint32_t end;
    std::uint32_t slab;
    std::string pointer;
  };

  struct Slab {
    std::uint32_t type;
    std::uint32_t offset;
    std::uint32_t size;
    std::vector<Reference> references;
  };

  /// A stretch of the JSON text that comes from one slab.
  struct Segment {
    std::uint64_t text_offset;
    std::uint64_t size;
    std::uint32_t slab;
    std::uint32_t slab_offset;
    bool is_omitted = false;
  };

  /// Returns where the slabs end.
  std::uint64_t read_table(Source& source);
  void index(std::uint64_t end);
  void find_references(Slab& slab) const;
  void lay_out(std::uint32_t index, const std::string& pointer, int depth, std::uint64_t& budget);
  [[nodiscard]] std::vector<std::uint32_t> file_order() const;
  [[nodiscard]] std::vector<json::Patches> edits_by_slab(json::Patches edits) const;
  [[nodiscard]] SourcePtr bytes_of(const Slab& slab) const;
  [[nodiscard]] NumberSlab numbers_of(const Slab& slab) const;
  [[nodiscard]] std::vector<Segment>::const_iterator segment_at(std::uint64_t offset) const;
  [[nodiscard]] SourcePtr read(std::uint64_t begin, std::uint64_t end, bool with_numbers) const;

  std::unique_ptr<Seekable> file_;
  std::uint64_t size_ = 0;
  std::vector<Slab> slabs_;
  std::uint32_t root_ = 0;

  std::vector<Segment> segments_;
  SlabLayout layout_;
};

/// What an outline of `text` is made from.
SourcePtr skeleton_of(const Seekable& text);

/// The binary array that a value of such an outline is, if it is one.
std::optional<NumberSlab> binary_array(json::Value value);

}  // namespace profilt
