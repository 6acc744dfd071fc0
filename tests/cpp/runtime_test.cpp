#include <atomic>
#include <thread>

#include "runtime/workers.hpp"
#include "support.hpp"

namespace tacheo::testing {
namespace {

TEST(Workers, RunEachItemOnce) {
  const Options options;
  Workers workers(options);
  std::vector<int> visits(100003);
  workers.for_blocks(visits.size(), 7, [&](Block block) {
    for (size_t i = block.first; i < block.last; ++i) ++visits[i];
  });
  EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), 100003);
}

TEST(Workers, RethrowTheErrorOfTheLowestBlock) {
  const Options options;
  Workers workers(options);
  const auto fail_from_500 = [](Block block) {
    if (block.index == 500) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    if (block.index >= 500) throw InputError("rows", block.index, "is bad");
  };
  EXPECT_EQ(error_of([&] { workers.for_blocks(1000, 1, fail_from_500); }), "rows: row 500 is bad");
}

TEST(Workers, StopEndlessBlocksWhenInterrupted) {
  const auto caller = std::this_thread::get_id();
  const Options options{.interrupted = [&] { return std::this_thread::get_id() == caller; }};
  Workers workers(options);
  const auto endless = [](Block block) {
    while (block.index > 100) Workers::checkpoint();
  };
  EXPECT_THROW(workers.for_blocks(1000, 1, endless), Interrupted);
}

TEST(Calls, ShareOneGeometriesAcrossThreads) {
  Random random(1);
  const Geometries points = points_of(lattice_points(6000, random, 60));
  const Geometries shapes = mixed_rows(300, 1, 60);
  const Rows expected = rows_in(join(points, mixed_rows(300, 1, 60)));
  std::atomic<int> wrong = 0;
  std::vector<std::thread> callers;
  callers.reserve(4);
  for (int i = 0; i < 4; ++i) {
    callers.emplace_back([&] {
      for (int repeat = 0; repeat < 3; ++repeat) {
        wrong += rows_in(join(points, shapes)) != expected;
        wrong += within_distance(points, points, 0).indices.size() < points.size();
      }
    });
  }
  for (std::thread& caller : callers) caller.join();
  EXPECT_EQ(wrong, 0);
}

TEST(Events, KeepOnlyTheLatest) {
  const Geometries point = points_of({{0, 0}});
  for (size_t i = 0; i < kMaxEvents + 5; ++i) distance(point, point);
  join(point, point, {}, {.backend = Backend::kCpu});
  const std::vector<Event> log = events(true);
  EXPECT_EQ(log.size(), kMaxEvents);
  EXPECT_EQ(log.back().operation, "join");
  EXPECT_EQ(log.back().ran_on, "cpu");
  EXPECT_TRUE(events().empty());
}

}  // namespace
}  // namespace tacheo::testing
