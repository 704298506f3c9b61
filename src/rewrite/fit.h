#pragma once

#include "rewrite/editor.h"
#include "rewrite/encoding.h"
#include "stream/spool.h"

namespace profilt {

/// An edited profile, as it is to be stored.
struct Fitted {
  Spool bytes;
  EditReport report;
  bool differs = true;  ///< From the document, as JSON.
};

/// Edits the profile, and then gives up the least it can until it takes at most `edits.options.max_size`
/// bytes: first nothing that can be seen, then markers, then samples. The report says what. Throws BadInput
/// if nothing fits.
Fitted fit_profile(const Document& document, const PassOptions& edits, Naming naming,
                   const Encoding& encoding);

}  // namespace profilt
