#include "os/mapping.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <mutex>
#include <vector>

namespace profilt {
namespace {

std::mutex mappings_mutex;
std::vector<const Mapping*> mappings;

}  // namespace

Mapping::Mapping(std::string path) : path_(std::move(path)) {
  const File file = File::open(path_, O_RDONLY);
  status_ = file.status();
  const std::lock_guard lock(mappings_mutex);
  mappings.reserve(mappings.size() + 1);
  if (const auto size = static_cast<std::size_t>(status_.st_size); size > 0) {
    void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
    if (start == MAP_FAILED) throw_system_error(path_, "map");
    bytes_ = {static_cast<char*>(start), size};
  }
  mappings.push_back(this);
}

Mapping::~Mapping() {
  const std::lock_guard lock(mappings_mutex);
  std::erase(mappings, this);
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
}

void Mapping::check_not_modified() const {
  struct stat now {};
  if (stat(path_.c_str(), &now) == 0 && same_file(now, status_) && !same_contents(now, status_))
    throw ChangedMapping(path_);
}

void Mapping::check_all() {
  const std::lock_guard lock(mappings_mutex);
  for (const Mapping* mapping : mappings) mapping->check_not_modified();
}

void Mapping::release_pages() const {
  if (!bytes_.empty()) madvise(bytes_.data(), bytes_.size(), MADV_DONTNEED);
}

}  // namespace profilt
