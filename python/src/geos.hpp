// The GEOS library that Shapely has already loaded.
#pragma once

#include <Python.h>

namespace tacheo::python {

using Handle = const void*;

// The part of the GEOS C interface that reads a geometry. Each function takes a context first.
struct Geos {
  char (*from_object)(PyObject*, Handle*) = nullptr;
  void* (*open_context)();
  void (*close_context)(void*);
  int (*type)(void*, Handle);
  int (*member_count)(void*, Handle);
  Handle (*member)(void*, Handle, int);
  Handle (*shell)(void*, Handle);
  int (*hole_count)(void*, Handle);
  Handle (*hole)(void*, Handle, int);
  Handle (*sequence)(void*, Handle);
  int (*dimensions)(void*, Handle);
  int (*vertex_count)(void*, Handle);
  int (*extent)(void*, Handle, double*, double*, double*, double*);
  int (*copy)(void*, Handle, double*, int has_z, int has_m);
  // Before GEOS 3.12, `extent` computes and stores the envelope on first use, which is a data race between
  // threads.
  bool has_eager_envelopes;
};

// The C interface wraps each of these accessors in a dynamic_cast, which takes longer than all the rest of a
// small polygon. Where the library exports them, they are called directly, on the type that they belong to.
struct Accessors {
  Handle (*shell)(Handle);
  size_t (*hole_count)(Handle);
  Handle (*hole)(Handle, size_t);
  Handle (*sequence)(Handle);
  Handle (*member)(Handle, size_t);
};

// Null until connect_geos() has succeeded.
inline Geos geos;
inline Accessors direct;

// Takes Shapely's private C interface and the path of its extension module. False if anything is missing.
bool connect_geos(PyObject* capsule, const char* library, bool has_eager_envelopes);

}  // namespace tacheo::python
