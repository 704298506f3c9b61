#pragma once

#include "format/tables/markers.h"
#include "format/tables/table.h"
#include "json/compose.h"

namespace profilt {

/// The table as JSON, in which whatever has not changed keeps its bytes. It must outlive the source.
SourcePtr write_table(Table& table);
SourcePtr write_table(const Markers& markers);

}  // namespace profilt
