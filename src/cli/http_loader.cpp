// Where the command is linked with this, it takes the place of os/http.cpp, which is then a module.

#include <dlfcn.h>

#include "os/http.h"
#include "profilt/error.h"

namespace profilt {

const Http* profilt_http() {
  void* const module = dlopen("libprofilt_http.so", RTLD_NOW);
  void* const entry = module != nullptr ? dlsym(module, "profilt_http") : nullptr;
  if (entry == nullptr)
    throw Error(dlerror() + std::string("; install profilt with 'cmake --install', not by copying it"));
  return reinterpret_cast<decltype(&profilt_http)>(entry)();
}

}  // namespace profilt
