#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "format/slabs/slab_table.h"
#include "json/patch.h"
#include "stream/source.h"
#include "stream/spool.h"

namespace profilt {

/// A JsonSlabs file: JSON in which {"$s": N} stands for slab N, which is more JSON or an array of binary
/// numbers.
///
/// It is presented as the one JSON text that it stands for, so nothing else needs to know this container. New
/// names are carried back to the slabs; any other change goes through `pack_slabs`. Sources must not outlive
/// it.
class SlabFile {
 public:
  /// Reads all of `source` into a spool and checks it. Throws BadInput.
  explicit SlabFile(Source& source);

  enum class Numbers {
    kOmitted,  ///< Binary arrays appear empty, which is quicker, except those that say how to read a name.
    kPrinted,
  };

  [[nodiscard]] SourcePtr json(Numbers numbers);

  /// The container, with `edits` to the text that `json` gave last. An edited binary array becomes a JSON
  /// slab.
  [[nodiscard]] SourcePtr edited(json::Edits edits) const;

  /// Complete once `json` has been called.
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
    bool laid_out = false;
    bool describes_names = false;
  };

  /// A stretch of the JSON text that comes from one slab.
  struct Segment {
    std::uint64_t text_offset;
    std::uint64_t size;
    std::uint32_t slab;
    std::uint32_t slab_offset;
  };

  void read_table(Source& source);
  void read_slabs(Source& source);
  void find_references(Slab& slab) const;
  void lay_out(std::uint32_t index, const std::string& pointer, int depth, std::uint64_t& budget);
  [[nodiscard]] std::vector<std::uint32_t> file_order() const;
  [[nodiscard]] std::vector<json::Edits> edits_by_slab(json::Edits edits) const;
  [[nodiscard]] SourcePtr bytes_of(const Slab& slab) const;
  [[nodiscard]] SourcePtr as_text(const Slab& slab) const;

  Spool spool_;
  std::vector<Slab> slabs_;
  std::uint32_t root_ = 0;
  Numbers numbers_ = Numbers::kOmitted;
  std::vector<Segment> segments_;
  SlabLayout layout_;
};

}  // namespace profilt
