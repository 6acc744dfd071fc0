#include "vector/packed_rtree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/gdal.hpp"

namespace tacheo::cli {
namespace {

// SQLite's layout of a node: depth and count in 4 bytes, then cells, all big-endian. The root is node 1.
constexpr size_t kHeaderBytes = 4;
constexpr size_t kCellBytes = 24;

std::string quoted(const std::string& text, char quote) {
  std::string result(1, quote);
  for (const char letter : text) result.append(letter == quote ? 2 : 1, letter);
  return result + quote;
}

// Many rows to a statement.
class Inserter {
 public:
  Inserter(GDALDataset& dataset, const std::string& table)
      : dataset_(dataset), start_("INSERT OR REPLACE INTO " + quoted(table, '"') + " VALUES ") {}

  void add(int64_t key, const std::string& value) {
    rows_.append(rows_.empty() ? "(" : ",(")
        .append(std::to_string(key))
        .append(",")
        .append(value)
        .append(")");
    if (rows_.size() > 30000) flush();
  }
  void flush() {
    if (!rows_.empty()) query_column(dataset_, start_ + std::exchange(rows_, {}));
  }

 private:
  GDALDataset& dataset_;
  std::string start_;
  std::string rows_;
};

// The index's tables and triggers, as GDAL makes them for an empty layer of the same names.
void create_empty_index(GDALDataset& dataset, OGRLayer& layer) {
  const std::string path = "/vsimem/index_model.gpkg";
  Dataset model(driver_named("GPKG").Create(path.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  CPLStringList names;
  names.SetNameValue("FID", layer.GetFIDColumn());
  names.SetNameValue("GEOMETRY_NAME", layer.GetGeometryColumn());
  model->CreateLayer(layer.GetName(), nullptr, wkbUnknown, names.List());
  model.reset();
  model = open_dataset(path, GDAL_OF_VECTOR);
  const char* const statements =
      "SELECT replace(sql, 'CREATE TABLE gpkg_extensions', 'CREATE TABLE IF NOT EXISTS gpkg_extensions') "
      "FROM sqlite_master "
      "WHERE name = 'gpkg_extensions' OR (name LIKE 'rtree%' AND (type = 'trigger' OR rootpage = 0)) UNION "
      "ALL "
      "SELECT printf('INSERT INTO gpkg_extensions VALUES (%Q, %Q, %Q, %Q, %Q)', table_name, column_name, "
      "extension_name, definition, scope) "
      "FROM gpkg_extensions WHERE extension_name = 'gpkg_rtree_index'";
  for (const std::string& statement : query_column(*model, statements)) query_column(dataset, statement);
}

float rounded_outwards(double value, float direction) {
  const auto nearest = static_cast<float>(value);
  return (direction < 0 ? nearest <= value : nearest >= value) ? nearest : std::nextafter(nearest, direction);
}

}  // namespace

void PackedRtree::add(const OGRFeature& feature) {
  const OGRGeometry* geometry = feature.GetGeometryRef();
  if (!geometry || geometry->IsEmpty()) return;
  OGREnvelope box;
  geometry->getEnvelope(&box);
  entries_.push_back({feature.GetFID(),
                      {rounded_outwards(box.MinX, -INFINITY), rounded_outwards(box.MaxX, INFINITY),
                       rounded_outwards(box.MinY, -INFINITY), rounded_outwards(box.MaxY, INFINITY)}});
}

void PackedRtree::pack(std::vector<Entry>& entries, size_t capacity) {
  std::ranges::sort(entries, {}, [](const Entry& entry) { return entry.bounds[0]; });
  const size_t slice =
      capacity *
      static_cast<size_t>(std::sqrt(static_cast<double>(entries.size()) / static_cast<double>(capacity)) + 1);
  for (size_t first = 0; first < entries.size(); first += slice) {
    std::ranges::sort(&entries[first], entries.data() + std::min(entries.size(), first + slice), {},
                      [](const Entry& entry) { return entry.bounds[2]; });
  }
}

// Returns the node's bounds.
PackedRtree::Entry PackedRtree::encode_node(const Entry* entries, size_t count, int depth, size_t node_bytes,
                                            std::string& hex) {
  const auto put = [&](uint64_t value, int bytes) {
    for (int shift = 8 * bytes - 4; shift >= 0; shift -= 4) hex += "0123456789ABCDEF"[value >> shift & 15];
  };
  hex.clear();
  put(depth, 2);
  put(count, 2);
  Entry whole = entries[0];
  for (const Entry* entry = entries; entry < entries + count; ++entry) {
    put(entry->id, 8);
    for (size_t side = 0; side < 4; ++side) {
      put(std::bit_cast<uint32_t>(entry->bounds[side]), 4);
      whole.bounds[side] = side % 2 ? std::max(whole.bounds[side], entry->bounds[side])
                                    : std::min(whole.bounds[side], entry->bounds[side]);
    }
  }
  hex.resize(2 * node_bytes, '0');
  return whole;
}

void PackedRtree::write(GDALDataset& dataset, OGRLayer& layer) {
  layer.SyncToDisk();
  create_empty_index(dataset, layer);
  if (entries_.empty()) return;
  const std::string index = std::string("rtree_") + layer.GetName() + "_" + layer.GetGeometryColumn();
  const size_t node_bytes =
      std::stoul(query_column(dataset, "SELECT length(data) FROM " + quoted(index + "_node", '"')).at(0));
  const size_t capacity = (node_bytes - kHeaderBytes) / kCellBytes;
  Inserter nodes(dataset, index + "_node");
  std::vector<int64_t> owners(static_cast<size_t>(entries_.back().id) + 1);
  std::string hex;
  int64_t last_node = 1;
  for (int depth = 0; !entries_.empty(); ++depth) {
    const bool is_root = entries_.size() <= capacity;
    pack(entries_, capacity);
    std::vector<Entry> above;
    for (size_t first = 0; first < entries_.size(); first += capacity) {
      const size_t count = std::min(capacity, entries_.size() - first);
      Entry node = encode_node(&entries_[first], count, is_root ? depth : 0, node_bytes, hex);
      node.id = is_root ? 1 : ++last_node;
      nodes.add(node.id, "X'" + hex + "'");
      for (size_t i = first; i < first + count; ++i) owners[entries_[i].id] = node.id;
      if (!is_root) above.push_back(node);
    }
    // In the order of their keys, which SQLite appends fastest.
    Inserter links(dataset, index + (depth == 0 ? "_rowid" : "_parent"));
    for (size_t id = 0; id < owners.size(); ++id) {
      if (owners[id] != 0) links.add(static_cast<int64_t>(id), std::to_string(owners[id]));
    }
    links.flush();
    owners.assign(static_cast<size_t>(last_node) + 1, 0);
    entries_ = std::move(above);
  }
  nodes.flush();
}

}  // namespace tacheo::cli
