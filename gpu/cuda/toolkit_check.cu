// Compiled at configure time. An nvcc that lacks C++23 or CCCL rejects it.
#include <cuda_runtime.h>

#include <cuda/std/version>
#include <utility>

static_assert(__cpp_lib_to_underlying > 0);
