#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <unordered_map>

#include "bindings.hpp"
#include "inputs.hpp"
#include "tacheo/tacheo.hpp"

namespace tacheo::python {
namespace {

template <class T>
using Vector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

nb::tuple to_python(Matches matches, bool has_values = false) {
  return nb::make_tuple(to_numpy(std::move(matches.offsets)), to_numpy(std::move(matches.indices)),
                        matches.columns,
                        has_values ? nb::cast(to_numpy(std::move(matches.values))) : nb::none());
}

auto to_python(Array<int64_t> counts) { return to_numpy(std::move(counts)); }

using Distances = std::optional<Vector<double>>;

Condition condition_of(std::string_view predicate, const Distances& distances, const Surface& surface,
                       std::string pattern = {}) {
  return {parse_predicate(predicate),
          distances ? std::span(distances->data(), distances->size()) : std::span<const double>(),
          std::move(pattern), surface};
}

// Binds join() or count().
template <auto kQuery>
auto query_pairs(nb::handle left, nb::handle right, std::string_view predicate, const Distances& distances,
                 const Surface& surface, const Options& options) {
  const Condition condition = condition_of(predicate, distances, surface);
  // Boxes in degrees say nothing of a distance in metres.
  const double max_distance = surface                       ? INFINITY
                              : condition.distances.empty() ? 0
                                                            : std::ranges::max(condition.distances);
  const auto sides = read_for_join(left, right, max_distance, options);
  return to_python(without_gil([&] { return kQuery(sides.first, sides.second, condition, options); }));
}

auto evaluate_rows(nb::handle a, nb::handle b, std::string_view predicate, const Distances& distances,
                   const Surface& surface, std::string pattern, bool calls_back, const Options& options) {
  const Operand first = operand_of(a, calls_back);
  const Operand second = operand_of(b, calls_back);
  const Condition condition = condition_of(predicate, distances, surface, std::move(pattern));
  return to_numpy(without_gil([&] { return evaluate(first, second, condition, options); }));
}

// The distinct matrices, None for missing, and each row's place among them.
nb::tuple relate_rows(nb::handle a, nb::handle b, bool calls_back, const Options& options) {
  const Operand first = operand_of(a, calls_back);
  const Operand second = operand_of(b, calls_back);
  const Array<Matrix> matrices = without_gil([&] { return relate(first, second, options); });
  std::unordered_map<std::string_view, int32_t> known;
  nb::list distinct;
  Array<int32_t> places(matrices.size());
  for (size_t row = 0; row < matrices.size(); ++row) {
    const std::string_view text(matrices[row].data(), matrices[row].size());
    const auto [entry, is_new] = known.try_emplace(text, known.size());
    if (is_new) distinct.append(text[0] ? nb::cast(text) : nb::none());
    places[row] = entry->second;
  }
  return nb::make_tuple(distinct, to_numpy(std::move(places)));
}

// Each match marks where the left row changes, and a running maximum spreads it: no branch on row length.
auto pairs_of(const Vector<int64_t>& offsets, const Vector<int32_t>& indices) {
  const size_t count = indices.size();
  Array<int64_t> pairs(2 * count + 1);
  without_gil([&] {
    std::fill_n(pairs.data(), count, 0);
    for (size_t row = 0; row + 1 < offsets.size(); ++row) {
      pairs[std::min(static_cast<size_t>(offsets.data()[row]), count)] = static_cast<int64_t>(row);
    }
    for (size_t i = 1; i < count; ++i) pairs[i] = std::max(pairs[i], pairs[i - 1]);
    std::copy_n(indices.data(), count, pairs.data() + count);
  });
  return to_numpy<int64_t>(std::move(pairs), {2, count});
}

}  // namespace

void bind_queries(nb::module_& module) {
  using namespace nb::literals;
  module.def(
      "distance",
      [](const Geometries& x, const Geometries& y, const Surface& surface, const Options& options) {
        return to_numpy<double>(without_gil([&] { return distance(x, y, options, surface); }),
                                {x.size(), y.size()});
      },
      "x"_a, "y"_a, "surface"_a.none(), "options"_a);
  module.def(
      "within_distance",
      [](const Geometries& x, const Geometries& y, const Surface& surface, double dist, bool return_distances,
         const Options& options) {
        return to_python(
            without_gil([&] { return within_distance(x, y, dist, options, surface, return_distances); }),
            return_distances);
      },
      "x"_a, "y"_a, "surface"_a.none(), "dist"_a, "return_distances"_a, "options"_a);
  nb::class_<NearestRequest>(module, "NearestRequest")
      .def(nb::init<size_t, std::optional<double>, bool, bool, Surface>(), "k"_a, "max_distance"_a.none(),
           "skip_own_row"_a, "skip_equal"_a, "surface"_a.none())
      .def_rw("x_name", &NearestRequest::x_name)
      .def_rw("y_name", &NearestRequest::y_name);
  module.def("nearest", [](const Geometries& x, const Geometries& y, const NearestRequest& request,
                           const Options& options) {
    Neighbours found = without_gil([&] { return nearest(x, y, request, options); });
    return nb::make_tuple(to_numpy<int64_t>(std::move(found.indices), {x.size(), request.k}),
                          to_numpy<double>(std::move(found.distances), {x.size(), request.k}));
  });
  module.def("nearest_with_ties", [](const Geometries& x, const Geometries& y, const NearestRequest& request,
                                     const Options& options) {
    TiedNeighbours found = without_gil([&] { return nearest_with_ties(x, y, request, options); });
    const size_t count = found.distances.size();
    return nb::make_tuple(to_numpy<int64_t>(std::move(found.pairs), {2, count}),
                          to_numpy(std::move(found.distances)));
  });
  module.def("join", query_pairs<join>);
  module.def("count", query_pairs<count>);
  module.def("evaluate", evaluate_rows);
  module.def("relate", relate_rows);
  module.def("pairs", pairs_of);
}

}  // namespace tacheo::python
