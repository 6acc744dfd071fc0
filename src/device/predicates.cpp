#include "device/predicates.hpp"

#include <cstring>
#include <mutex>

#include "device/waves.hpp"
#include "index/row_tree.hpp"

namespace tacheo {

// A layer's copy on one device, kept with its Geometries.
struct DeviceLayer {
  DeviceLayer(Device& on, const Layer& layer)
      : device(&on), vertices(on, layer.vertex_count()), view(layer.view()) {
    std::vector<Point> scratch;
    upload_points(view.coordinates, layer.vertex_count(), vertices, scratch);
    view.coordinates = Coordinates::of(vertices.get());
    view.types = copy(layer.types);
    view.dimensions = copy(layer.dimensions);
    view.row_starts = copy(layer.row_starts);
    view.path_starts = copy(layer.path_starts);
    view.path_kinds = copy(layer.path_kinds);
    view.path_shells = copy(layer.path_shells);
    view.path_boxes = copy(layer.path_boxes);
    view.row_boxes = layer.row_boxes.empty() ? view.path_boxes : copy(layer.row_boxes);
    view.path_order = copy(layer.path_order);
    view.path_nodes = copy(layer.path_nodes);
    view.segment_nodes = copy(layer.segment_nodes);
  }

  template <class T>
  const T* copy(const Array<T>& values) {
    return reinterpret_cast<const T*>(columns.emplace_back(*device, std::as_bytes(std::span(values))).get());
  }

  Device* device;
  DeviceArray<Point> vertices;
  std::vector<DeviceArray<std::byte>> columns;
  LayerView view;
};

namespace {

constexpr uint64_t kBytesPerTest = sizeof(Verdict) + 3 * sizeof(uint32_t);

std::shared_ptr<const DeviceLayer> copy_on(Device& device, const IndexedLayer& layer) {
  auto cached = layer.device_copy.get();
  return cached && cached->device == &device
             ? cached
             : layer.device_copy.set(std::make_shared<DeviceLayer>(device, layer.layer));
}

class Question {
 public:
  Question(Device& device, const IndexedLayer& left, const IndexedLayer& right, const PairTest& test)
      : left_(left.view),
        right_(right.view),
        test_(test),
        left_copy_(copy_on(device, left)),
        right_copy_(copy_on(device, right)),
        distances_(device, test.distances_per_row()) {}

  PairQuestion on_device() const {
    return {left_copy_->view, right_copy_->view, test_.predicate(), test_.distance(0), distances_.get()};
  }

  // For a verdict that is neither true nor false. `row` is the one whose distance applies.
  bool settle(Verdict verdict, RowPair pair, size_t row) {
    if (verdict == kNoKernel) {
      throw NoKernel("unsupported geometry pair: no kernel for " + std::string(name_of(test_.predicate())) +
                     " between " + name_of(left_.type(pair.left)) + " and " +
                     name_of(right_.type(pair.right)));
    }
    ++settled_on_host_;
    return test_.holds(Shape(left_, pair.left), Shape(right_, pair.right), row, star_);
  }

  void report(uint64_t candidates, Call& call) {
    call.add_candidates(candidates, candidates - std::exchange(settled_on_host_, 0));
  }

 private:
  const LayerView& left_;
  const LayerView& right_;
  const PairTest& test_;
  std::shared_ptr<const DeviceLayer> left_copy_;
  std::shared_ptr<const DeviceLayer> right_copy_;
  DeviceArray<double> distances_;
  Star star_;
  uint64_t settled_on_host_ = 0;
};

class DeviceJoin {
 public:
  // With a distance for each left row, the left rows must be the ones that probe.
  DeviceJoin(Device& device, const IndexedLayer& left, const IndexedLayer& right, const PairTest& test,
             Call& call)
      : device_(device),
        call_(call),
        question_(device, left, right, test),
        probes_are_left_(left.view.rows >= right.view.rows || test.has_distance_per_row()),
        probes_((probes_are_left_ ? left : right).view.rows),
        tree_(RowTree::of(probes_are_left_ ? right : left, call)),
        order_(device, tree_->order()),
        nodes_(device, tree_->nodes()),
        batch_(items_within(device, budget_of(device, call) / 4, WavePlan::kBytesPerRun, probes_)),
        wave_(items_within(device, budget_of(device, call) / 4 * 3, kBytesPerTest + 2 * sizeof(RowPair) + 1,
                           probes_ * tree_->order().size())),
        plan_(device, batch_),
        pairs_(device, wave_),
        kept_(device, wave_),
        verdicts_(device, wave_),
        kept_verdicts_(device, wave_),
        scratch_(device, size_t{2} * wave_) {}

