#pragma once

// What recorders say of threads, beside their tables.

#include <optional>
#include <string>

#include "format/document.h"

namespace profilt {

/// Empty if unknown.
std::string process_name_of(const Thread& thread);

/// Gives the thread, and its process, the names that `change` makes of theirs. It returns whether it changed
/// one. No other value is written under those keys.
void rename_thread(Thread& thread, const std::function<bool(std::string& name, bool is_process)>& change);

/// Makes what the first thread says of itself true of all, and has each one's markers say whose they are.
void join_descriptions(std::span<Thread> threads);

/// On the clock of the thread's samples.
struct Lifetime {
  std::optional<double> start;
  std::optional<double> exit;
};

Lifetime lifetime_of(const Thread& thread);

/// samply's `--per-cpu-threads` writes each sample three times.
enum class ThreadCopy { kOriginal, kOfOneCpu, kOfAllCpus };

ThreadCopy copy_kind_of(const Thread& thread);

/// How to read `cpu_times_of`.
struct CpuUnit {
  std::string name;  ///< "ms" or "cycles"; empty if the profile does not say.
  double scale = 0;  ///< How much of that a stored 1 is.
};

CpuUnit cpu_unit_of(const Document& document);

/// The rows of all stack tables. Reads none.
std::size_t stack_count_of(const Document& document);

}  // namespace profilt
