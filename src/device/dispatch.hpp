// The one place where a call's back end is chosen.
#pragma once

#include "device/device.hpp"
#include "runtime/call.hpp"

namespace tacheo {

// Runs `use` on a device if the call's back end asks for one, or `work` makes it worthwhile under `auto`.
// Returns false if the CPU must do the call, having recorded a fallback if it is one; throws BackendError
// where none is allowed. A `resident` device, which holds the call's data, goes before any other.
bool run_on_device(Call& call, Kernel kernel, uint64_t work, FunctionRef<void(Device&)> use,
                   Device* resident = nullptr);

// For a call that no device has a kernel for.
void stay_on_cpu(Call& call);

// Lets `gpu` and `auto` take any device for any work, so that their rules can be tested without a GPU.
void treat_any_device_as_gpu(bool treat);

}  // namespace tacheo
