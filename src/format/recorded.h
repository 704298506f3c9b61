#pragma once

// What a profile says of the binaries that it recorded.

#include <vector>

#include "format/document.h"
#include "format/library.h"

namespace profilt {

inline constexpr std::string_view kMonotonicZero = "startTimeAsClockMonotonicNanosecondsSinceBoot";

std::vector<Library> libraries_of(const Document& document);

/// For an ELF file's build id, in hexadecimal: its first 16 bytes, read as a GUID, and an age of 0.
std::string breakpad_id_of(std::string build_id, bool is_little_endian = true);

/// The program that was recorded, or that wrote the profile.
std::string product_of(const Document& document);

/// What CLOCK_MONOTONIC read at the profile's time 0, in ms; 0 if it does not say.
double monotonic_zero_of(const Document& document);

/// Whether a merge has put labels before the names of processes.
inline bool has_labels(const Document& document) { return document.meta()[kProcessesHaveLabels].exists(); }

/// When a thread's process started, by the profile's own clock.
double process_start_of(const Thread& thread);

/// When the first and the last of its processes started, by the profile's own clock.
std::pair<double, double> process_starts(const Document& document);

/// When the last process started, in milliseconds since 1970; infinite if that is not known.
double last_start_ms(const Document& document);

}  // namespace profilt
