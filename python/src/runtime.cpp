#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "bindings.hpp"
#include "objects.hpp"
#include "tacheo/tacheo.hpp"

namespace tacheo::python {
namespace {

// The options borrow `progress`, which the caller keeps alive.
void make_options(Options* options, const std::optional<std::string_view>& backend, int threads,
                  nb::handle progress, bool reports_the_end, bool watch_signals,
                  std::optional<uint64_t> max_output_bytes, uint64_t tile_bytes) {
  Options made{std::nullopt, threads, max_output_bytes, tile_bytes};
  if (backend) made.backend = parse_backend(*backend);
  if (!progress.is_none()) {
    made.progress = [progress, reports_the_end](uint64_t done, uint64_t total) {
      if (done == total && !reports_the_end) return;
      const nb::gil_scoped_acquire held;
      progress(done, total);
    };
  }
  if (watch_signals) {
    made.interrupted = [] {
      const nb::gil_scoped_acquire held;
      return PyErr_CheckSignals() != 0;
    };
  }
  new (options) Options(std::move(made));
}

void translate(const std::exception_ptr& error, void* /*payload*/) {
  try {
    std::rethrow_exception(error);
  } catch (const Interrupted&) {
    // Expected: the signal handler's own exception is already set.
  } catch (const NotGeometry& wrong) {
    PyErr_SetString(PyExc_TypeError, wrong.what());
  }
}

nb::list list_backends() {
  nb::list all;
  for (const BackendInfo& info : without_gil(backends)) {
    all.append(
        nb::make_tuple(name_of(info.backend), info.compiled, info.available, info.device, info.reason));
  }
  return all;
}

nb::list list_events(bool clear) {
  nb::list all;
  for (const Event& event : events(clear)) {
    all.append(nb::make_tuple(event.operation, event.requested, event.ran_on, event.fallback, event.reason,
                              event.rows, event.candidates, event.settled_on_device, event.settled_on_host));
  }
  return all;
}

}  // namespace

void bind_runtime(nb::module_& module) {
  using namespace nb::literals;
  nb::register_exception_translator(translate);
  nb::class_<Options>(module, "Options")
      .def("__init__", make_options, "backend"_a.none(), "threads"_a, "progress"_a.none(),
           "reports_the_end"_a, "watch_signals"_a, "max_output_bytes"_a.none(), "tile_bytes"_a);
  module.def("backends", list_backends);
  module.def("events", list_events);
  module.def("set_backend", [](std::string_view name) { set_backend(parse_backend(name)); });
  module.def("set_threads", set_threads);
  module.def("record_fallback",
             [](const std::string& operation, const std::string& ran_on, const std::string& reason) {
               record_fallback(operation, preferred_backend(), ran_on, reason);
             });
}

}  // namespace tacheo::python
