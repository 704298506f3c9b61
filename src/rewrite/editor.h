#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "format/document.h"
#include "passes/symbolicate/survey.h"
#include "rewrite/pass_list.h"

namespace profilt {

/// What a profile has, or what was dropped from it.
struct Contents {
  std::uint64_t threads = 0;
  std::uint64_t samples = 0;
  std::uint64_t markers = 0;
  std::uint64_t allocations = 0;

  void add(const Thread& thread);
  Contents& operator+=(const Contents& other);
  [[nodiscard]] Contents operator-(const Contents& other) const {
    return {threads - other.threads, samples - other.samples, markers - other.markers,
            allocations - other.allocations};
  }
};

Contents contents_of(const Document& document);

struct EditReport {
  Contents kept;
  std::uint64_t names = 0;
  std::set<std::uint64_t> addresses;  ///< Those in libraries that still name a function.
  std::vector<std::string> notes;

  [[nodiscard]] RemainingNames remaining_names(const Symbolication& symbols) const {
    return {!addresses.empty(), names > 0, !symbols.attempted ? addresses.size() : 0};
  }
};

enum class Validate {
  kWhileWriting,
  kBeforeWriting,  ///< Takes longer, for output that cannot be taken back.
};

/// A profile as JSON, planned and printed as it is read.
struct Planned {
  SourcePtr json;
  std::function<void()> prepare;  ///< For PipelineOptions.
};

/// `report` is complete once the JSON has ended. Throws BadInput, now or while it is read. All arguments must
/// outlive it. For `slabs`, see Plan.
Planned edit_profile(const Document& document, const PassOptions& edits, Naming naming, EditReport& report,
                     Validate validate = Validate::kWhileWriting, SlabPacker* slabs = nullptr);

/// The profile with the symbols and places in `naming`, and otherwise as it is. Nothing is demangled.
/// `changed` is set once the JSON has ended, if a reader would see a change.
Planned name_profile(const Document& document, Naming naming, bool& changed);

}  // namespace profilt
