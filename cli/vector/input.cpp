#include "vector/input.hpp"

#include "common/console.hpp"
#include "common/dataset_paths.hpp"

namespace tacheo::cli {
namespace {

void write_geometry(const OGRGeometry* geometry, RowWriter& writer) {
  if (!geometry) return writer.missing();
  if (geometry->getGeometryType() == wkbPoint && !geometry->IsEmpty())
    return writer.point({geometry->toPoint()->getX(), geometry->toPoint()->getY()});
  if (geometry->hasCurveGeometry(TRUE))
    writer.fail("has arcs; straighten them with ogr2ogr -nlt CONVERT_TO_LINEAR");
  if (geometry->hasCurveGeometry())
    return write_geometry(std::unique_ptr<OGRGeometry>(geometry->getLinearGeometry()).get(), writer);
  std::vector<uint8_t> wkb(geometry->WkbSize());
  geometry->exportToWkb(wkbNDR, wkb.data(), wkbVariantIso);
  writer.wkb(wkb);
}

}  // namespace

std::unique_ptr<VectorInput> VectorInput::open(const InputArguments& input, const ReadArguments& arguments) {
  const std::string location = resolve_archive(input.path, GDAL_OF_VECTOR, input.layer);
  const bool is_driver_named = location.starts_with("CSV:");
  if (!is_driver_named && !is_delimited_text(location)) return open_with_gdal(input, location, arguments);
  if (input.layer && fs::path(location).stem() != *input.layer)
    throw std::runtime_error(format_text("{} is a table, which has no layer {}", input.path, *input.layer));
  return open_csv(input, location.substr(is_driver_named ? 4 : 0), arguments);
}

Batch VectorInput::read(size_t most_rows) {
  const GdalErrors errors("cannot read " + path_ + ", which may be truncated or damaged");
  Batch batch{rows_read_};
  while (!is_finished_ && batch.features.size() < most_rows) {
    Feature feature = next();
    errors.check();
    // GDAL only warns where it replaces or drops text, or clamps a number.
    for (const std::string& warning : errors.warnings()) {
      if (warning.contains("converted correctly") || warning.contains("overflow") ||
          warning.contains("parsed incompletely") || warning.contains("Invalid content"))
        throw std::runtime_error(
            format_text("cannot read {} without losing data; for text, see --encoding. {}", path_, warning));
    }
    is_finished_ = !feature;
    if (is_finished_) break;
    blank_rows_ += !feature->GetGeometryRef() || feature->GetGeometryRef()->IsEmpty();
    batch.features.push_back(std::move(feature));
  }
  rows_read_ += batch.features.size();
  return batch;
}

double VectorInput::fraction_read() const { return fraction_after(rows_read_); }

void VectorInput::report_blank_rows() const {
  if (blank_rows_ > 0)
    warn(format_text("{} of the {} rows of {} have no geometry, and match nothing", blank_rows_, rows_read_,
                     path_));
}

void VectorInput::blame(const InputError& error, const Batch& batch) const {
  const size_t row = error.row().value_or(0);
  throw std::runtime_error(format_text("{}, {}: the geometry {}", path_,
                                       place_of(*batch.features[row], batch.first_row + row),
                                       error.problem()));
}

Geometries VectorInput::geometries_of(const Batch& batch, const Options& options) const {
  const auto write_row = [&](size_t row, RowWriter& writer) {
    write_geometry(batch.features[row]->GetGeometryRef(), writer);
  };
  try {
    return Geometries::read(row_source(path_, batch.features.size(), write_row), options);
  } catch (const InputError& error) {
    if (error.row()) blame(error, batch);
    throw;
  }
}

}  // namespace tacheo::cli
