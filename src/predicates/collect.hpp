// Turns the pairs that a join finds, in any order, into counts or sparse rows within bounded memory.
#pragma once

#include <cstdint>
#include <span>

#include "geometry/shape.hpp"
#include "runtime/call.hpp"
#include "runtime/limits.hpp"
#include "tacheo/matches.hpp"

namespace tacheo {

class PairSink {
 public:
  PairSink(Array<RowPair>& pairs, FunctionRef<void()> drain) : pairs_(pairs), drain_(drain) { set_mark(); }

  void push(RowPair pair) {
    *room_for(1) = pair;
    added(1);
  }
  // For loops without branches: write up to `most` pairs, then say how many count.
  RowPair* room_for(size_t most) {
    if (pairs_.size() >= drain_at_) {
      drain_();
      set_mark();
    }
    if (pairs_.size() + most > pairs_.capacity()) pairs_.reserve(2 * (pairs_.size() + most));
    return pairs_.end();
  }
  void added(size_t count) { pairs_.extend(count); }

 private:
  void set_mark() { drain_at_ = pairs_.size() + (size_t{1} << 15); }

  Array<RowPair>& pairs_;
  FunctionRef<void()> drain_;
  size_t drain_at_ = 0;
};

// A join as blocks of work, each of which gives the same pairs whenever it is run.
struct PairStream {
  size_t tasks;
  size_t grain;
  FunctionRef<void(const Block&, PairSink&)> produce;
  bool left_rows_are_private;  // no two blocks share a left row
  bool in_order;               // each left row's pairs ascend, from block to block too
};

// Hands over the pairs a batch at a time, from several threads at once.
void visit_pairs(const PairStream& stream, Call& call, FunctionRef<void(std::span<const RowPair>)> visit);

void count_pairs(const PairStream& stream, size_t left_rows, int64_t* counts, Call& call);

Matches list_pairs(const PairStream& stream, size_t left_rows, size_t right_rows, const OutputLimit& limit,
                   Call& call);

}  // namespace tacheo
