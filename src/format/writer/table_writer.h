#pragma once

#include "format/slabs/slab_packer.h"
#include "format/tables/markers.h"
#include "format/tables/table.h"
#include "json/compose.h"

namespace profilt {

/// The table as JSON, in which whatever has not changed keeps its bytes. It must outlive the source.
/// `slabs` is for one of the shared tables; see Plan.
SourcePtr write_table(Table& table, SlabPacker* slabs = nullptr);
SourcePtr write_table(const Markers& markers);

}  // namespace profilt
