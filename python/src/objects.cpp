#include "objects.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>

#include "exact/box.hpp"
#include "geos.hpp"
#include "runtime/memory.hpp"

namespace tacheo::python {
namespace {

// By GEOS's type number.
constexpr std::array kTypes{GeometryType::kPoint,        GeometryType::kLineString,
                            GeometryType::kLinearRing,   GeometryType::kPolygon,
                            GeometryType::kMultiPoint,   GeometryType::kMultiLineString,
                            GeometryType::kMultiPolygon, GeometryType::kCollection};

constexpr size_t kBatch = 64;
constexpr size_t kAhead = 6;

void prefetch_coordinates(Handle first) {
  for (size_t byte = 0; first && byte < 448; byte += 64) prefetch(static_cast<const char*>(first) + byte);
}

void* own_context() {
  thread_local const std::unique_ptr<void, void (*)(void*)> context(geos.open_context(), geos.close_context);
  return context.get();
}

Handle geometry_in(PyObject* object) {
  Handle geometry = nullptr;
  if (!PyBytes_Check(object) && geos.from_object) geos.from_object(object, &geometry);
  return geometry;
}

std::span<const uint8_t> get_bytes(PyObject* bytes) {
  return {reinterpret_cast<const uint8_t*>(PyBytes_AS_STRING(bytes)),
          static_cast<size_t>(PyBytes_GET_SIZE(bytes))};
}

Handle member_of(void* context, Handle geometry, int i) {
  return direct.member ? direct.member(geometry, i) : geos.member(context, geometry, i);
}

template <class Visit>
void for_each_hole(void* context, Handle polygon, Visit visit) {
  const int holes =
      direct.hole_count ? static_cast<int>(direct.hole_count(polygon)) : geos.hole_count(context, polygon);
  for (int i = 0; i < holes; ++i)
    visit(direct.hole ? direct.hole(polygon, i) : geos.hole(context, polygon, i));
}

class GeosReader {
 public:
  explicit GeosReader(RowWriter& writer) : writer_(writer) {}

  // Follows one link of each geometry's chain at a time, so that the loads overlap. Gives each one's type,
  // and a guess at where its coordinates lie, which is only ever prefetched.
  void look_ahead(std::span<const Handle> geometries, size_t* numbers, Handle* parts) {
    bool has_paths = false;
    for (size_t i = 0; i < geometries.size(); ++i) {
      numbers[i] = geometries[i] ? type_number(geometries[i]) : kTypes.size();
      if (numbers[i] >= kTypes.size() || !direct.shell || !direct.sequence) continue;
      if (kTypes[numbers[i]] == GeometryType::kPolygon) prefetch(parts[i] = direct.shell(geometries[i]));
      if (kTypes[numbers[i]] == GeometryType::kLineString) parts[i] = geometries[i];
      has_paths |= parts[i] != nullptr;
    }
    if (!has_paths) return;
    for (Handle& part : std::span(parts, geometries.size())) {
      if (part) prefetch(part = direct.sequence(part));
    }
    for (Handle& part : std::span(parts, geometries.size())) {
      if (part) std::memcpy(&part, part, sizeof part);
    }
  }

  void write(Handle geometry, size_t number) {
    if (number >= kTypes.size()) writer_.fail("is a curved geometry; only straight segments are supported");
    const GeometryType type = kTypes[number];
    if (type == GeometryType::kPoint) return point(geometry);
    writer_.open(type);
    if (type == GeometryType::kPolygon) {
      polygon(geometry);
    } else if (type == GeometryType::kLineString || type == GeometryType::kLinearRing) {
      path(geometry);
    } else {
      for (int i = 0, members = geos.member_count(context_, geometry); i < members; ++i) {
        const Handle member = member_of(context_, geometry, i);
        write(member, type_number(member));
      }
    }
    writer_.close();
  }

 private:
  size_t type_number(Handle geometry) {
    if (!context_) context_ = own_context();
    return static_cast<size_t>(geos.type(context_, geometry));
  }

  // Calls that GEOS answers without a dynamic_cast are several times quicker, so these are preferred.
  void point(Handle point) {
    if (geos.dimensions(context_, point) > 2) writer_.extra_dimensions();
    Point low{};
    Point high{};
    if (geos.has_eager_envelopes && geos.extent(context_, point, &low.x, &low.y, &high.x, &high.y))
      return writer_.point(low);
    if (geos.vertex_count(context_, point) == 0) return writer_.empty_point();
    geos.copy(context_, geos.sequence(context_, point), &low.x, 0, 0);
    writer_.point(low);
  }

