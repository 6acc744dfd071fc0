#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <cstring>
#include <vector>

#include "bindings.hpp"
#include "geos.hpp"
#include "inputs.hpp"
#include "objects.hpp"
#include "tacheo/arrow_abi.hpp"
#include "tacheo/tacheo.hpp"

namespace tacheo::python {
namespace {

// The objects of a contiguous one-dimensional NumPy array, which nanobind's ndarray cannot describe.
class ObjectArray {
 public:
  explicit ObjectArray(nb::handle array) {
    if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0)
      throw nb::python_error();
  }
  ObjectArray(const ObjectArray&) = delete;
  ObjectArray& operator=(const ObjectArray&) = delete;
  ~ObjectArray() { PyBuffer_Release(&view_); }

  std::span<PyObject* const> objects() const {
    if (std::string_view(view_.format) != "O") throw nb::type_error("expected an array of objects");
    return {static_cast<PyObject* const*>(view_.buf), static_cast<size_t>(view_.len) / sizeof(PyObject*)};
  }

 private:
  Py_buffer view_{};
};

// Another thread could replace an object in the array, so it is read under the GIL, or from a copy.
class ObjectSource final : public RowSource {
 public:
  ObjectSource(std::string argument, nb::handle array)
      : RowSource(std::move(argument), nb::len(array)), array_(array) {}

  void read(size_t first, size_t last, RowWriter& writer) const override {
    write_objects(objects_.subspan(first, last - first), argument(), first, srid_, writer);
  }
  const void* identity(size_t row) const override { return objects_[row]; }
  bool has_cheap_bounds() const override { return has_stored_bounds(objects_); }
  std::optional<Bounds> get_stored_bounds(size_t row) const override {
    return get_object_bounds(objects_[row]);
  }
  uint32_t get_srid() const override { return srid_.value_or(0); }

 private:
  ObjectArray array_;
  std::span<PyObject* const> objects_ = array_.objects();
  std::optional<uint32_t> srid_ = read_first_srid(objects_);
};

Source object_source(std::string argument, nb::handle array) {
  return {std::make_shared<ObjectSource>(std::move(argument), array), nb::borrow(array)};
}

// Offers no coordinates to borrow, so they are copied.
class UnsharedSource final : public RowSource {
 public:
  explicit UnsharedSource(const RowSource& rows) : RowSource(rows.argument(), rows.size()), rows_(rows) {}

  void read(size_t first, size_t last, RowWriter& writer) const override { rows_.read(first, last, writer); }
  const void* identity(size_t row) const override { return rows_.identity(row); }

 private:
  const RowSource& rows_;
};

template <class Read>
Geometries holding_objects(const Source& source, Read read) {
  return source.objects.is_valid() ? read() : without_gil(read);
}

Geometries read_source(const Source& source, bool copies, const Options& options) {
  const auto rows = copies ? std::make_shared<UnsharedSource>(*source.rows) : source.rows;
  return holding_objects(source, [&] { return Geometries::read(rows, options); });
}

Geometries read_rows(nb::handle rows, const Options& options) {
  if (nb::isinstance<Source>(rows)) return read_source(nb::cast<const Source&>(rows), false, options);
  return nb::cast<const Geometries&>(rows);
}

nb::object first_present(nb::handle array) {
  const ObjectArray held(array);
  const auto objects = held.objects();
  const auto found = std::ranges::find_if_not(objects, is_missing);
  return found == objects.end() ? nb::none() : nb::borrow(*found);
}

bool same_objects(nb::handle one, nb::handle other) {
  const ObjectArray a(one);
  const ObjectArray b(other);
  return a.objects().size() == b.objects().size() &&
         std::memcmp(a.objects().data(), b.objects().data(), a.objects().size_bytes()) == 0;
}

// For checking one route against another. Leaves no event in the log.
bool same_rows(const Source& one, const Source& other) {
  return to_wkb(Geometries::read(one.rows)).bytes == to_wkb(Geometries::read(other.rows)).bytes;
}

// For pickle: WKB, its offsets, and the first point that had Z or M, which WKB here does not carry.
nb::tuple state_of(const Geometries& geometries) {
  const WkbColumn column = without_gil([&] { return to_wkb(geometries); });
  return nb::make_tuple(nb::bytes(column.bytes.data(), column.bytes.size()),
                        nb::bytes(column.offsets.data(), column.offsets.size() * sizeof(int64_t)),
                        column.first_row_with_z_or_m);
}

void restore(Geometries& geometries, const nb::tuple& state) {
  const auto bytes = nb::cast<nb::bytes>(state[0]);
  const auto offsets = nb::cast<nb::bytes>(state[1]);
  WkbColumn column{{bytes.c_str(), bytes.c_str() + bytes.size()},
                   std::vector<int64_t>(offsets.size() / sizeof(int64_t)),
                   nb::cast<std::optional<size_t>>(state[2])};
  std::memcpy(column.offsets.data(), offsets.data(), column.offsets.size() * sizeof(int64_t));
  new (&geometries) Geometries(without_gil([&] { return from_wkb(column); }));
}

using PointArray = nb::ndarray<const double, nb::shape<-1, 2>, nb::device::cpu>;

Geometries from_points(const std::string& argument, const PointArray& points, const Options& options) {
  const Coordinates coordinates{points.data(), points.data() + points.stride(1), points.stride(0)};
  auto owner = std::make_shared<PointArray>(points);
  return without_gil(
      [&] { return Geometries::points(coordinates, points.shape(0), owner, argument, options); });
}

template <class T>
T& unwrap(nb::handle capsule, const char* name) {
  void* pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (!pointer) throw nb::python_error();
  if (!static_cast<T*>(pointer)->release) throw nb::value_error("the Arrow data has already been consumed");
  return *static_cast<T*>(pointer);
}

using SourceAndMetadata = std::pair<Source, std::string>;

SourceAndMetadata from_chunks(const std::string& argument, const ArrowSchema& schema,
                              std::span<ArrowArray> chunks) {
  return {{arrow_source(argument, schema, chunks)}, arrow_metadata(argument, schema)};
}

SourceAndMetadata from_arrow_array(const std::string& argument, nb::handle schema, nb::handle array) {
  return from_chunks(argument, unwrap<ArrowSchema>(schema, "arrow_schema"),
                     {&unwrap<ArrowArray>(array, "arrow_array"), 1});
}

struct DrainedStream {
  ArrowSchema schema{};
  std::vector<ArrowArray> chunks;

