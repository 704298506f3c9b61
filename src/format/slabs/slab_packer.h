#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "format/slabs/slab_table.h"
#include "stream/spool.h"

namespace profilt {

/// Where a profile of `version` gets slabs: as its input did, if that was JsonSlabs, and where it gains most.
SlabLayout layout_for(int version, SlabLayout input = {});

/// Makes one JsonSlabs file, in a spool, since the table that comes first holds every size.
class SlabPacker {
 public:
  /// `layout` must outlive this.
  explicit SlabPacker(const SlabLayout& layout) : layout_(layout) {}

  /// Whether the layout has nothing but 32-bit integers there.
  [[nodiscard]] bool wants_integers(std::string_view pointer) const;

  /// Stores the bytes of a slab, and returns the JSON that stands for it. `pack` may be reading meanwhile.
  std::string add(Source& bytes, std::uint32_t type);

  /// Reads all of `json`, and makes a slab wherever the layout has one. An array that does not fit its binary
  /// type stays JSON.
  SourcePtr pack(Source& json);

 private:
  class Splitter;

  std::uint32_t store(Source& bytes, std::uint32_t type);

  const SlabLayout& layout_;
  std::vector<Triple> table_;
  std::shared_ptr<Spool> data_ = std::make_shared<Spool>();
};

}  // namespace profilt
