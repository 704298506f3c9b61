#include "os/heap.h"

#include <alloca.h>
#include <sys/mman.h>
#include <sys/resource.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <new>

namespace profilt {
namespace {

/// The main thread's stack grows on demand, and if the heap has taken the room by then, the process crashes.
[[gnu::noinline]] void reserve_stack() {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  const std::size_t size = std::min<rlim_t>(limit.rlim_cur / 2, 4 << 20);
  const std::size_t with_slack = size + (64 << 10);
  void* const room = mmap(nullptr, with_slack, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) throw std::bad_alloc();
  munmap(room, with_slack);
  *static_cast<volatile char*>(alloca(size)) = 0;
}

}  // namespace

void tune_heap() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 48 << 20);
#endif
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  share_heap();
  reserve_stack();
}

void share_heap() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);
#endif
}

void trim_heap() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace profilt
