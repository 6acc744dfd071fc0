#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <initializer_list>
#include <memory>
#include <utility>

#include "tacheo/array.hpp"

namespace nb = nanobind;

namespace tacheo::python {

void bind_runtime(nb::module_& module);
void bind_crs(nb::module_& module);
void bind_inputs(nb::module_& module);
void bind_queries(nb::module_& module);
void bind_terrain(nb::module_& module);

template <class T>
using NumpyArray = nb::ndarray<nb::numpy, T>;

// Hands the memory to NumPy, as elements of type `As`.
template <class As, class T>
NumpyArray<As> to_numpy(Array<T>&& values, std::initializer_list<size_t> shape) {
  values.reserve(1);  // NumPy wants an address even for no elements
  auto* owned = new Array<T>(std::move(values));
  const nb::capsule owner(owned, [](void* array) noexcept { delete static_cast<Array<T>*>(array); });
  return {owned->data(), shape, owner};
}

template <class T>
NumpyArray<T> to_numpy(Array<T>&& values) {
  const size_t size = values.size();
  return to_numpy<T>(std::move(values), {size});
}

template <class Compute>
auto without_gil(Compute compute) {
  const nb::gil_scoped_release released;
  return compute();
}

}  // namespace tacheo::python
