#include "predicates/space_partition.hpp"

#include <array>
#include <random>
#include <vector>

#include "exact/distance.hpp"
#include "exact/orientation.hpp"
#include "runtime/workers.hpp"

namespace tacheo {
namespace {

constexpr size_t kMaxLeafPairCount = 1024;
constexpr size_t kSample = 12;
constexpr int kLinesTried = 6;
constexpr int kAttempts = 4;
// A split must leave at most this share of the pairs.
constexpr double kUsefulSplit = 0.9;

struct Piece {
  uint32_t path;
  uint32_t index;
};
using Pieces = std::vector<Piece>;

struct Sides {
  bool left;
  bool right;
};

struct Operand {
  Operand(const Shape& shape, const Box& window) {
    shape.paths_near(window, [&](const Path& path) {
      for (uint32_t i = path.first(); i < path.segments.root.end(); ++i) {
        if (path.segment(i).box().overlaps(window)) all.push_back({static_cast<uint32_t>(paths.size()), i});
      }
      paths.push_back(path);
      return false;
    });
  }
  Segment operator[](Piece piece) const { return paths[piece.path].segment(piece.index); }

  std::vector<Path> paths;
  Pieces all;
};

class SpacePartition {
 public:
  SpacePartition(const Shape& a, const Shape& b, const double& reach, SegmentPairVisit visit)
      : operands_{Operand(a, b.box.grown(reach)), Operand(b, a.box.grown(reach))},
        reach_(reach),
        rounding_(0x1p-46 * (a.box.merged(b.box).width() + a.box.merged(b.box).height())),
        visit_(visit) {}

  bool run() { return search({std::move(operands_[0].all), std::move(operands_[1].all)}); }

 private:
  using Region = std::array<Pieces, 2>;

  // The line itself counts as right. The second operand also goes to any side that it comes within reach of.
  Sides sides(const Segment& line, size_t operand, Piece piece) const {
    const Segment segment = operands_[operand][piece];
    if (operand == 0 || reach_ == 0) {
      const bool from_left = ExactOrientation()(line.from, line.to, segment.from) > 0;
      const bool to_left = ExactOrientation()(line.from, line.to, segment.to) > 0;
      return {from_left || to_left, !from_left || !to_left};
    }
    const Estimate from = estimate_cross(line.from, line.to, line.from, segment.from);
    const Estimate to = estimate_cross(line.from, line.to, line.from, segment.to);
    const double margin =
        (reach_ * (1 + 0x1p-40) + rounding_) * point_distance(line.from, line.to) + from.error + to.error;
    return {!(from.value < -margin && to.value < -margin), !(from.value > margin && to.value > margin)};
  }

  Piece pick(const Pieces& pieces) { return pieces[random_() % pieces.size()]; }

  double share_of_pairs_left(const Segment& line, const Region& region) {
    std::array<double, 2> left{};
    std::array<double, 2> right{};
    for (size_t operand = 0; operand < 2; ++operand) {
      for (size_t i = 0; i < kSample; ++i) {
        const Sides reached = sides(line, operand, pick(region[operand]));
        left[operand] += reached.left;
        right[operand] += reached.right;
      }
    }
    return (left[0] * left[1] + right[0] * right[1]) / (kSample * kSample);
  }

  Segment choose_line(const Region& region) {
    Segment best{};
    double least = kInfinity;
    for (int trial = 0; trial < kLinesTried && least > 0.5; ++trial) {
      Segment line = operands_[trial % 2][pick(region[trial % 2])];
      const Point middle = line.box().centre();
      if (trial == kLinesTried - 2) line = {{middle.x, 0}, {middle.x, 1}};
      if (trial == kLinesTried - 1) line = {{0, middle.y}, {1, middle.y}};
      if (const double share = share_of_pairs_left(line, region); share < least) {
        least = share;
        best = line;
      }
    }
    return best;
  }

  static double pairs_in(const Region& region) {
    return static_cast<double>(region[0].size()) * static_cast<double>(region[1].size());
  }

  bool search(Region region) {
    const bool is_large =
        pairs_in(region) > kMaxLeafPairCount && std::min(region[0].size(), region[1].size()) > 4;
    for (int attempt = 0; is_large && attempt < kAttempts; ++attempt) {
      Workers::checkpoint();
      const Segment line = choose_line(region);
      Region left;
      Region right;
      for (size_t operand = 0; operand < 2; ++operand) {
        for (const Piece piece : region[operand]) {
          const Sides reached = sides(line, operand, piece);
          if (reached.left) left[operand].push_back(piece);
          if (reached.right) right[operand].push_back(piece);
        }
      }
      if (pairs_in(left) + pairs_in(right) > kUsefulSplit * pairs_in(region)) continue;
      region = {};
      return search(std::move(left)) || search(std::move(right));
    }
    return visit_all(region);
  }

  bool visit_all(const Region& region) const {
    const auto& [a, b] = operands_;
    for (const Piece of_a : region[0]) {
      if (region[1].size() > kMaxLeafPairCount) Workers::checkpoint();
      const Box window = a[of_a].box().grown(reach_);
      for (const Piece of_b : region[1]) {
        if (window.overlaps(b[of_b].box()) &&
            visit_(a.paths[of_a.path], of_a.index, b.paths[of_b.path], of_b.index)) {
          return true;
        }
      }
    }
    return false;
  }

  std::array<Operand, 2> operands_;
  const double& reach_;
  double rounding_;  // how far a computed distance may fall short of the true one
  SegmentPairVisit visit_;
  std::minstd_rand random_;
};

}  // namespace

bool partition_space(const Shape& a, const Shape& b, const double& reach, SegmentPairVisit visit) {
  return SpacePartition(a, b, reach, visit).run();
}

}  // namespace tacheo
