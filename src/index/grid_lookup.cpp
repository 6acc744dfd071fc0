#include "index/grid_lookup.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "index/grid_lookup.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, kLookupPadding>;

// GridAxis::cell_inside() in vectors, as doubles.
HWY_INLINE hn::Vec<Doubles> cells_along(const GridAxis& axis, hn::Vec<Doubles> values) {
  const Doubles d;
  const auto position = hn::Mul(hn::Sub(values, hn::Set(d, axis.low)), hn::Set(d, axis.scale));
  return hn::Min(hn::Floor(position), hn::Set(d, axis.cells - 1));
}

HWY_INLINE auto covers(const GridAxis& axis, hn::Vec<Doubles> values) {
  return hn::And(hn::Ge(values, hn::Set(Doubles(), axis.low)), hn::Le(values, hn::Set(Doubles(), axis.high)));
}

// First the indices, -1 for outside, and then the cells: apart, many of those loads are in flight at once.
void look_up_cells(GridAxes axes, const GridCell* cells, Coordinates points, size_t count, GridCell* found) {
  const Doubles d;
  const hn::Rebind<int32_t, Doubles> di;
  const size_t lanes = hn::Lanes(d);
  auto* const indices = reinterpret_cast<int32_t*>(found);
  for (size_t i = 0; i < count; i += lanes) {
    hn::Vec<Doubles> x;
    hn::Vec<Doubles> y;
    if (points.interleaved() && i + lanes <= count) {
      hn::LoadInterleaved2(d, points.x + 2 * i, x, y);
    } else {
      HWY_ALIGN double xs[kLookupPadding];
      HWY_ALIGN double ys[kLookupPadding];
      for (size_t k = 0; k < lanes; ++k) {
        xs[k] = points[std::min(i + k, count - 1)].x;
        ys[k] = points[std::min(i + k, count - 1)].y;
      }
      x = hn::Load(d, xs);
      y = hn::Load(d, ys);
    }
    const auto index =
        hn::Add(hn::Mul(cells_along(axes.y, y), hn::Set(d, axes.x.cells)), cells_along(axes.x, x));
    const auto inside = hn::And(covers(axes.x, x), covers(axes.y, y));
    hn::StoreU(hn::DemoteTo(di, hn::IfThenElse(inside, index, hn::Set(d, -1))), di, indices + i);
  }
  for (size_t i = 0; i < count; ++i) {
    const auto outside = static_cast<uint32_t>(indices[i] >> 31);
    found[i].bits = cells[indices[i] & ~outside].bits & ~outside;
  }
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(look_up_cells);

void look_up(const GridAxes& axes, const GridCell* cells, Coordinates points, size_t count, GridCell* found) {
  HWY_DYNAMIC_DISPATCH(look_up_cells)(axes, cells, points, count, found);
}

}  // namespace tacheo
#endif