  PairStream stream(FunctionRef<void(const Block&, PairSink&)> produce) const {
    return {probes_, batch_, produce, probes_are_left_, false};
  }

  void produce(const Block& block, PairSink& sink) {
    const std::lock_guard lock(mutex_);
    const Probing probing{question_.on_device(),
                          {nodes_.get(), tree_->tree().root, tree_->tree().box},
                          order_.get(),
                          probes_are_left_,
                          static_cast<uint32_t>(block.first),
                          static_cast<uint32_t>(block.size())};
    device_.run(CountArguments{probing, plan_.sizes.get()});
    const uint64_t candidates = plan_.for_each_wave(block.size(), wave_, [&](uint64_t first, uint32_t count) {
      const uint32_t kept =
          device_
              .run(CandidateArguments{probing, plan_.ends.get(), pairs_.get(), verdicts_.get(),
                                      scratch_.get(), kept_.get(), kept_verdicts_.get(), first, count, 0})
              .kept_count;
      std::vector<RowPair> pairs(kept);
      std::vector<Verdict> verdicts(kept);
      kept_.download(pairs);
      kept_verdicts_.download(verdicts);
      for (size_t i = 0; i < kept; ++i) {
        if (verdicts[i] == kTrue || question_.settle(verdicts[i], pairs[i], pairs[i].left))
          sink.push(pairs[i]);
      }
    });
    question_.report(candidates, call_);
  }

 private:
  Device& device_;
  Call& call_;
  Question question_;
  bool probes_are_left_;
  size_t probes_;
  std::shared_ptr<const RowTree> tree_;
  DeviceArray<uint32_t> order_;
  DeviceArray<Box> nodes_;
  uint32_t batch_;
  uint32_t wave_;
  WavePlan plan_;
  DeviceArray<RowPair> pairs_;
  DeviceArray<RowPair> kept_;
  DeviceArray<Verdict> verdicts_;
  DeviceArray<Verdict> kept_verdicts_;
  DeviceArray<uint32_t> scratch_;
  std::mutex mutex_;
};

}  // namespace

void evaluate_rows_on(Device& device, const IndexedLayer& a, const IndexedLayer& b, size_t rows,
                      const PairTest& test, bool* out, Call& call) {
  Question question(device, a, b, test);
  const uint32_t wave = items_within(device, budget_of(device, call), kBytesPerTest, rows);
  const DeviceArray<Verdict> verdicts(device, wave);
  const DeviceArray<uint32_t> scratch(device, size_t{2} * wave);
  const bool inverts = test.predicate() == Predicate::kDisjoint;
  std::vector<Verdict> fetched;
  call.next_stage(1);
  for (uint32_t first = 0; first < rows; first += wave) {
    const auto count = static_cast<uint32_t>(std::min<size_t>(wave, rows - first));
    const uint32_t candidates =
        device.run(RowArguments{question.on_device(), verdicts.get(), scratch.get(), first, count, 0})
            .candidates;
    fetched.resize(count);
    verdicts.download(fetched);
    for (uint32_t row = first; row < first + count; ++row) {
      const Verdict verdict = fetched[row - first];
      out[row] = verdict <= kTrue
                     ? verdict == kTrue
                     : question.settle(verdict, pair_of_row(a.view, b.view, row), row) != inverts;
    }
    question.report(candidates, call);
    call.advance(static_cast<double>(first + count) / static_cast<double>(rows));
  }
}

void with_pairs_on(Device& device, const IndexedLayer& left, const IndexedLayer& right, const PairTest& test,
                   Call& call, FunctionRef<void(const PairStream&)> use) {
  DeviceJoin join(device, left, right, test, call);
  const auto produce = [&](const Block& block, PairSink& sink) { join.produce(block, sink); };
  use(join.stream(produce));
}

bool is_surely_supported(const LayerView& left, const LayerView& right) {
  const LayerView& other = left.is_points() ? right : left;
  return (left.is_points() || right.is_points()) &&
         !(other.types &&
           std::memchr(other.types, std::to_underlying(GeometryType::kCollection), other.rows));
}

}  // namespace tacheo
