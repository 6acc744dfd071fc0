// From the name of a dataset to the files that hold it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/gdal.hpp"

namespace tacheo::cli {

// The existing files within a GDAL dataset name, such as GPKG:sites.gpkg:layer or /vsizip/a.zip/b.shp.
std::vector<fs::path> find_named_files(const std::string& name);

// Those of the dataset's own name and of every name that its driver lists.
std::vector<fs::path> list_dataset_files(GDALDataset& dataset);

// By its extension.
bool is_delimited_text(const fs::path& path);

// For a .zip or .gz file, the GDAL name of the one dataset of this `kind` inside it; any other `path`
// unchanged. Among several datasets, `stem` selects one. Throws, listing them, if that leaves more than one.
std::string resolve_archive(const std::string& path, unsigned kind,
                            const std::optional<std::string>& stem = std::nullopt);

}  // namespace tacheo::cli
