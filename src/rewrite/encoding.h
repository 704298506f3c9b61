#pragma once

// From a profile's JSON to the bytes that are stored.

#include <cstdint>

#include "format/slabs/slabs.h"
#include "os/thread_budget.h"
#include "rewrite/editor.h"
#include "rewrite/job_progress.h"
#include "stream/input.h"
#include "stream/output.h"

namespace profilt {

struct Encoding {
  int gzip_level = 0;                 ///< 0 for none.
  const SlabLayout* slabs = nullptr;  ///< Null for JSON.
  ThreadBudget* threads = nullptr;
  JobProgress* progress = nullptr;
};

/// Writes a document with edits. Sets `differs` unless its JSON, or else its slabs, are as they were.
void encode_edited(const Document& document, const PassOptions& edits, Naming naming, Validate validate,
                   const Encoding& encoding, Sink& sink, EditReport& report, bool& differs);

/// The lowest level that compresses the start of a gzipped `input` about as well as it is compressed now.
int matching_level(Input& input);

/// Passes on the bytes of `source`, and sets `differs` unless they are all of `original`.
SourcePtr compared(Source& source, SourcePtr original, bool& differs);

}  // namespace profilt
