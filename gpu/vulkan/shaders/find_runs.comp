#version 450
#extension GL_GOOGLE_include_directive : require
#include "doubles.glsl"

layout(std430, binding = 0) readonly buffer Queries { Point queries[]; };
layout(std430, binding = 1) readonly buffer Targets { Point targets[]; };
layout(std430, binding = 2) readonly buffer Cuts { uint64_t cuts[]; };
layout(std430, binding = 3) readonly buffer StripStarts { uint strip_starts[]; };
layout(std430, binding = 4) writeonly buffer RunStarts { uint run_starts[]; };
layout(std430, binding = 5) writeonly buffer RunSizes { uint run_sizes[]; };
layout(push_constant) uniform Arguments {
  uint64_t reach;
  uint count;
  uint cut_count;
  uint slots;
};

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= count) return;
  Range along = around(queries[i / slots].x, reach);
  Range across = around(queries[i / slots].y, reach);
  uint strip = 0u;
  SKIP_WHILE(strip, cut_count, key_of(cuts[at]) <= across.low)
  strip += i % slots;
  uint first = 0u;
  uint last = 0u;
  if (strip <= cut_count && (strip == 0u || key_of(cuts[strip - 1u]) <= across.high)) {
    first = strip_starts[strip];
    SKIP_WHILE(first, strip_starts[strip + 1u], key_of(targets[at].x) < along.low)
    last = first;
    SKIP_WHILE(last, strip_starts[strip + 1u], key_of(targets[at].x) <= along.high)
  }
  run_starts[i] = first;
  run_sizes[i] = last - first;
}