  void polygon(Handle polygon) {
    path(direct.shell ? direct.shell(polygon) : geos.shell(context_, polygon));
    for_each_hole(context_, polygon, [&](Handle hole) { path(hole); });
  }

  void path(Handle line) {
    const int size = geos.vertex_count(context_, line);
    Point* vertices = writer_.path(static_cast<size_t>(size));
    if (size > 0)
      geos.copy(context_, direct.sequence ? direct.sequence(line) : geos.sequence(context_, line),
                &vertices->x, 0, 0);
  }

  RowWriter& writer_;
  void* context_ = nullptr;
};

}  // namespace

bool is_missing(PyObject* object) {
  return object == Py_None || (PyFloat_CheckExact(object) && std::isnan(PyFloat_AS_DOUBLE(object))) ||
         std::string_view(Py_TYPE(object)->tp_name).ends_with("NAType");
}

std::optional<uint32_t> read_first_srid(std::span<PyObject* const> objects) {
  const auto first = std::ranges::find_if_not(objects, is_missing);
  if (first == objects.end() || !PyBytes_Check(*first)) return std::nullopt;
  return read_wkb_srid(get_bytes(*first));
}

bool has_stored_bounds(std::span<PyObject* const> objects) {
  const size_t sample_count = geos.has_eager_envelopes ? std::min<size_t>(objects.size(), 16) : 0;
  constexpr size_t kVerticesEach = 32;
  size_t vertices = 0;
  for (size_t i = 0; i < sample_count; ++i) {
    if (const Handle geometry = geometry_in(objects[i * objects.size() / sample_count]))
      vertices += static_cast<size_t>(geos.vertex_count(own_context(), geometry));
  }
  return sample_count > 0 && vertices >= sample_count * kVerticesEach;
}

std::optional<Bounds> get_object_bounds(PyObject* object) {
  const Handle geometry = geos.has_eager_envelopes ? geometry_in(object) : nullptr;
  if (!geometry) return std::nullopt;
  void* const context = own_context();
  const auto number = static_cast<size_t>(geos.type(context, geometry));
  if (number >= kTypes.size() || kTypes[number] == GeometryType::kCollection) return std::nullopt;
  Box whole = Box::none();
  const auto add = [&](Handle part) {
    if (Box box{}; geos.extent(context, part, &box.min_x, &box.min_y, &box.max_x, &box.max_y))
      whole = whole.merged(box);
  };
  add(geometry);
  // GEOS leaves out the holes, which an invalid polygon may have beyond its shell.
  if (kTypes[number] == GeometryType::kPolygon) for_each_hole(context, geometry, add);
  if (kTypes[number] == GeometryType::kMultiPolygon) {
    for (int i = 0, members = geos.member_count(context, geometry); i < members; ++i)
      for_each_hole(context, member_of(context, geometry, i), add);
  }
  if (!std::isfinite(whole.width() + whole.height())) return std::nullopt;
  return Bounds{{whole.min_x, whole.min_y}, {whole.max_x, whole.max_y}};
}

// In batches, so that the loads of objects scattered over the heap overlap.
void write_objects(std::span<PyObject* const> objects, const std::string& argument, size_t first_row,
                   std::optional<uint32_t> expected_srid, RowWriter& writer) {
  GeosReader reader(writer);
  std::ranges::for_each(objects.first(std::min(kBatch, objects.size())), prefetch);
  for (size_t first = 0; first < objects.size(); first += kBatch) {
    const size_t count = std::min(kBatch, objects.size() - first);
    std::array<Handle, kBatch> geometries{};
    for (size_t i = 0; i < count; ++i) {
      if (first + kBatch + i < objects.size()) prefetch(objects[first + kBatch + i]);
      prefetch(geometries[i] = geometry_in(objects[first + i]));
    }
    std::array<Handle, kBatch + kAhead> coordinates{};
    std::array<size_t, kBatch> type_numbers;
    reader.look_ahead({geometries.data(), count}, type_numbers.data(), coordinates.data());
    std::for_each_n(coordinates.begin(), kAhead, prefetch_coordinates);
    for (size_t i = 0; i < count; ++i) {
      prefetch_coordinates(coordinates[i + kAhead]);
      PyObject* object = objects[first + i];
      if (geometries[i]) {
        reader.write(geometries[i], type_numbers[i]);
      } else if (PyBytes_Check(object)) {
        writer.wkb(get_bytes(object), expected_srid);
      } else if (is_missing(object)) {
        writer.missing();
      } else {
        throw NotGeometry(argument, first_row + first + i,
                          std::string("is of type ") + Py_TYPE(object)->tp_name +
                              ", not a Shapely geometry, WKB bytes or None");
      }
    }
  }
}

}  // namespace tacheo::python
