// After a merge or a cross join, many rows are one and the same object. A large one is read and stored once.
#pragma once

#include "geometry/layer.hpp"

namespace tacheo {

// Judged from a sample.
bool has_large_repeats(const RowSource& source);

struct Repeats {
  Layer distinct;
  Array<uint32_t> places;  // of each row in `distinct`
};

Repeats read_repeats(const RowSource& source, Workers& workers, const WantedBoxes* wanted = nullptr);

// A layer of all the rows, which share their paths.
Layer spread(Repeats repeats, Workers& workers);

}  // namespace tacheo
