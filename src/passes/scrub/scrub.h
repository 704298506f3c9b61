#pragma once

#include <string>
#include <vector>

#include "format/private_browsing.h"
#include "format/writer/plan.h"
#include "passes/scrub/member_scrubber.h"
#include "passes/scrub/text_scrubber.h"

namespace profilt {

/// `--scrub` and `--redact`, for one profile. It must outlive the writing of all that it is given. One thread
/// may scrub a group while another writes the last. A reader that writes nothing needs only the steps for a
/// group.
class Scrubber {
 public:
  Scrubber(const Document& document, std::shared_ptr<TextScrubber> texts);

  /// Drops what must go whole, such as screenshots, and sees to markers' payloads. Must come before any other
  /// pass but the choice of threads.
  void drop_private(ThreadGroup& group);

  /// Comes once the functions are named and before any row is dropped, so that views and written profiles
  /// agree on the numbers.
  void number_directories(ThreadGroup& group);

  /// Comes after demangling and all selecting, which see the texts as they were recorded.
  void scrub(ThreadGroup& group);

  void scrub(Plan& plan);

  /// The text outside the string tables, in the JSON that is being written.
  SourcePtr scrub(SourcePtr json) { return members_.scrub_profile(std::move(json)); }

  /// For what another pass has removed.
  void note(Removed what) { texts_->note(what); }

  [[nodiscard]] std::vector<std::string> notes() const { return texts_->notes(); }

 private:
  [[nodiscard]] bool scrubs() const { return texts_->options().scrub; }
  void drop_private_windows(ThreadGroup& group);
  void scrub_strings(ThreadGroup& group);
  void scrub_symbols(Strings& strings);
  void scrub_thread(Thread& thread, bool will_be_written);

  const Document& document_;
  std::shared_ptr<TextScrubber> texts_;
  MemberScrubber members_;
  PrivateBrowsing private_browsing_;
};

}  // namespace profilt
