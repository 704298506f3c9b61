#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "os/thread_budget.h"
#include "stream/output.h"
#include "stream/source.h"

namespace profilt {

/// The part of the work on a chunk that needs no order. Returns the bytes to write, built in `scratch` or
/// not.
using ChunkTask = std::function<std::string_view(std::string& scratch)>;

/// Sees every chunk in order, one at a time. The chunk stays valid until its task has run.
using ChunkFilter = std::function<ChunkTask(std::string_view chunk, bool last)>;

struct PipelineOptions {
  static constexpr std::size_t kUsualChunk = 256 << 10;

  ChunkFilter filter;               ///< None copies the bytes.
  int gzip_level = 0;               ///< 0 writes them uncompressed.
  ThreadBudget* threads = nullptr;  ///< None uses only the calling thread.
  std::size_t chunk_size = kUsualChunk;

  /// Work that would otherwise hold up the source later. Helper threads call it between chunks. It must not
  /// throw.
  std::function<void()> prepare;
};

/// Copies `source` to `sink`. Neither the bytes written nor the error thrown depends on the number of
/// threads.
void run_pipeline(Source& source, Sink& sink, const PipelineOptions& options);

/// Writes a whole Output, gzipped if its extension says so.
void write_file(const OutputGuard& guard, const Destination& destination, Source& source);
void write_file(const OutputGuard& guard, const Destination& destination, std::string_view bytes);

}  // namespace profilt
