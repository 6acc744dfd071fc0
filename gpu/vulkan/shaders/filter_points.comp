#version 450
#extension GL_GOOGLE_include_directive : require
#include "doubles.glsl"

layout(std430, binding = 0) readonly buffer Queries { Point queries[]; };
layout(std430, binding = 1) readonly buffer Targets { Point targets[]; };
layout(std430, binding = 2) readonly buffer RunStarts { uint run_starts[]; };
layout(std430, binding = 3) readonly buffer RunEnds { uint64_t run_ends[]; };
layout(std430, binding = 4) writeonly buffer Kept { uvec2 kept[]; };
layout(std430, binding = 5) buffer Counter { uint kept_count; };
layout(push_constant) uniform Arguments {
  uint64_t reach;
  uint64_t first;
  uint count;
  uint run_count;  // 0 for every query against every target
  uint slots;
  uint target_count;
};

bool holds(Range range, uint64_t value) { return range.low <= key_of(value) && key_of(value) <= range.high; }

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= count) return;
  uvec2 places;
  if (run_count == 0u) {
    places = uvec2(i / target_count, i % target_count);
  } else {
    uint64_t number = first + uint64_t(i);
    uint run = 0u;
    SKIP_WHILE(run, run_count, run_ends[at] <= number)
    if (run > 0u) number -= run_ends[run - 1u];
    places = uvec2(run / slots, run_starts[run] + uint(number));
  }
  Point query = queries[places.x];
  Point target = targets[places.y];
  if (holds(around(query.x, reach), target.x) && holds(around(query.y, reach), target.y)) {
    kept[atomicAdd(kept_count, 1u)] = places;
  }
}
