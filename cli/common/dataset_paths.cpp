#include "common/dataset_paths.hpp"

#include <cpl_minixml.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "common/text.hpp"

namespace tacheo::cli {
namespace {

// Archivers add these, and a shapefile's driver accepts each of its parts.
bool is_auxiliary_member(const fs::path& member) {
  constexpr std::array kExtensions{".dbf", ".shx", ".ovr", ".msk", ".aux",
                                   ".xml", ".hdr", ".prj", ".pdf", ".html"};
  return member.string().contains("__MACOSX") || member.filename().string().starts_with('.') ||
         std::ranges::contains(kExtensions, get_extension(member));
}

std::vector<std::string> list_archive_datasets(const std::string& root, unsigned kind) {
  const GdalErrors ignored("");
  const CPLStringList members(VSIReadDirRecursive(root.c_str()));
  std::vector<std::string> datasets;
  std::vector<std::string> tables;
  for (int i = 0; i < members.size(); ++i) {
    std::string path = format_text("{}/{}", root, members[i]);
    if (path.ends_with('/')) path.pop_back();
    const bool is_directory = std::string_view(members[i]).ends_with('/');
    if (is_auxiliary_member(members[i]) || path.contains(".gdb/") ||
        (is_directory && !path.ends_with(".gdb")))
      continue;
    if (kind == GDAL_OF_VECTOR && is_delimited_text(path)) {
      tables.push_back(path);
    } else if (GDALIdentifyDriverEx(path.c_str(), kind, nullptr, nullptr)) {
      datasets.push_back(path);
    }
  }
  // A .txt file beside data is usually its documentation.
  const auto is_txt = [](const std::string& path) { return get_extension(path) == ".txt"; };
  if (!datasets.empty() || !std::ranges::all_of(tables, is_txt)) std::erase_if(tables, is_txt);
  datasets.append_range(tables);
  return datasets;
}

// GDAL's file list omits the sources of a vector VRT's union layers.
void add_vrt_sources(const fs::path& vrt, std::vector<fs::path>& files) {
  const GdalErrors ignored("");
  const CPLXMLTreeCloser tree(CPLParseXMLFile(vrt.c_str()));
  const auto visit = [&](this const auto& self, const CPLXMLNode* node) -> void {
    for (; node; node = node->psNext) {
      self(node->psChild);
      if (node->eType != CXT_Element || !EQUAL(node->pszValue, "SrcDataSource")) continue;
      const bool is_relative = CPLTestBool(CPLGetXMLValue(node, "relativeToVRT", "0"));
      const fs::path name = (is_relative ? vrt.parent_path() : fs::path()) / CPLGetXMLValue(node, "", "");
      for (const fs::path& source : find_named_files(name.lexically_normal().string())) {
        if (std::ranges::contains(files, source)) continue;
        files.push_back(source);
        if (get_extension(source) == ".vrt") add_vrt_sources(source, files);
      }
    }
  };
  visit(tree.get());
}

}  // namespace

std::vector<fs::path> find_named_files(const std::string& name) {
  constexpr std::string_view kDelimiters = ":\",{}?";
  std::vector<fs::path> files;
  // Inline data, such as GeoJSON text, is far longer than any path.
  for (size_t first = 0; name.size() < 4096 && first < name.size(); ++first) {
    const bool follows_vsi_prefix = name.starts_with("/vsi") && first > 0 && name[first - 1] == '/';
    if (first > 0 && !kDelimiters.contains(name[first - 1]) && !follows_vsi_prefix) continue;
    for (size_t last = first + 1; last <= name.size(); ++last) {
      if (last < name.size() && !kDelimiters.contains(name[last]) && name[last] != '/') continue;
      std::error_code ignored;
      if (fs::path part = name.substr(first, last - first); fs::is_regular_file(part, ignored))
        files.push_back(std::move(part));
    }
  }
  return files;
}

std::vector<fs::path> list_dataset_files(GDALDataset& dataset) {
  std::vector<fs::path> files = find_named_files(dataset.GetDescription());
  if (EQUAL(dataset.GetDriverName(), "OGR_VRT")) add_vrt_sources(dataset.GetDescription(), files);
  for (const fs::path& name : files_of(dataset)) files.append_range(find_named_files(name.string()));
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  return files;
}

bool is_delimited_text(const fs::path& path) {
  const std::string extension = get_extension(get_extension(path) == ".gz" ? path.stem() : path);
  return extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

std::string resolve_archive(const std::string& path, unsigned kind, const std::optional<std::string>& stem) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return path;
  if (get_extension(path) == ".gz") return "/vsigzip/" + path;
  if (get_extension(path) != ".zip") return path;
  std::vector<std::string> datasets = list_archive_datasets("/vsizip/" + path, kind);
  const auto has_other_stem = [&](const std::string& dataset) {
    return fs::path(dataset).stem() != stem.value_or("");
  };
  if (!std::ranges::all_of(datasets, has_other_stem)) std::erase_if(datasets, has_other_stem);
  if (datasets.size() == 1) return datasets[0];
  if (datasets.empty())
    throw std::runtime_error(format_text("{} holds no {} dataset, or is truncated", path,
                                         kind == GDAL_OF_VECTOR ? "vector" : "raster"));
  throw std::runtime_error(
      format_text("{} holds several datasets; name one of {}", path, join_names(datasets)));
}

}  // namespace tacheo::cli
