// The program that the symbolication tests compile and record. Tests rely on its line numbers.
#include <cstdio>
#include <cstdlib>

extern "C" __attribute__((noinline)) void* return_address() { asm volatile(""); return __builtin_return_address(0); }

static inline __attribute__((always_inline)) void* inner() { return return_address(); }

static inline __attribute__((always_inline)) void* middle() { return inner(); }

extern "C" __attribute__((noinline)) char* l_Busy_work___boxed() { return static_cast<char*>(middle()) - 1; }

extern "C" char __executable_start;

static inline __attribute__((always_inline)) char* helper(int) { return static_cast<char*>(return_address()) - 1; }
static __attribute__((noinline)) char* helper(long) { return static_cast<char*>(return_address()) - 1; }

int main(int argc, char** argv) {
  // Where the call in `inner` lies, as a profile would have it.
  std::printf("%td\n", l_Busy_work___boxed() - &__executable_start);
  char* (*volatile out_of_line)(int) = helper;
  const char* calls[] = {helper(0), out_of_line(0), helper(0L)};
  for (const char* call : calls) std::printf("%td\n", call - &__executable_start);
  char* (*volatile work)() = l_Busy_work___boxed;
  for (long left = argc > 1 ? std::atol(argv[1]) : 0; left > 0; --left) work();
  return argc > 2 ? std::atoi(argv[2]) : 0;
}
