#pragma once

#include "format/profile_file.h"
#include "json/patch.h"
#include "symbols/symbol.h"

namespace profilt {

/// The edits that give a processed profile the symbols in `lookups`, and mark it as symbolicated. Rows are
/// added and repointed but none is removed, so only inlined calls make any existing index change. Throws
/// BadInput.
json::Edits symbol_edits(Source& json, const Summary& summary, const Lookups& lookups);

}  // namespace profilt
