#include "common/truncation.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "common/checked_files.hpp"
#include "common/dataset_paths.hpp"
#include "common/text.hpp"

namespace tacheo::cli {
namespace {

constexpr uint64_t kPcrasterHeaderBytes = 256;

// Reads big-endian integers. Past the end of the file, it throws.
class HeaderReader {
 public:
  explicit HeaderReader(const std::string& path)
      : path_(path), file_(VSIFOpenL(path.c_str(), "rb"), VSIFCloseL) {}

  uint64_t read_integer(size_t byte_count) {
    std::array<uint8_t, 8> bytes{};
    if (!file_ || VSIFReadL(bytes.data(), 1, byte_count, file_.get()) < byte_count)
      throw std::runtime_error(path_ + " is truncated within its header");
    return std::ranges::fold_left(std::span(bytes).first(byte_count), uint64_t{0},
                                  [](uint64_t value, uint8_t byte) { return value << 8 | byte; });
  }
  void skip(uint64_t byte_count) { VSIFSeekL(file_.get(), VSIFTellL(file_.get()) + byte_count, SEEK_SET); }

 private:
  std::string path_;
  std::unique_ptr<VSILFILE, decltype(&VSIFCloseL)> file_;
};

// The header has the page size at offset 16, where 1 means 65536, and the page count at 28.
uint64_t get_sqlite_size(const std::string& path) {
  HeaderReader header(path);
  if (header.read_integer(6) != 0x53514C697465) return 0;  // "SQLite"
  header.skip(10);
  const uint64_t page_size = header.read_integer(2);
  header.skip(10);
  return (page_size == 1 ? 65536 : page_size) * header.read_integer(4);
}

uint64_t pad_to_word(uint64_t byte_count) { return (byte_count + 3) / 4 * 4; }

// The end of the last variable of a classic netCDF file (CDF-1, 2 or 5); 0 for netCDF-4, which HDF5 checks.
uint64_t get_netcdf_size(const std::string& path) {
  constexpr std::array<uint64_t, 12> kTypeSizes{0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
  HeaderReader header(path);
  if (header.read_integer(3) != 0x434446) return 0;  // "CDF"
  const uint64_t version = header.read_integer(1);
  const auto read_count = [&] { return header.read_integer(version == 5 ? 8 : 4); };
  const auto read_type_size = [&] { return kTypeSizes.at(header.read_integer(4)); };
  // A list is a tag and a count. Each element starts with its name.
  const auto read_list = [&](auto read_element) {
    header.skip(4);
    for (uint64_t count = read_count(); count > 0; --count) {
      header.skip(pad_to_word(read_count()));
      read_element();
    }
  };
  const auto skip_attribute = [&] {
    const uint64_t type_size = read_type_size();
    header.skip(pad_to_word(type_size * read_count()));
  };
  const uint64_t record_count = read_count();
  std::vector<uint64_t> lengths;  // 0 for the record dimension
  read_list([&] { lengths.push_back(read_count()); });
  read_list(skip_attribute);
  uint64_t fixed_end = 0;
  uint64_t first_record_end = 0;
  std::vector<uint64_t> record_sizes;
  read_list([&] {
    uint64_t size = 1;
    bool is_record = false;
    for (uint64_t count = read_count(); count > 0; --count) {
      const uint64_t length = lengths.at(read_count());
      is_record |= length == 0;
      size *= std::max<uint64_t>(length, 1);
    }
    read_list(skip_attribute);
    size *= read_type_size();
    read_count();
    uint64_t& end = is_record ? first_record_end : fixed_end;
    end = std::max(end, header.read_integer(version == 1 ? 4 : 8) + size);
    if (is_record) record_sizes.push_back(size);
  });
  if (record_sizes.empty() || record_count == 0 || record_count == UINT32_MAX) return fixed_end;
  // A single record variable is not padded.
  const uint64_t stride = record_sizes.size() == 1
                              ? record_sizes[0]
                              : std::ranges::fold_left(record_sizes | std::views::transform(pad_to_word),
                                                       uint64_t{0}, std::plus());
  return std::max(fixed_end, first_record_end + (record_count - 1) * stride);
}

uint64_t get_envi_field(GDALDataset& dataset, const char* key) {
  const char* value = dataset.GetMetadataItem(key, "ENVI");
  return value ? CPLAtoGIntBig(value) : 0;
}

uint64_t count_cell_bytes(GDALDataset& dataset) {
  const uint64_t cell_bytes = GDALGetDataTypeSizeBytes(dataset.GetRasterBand(1)->GetRasterDataType());
  return cell_bytes * dataset.GetRasterCount() * dataset.GetRasterXSize() * dataset.GetRasterYSize();
}

// None, or the one file that holds the header or the cells.
std::vector<fs::path> find_main_file(GDALDataset& dataset) {
  std::vector<fs::path> files = files_of(dataset);
  if (files.empty()) files = find_named_files(dataset.GetDescription());
  files.resize(std::min<size_t>(files.size(), 1));
  return files;
}

void require_size(const std::string& path, uint64_t needed) {
  VSIStatBufL status;
  if (VSIStatL(path.c_str(), &status) != 0 || std::cmp_greater_equal(status.st_size, needed)) return;
  throw std::runtime_error(
      format_text("{} is truncated: it needs at least {} bytes and has {}", path, needed, status.st_size));
}

}  // namespace

void require_complete_files(GDALDataset& dataset) {
  const std::string_view driver = dataset.GetDriverName();
  for (const fs::path& file : find_main_file(dataset)) {
    const std::string path = file.string();
    if (driver == "GPKG" || driver == "SQLite" || driver == "MBTiles" || driver == "Rasterlite")
      require_size(path, get_sqlite_size(path));
    if (driver == "ILWIS" || driver == "PCIDSK" ||
        (driver == "HFA" && std::ranges::contains(files_of(dataset), ".ige", get_extension)))
      read_all_cells_strictly(*dataset.GetDriver(), file);
    if (driver == "PCRaster") require_size(path, kPcrasterHeaderBytes + count_cell_bytes(dataset));
    if (driver == "netCDF") require_size(path, get_netcdf_size(path));
    if (driver == "ENVI" && dataset.GetRasterCount() > 0)
      require_size((get_envi_field(dataset, "file_compression") ? "/vsigzip/" : "") + path,
                   get_envi_field(dataset, "header_offset") + count_cell_bytes(dataset));
  }
}

}  // namespace tacheo::cli
