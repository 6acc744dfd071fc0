#include "support.hpp"

#include <hwy/targets.h>

#include "index/indexed_layer.hpp"

namespace tacheo::testing {

void on_every_target(const std::function<void(const Options&)>& body) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const int threads : {1, 0}) {
      SCOPED_TRACE(std::string(hwy::TargetName(target)) + ", threads = " + std::to_string(threads));
      body({.backend = Backend::kCpu, .threads = threads});
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

Rows rows_in(const Matches& matches) {
  Rows rows;
  for (size_t row = 0; row < matches.size(); ++row)
    rows.emplace_back(matches[row].begin(), matches[row].end());
  return rows;
}

Rows join_by_rows(const Geometries& left, const Geometries& right, const Condition& condition) {
  const WkbColumn wkb = to_wkb(right);
  Rows rows(left.size());
  for (size_t j = 0; j < right.size(); ++j) {
    if (right.data().view.box(j).is_empty()) continue;
    const std::span<const uint8_t> bytes(wkb.bytes.data() + wkb.offsets[j],
                                         wkb.bytes.data() + wkb.offsets[j + 1]);
    const Array<bool> holds =
        evaluate(left, wkb_source("b", {&bytes, 1}), condition, {.backend = Backend::kCpu});
    for (size_t i = 0; i < left.size(); ++i) {
      if (holds[i]) rows[i].push_back(static_cast<int32_t>(j));
    }
  }
  return rows;
}

}  // namespace tacheo::testing
