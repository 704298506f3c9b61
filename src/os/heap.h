#pragma once

// Settings of glibc's allocator, for a program rather than a library to choose. Elsewhere they do nothing.

namespace profilt {

/// Keeps freed columns for the next thread's, instead of having every page faulted in again. Under a `ulimit
/// -v` it also shares the heap, since glibc sets 64 MB of addresses aside for each thread's, and on any
/// system reserves the calling thread's stack.
void tune_heap();

/// One heap for all threads. They take turns at the work on one profile, so each would grow its own to the
/// peak.
void share_heap();

/// Gives back the pages that `tune_heap` kept, once no more columns will be read.
void trim_heap();

}  // namespace profilt
