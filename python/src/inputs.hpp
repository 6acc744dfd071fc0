#pragma once

#include <memory>

#include "bindings.hpp"
#include "tacheo/geometries.hpp"
#include "tacheo/predicates.hpp"
#include "tacheo/source.hpp"

namespace tacheo::python {

// Rows that have not been read yet.
struct Source {
  std::shared_ptr<const RowSource> rows;
  nb::object objects;  // the NumPy array that they come from, if any
};

// A Source or Geometries, to be read without the GIL. An array of objects is copied if the user's code could
// change it meanwhile, from another thread or a progress function.
Operand operand_of(nb::handle rows, bool calls_back);

// Each side is a Source or Geometries. One may lose the rows that are over `max_distance` from all the
// other's.
std::pair<Geometries, Geometries> read_for_join(nb::handle left, nb::handle right, double max_distance,
                                                const Options& options);

}  // namespace tacheo::python
