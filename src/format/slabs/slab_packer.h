#pragma once

#include "format/slabs/slab_table.h"
#include "stream/source.h"

namespace profilt {

/// `json` as a JsonSlabs file with a slab wherever `layout` has one. An array that no longer fits its binary
/// type stays JSON. All of `json` is read at once, into a spool, since the table that comes first holds every
/// size.
SourcePtr pack_slabs(Source& json, const SlabLayout& layout);

}  // namespace profilt
