// The entry point of each kernel. Each throws std::exception if the device fails.
#pragma once

#include "device/kernels.hpp"

namespace tacheo::cuda {

void run(int lane, CopyArguments& arguments);
void run(int lane, DistanceArguments& arguments);
void run(int lane, RunArguments& arguments);
void run(int lane, FilterArguments& arguments);
void run(int lane, RowArguments& arguments);
void run(int lane, CountArguments& arguments);
void run(int lane, CandidateArguments& arguments);
void run(int lane, FitArguments& arguments);
void run(int lane, MetricArguments& arguments);

}  // namespace tacheo::cuda
