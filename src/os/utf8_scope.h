#pragma once

#include <clocale>
#if __has_include(<xlocale.h>)
#include <xlocale.h>
#endif

namespace profilt {

/// While one exists, the C library reads this thread's text as UTF-8, whatever the user's locale.
class Utf8Scope {
 public:
  Utf8Scope() {
    static const auto utf8 = newlocale(LC_CTYPE_MASK, kName, nullptr);
    previous_ = uselocale(utf8);
  }
  Utf8Scope(const Utf8Scope&) = delete;
  Utf8Scope& operator=(const Utf8Scope&) = delete;
  ~Utf8Scope() { uselocale(previous_); }

 private:
#ifdef __APPLE__
  static constexpr const char* kName = "UTF-8";
#else
  static constexpr const char* kName = "C.UTF-8";
#endif
  locale_t previous_;
};

}  // namespace profilt
