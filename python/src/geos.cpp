#include "geos.hpp"

#include <string>

#ifndef _WIN32
#include <dlfcn.h>
#endif

namespace tacheo::python {

bool connect_geos([[maybe_unused]] PyObject* capsule, [[maybe_unused]] const char* library,
                  [[maybe_unused]] bool has_eager_envelopes) {
#ifdef _WIN32
  return false;
#else
  if (!PyCapsule_IsValid(capsule, "shapely.lib._C_API")) return false;
  void* const loaded = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(loaded, name));
    return function != nullptr;
  };
  Geos found{};
  if (!(loaded && find(found.open_context, "GEOS_init_r") && find(found.close_context, "GEOS_finish_r") &&
        find(found.type, "GEOSGeomTypeId_r") && find(found.member_count, "GEOSGetNumGeometries_r") &&
        find(found.member, "GEOSGetGeometryN_r") && find(found.shell, "GEOSGetExteriorRing_r") &&
        find(found.hole_count, "GEOSGetNumInteriorRings_r") && find(found.hole, "GEOSGetInteriorRingN_r") &&
        find(found.sequence, "GEOSGeom_getCoordSeq_r") &&
        find(found.vertex_count, "GEOSGetNumCoordinates_r") &&
        find(found.dimensions, "GEOSGeom_getCoordinateDimension_r") &&
        find(found.extent, "GEOSGeom_getExtent_r") && find(found.copy, "GEOSCoordSeq_copyToBuffer_r"))) {
    return false;
  }
  void* const* slots = static_cast<void**>(PyCapsule_GetPointer(capsule, "shapely.lib._C_API"));
  found.from_object = reinterpret_cast<decltype(found.from_object)>(slots[1]);
  found.has_eager_envelopes = has_eager_envelopes;
  geos = found;
  // Under their names from GEOS 3.13 on, or else their earlier ones.
  const auto find_method = [&](auto& function, const std::string& owner, const std::string& earlier_owner,
                               const std::string& method) {
    find(function, ("_ZNK4geos4geom" + owner + method).c_str()) ||
        find(function, ("_ZNK4geos4geom" + earlier_owner + method).c_str());
  };
  const std::string surface = "11SurfaceImplINS0_10LinearRingEE";
  find_method(direct.shell, surface, "7Polygon", "15getExteriorRingEv");
  find_method(direct.hole_count, surface, "7Polygon", "18getNumInteriorRingEv");
  find_method(direct.hole, surface, "7Polygon", "16getInteriorRingNEm");
  find_method(direct.sequence, "11SimpleCurve", "10LineString", "16getCoordinatesROEv");
  find(direct.member, "_ZNK4geos4geom18GeometryCollection12getGeometryNEm");
  return true;
#endif
}

}  // namespace tacheo::python
