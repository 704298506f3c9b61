#pragma once

// The viewer pairs rows by names and ids that mean something only within a thread or a process. These keep
// the pairs as they are when threads are joined. The first thread is the one whose ids the result takes.

#include <span>

#include "format/tables/stack_tables.h"

namespace profilt {

/// Blocks of different processes get different addresses.
void separate_addresses(std::span<Thread> threads);

/// Likewise for the ids of requests, of screenshots' windows and of messages between processes.
void separate_marker_ids(std::span<Thread> threads);

}  // namespace profilt
