#include "runtime/memory.hpp"

#include <cstdio>
#include <fstream>
#include <memory>
#include <new>
#include <string>

#include "tacheo/array.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace tacheo {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

class OutOfMemory : public std::bad_alloc {
 public:
  explicit OutOfMemory(size_t bytes) {
    std::snprintf(message_, sizeof message_, "out of memory: %zu more bytes were needed", bytes);
  }
  const char* what() const noexcept override { return message_; }

 private:
  char message_[64];
};

bool is_large(size_t bytes) { return bytes >= kHugePage / 2; }

}  // namespace

void advise_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (std::align(kHugePage, kHugePage, block, bytes))
    madvise(block, bytes - bytes % kHugePage, MADV_HUGEPAGE);
#endif
}

void* allocate_bytes(size_t bytes) {
  if (!is_large(bytes)) return ::operator new(bytes);
  const size_t whole_pages = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  void* block = ::operator new(whole_pages, std::align_val_t(kHugePage), std::nothrow);
  if (!block) throw OutOfMemory(bytes);
  advise_huge_pages(block, whole_pages);
  return block;
}

void release_bytes(void* block, size_t bytes) noexcept {
  if (is_large(bytes)) {
    ::operator delete(block, std::align_val_t(kHugePage));
  } else {
    ::operator delete(block);
  }
}

uint64_t available_memory() {
#ifdef _WIN32
  MEMORYSTATUSEX status{sizeof(status)};
  GlobalMemoryStatusEx(&status);
  return status.ullAvailPhys;
#else
  auto bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  std::ifstream meminfo("/proc/meminfo");
  std::string key;
  for (uint64_t kibibytes = 0; meminfo >> key >> kibibytes; meminfo.ignore(64, '\n')) {
    if (key == "MemAvailable:") bytes = kibibytes * 1024;
  }
  uint64_t container_limit = 0;
  if (std::ifstream("/sys/fs/cgroup/memory.max") >> container_limit) bytes = std::min(bytes, container_limit);
  return bytes;
#endif
}

}  // namespace tacheo
