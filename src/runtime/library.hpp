#pragma once

#include <expected>
#include <filesystem>
#include <string>

namespace tacheo {

#ifdef _WIN32
inline constexpr const char* kLibrarySuffix = ".dll";
#else
inline constexpr const char* kLibrarySuffix = ".so";
#endif

// A shared library, which is never unloaded: GPU drivers do not support that.
class Library {
 public:
  // The error is the system loader's message.
  static std::expected<Library, std::string> load(const std::filesystem::path& path);

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  explicit Library(void* handle) : handle_(handle) {}

  void* address_of(const char* name) const;

  void* handle_;
};

// The program or library that this code is linked into.
std::filesystem::path own_binary();

}  // namespace tacheo
