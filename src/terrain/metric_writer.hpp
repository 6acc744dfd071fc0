#pragma once

#include <vector>

#include "terrain/job.hpp"
#include "terrain/lines.hpp"
#include "terrain/metrics.hpp"

namespace tacheo {

// Turns one tile's blocks of coefficients into metrics, and passes them on to the outputs as they come.
class MetricWriter {
 public:
  MetricWriter(const TerrainTarget& target, double peak, const Window& tile, Scratch& scratch);
  MetricWriter(const MetricWriter&) = delete;
  MetricWriter& operator=(const MetricWriter&) = delete;
  ~MetricWriter() { finish_writing_lines(); }

  void take(const Window& block, const CoefficientRows& coefficients);

 private:
  // A block's cells wait in `staged`, in the output's own type.
  struct Outlet {
    Metric metric;
    Finish finish;
    TerrainOutput output;
    bool is_direct;  // the formulas write into `staged` themselves
    void* staged;
  };

  void begin_band(const Window& first_block);

  const TerrainTarget& target_;
  const Window& tile_;
  Scratch& scratch_;
  MetricRequest request_;
  std::vector<Outlet> outlets_;
  bool bypasses_cache_;
  bool needs_no_staging_;  // every block covers whole cache lines of the outputs
  MetricPlanes planes_{};  // the outputs then, and otherwise the staged cells
  std::vector<RowScale> scales_;
};

}  // namespace tacheo
