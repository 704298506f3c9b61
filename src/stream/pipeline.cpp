// Each thread carries one chunk through every stage: read, filter, task and compress, write. Reading,
// filtering and writing are taken in turns; the rest overlaps. A thread per stage would be as parallel, but
// would move each chunk between cores' caches three times, and would need more threads than a small machine
// has cores.

#include "stream/pipeline.h"

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>

#include "stream/gzip.h"

namespace profilt {
namespace {

/// Bounds memory. Past this many, threads would only wait for the one that is inflating.
constexpr std::size_t kMaxHelpers = 15;

/// Lets threads through one at a time, in the order of their chunks.
class Turnstile {
 public:
  template <typename Work>
  void pass(std::uint64_t chunk, Work work) {
    wait_for(chunk);
    work();
    {
      const std::lock_guard lock(mutex_);
      next_ = chunk + 1;
    }
    advanced_.notify_all();
  }

 private:
  // Most waits are shorter than it takes to sleep and be woken.
  void wait_for(std::uint64_t chunk) {
    const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
    while (next_ + 1 == chunk && std::chrono::steady_clock::now() < patience) std::this_thread::yield();
    if (next_ == chunk) return;
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [&] { return next_ == chunk; });
  }

  std::atomic<std::uint64_t> next_ = 0;
  std::mutex mutex_;
  std::condition_variable advanced_;
};

class Pipeline {
 public:
  Pipeline(Source& source, Sink& sink, const PipelineOptions& options)
      : source_(source), sink_(sink), options_(options) {}

  void run() {
    work(false);
    if (!helpers_.empty()) options_.threads->finish(helpers_);
    if (error_) std::rethrow_exception(error_);
  }

 private:
  /// A thread's reusable memory.
  struct Workspace {
    std::optional<Buffer> buffer;
    std::string scratch;
    std::optional<GzipCompressor> compressor;
  };

  /// A failed chunk still takes its turns, so that the earliest error is the one reported.
  struct Chunk {
    std::uint64_t number = 0;
    std::string_view bytes;
    bool last = false;
    ChunkTask task;
    GzipPiece piece;
    std::exception_ptr error;
  };

  void work(bool is_helper) noexcept {
    Workspace space;
    while (true) {
      if (is_helper && options_.prepare && !stopped_) options_.prepare();
      Chunk chunk{next_chunk_++};
      bool ended = false;
      reading_.pass(chunk.number, [&] {
        ended = stopped_;
        if (!ended) attempt(chunk, [&] { read(chunk, space); });
      });
      if (ended) return;
      filtering_.pass(chunk.number, [&] {
        if (options_.filter && !filter_failed_) {
          attempt(chunk, [&] { chunk.task = options_.filter(chunk.bytes, chunk.last); });
        }
        filter_failed_ |= chunk.error != nullptr;
      });
      attempt(chunk, [&] { transform(chunk, space); });
      writing_.pass(chunk.number, [&] {
        if (error_) return;
        attempt(chunk, [&] { write(chunk); });
        error_ = chunk.error;
      });
    }
  }

  template <typename Stage>
  void attempt(Chunk& chunk, Stage stage) {
    try {
      if (!chunk.error) stage();
    } catch (...) {
      chunk.error = std::current_exception();
      stopped_ = true;
    }
  }

  void read(Chunk& chunk, Workspace& space) {
    if (!space.buffer) space.buffer.emplace(options_.chunk_size);
    chunk.bytes = source_.fill(space.buffer->span());
    chunk.last = chunk.bytes.size() < options_.chunk_size;
    if (chunk.last) {
      stopped_ = true;
    } else if (options_.threads != nullptr && helpers_.size() < kMaxHelpers) {
      options_.threads->try_start(helpers_, [this] { work(true); });
    }
  }

  void transform(Chunk& chunk, Workspace& space) const {
    if (chunk.task) chunk.bytes = chunk.task(space.scratch);
    if (options_.gzip_level == 0) return;
    if (!space.compressor) space.compressor.emplace(options_.gzip_level);
    chunk.piece = space.compressor->compress(chunk.bytes);
  }

  void write(const Chunk& chunk) {
    if (options_.gzip_level == 0) return sink_.write(chunk.bytes);
    if (chunk.number == 0) sink_.write(GzipFrame::header());
    sink_.write(chunk.piece.deflated);
    frame_.add(chunk.piece);
    if (chunk.last) sink_.write(frame_.trailer());
  }

  Source& source_;
  Sink& sink_;
  const PipelineOptions& options_;
  std::atomic<std::uint64_t> next_chunk_ = 0;
  std::atomic<bool> stopped_ = false;

  // Each turnstile guards the members below it.
  Turnstile reading_;
  std::vector<std::thread> helpers_;
  Turnstile filtering_;
  bool filter_failed_ = false;
  Turnstile writing_;
  GzipFrame frame_;
  std::exception_ptr error_;
};

}  // namespace

void run_pipeline(Source& source, Sink& sink, const PipelineOptions& options) {
  Pipeline(source, sink, options).run();
}

void write_file(const OutputGuard& guard, const Destination& destination, Source& source) {
  Output output(guard, destination);
  run_pipeline(source, output, {.gzip_level = has_extension(destination.path, ".gz") ? 1 : 0});
  output.commit();
}

void write_file(const OutputGuard& guard, const Destination& destination, std::string_view bytes) {
  MemorySource source(bytes);
  write_file(guard, destination, source);
}

}  // namespace profilt
