#pragma once

#include "cpp/support.hpp"
#include "device/loader.hpp"
#include "device/parity.hpp"

namespace tacheo::testing {

inline void expect_parity(Backend backend, size_t size, uint64_t tile_bytes) {
  const Opened opened = open_device(backend);
  ASSERT_TRUE(opened.device) << opened.reason;
  for (const ParityCase& test : parity_cases(size)) {
    SCOPED_TRACE(test.name + ", tile_bytes = " + std::to_string(tile_bytes));
    const Options options{
        .backend = backend,
        .tile_bytes = test.kernel == Kernel::kDistances && tile_bytes == 49 ? 40 : tile_bytes};
    if (!opened.device->has(test.kernel)) {
      EXPECT_HAS(error_of<BackendError>([&] { test.compute(options); }), "no kernel");
      continue;
    }
    const Answer expected = test.compute({.backend = Backend::kCpu});
    EXPECT_TRUE(test.agrees(test.compute(options), expected));
    EXPECT_NE(events().back().ran_on, "cpu");
  }
}

inline ParityCase case_named(const std::string& name, size_t size) {
  const std::vector<ParityCase> cases = parity_cases(size);
  return cases.at(std::ranges::find(cases, name, &ParityCase::name) - cases.begin());
}

}  // namespace tacheo::testing
