#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "format/slabs/slabs.h"
#include "json/compose.h"
#include "stream/spool.h"

namespace profilt {

/// Where a profile of `version` gets slabs: as its input did, if that was JsonSlabs, and where it gains most.
SlabLayout layout_for(int version, SlabLayout input = {});

/// Makes one JsonSlabs file. Nothing can be written before all is known, since the table that comes first
/// holds every size.
class SlabPacker {
 public:
  /// `layout` must outlive this.
  explicit SlabPacker(const SlabLayout& layout) : layout_(layout) {}

  /// Whether the layout has nothing but 32-bit integers there.
  [[nodiscard]] bool wants_integers(std::string_view pointer) const;

  /// Adds a slab, and returns the JSON that stands for it. `pack` may be reading meanwhile. `bytes` is called
  /// only as the result of that is read.
  std::string add(std::uint32_t type, std::uint64_t size, json::LazyText bytes);

  /// Reads all of `json`, and makes a slab wherever the layout has one. An array that does not fit its binary
  /// type stays JSON.
  SourcePtr pack(Source& json);

 private:
  class Splitter;

  std::string add_copy(std::uint32_t type, const Spool& bytes);

  const SlabLayout& layout_;
  std::vector<NewSlab> slabs_;
  std::shared_ptr<Spool> copies_ = std::make_shared<Spool>();
};

}  // namespace profilt
