// The arguments of each kernel. Every pointer in them is a module's buffer, never the host's memory.
#pragma once

#include <cstdint>
#include <utility>

#include "exact/distance.hpp"
#include "geometry/shape.hpp"
#include "tacheo/predicates.hpp"
#include "terrain/items.hpp"

namespace tacheo {

enum class Kernel : uint8_t {
  kCopy,
  kDistances,
  kFindRuns,
  kFilterPoints,
  kTestRows,
  kCountCandidates,
  kTestCandidates,
  kFit,
  kMetric,
  kNone,
};

// For measuring the device's bandwidth.
struct CopyArguments {
  static constexpr Kernel kKernel = Kernel::kCopy;
  const double* from;
  double* to;
  uint64_t count;
};

// A device with no doubles writes NaN for a pair that it cannot settle.
struct DistanceArguments {
  static constexpr Kernel kKernel = Kernel::kDistances;
  const Point* x;
  const Point* y;
  double* out;
  uint32_t rows;
  uint32_t columns;
};

// Points here have x along their strip and y across it. Each query has `slots` runs, one for each strip
// from the first within reach.
struct RunArguments {
  static constexpr Kernel kKernel = Kernel::kFindRuns;
  const Point* queries;
  const Point* targets;
  const double* cuts;
  const uint32_t* strip_starts;
  uint32_t* run_starts;
  uint32_t* run_sizes;
  double reach;  // a little over the radius, beyond any rounding
  uint32_t query_count;
  uint32_t cut_count;
  uint32_t slots;
};

// Takes one wave of candidates, numbered through the runs in order; with no runs, through every query
// against every target. Keeps those within the radius or, with no doubles, within its square.
struct FilterArguments {
  static constexpr Kernel kKernel = Kernel::kFilterPoints;
  const Point* queries;
  const Point* targets;
  const uint32_t* run_starts;
  const uint64_t* run_ends;  // the number of candidates up to each run's end
  RowPair* kept;             // places among the queries and the targets, in any order
  RadiusTest test;
  double reach;
  uint64_t first;
  uint32_t count;
  uint32_t run_count;
  uint32_t slots;
  uint32_t target_count;
  uint32_t kept_count;  // result
};

enum Verdict : uint8_t { kFalse, kTrue, kAskHost, kNoKernel };

struct PairQuestion {
  LayerView left;
  LayerView right;
  Predicate predicate;
  double distance;
  const double* distances;  // by left row; outranks `distance`

  TACHEO_ITEM double distance_of(uint32_t row) const { return distances ? distances[row] : distance; }
};

// Rows `first` onwards, with a layer of one row repeated.
struct RowArguments {
  static constexpr Kernel kKernel = Kernel::kTestRows;
  PairQuestion question;
  Verdict* verdicts;
  uint32_t* scratch;  // two values a row
  uint32_t first;
  uint32_t count;
  uint32_t candidates;  // result
};

// One side's rows from `first_probe`, against a tree over the other side.
struct Probing {
  PairQuestion question;
  BoxTree tree;
  const uint32_t* order;
  bool probes_are_left;
  uint32_t first_probe;
  uint32_t probe_count;
};

struct CountArguments {
  static constexpr Kernel kKernel = Kernel::kCountCandidates;
  Probing probing;
  uint32_t* counts;
};

// Takes one wave of candidates, numbered through the probes in order, and keeps those that are not false.
struct CandidateArguments {
  static constexpr Kernel kKernel = Kernel::kTestCandidates;
  Probing probing;
  const uint64_t* probe_ends;
  RowPair* pairs;
  Verdict* verdicts;
  uint32_t* scratch;  // two values a candidate
  RowPair* kept;
  Verdict* kept_verdicts;
  uint64_t first;
  uint32_t count;
  uint32_t kept_count;  // result
};

// `heights` has its halo on every side. Planes of results lie end to end.
struct FitArguments {
  static constexpr Kernel kKernel = Kernel::kFit;
  const double* heights;
  double* by_column;  // three planes, with the halo left and right
  double* coefficients;
  AxisWeights x;
  AxisWeights y;
  uint32_t rows;
  uint32_t columns;
};

struct MetricArguments {
  static constexpr Kernel kKernel = Kernel::kMetric;
  const double* coefficients;
  const RowScale* scales;
  void* out;
  bool is_double;
  MetricRequest request;  // for one metric
  Finish finish;
  uint32_t rows;
  uint32_t columns;
};

// The kernels that a module has.
template <class... Arguments>
struct KernelList {
  static constexpr uint32_t kBits = ((1U << std::to_underlying(Arguments::kKernel)) | ...);

  // Calls run(arguments) with the type that goes with `kernel`.
  template <class Run>
  static void visit(int32_t kernel, void* arguments, Run run) {
    ((kernel == std::to_underlying(Arguments::kKernel) ? run(*static_cast<Arguments*>(arguments)) : void()),
     ...);
  }
};

}  // namespace tacheo
