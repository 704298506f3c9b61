#pragma once

#include <functional>

namespace profilt {

/// From now on, a signal that would end the program first runs every Cleanup. A closed pipe or a file-size
/// limit becomes a write error. Signals that were ignored on entry, as under nohup, stay ignored.
/// A truncated Mapping, or a lack of memory that cannot be thrown, also cleans up, and exits with a message.
void handle_signals();

/// While one exists, SIGINT calls `handler` on another thread instead of ending the program.
class Interruption {
 public:
  using Handler = std::function<void(bool from_terminal)>;

  explicit Interruption(Handler handler);
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

 private:
  Handler handler_;
};

}  // namespace profilt