  ~DrainedStream() {
    if (schema.release) schema.release(&schema);
    for (ArrowArray& chunk : chunks) {
      if (chunk.release) chunk.release(&chunk);
    }
  }
};

SourceAndMetadata from_arrow_stream(const std::string& argument, nb::handle capsule) {
  auto& stream = unwrap<ArrowArrayStream>(capsule, "arrow_array_stream");
  const auto check = [&](int status) {
    if (status == 0) return;
    const char* message = stream.get_last_error(&stream);
    throw InputError(argument +
                     " is an Arrow stream that failed: " + (message ? message : "no reason given"));
  };
  DrainedStream drained;
  check(stream.get_schema(&stream, &drained.schema));
  do {
    check(stream.get_next(&stream, &drained.chunks.emplace_back()));
  } while (drained.chunks.back().release);
  drained.chunks.pop_back();
  return from_chunks(argument, drained.schema, drained.chunks);
}

}  // namespace

Operand operand_of(nb::handle rows, bool calls_back) {
  if (!nb::isinstance<Source>(rows)) return nb::cast<const Geometries&>(rows);
  const auto& source = nb::cast<const Source&>(rows);
  PyThreadState* const thread = PyThreadState_Get();
  const bool is_only_thread =
      PyInterpreterState_ThreadHead(PyInterpreterState_Get()) == thread && !PyThreadState_Next(thread);
  if (!source.objects.is_valid() || (is_only_thread && !calls_back)) return source.rows;
  return object_source(source.rows->argument(), source.objects.attr("copy")()).rows;
}

std::pair<Geometries, Geometries> read_for_join(nb::handle left, nb::handle right, double max_distance,
                                                const Options& options) {
  // The side that is read second is filtered by the first. Rows that need not be read at all gain the most.
  const auto get_filter_priority = [](nb::handle rows) {
    return std::pair(nb::isinstance<Source>(rows) && nb::cast<const Source&>(rows).rows->has_cheap_bounds(),
                     nb::len(rows));
  };
  const bool is_swapped = get_filter_priority(left) > get_filter_priority(right);
  const nb::handle filtered = is_swapped ? left : right;
  Geometries first = read_rows(is_swapped ? right : left, options);
  if (left.is(right)) return {first, first};
  const auto read_near = [&](const Source& source) {
    return holding_objects(source,
                           [&] { return Geometries::read_near(source.rows, first, max_distance, options); });
  };
  Geometries second = nb::isinstance<Source>(filtered) ? read_near(nb::cast<const Source&>(filtered))
                                                       : read_rows(filtered, options);
  if (is_swapped) std::swap(first, second);
  return {first, second};
}

void bind_inputs(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Source>(module, "Source")
      .def("__len__", [](const Source& source) { return source.rows->size(); })
      .def("get_srid", [](const Source& source) { return source.rows->get_srid(); })
      .def("read", read_source);
  nb::class_<Geometries>(module, "Geometries")
      .def("__len__", &Geometries::size)
      .def("__getstate__", state_of)
      .def("__setstate__", restore);
  module.def(
      "connect_geos",
      [](nb::handle capsule, const char* library, bool has_eager_envelopes) {
        return connect_geos(capsule.ptr(), library, has_eager_envelopes);
      },
      "capsule"_a.none(), "library"_a, "has_eager_envelopes"_a);
  module.def("object_source", object_source);
  module.def("same_rows", same_rows);
  module.def("first_present", first_present);
  module.def("same_objects", same_objects);
  module.def("from_points", from_points, "argument"_a, "points"_a.noconvert(), "options"_a);
  module.def("from_arrow_array", from_arrow_array);
  module.def("from_arrow_stream", from_arrow_stream);
  module.def("compute_bounds", [](const Geometries& geometries) {
    const Bounds bounds = compute_bounds(geometries).value_or(Bounds{{NAN, NAN}, {NAN, NAN}});
    return nb::make_tuple(bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y);
  });
  module.def("require_no_edges", require_no_edges);
}

}  // namespace tacheo::python
