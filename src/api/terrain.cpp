#include "tacheo/terrain.hpp"

#include "device/dispatch.hpp"
#include "device/terrain.hpp"
#include "runtime/cached.hpp"
#include "runtime/call.hpp"
#include "runtime/memory.hpp"
#include "tacheo/errors.hpp"
#include "terrain/compute.hpp"

namespace tacheo {
namespace {

Window whole(const Grid& grid) { return {0, 0, grid.rows, grid.columns}; }

bool covers(const Window& outer, const Window& inner) {
  return inner.row >= outer.row && inner.row + inner.rows <= outer.row + outer.rows &&
         inner.column >= outer.column && inner.column + inner.columns <= outer.column + outer.columns;
}

void require_covered(const Heights& heights, const Window& needed) {
  if (!covers(heights.window, needed))
    throw InputError("the heights do not cover the cells that the result depends on");
}

Kernel kernel_for(const TerrainJob& job) { return has_kernels_for(job) ? Kernel::kFit : Kernel::kNone; }

}  // namespace

// The coefficients of a whole raster, in host memory.
struct HostPlanes {
  explicit HostPlanes(const Grid& grid) {
    require_memory(grid.rows * grid.columns, kCoefficients * sizeof(double));
    values.resize(kCoefficients * grid.rows * grid.columns + kMostLanes);
    std::fill_n(values.end() - kMostLanes, kMostLanes, 0);
    rows = {values.data(), grid.columns, grid.rows * grid.columns};
  }

  Array<double> values;
  CoefficientRows rows{};
};

double peak_height(const Heights& heights, const Options& options) {
  Workers workers(options);
  return find_peak(heights, workers);
}

TerrainPlan::TerrainPlan(const Grid& grid, const TerrainSettings& settings, std::vector<TerrainLayer> layers)
    : job_(std::make_shared<TerrainJob>(grid, settings, std::move(layers))) {}

const std::vector<TerrainLayer>& TerrainPlan::layers() const { return job_->layers; }

bool TerrainPlan::needs_peak() const { return job_->needs_peak(); }

bool TerrainPlan::fits_nothing() const { return job_->wants(kFromFit) && !job_->fit; }

Window TerrainPlan::with_halo(const Window& target) const {
  const size_t row = target.row - std::min(target.row, job_->halo_y);
  const size_t column = target.column - std::min(target.column, job_->halo_x);
  return {row, column, std::min(job_->grid.rows, target.row + target.rows + job_->halo_y) - row,
          std::min(job_->grid.columns, target.column + target.columns + job_->halo_x) - column};
}

void TerrainPlan::compute(const Heights& heights, const Window& target,
                          std::span<const TerrainOutput> outputs, const Options& options,
                          std::optional<double> peak) const {
  if (outputs.size() != layers().size()) throw InputError("there must be one output for each layer");
  if (!covers(whole(job_->grid), target)) throw InputError("the target window lies outside the raster");
  require_covered(heights, with_halo(target));
  Call call("surface_metrics", options, target.rows);
  for (const TerrainOutput& output : outputs)
    advise_huge_pages(output.data, target.rows * target.columns * output.cell_bytes());
  const TerrainTarget request{*job_, target, outputs};
  const double highest = peak ? *peak : needs_peak() ? find_peak(heights, call) : 0;
  const auto on_device = [&](Device& device) {
    compute_fitted_layers_on(device, heights, request, highest, call);
  };
  if (!run_on_device(call, kernel_for(*job_), device_work(*job_, target), on_device)) {
    call.add_candidates(target.rows * target.columns);
    call.next_stage(job_->relief || job_->roughness ? 0.1 : 1);
    if (job_->wants(kFromFit)) compute_fitted_layers(heights, request, highest, call);
    compute_window_layers(heights, request, call);
  }
  call.finish();
}

struct SurfaceFit::State {
  TerrainJob job;
  double peak = 0;
  std::optional<DeviceFit> on_device;
  Cached<HostPlanes> on_host;  // fetched from the device only if a call must run on the CPU

  std::shared_ptr<const HostPlanes> host_planes() const {
    if (auto known = on_host.get(); known || !on_device) return known;
    auto planes = std::make_shared<HostPlanes>(job.grid);
    on_device->fetch(planes->rows);
    return on_host.set(std::move(planes));
  }
};

SurfaceFit::SurfaceFit(const Grid& grid, const TerrainSettings& settings, const Heights& heights,
                       const Options& options) {
  auto state = std::make_shared<State>(State{{grid, settings, {{Metric::kF}}}});
  require_covered(heights, whole(grid));
  require_memory(grid.rows * grid.columns, kCoefficients * sizeof(double));
  Call call("fit_surface", options, grid.rows);
  state->peak = find_peak(heights, call);
  const auto on_device = [&](Device& device) { state->on_device.emplace(device, heights, state->job, call); };
  if (!run_on_device(call, kernel_for(state->job), device_work(state->job, whole(grid)), on_device)) {
    call.add_candidates(grid.rows * grid.columns);
    call.next_stage(1);
    compute_coefficients(heights, state->job, state->on_host.set(std::make_shared<HostPlanes>(grid))->rows,
                         call);
  }
  call.finish();
  state_ = std::move(state);
}

const Grid& SurfaceFit::grid() const { return state_->job.grid; }

void SurfaceFit::compute(const TerrainLayer& layer, TerrainOutput output, const Options& options) const {
  if (!(set_of(layer.metric) & kFromFit))
    throw InputError(layer.name() + " does not come from the fit; use surface_metrics");
  const Grid& grid = state_->job.grid;
  const TerrainJob job(grid, state_->job.settings, {layer});
  Call call("metric", options, grid.rows);
  const TerrainTarget target{job, whole(grid), {&output, 1}};
  const std::optional<DeviceFit>& fit = state_->on_device;
  const auto on_device = [&](Device& device) {
    if (!fit || &fit->device() != &device)
      throw NoKernel("no kernel for this call: the fit is not on this device");
    fit->compute(target, state_->peak, call);
  };
  if (!run_on_device(call, fit ? Kernel::kMetric : Kernel::kNone, 0, on_device,
                     fit ? &fit->device() : nullptr)) {
    call.add_candidates(grid.rows * grid.columns);
    call.next_stage(1);
    compute_from_coefficients(state_->host_planes()->rows, target, state_->peak, call);
  }
  call.finish();
}

}  // namespace tacheo
