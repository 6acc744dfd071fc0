// Reads Shapely's geometries where they lie, through the GEOS library that Shapely has already loaded.
#pragma once

#include <Python.h>

#include <optional>
#include <span>

#include "tacheo/errors.hpp"
#include "tacheo/source.hpp"

namespace tacheo::python {

// Becomes a TypeError.
class NotGeometry : public InputError {
 public:
  using InputError::InputError;
};

// None, NaN or pandas.NA.
bool is_missing(PyObject* object);

// Whether GEOS stores bounds that any thread may read, and a sample of the objects has enough vertices to
// gain by them.
bool has_stored_bounds(std::span<PyObject* const> objects);

// From the envelopes that GEOS stores, which ignore NaN. Unset for a collection, and unless they are finite.
std::optional<Bounds> get_object_bounds(PyObject* object);

// The SRID, or 0, of the first object that is not missing; unset unless that is WKB.
std::optional<uint32_t> read_first_srid(std::span<PyObject* const> objects);

// Writes Shapely geometries, WKB bytes and None. Needs no GIL while the objects are kept alive.
void write_objects(std::span<PyObject* const> objects, const std::string& argument, size_t first_row,
                   std::optional<uint32_t> expected_srid, RowWriter& writer);

}  // namespace tacheo::python
