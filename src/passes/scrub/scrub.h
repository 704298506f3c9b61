#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "format/writer/plan.h"
#include "passes/scrub/scrub_options.h"
#include "passes/scrub/text_scrubber.h"

namespace profilt {

/// `--scrub` and `--redact`, for one profile. It must outlive the writing of all that it is given. One thread
/// may scrub a group while another writes the last.
class Scrubber : private TextScrubber {
 public:
  Scrubber(const Document& document, const ScrubOptions& options);

  /// Drops what must go whole, such as screenshots. Must come before any other pass but the choice of
  /// threads.
  void drop_private(Group& group);

  /// Comes once the functions are named and before any row is dropped, so that views and written profiles
  /// agree on the numbers.
  void number_directories(Group& group);

  /// Comes after demangling and all selecting, which see the texts as they were recorded.
  void scrub(Group& group);

  void scrub(Plan& plan);

  /// The strings outside the string tables, in the JSON that is being written.
  SourcePtr scrub(SourcePtr json);

  using TextScrubber::notes;

 private:
  using TextScrubber::scrub;

  void scrub_strings(Group& group);
  void scrub_symbols(Scope& scope);
  void scrub_thread(Thread& thread);
  void scrub_payload(std::string& payload);
  void remove(json::Value object, json::Changes& changes, std::initializer_list<const char*> keys,
              Private kind);

  std::set<std::pair<std::string, std::string>> private_fields_;  // By the type of payload, and the key.
};

}  // namespace profilt
