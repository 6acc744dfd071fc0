/* The C interface of a back-end module. A module owns memory and runs kernels; the core plans the tiles.
 * Functions that can fail return NULL, or a message that lasts until that thread's next call. */
#ifndef TACHEO_DEVICE_MODULE_H
#define TACHEO_DEVICE_MODULE_H

#include <stdint.h>

/* Rises with any change here, in kernels.hpp, or in the structs that kernels.hpp passes on. */
#define TACHEO_MODULE_VERSION 2
#define TACHEO_QUOTE(text) #text
#define TACHEO_MARKER_OF(version) " interface " TACHEO_QUOTE(version) ";"
/* Follows "tacheo module NAME" in a module's bytes, so that an installer can check it without loading it. */
#define TACHEO_MODULE_MARKER TACHEO_MARKER_OF(TACHEO_MODULE_VERSION)

#ifdef _WIN32
#define TACHEO_MODULE_EXPORT __declspec(dllexport)
#else
#define TACHEO_MODULE_EXPORT __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum TacheoDeviceKind { kTacheoGpu, kTacheoSoftware, kTacheoEmulation };

/* Rows lie `host_stride` bytes apart on the host, and end to end on the device. */
struct TacheoRows {
  uint64_t count;
  uint64_t bytes;
  uint64_t host_stride;
};

/* Work in one lane (0 or 1) of one thread runs in order; lanes may overlap. A buffer is an opaque handle. */
struct TacheoDevice {
  char name[256];
  int32_t kind;
  int32_t has_doubles;
  uint32_t kernels; /* one bit for each */
  uint64_t free_bytes;
  uint64_t max_buffer_bytes;
  uint64_t max_items; /* in one run */
  void* context;
  void (*close)(void* context);
  const char* (*allocate)(void* context, uint64_t bytes, void** buffer);
  void (*release)(void* context, void* buffer);
  /* Both return once the host's memory may be used again; a download also waits for its lane. */
  const char* (*upload)(void* context, int32_t lane, void* buffer, const void* from, struct TacheoRows rows);
  const char* (*download)(void* context, int32_t lane, const void* buffer, void* to, struct TacheoRows rows);
  /* May return before the kernel ends, unless its arguments hold a result. */
  const char* (*run)(void* context, int32_t lane, int32_t kernel, void* arguments);
};

TACHEO_MODULE_EXPORT const char* tacheo_module_marker(void);
TACHEO_MODULE_EXPORT const char* tacheo_module_open(const char* backend, struct TacheoDevice* device);

#ifdef __cplusplus
}
#endif

#endif
