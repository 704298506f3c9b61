#pragma once

// An `is_` function says whether a file that starts with `head` is in a format. Importers throw BadInput,
// with the number of the line or element where there is one.

#include <string_view>

#include "import/importing.h"

namespace profilt {

/// Most lines are of the form "root;...;leaf WEIGHT". Surely, if all are, and most of them have callers.
[[nodiscard]] bool is_folded(std::string_view head);
[[nodiscard]] bool is_surely_folded(std::string_view head);
/// Holds a line at a time.
[[nodiscard]] Imported import_folded(const Seekable& text);

[[nodiscard]] bool is_gprof(std::string_view head);
/// Reads the flat profile, by function or by line, into stacks of one frame: gprof records no deeper ones.
[[nodiscard]] Imported import_gprof(const Seekable& text);

/// The format has no magic number, so this only says whether `head` starts with a packet type.
[[nodiscard]] bool is_llvmprof(std::string_view head);
/// The counts of all runs. They are of one type, paths if there are any, since types count the same events in
/// different ways.
[[nodiscard]] Imported import_llvmprof(const Seekable& bytes);

/// It has samples with frames. Surely, if they also have times or events, as they do by default.
[[nodiscard]] bool is_perf_script(std::string_view head);
[[nodiscard]] bool is_surely_perf_script(std::string_view head);
/// Takes the first event that measures time, or else the first. Holds a sample at a time.
[[nodiscard]] Imported import_perf_script(const Seekable& text);

/// pprof has no magic number, so all of `head` must read as its fields.
[[nodiscard]] bool is_pprof(std::string_view head);
/// Weighs by the default sample type. Reads the bytes twice, and holds one sample of them at a time.
[[nodiscard]] Imported import_pprof(const Seekable& bytes);

/// V8's `.cpuprofile`, with a list of nodes or the older nested ones.
[[nodiscard]] Imported import_cpuprofile(const Seekable& text);
/// Holds an event at a time. Throws WrongKindOfInput if none is a CPU profile's.
[[nodiscard]] Imported import_chrome_trace(const Seekable& text);

/// Each of the file's profiles, sampled or evented, becomes a thread.
[[nodiscard]] Imported import_speedscope(const Seekable& text);

}  // namespace profilt
