#include "support.hpp"

namespace tacheo::testing {
namespace {

using Bytes = std::vector<uint8_t>;

Geometries parse(const std::vector<Bytes>& rows) {
  std::vector<std::span<const uint8_t>> spans(rows.begin(), rows.end());
  return Geometries::read(wkb_source("data", spans));
}

std::vector<Bytes> split(const WkbColumn& column) {
  std::vector<Bytes> rows;
  for (size_t i = 0; i + 1 < column.offsets.size(); ++i) {
    rows.emplace_back(column.bytes.begin() + column.offsets[i], column.bytes.begin() + column.offsets[i + 1]);
  }
  return rows;
}

Bytes nested(size_t collections) {
  Bytes bytes;
  for (size_t i = 1; i <= collections; ++i)
    bytes.insert(bytes.end(), {1, 7, 0, 0, 0, i < collections, 0, 0, 0});
  return bytes;
}

TEST(Wkb, SurvivesARoundTripOnEveryTarget) {
  const std::vector<Bytes> rows = split(to_wkb(mixed_rows(2000, 1, 30)));
  on_every_target([&](const Options&) { EXPECT_TRUE(split(to_wkb(parse(rows))) == rows); });
}

TEST(Wkb, EveryTruncationNamesItsRow) {
  const Bytes good = nested(1);
  for (const Bytes& whole : split(to_wkb(mixed_rows(25, 2, 30)))) {
    for (size_t size = 1; size < std::min<size_t>(whole.size(), 200); ++size) {
      ASSERT_HAS(error_of([&] { parse({good, Bytes(whole.begin(), whole.begin() + size)}); }),
                 "data: row 1 is truncated");
    }
  }
}

TEST(Wkb, RefusesFalseCountsAndDeepNesting) {
  EXPECT_HAS(error_of([] { parse({{1, 2, 0, 0, 0, 255, 255, 255, 255}}); }), "announces 4294967295 items");
  EXPECT_EQ(parse({nested(kMaxNesting)}).size(), 1U);
  EXPECT_HAS(error_of([] { parse({nested(kMaxNesting + 1)}); }), "more than 64 deep");
  EXPECT_HAS(error_of([] { parse({nested(100000)}); }), "more than 64 deep");
  EXPECT_HAS(error_of([] { parse({{1, 4, 0, 0, 0, 1, 0, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0}}); }),
             "member of another type");
  EXPECT_HAS(error_of([] { parse({{1, 8, 0, 0, 0, 0, 0, 0, 0}}); }), "WKB type 8");
  EXPECT_HAS(error_of([] { parse({{1, 7, 0, 0, 0, 0, 0, 0, 0, 9}}); }),
             "row 0 is malformed WKB: 1 bytes follow");
}

}  // namespace
}  // namespace tacheo::testing
