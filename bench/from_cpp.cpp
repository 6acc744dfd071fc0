// Usage: tacheo_bench OPERATION DISTANCE FILE [FILE]. Times one job of the sweep through the C++ interface,
// from coordinates or WKB in memory, and prints the best time and the answer.
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <print>

#include "tacheo/tacheo.hpp"

namespace tacheo {
namespace {

// A count and each row's length, then WKB; or a shape, then values.
class Input {
 public:
  explicit Input(const std::filesystem::path& path)
      : is_wkb_(path.extension() == ".wkb"), words_(std::filesystem::file_size(path) / 4 + 1) {
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(words_.data()), static_cast<std::streamsize>(4 * words_.size()));
    if (!is_wkb_) return;
    const auto* next = reinterpret_cast<const uint8_t*>(words_.data() + 1 + words_[0]);
    for (const uint32_t size : std::span(words_).subspan(1, words_[0]))
      rows_.emplace_back(std::exchange(next, next + size), size);
  }

  Geometries geometries() const {
    if (is_wkb_) return Geometries::read(wkb_source("input", rows_));
    return Geometries::points(Coordinates::of(reinterpret_cast<const Point*>(&words_[2])), words_[0]);
  }
  Operand operand() const { return is_wkb_ ? Operand(wkb_source("input", rows_)) : geometries(); }
  Heights heights() const {
    return {{&words_[2], words_[1]}, ValueType::kFloat32, {0, 0, words_[0], words_[1]}};
  }

 private:
  bool is_wkb_;
  Array<uint32_t> words_;
  std::vector<std::span<const uint8_t>> rows_;
};

template <class Work, class SumUp>
void report(Work work, SumUp sum_up) {
  double best = 1e99;
  double answer = 0;
  double spent = 0;
  for (int runs = 0; spent < 0.2 || (runs < 3 && spent < 1.5); ++runs) {
    const auto start = std::chrono::steady_clock::now();
    const auto result = work();
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (runs == 0) answer = static_cast<double>(sum_up(result));
    best = std::min(best, seconds);
    spent += seconds;
  }
  std::println("{} {}", best, answer);
}

void time_slope(const Heights& heights) {
  const Window& whole = heights.window;
  const size_t cells = whole.rows * whole.columns;
  const auto work = [&] {
    Array<float> layers(2 * cells);
    const std::array<TerrainOutput, 2> outputs{{{layers.data()}, {layers.data() + cells}}};
    TerrainPlan({whole.rows, whole.columns}, {}, {{Metric::kSlope}, {Metric::kLaplacian}})
        .compute(heights, whole, outputs);
    return layers;
  };
  report(work, [&](const Array<float>& layers) {
    return std::count_if(layers.begin(), layers.begin() + cells,
                         [](float slope) { return std::isfinite(slope); });
  });
}

void time_job(const std::string& operation, double dist, const Input& x, const Input& y) {
  const auto total = [](const auto& values) {
    return std::reduce(values.begin(), values.end(), 0.0, std::plus<double>());
  };
  const auto pairs = [](const Matches& matches) { return matches.indices.size(); };
  if (operation == "slope") return time_slope(x.heights());
  if (operation == "distance") return report([&] { return distance(x.geometries(), y.geometries()); }, total);
  if (operation == "radius")
    return report([&] { return within_distance(x.geometries(), y.geometries(), dist); }, pairs);
  if (operation == "nearest")
    return report([&] { return nearest(x.geometries(), y.geometries()).distances; }, total);
  if (operation == "count") return report([&] { return count(x.geometries(), y.geometries()); }, total);
  if (operation == "row-wise") return report([&] { return evaluate(x.operand(), y.operand(), {}); }, total);
  if (operation == "relate")
    return report([&] { return relate(x.operand(), y.operand()); },
                  [](const Array<Matrix>& found) { return std::ranges::count(found[0], '2'); });
  report([&] { return join(x.geometries(), y.geometries(), {parse_predicate(operation)}); }, pairs);
}

}  // namespace
}  // namespace tacheo

int main(int count, char** words) try {
  if (count < 4) return 2;
  tacheo::time_job(words[1], std::stod(words[2]), tacheo::Input(words[3]), tacheo::Input(words[count - 1]));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
