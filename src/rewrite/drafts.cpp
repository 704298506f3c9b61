#include "rewrite/drafts.h"

namespace profilt {

const Document& Drafts::add(Source& json) {
  const std::uint64_t begin = spool_.size();
  spool_.append(json);
  const Window& text = windows_.emplace_back(spool_, begin);
  return documents_.emplace_back(text, summarise(*text.whole()), Document::Purpose::kWriting, threads_);
}

}  // namespace profilt
