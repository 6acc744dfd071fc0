#pragma once

#include <optional>
#include <string>

#include "common/console.hpp"
#include "vector/input.hpp"

namespace tacheo::cli {

struct VectorArguments {
  InputArguments left;
  InputArguments right;
  ReadArguments read;
  std::string output;
  bool verbatim = false;
  std::string how = "inner";
  std::string predicate = "intersects";
  bool count = false;
  std::optional<double> distance;
  size_t k = 1;
  std::optional<std::string> metric;
};

void run_join(const VectorArguments& arguments, const RunArguments& run);
void run_nearest(const VectorArguments& arguments, const RunArguments& run);
void run_distance(const VectorArguments& arguments, const RunArguments& run);

}  // namespace tacheo::cli
