#include "device/parity.hpp"

#include <bit>

#include "cpp/inputs.hpp"

namespace tacheo::testing {
namespace {

template <class Values>
Answer answer_of(const Values& values) {
  return {values.begin(), values.end()};
}

Answer answer_of(const Matches& matches) {
  Answer answer = answer_of(matches.offsets);
  answer.insert(answer.end(), matches.indices.begin(), matches.indices.end());
  return answer;
}

Points from_values(size_t count, const std::function<double()>& value) {
  Points points(count);
  for (Point& point : points) point = {value(), value()};
  return points;
}

void add_point_cases(std::vector<ParityCase>& cases, size_t size, Random& random) {
  const auto signed_unit = [&] { return std::uniform_real_distribution<double>(-1, 1)(random); };
  const auto any_size = [&] { return std::ldexp(signed_unit(), static_cast<int>(random() % 2100) - 1076); };
  const auto few_bits = [&] {
    return std::ldexp(std::round(signed_unit() * 3), -static_cast<int>(random() % 3) * 27) +
           (random() % 2 ? 1 : 0);
  };
  const std::vector<std::tuple<std::string, Points, double>> sets{
      {"projected", uniform_points(size, random, 9000, 5e6), 1100},
      {"lattice", lattice_points(size, random, 14), 5},
      {"signed zeros", from_values(size, [&] { return std::round(signed_unit()) * 0x1p-1074; }), 0},
      {"subnormal", uniform_points(size, random, 1e-310, -5e-311), 1e-311},
      {"huge offset", uniform_points(size, random, 64, 1e16), 6},
      {"near overflow", from_values(size, [&] { return signed_unit() * 1.79e308; }), 1.7e308},
      {"mixed magnitudes", from_values(size, any_size), 1},
      {"rounding boundaries", from_values(size, few_bits), 1}};
  for (const auto& set : sets) {
    const Points& points = std::get<1>(set);
    const double dist = std::get<2>(set);
    const Geometries x = points_of(points);
    const Geometries y = points_of({points.begin() + static_cast<ptrdiff_t>(size / 3), points.end()});
    cases.push_back({"distance, " + std::get<0>(set), Kernel::kDistances,
                     [=](const Options& options) { return answer_of(distance(x, y, options)); }});
    cases.push_back({"radius, " + std::get<0>(set), Kernel::kFilterPoints, [=](const Options& options) {
                       return answer_of(within_distance(x, y, dist, options));
                     }});
  }
  const Geometries twins = points_of(lattice_points(size, random, 5));
  cases.push_back({"count of equal points", Kernel::kFilterPoints,
                   [=](const Options& options) { return answer_of(count(twins, twins, {}, options)); }});
}

Geometries puntal_rows(size_t size) {
  return rows_of(size, [](size_t row, RowWriter& writer) {
    Random random(row);
    if (row % 11 == 10) return writer.missing();
    if (row % 2) return writer.point(lattice_points(1, random, 10)[0]);
    writer.open(GeometryType::kMultiPoint);
    for (const Point point : lattice_points(row % 7 ? row % 4 : 20, random, 10)) writer.point(point);
    writer.close();
  });
}

// Five objects, in enough rows that they come to share their paths.
class RepeatedPolygons final : public RowSource {
 public:
  RepeatedPolygons() : RowSource("rows", 300) {
    Random random(1);
    for (Points& ring : rings_) {
      ring = lattice_points(20, random, 10);
      ring.push_back(ring[0]);
    }
  }

  const void* identity(size_t row) const override { return &rings_[row % rings_.size()]; }
  void read(size_t first, size_t last, RowWriter& writer) const override {
    for (size_t row = first; row < last; ++row)
      write_paths(writer, GeometryType::kPolygon, {rings_[row % rings_.size()]});
  }

