#include "vector/two_files.hpp"

#include "common/crs.hpp"

namespace tacheo::cli {
namespace {

constexpr uintmax_t kAlwaysHeldBytes = uintmax_t{8} << 20;

uintmax_t bytes_of(const VectorInput& input) {
  uintmax_t total = 0;
  for (const fs::path& file : input.files()) {
    std::error_code unknown;
    if (const uintmax_t size = fs::file_size(file, unknown); !unknown) total += size;
  }
  return total;
}

// A format's other files must go beside the one that a link names.
fs::path follow_links(fs::path path) {
  constexpr int kMaxLinkCount = 40;
  for (int count = 0; count < kMaxLinkCount && fs::is_symlink(path); ++count) {
    const fs::path target = path.parent_path() / fs::read_symlink(path);
    if (target.extension() != path.extension()) break;
    path = target;
  }
  return path;
}

InputArguments get_right_input(const VectorArguments& arguments) {
  if (!arguments.right.path.empty()) return arguments.right;
  return {arguments.left.path, arguments.right.layer ? arguments.right.layer : arguments.left.layer,
          arguments.left.encoding};
}

}  // namespace

TwoFiles::TwoFiles(const VectorArguments& arguments, const RunArguments& run)
    : arguments_(arguments),
      options_(run.options()),
      left_(VectorInput::open(arguments.left, arguments.read)),
      right_(VectorInput::open(get_right_input(arguments), arguments.read)) {
  if (!arguments.read.columns.empty() && !left_->has_named_columns() && !right_->has_named_columns()) {
    throw std::runtime_error("no CSV input has the columns named with --xy or --wkt");
  }
  if (!left_->crs() != !right_->crs())
    warn((left_->crs() ? right_ : left_)->path() + " has no CRS, and the other file has one");
}

bool TwoFiles::is_self_join() const {
  return arguments_.right.path.empty() && get_right_input(arguments_).layer == arguments_.left.layer;
}

CrsPair TwoFiles::make_crs_pair() const {
  const Crs left = describe_crs(left_->crs());
  const Crs right = describe_crs(right_->crs());
  return {left,          right,          are_equivalent(left, right),
          left_->path(), right_->path(), OptionSyntax::kCommandLine};
}

bool TwoFiles::prefers_streaming_right() const {
  return bytes_of(*right_) > std::max(bytes_of(*left_), kAlwaysHeldBytes);
}

JoinedTable& TwoFiles::create_table(bool with_right_fields, std::optional<MeasureColumn> measure) {
  std::vector<fs::path> inputs = left_->files();
  inputs.insert(inputs.end(), right_->files().begin(), right_->files().end());
  const fs::path output = follow_links(arguments_.output);
  const fs::path staged = staging_.emplace(output.parent_path(), inputs).add(output.filename());
  return table_.emplace(staged, *left_, with_right_fields ? right_.get() : nullptr, measure,
                        arguments_.verbatim);
}

SharedBatch TwoFiles::load(VectorInput& input, size_t most_rows) const {
  Batch batch = input.read(most_rows);
  Geometries geometries = input.geometries_of(batch, options_);
  return std::make_shared<LoadedBatch>(LoadedBatch{input, std::move(batch), std::move(geometries)});
}

SharedBatch TwoFiles::hold(bool streams_right) {
  streams_right_ = streams_right;
  return held_ = load(streams_right ? *left_ : *right_, static_cast<size_t>(-1));
}

void TwoFiles::stream(size_t batch_rows,
                      const std::function<void(const SharedBatch&, const SharedBatch&)>& use) {
  VectorInput& streamed = streams_right_ ? *right_ : *left_;
  ProgressBar bar(fs::path(streamed.path()).filename().string());
  for (SharedBatch batch; (batch = load(streamed, batch_rows))->size() > 0;) {
    const SharedBatch& left = streams_right_ ? held_ : batch;
    const SharedBatch& right = streams_right_ ? batch : held_;
    try {
      use(left, right);
    } catch (const InputError& error) {
      const LoadedBatch& culprit = error.argument() == "x" || error.argument() == "left" ? *left : *right;
      if (error.row()) culprit.input.blame(error, culprit.batch);
      throw;
    }
    report_fallbacks();
    bar.show(streamed.fraction_read());
  }
}

void TwoFiles::publish() {
  if (!table_ || !staging_) return;
  table_->finish();
  left_->report_blank_rows();
  if (!is_self_join()) right_->report_blank_rows();
  staging_->publish();
}

}  // namespace tacheo::cli
