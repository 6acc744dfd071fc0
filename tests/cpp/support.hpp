// Helpers and brute-force answers for the C++ tests.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "inputs.hpp"

namespace tacheo::testing {

using Rows = std::vector<std::vector<int32_t>>;

// Runs `body` once on each SIMD target that this processor has, on one thread and on all.
void on_every_target(const std::function<void(const Options&)>& body);

Rows rows_in(const Matches& matches);
// The join that row-wise calls imply.
Rows join_by_rows(const Geometries& left, const Geometries& right, const Condition& condition);

// The message of the exception that `call` throws.
template <class Error = InputError, class Call>
std::string error_of(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)
#define ASSERT_HAS(text, part) ASSERT_PRED_FORMAT2(::testing::IsSubstring, part, text)

}  // namespace tacheo::testing
