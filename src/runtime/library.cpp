#include "runtime/library.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif
#ifdef __linux__
#include <sys/auxv.h>
#endif

namespace tacheo {

#ifdef _WIN32

std::expected<Library, std::string> Library::load(const std::filesystem::path& path) {
  if (void* const handle = LoadLibraryW(path.c_str())) return Library(handle);
  return std::unexpected(path.string() + ": " +
                         std::system_category().message(static_cast<int>(GetLastError())));
}

void* Library::address_of(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

std::filesystem::path own_binary() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<LPCWSTR>(&own_binary), &module);
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(module, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

#else

std::expected<Library, std::string> Library::load(const std::filesystem::path& path) {
  if (void* const handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return Library(handle);
  return std::unexpected(dlerror());
}

void* Library::address_of(const char* name) const { return dlsym(handle_, name); }

std::filesystem::path own_binary() {
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&own_binary), &own);
  std::error_code ignored;
#ifdef __linux__
  // For a program, dladdr gives only the name that it was started by.
  const uintptr_t program_headers = getauxval(AT_PHDR);
  if (program_headers - reinterpret_cast<uintptr_t>(own.dli_fbase) < 4096)
    return std::filesystem::canonical("/proc/self/exe", ignored);
#endif
  return std::filesystem::weakly_canonical(std::filesystem::absolute(own.dli_fname, ignored), ignored);
}

#endif

}  // namespace tacheo