 private:
  std::array<Points, 5> rings_;
};

void add_pair_cases(std::vector<ParityCase>& cases, const std::string& name, const Geometries& a,
                    const Geometries& b, Predicate predicate) {
  std::vector<double> distances;
  for (size_t row = 0;
       (predicate == Predicate::kDWithin || predicate == Predicate::kEqualsExact) && row < a.size(); ++row) {
    distances.push_back(static_cast<double>(row % 3));
  }
  const std::string title = name_of(predicate) + (", " + name);
  cases.push_back({title, Kernel::kTestRows, [=](const Options& options) {
                     return answer_of(evaluate(a, b, {predicate, distances}, options));
                   }});
  if (predicate == Predicate::kDisjoint || predicate == Predicate::kEqualsExact) return;
  cases.push_back({"join " + title, Kernel::kTestCandidates, [=](const Options& options) {
                     return answer_of(join(a, b, {predicate, distances}, options));
                   }});
}

void add_predicate_cases(std::vector<ParityCase>& cases, size_t size, Random& random) {
  const Geometries points = puntal_rows(size);
  const Geometries shapes = mixed_rows(size, 1, 10, false);
  for (int number = 0; number <= static_cast<int>(Predicate::kDWithin); ++number) {
    add_pair_cases(cases, "points first", points, shapes, static_cast<Predicate>(number));
    add_pair_cases(cases, "points second", shapes, points, static_cast<Predicate>(number));
  }
  for (const Predicate predicate : {Predicate::kIntersects, Predicate::kDisjoint, Predicate::kBoxes}) {
    add_pair_cases(cases, "all types", shapes, mixed_rows(size, 2, 10, false), predicate);
  }
  const Geometries repeated = Geometries::read(std::make_shared<RepeatedPolygons>());
  add_pair_cases(cases, "repeated rows", repeated, puntal_rows(repeated.size()), Predicate::kCovers);
  // At the last scale no device tier can settle a sign.
  for (const double scale : {0.1, 0x1p600}) {
    Points on_edge = lattice_points(size, random, 9);
    for (Point& point : on_edge) point = {3 * point.x * scale, point.x * scale};
    const Geometries triangle =
        single(GeometryType::kPolygon, {{{0, 0}, {30 * scale, 10 * scale}, {0, 9 * scale}, {0, 0}}});
    add_pair_cases(cases, scale < 1 ? "near an edge" : "beyond the device's range", triangle,
                   points_of(on_edge), Predicate::kTouches);
  }
}

void add_terrain_cases(std::vector<ParityCase>& cases, size_t size, Random& random) {
  const Grid grid{size / 2 + 6, size / 2 + 9, 2, 3};
  std::vector<float> cells(grid.rows * grid.columns);
  for (float& cell : cells) cell = 3000 + static_cast<float>(random() % 10000) / 900;
  cells[1] = NAN;
  const auto heights = [=](const std::vector<float>& values) {
    return Heights{{values.data(), static_cast<ptrdiff_t>(grid.columns)},
                   ValueType::kFloat32,
                   {0, 0, grid.rows, grid.columns}};
  };
  const std::vector<std::string> names =
      size < 20 ? std::vector<std::string>{"rotor"}
                : std::vector<std::string>{"all", "shape_class", "slope_threshold_20"};
  for (const TerrainSettings& settings : {TerrainSettings{},
                                          {.half_width = 4},
                                          {.half_width = 18},
                                          {.method = FitMethod::kWavelet, .wavelength = 4}}) {
    const TerrainPlan plan(grid, settings, parse_layers(names));
    const std::string window =
        settings.wavelength ? "wavelet" : "W = " + std::to_string(settings.half_width.value_or(1));
    const auto fused = [=](const Options& options) {
      Answer answer(plan.layers().size() * cells.size());
      std::vector<TerrainOutput> outputs;
      for (size_t at = 0; at < answer.size(); at += cells.size()) outputs.push_back({&answer[at], true});
      plan.compute(heights(cells), heights(cells).window, outputs, options);
      return answer;
    };
    const auto kept = [=](const Options& options) {
      std::vector<float> values(cells.size());
      SurfaceFit(grid, settings, heights(cells), options)
          .compute({Metric::kLaplacian}, {values.data()}, options);
      return answer_of(values);
    };
    cases.push_back({"terrain, " + window, Kernel::kFit, fused, 1e-6});
    cases.push_back({"kept fit, " + window, Kernel::kMetric, kept, 1e-6});
  }
}

}  // namespace

bool ParityCase::agrees(const Answer& actual, const Answer& expected) const {
  return std::ranges::equal(actual, expected, [&](double got, double want) {
    if (tolerance == 0) return std::bit_cast<uint64_t>(got) == std::bit_cast<uint64_t>(want);
    return std::isnan(want) ? std::isnan(got) : std::fabs(got - want) <= tolerance * (1e-3 + std::fabs(want));
  });
}

std::vector<ParityCase> parity_cases(size_t size) {
  Random random(1);
  std::vector<ParityCase> cases;
  add_point_cases(cases, size, random);
  add_predicate_cases(cases, size, random);
  add_terrain_cases(cases, size, random);
  return cases;
}

}  // namespace tacheo::testing
