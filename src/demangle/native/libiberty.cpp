#include "demangle/native/libiberty.h"

#ifdef PROFILT_HAVE_LIBIBERTY

#include <pthread.h>

#include <csetjmp>
#include <cstdlib>
#include <cstring>
#include <functional>

#include "demangle/characters.h"
#include "json/spelling.h"

#define HAVE_DECL_BASENAME 1  // Or libiberty.h declares one that conflicts with the C library's.
#include <libiberty/demangle.h>

namespace profilt {

bool have_libiberty() { return true; }

namespace libiberty {
namespace {

constexpr size_t kMaxOutputSize = 64 * 1024;
constexpr size_t kMaxGrowth = 256;
constexpr size_t kMaxTreeSize = 20'000;

/// Up to this size, a symbol needs under 256 KiB of stack.
constexpr size_t kMaxSizeForCallersStack = 256;

constexpr int kOptions = DMGL_PARAMS | DMGL_ANSI;

struct Job {
  Scheme scheme = Scheme::itanium;
  std::string symbol;
  std::string text;  ///< Sized beforehand, so that nothing can throw through C frames.
  size_t used = 0;
  size_t limit = 0;
  bool succeeded = false;
  void* allocation = nullptr;
  std::jmp_buf overflow{};
};

/// Jumping out is the only way to stop a demangler. Those that call this keep their state on the stack.
void collect(const char* text, size_t size, void* opaque) {
  Job& job = *static_cast<Job*>(opaque);
  if (size > job.limit - job.used) std::longjmp(job.overflow, 1);
  std::copy_n(text, size, job.text.data() + job.used);
  job.used += size;
}

/// Whether the tree, with shared nodes counted each time, has at most `budget` nodes. `nodes` is the array
/// that holds them: which members of a node's union are children varies with the version, but only those
/// point there.
bool fits(const demangle_component* node, const demangle_component* nodes, size_t count, size_t& budget) {
  const std::less<const demangle_component*> before;
  const auto is_in_tree = [&](const demangle_component* p) {
    return !before(p, nodes) && before(p, nodes + count);
  };
  if (!is_in_tree(node)) return true;
  if (budget == 0) return false;
  --budget;
  switch (node->type) {
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
    case DEMANGLE_COMPONENT_FIXED_TYPE:
      return true;
    case DEMANGLE_COMPONENT_LAMBDA:
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
      return fits(node->u.s_unary_num.sub, nodes, count, budget);
    case DEMANGLE_COMPONENT_CTOR:
    case DEMANGLE_COMPONENT_DTOR:
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
      return fits(node->u.s_binary.right, nodes, count, budget);
    default:
      // A leaf that is newer than this list holds a pointer to a table, and leaves the rest unset.
      if (node->u.s_binary.left != nullptr && !is_in_tree(node->u.s_binary.left)) return true;
      return fits(node->u.s_binary.left, nodes, count, budget) &&
             fits(node->u.s_binary.right, nodes, count, budget);
  }
}

bool demangle_measured(Job& job) {
  demangle_component* const tree =
      cplus_demangle_v3_components(job.symbol.c_str(), kOptions, &job.allocation);
  size_t budget = kMaxTreeSize;
  return tree != nullptr &&
         fits(tree, static_cast<demangle_component*>(job.allocation), 2 * job.symbol.size(), budget) &&
         cplus_demangle_print_callback(kOptions, tree, collect, &job) != 0;
}

bool demangle(Job& job) {
  const char* const symbol = job.symbol.c_str();
  switch (job.scheme) {
    case Scheme::itanium:
      return cplus_demangle_v3_callback(symbol, kOptions | DMGL_NO_RECURSE_LIMIT, collect, &job) != 0;
    case Scheme::itanium_measured:
      return demangle_measured(job);
    case Scheme::rust_v0:
      return rust_demangle_callback(symbol, kOptions, collect, &job) != 0;
    case Scheme::d:
      char* const text = dlang_demangle(symbol, kOptions | DMGL_DLANG);
      job.allocation = text;
      if (text != nullptr) collect(text, std::strlen(text), &job);
      return text != nullptr;
  }
  return false;
}

void* run(void* opaque) {
  Job& job = *static_cast<Job*>(opaque);
  if (setjmp(job.overflow) == 0) job.succeeded = demangle(job);
  std::free(job.allocation);
  return nullptr;
}

/// The C++ printer puts a table of templates times scopes on the stack. Little of it is ever touched.
void run_on_large_stack(Job& job) {
  constexpr size_t kMebibyte = 1 << 20;
  const size_t size = job.symbol.size();
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return;
  pthread_t thread{};
  if (pthread_attr_setstacksize(&attributes, (8 + (4 * size + 2048) * size / kMebibyte) * kMebibyte) == 0 &&
      pthread_create(&thread, &attributes, run, &job) == 0) {
    pthread_join(thread, nullptr);
  }
  pthread_attr_destroy(&attributes);
}

}  // namespace

bool append(Scheme scheme, std::string_view body, std::string& out) {
  if (body.size() > kMaxSymbolSize) return false;

  thread_local Job job;
  job.scheme = scheme;
  job.symbol.assign("_").append(body);
  job.text.resize(kMaxOutputSize);
  job.used = 0;
  job.limit = std::min(kMaxOutputSize, kMaxGrowth * job.symbol.size());
  job.succeeded = false;
  job.allocation = nullptr;

  if (body.size() <= kMaxSizeForCallersStack) {
    run(&job);
  } else {
    run_on_large_stack(job);
  }
  const std::string_view text(job.text.data(), job.used);
  if (!job.succeeded || text.empty() || !json::is_utf8(text)) return false;
  out += text;
  return true;
}

}  // namespace libiberty
}  // namespace profilt

#else

namespace profilt {

bool have_libiberty() { return false; }

bool libiberty::append(Scheme, std::string_view, std::string&) { return false; }

}  // namespace profilt

#endif
