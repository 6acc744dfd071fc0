#include "predicates/collect.hpp"

#include <atomic>
#include <mutex>
#include <numeric>
#include <span>
#include <vector>

#include "runtime/sort.hpp"

namespace tacheo {
namespace {

constexpr size_t kRowsPerBlock = size_t{1} << 17;
constexpr size_t kFewPairs = 16384;  // not worth sharing out
constexpr size_t kSparePairs = size_t{3} << 20;

void produce(const PairStream& stream, const Block& block, Array<RowPair>& store, FunctionRef<void()> drain) {
  PairSink sink(store, drain);
  stream.produce(block, sink);
  drain();
}

void visit_block(const PairStream& stream, const Block& block, Array<RowPair>& store,
                 FunctionRef<void(std::span<const RowPair>)> visit) {
  store.clear();
  produce(stream, block, store, [&] {
    visit(store);
    store.clear();
  });
}

// The first pass counts, and keeps the pairs while they fit a budget. The second puts them in their rows,
// and finds again those that were not kept. So an oversized result is refused without being built.
class Collector {
 public:
  Collector(const PairStream& stream, size_t left_rows, int64_t* counts, Call& call)
      : stream_(stream),
        left_rows_(left_rows),
        counts_(counts),
        call_(call),
        stores_(call),
        kept_(block_count(stream.tasks, stream.grain)) {
    call.for_blocks(left_rows, 2 * kRowsPerBlock,
                    [&](Block block) { std::fill_n(counts + block.first, block.size(), 0); });
  }

  void count(size_t budget, size_t expected, const OutputLimit* limit) {
    call_.next_stage(limit ? 0.9 : 1);
    call_.for_blocks(stream_.tasks, stream_.grain, [&](Block block) {
      Array<RowPair>& store = stores_[block];
      store.reserve(std::min(budget, expected));
      Kept& kept = kept_[block.index] = {&store, store.size(), store.size(), true};
      produce(stream_, block, store, [&] {
        const std::span<const RowPair> fresh(store.begin() + kept.last, store.end());
        with_rows([&] {
          for (const RowPair pair : fresh) ++counts_[pair.left];
        });
        const uint64_t so_far = total_ += fresh.size();
        if (limit) limit->require_matches(left_rows_, so_far);
        kept.whole &= store.size() <= budget;
        if (!kept.whole) store.resize(kept.first);
        kept.last = store.size();
      });
    });
  }

  // Each row's count becomes its start, and then, as the row fills, its end.
  void fill(Array<int32_t>& indices, bool& in_order) {
    std::exclusive_scan(counts_, counts_ + left_rows_, counts_, int64_t{0});
    indices.resize(total_);
    const auto scatter = [&, out = indices.data(), cursors = counts_](const RowPair* first,
                                                                      const RowPair* last) {
      for (; first != last; ++first) out[cursors[first->left]++] = static_cast<int32_t>(first->right);
    };
    const size_t blocks_together = stream_.left_rows_are_private && total_ > kFewPairs
                                       ? balanced_grain(kept_.size(), 64)
                                       : kept_.size() + 1;
    call_.for_blocks(kept_.size(), blocks_together, [&](Block block) {
      for (const Kept& kept : std::span(kept_).subspan(block.first, block.size())) {
        scatter(kept.store->data() + kept.first, kept.store->data() + kept.last);
      }
    });
    if (std::ranges::all_of(kept_, &Kept::whole)) return;
    in_order &= stream_.left_rows_are_private;
    call_.next_stage(1);
    call_.for_blocks(stream_.tasks, stream_.grain, [&](Block block) {
      if (kept_[block.index].whole) return;
      visit_block(stream_, block, stores_[block], [&](std::span<const RowPair> pairs) {
        with_rows([&] { scatter(pairs.data(), pairs.data() + pairs.size()); });
      });
    });
  }

 private:
  struct Kept {
    const Array<RowPair>* store;
    size_t first;
    size_t last;
    bool whole;
  };

  template <class Update>
  void with_rows(Update update) {
    std::unique_lock lock(rows_mutex_, std::defer_lock);
    if (!stream_.left_rows_are_private) lock.lock();
    update();
  }

  const PairStream& stream_;
  size_t left_rows_;
  int64_t* counts_;
  Call& call_;
  PerWorker<Array<RowPair>> stores_;
  std::vector<Kept> kept_;
  std::atomic<uint64_t> total_{0};
  std::mutex rows_mutex_;
};

void sort_rows(Matches& matches, Workers& workers) {
  const size_t grain =
      std::max<size_t>(1, matches.size() * 8192 / (matches.indices.size() + matches.size() + 1));
  workers.for_blocks(matches.size(), grain, [&](Block block) {
    for (size_t row = block.first; row < block.last; ++row) {
      int32_t* const first = matches.indices.data() + matches.offsets[row];
      int32_t* const last = matches.indices.data() + matches.offsets[row + 1];
      if (last - first <= 16) {
        std::sort(first, last);
      } else if (!std::is_sorted(first, last)) {
        sort_keys(std::span(first, last));
      }
    }
  });
}

}  // namespace

void visit_pairs(const PairStream& stream, Call& call, FunctionRef<void(std::span<const RowPair>)> visit) {
  PerWorker<Array<RowPair>> stores(call);
  call.next_stage(1);
  call.for_blocks(stream.tasks, stream.grain,
                  [&](Block block) { visit_block(stream, block, stores[block], visit); });
}

void count_pairs(const PairStream& stream, size_t left_rows, int64_t* counts, Call& call) {
  Collector(stream, left_rows, counts, call).count(0, 0, nullptr);
}

Matches list_pairs(const PairStream& stream, size_t left_rows, size_t right_rows, const OutputLimit& limit,
                   Call& call) {
  limit.require_matches(left_rows, 0);
  Matches matches{Array<int64_t>(left_rows + 1), {}, right_rows};
  matches.offsets[0] = 0;
  Collector collector(stream, left_rows, matches.offsets.data() + 1, call);
  const size_t rows = left_rows + right_rows;
  collector.count((kSparePairs + rows) / call.size(), rows, &limit);
  bool in_order = stream.in_order;
  collector.fill(matches.indices, in_order);
  if (!in_order) sort_rows(matches, call);
  return matches;
}

}  // namespace tacheo
