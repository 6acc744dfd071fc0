#version 450
#extension GL_GOOGLE_include_directive : require
#include "doubles.glsl"

layout(std430, binding = 0) readonly buffer X { Point x[]; };
layout(std430, binding = 1) readonly buffer Y { Point y[]; };
layout(std430, binding = 2) writeonly buffer Out { uint64_t distances[]; };
layout(push_constant) uniform Arguments {
  uint count;
  uint columns;
};

const uint64_t kUnsettled = 0x7FF8000000000000ul;

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= count) return;
  Point a = x[i / columns];
  Point b = y[i % columns];
  uint64_t dx = magnitude(difference(a.x, b.x));
  uint64_t dy = magnitude(difference(a.y, b.y));
  uint64_t large = dx < dy ? dy : dx;
  uint64_t small = dx < dy ? dx : dy;
  if (small == 0ul) {
    distances[i] = large;  // a rounded square's root is the number itself
  } else if (abs(exponent_of(large) - 1023) > 440) {
    distances[i] = kUnsettled;
  } else {
    // Beside a large side in that range, a square under 2^-1000 changes nothing.
    distances[i] = root(sum(square(large), exponent_of(small) < 1023 - 500 ? 0ul : square(small)));
  }
}
