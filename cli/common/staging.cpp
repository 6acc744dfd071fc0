#include "common/staging.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <random>
#include <stdexcept>

#include "common/console.hpp"
#include "common/geopackage.hpp"
#include "common/text.hpp"

namespace tacheo::cli {
namespace {

constexpr std::string_view kStagingPrefix = ".tacheo-";

// What GDAL and GIS programs keep beside a file about its contents; these would describe the old one.
std::vector<fs::path> list_sidecars(const fs::path& name) {
  std::vector<fs::path> sidecars;
  for (const char* suffix : {".aux.xml", ".ovr", ".msk", "-wal", "-shm", "-journal"})
    sidecars.push_back(fs::path(name) += suffix);
  if (get_extension(name) == ".csv") sidecars.push_back(fs::path(name).replace_extension(".csvt"));
  if (get_extension(name) != ".shp") return sidecars;
  for (const char* extension : {".shx", ".dbf", ".prj", ".qpj", ".cpg", ".qix", ".sbn", ".sbx"}) {
    for (const std::string& spelling : {std::string(extension), upper_case(extension)})
      sidecars.push_back(fs::path(name).replace_extension(spelling));
  }
  return sidecars;
}

// Without a shapefile of this name, a .prj or .dbf file of the same stem belongs to another dataset.
void require_no_foreign_sidecars(const fs::path& shapefile) {
  const auto has_part = [&](const char* extension) {
    return fs::exists(fs::path(shapefile).replace_extension(extension));
  };
  if (std::ranges::any_of(std::array{".shp", ".shx", ".SHP", ".SHX"}, has_part)) return;
  for (const fs::path& sidecar : list_sidecars(shapefile)) {
    if (fs::exists(sidecar)) {
      throw std::runtime_error(
          format_text("writing {} would replace {}, which belongs to no shapefile; choose another name",
                      shapefile.string(), sidecar.string()));
    }
  }
}

// The lock lasts until the descriptor is closed or the process dies. Returns -1 if it cannot be taken.
int lock_directory(const fs::path& directory) {
  const int descriptor = open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) return descriptor;
  close(descriptor);
  return -1;
}

void remove_stale_directories(const fs::path& destination) {
  std::error_code error;
  for (const fs::path& path : fs::directory_iterator(destination, error)) {
    // An owner locks its directory before it creates "old".
    if (!path.filename().string().starts_with(kStagingPrefix) || !fs::is_directory(path / "old", error))
      continue;
    const int descriptor = lock_directory(path);
    if (descriptor < 0) continue;
    if (fs::is_empty(path / "old", error)) {
      fs::remove_all(path, error);
    } else {
      warn(format_text(
          "{} holds earlier outputs that an interrupted run was replacing; restore or delete them",
          (path / "old").string()));
    }
    close(descriptor);
  }
}

// The data must be on disk before the only other copy is deleted. This also reveals a delayed write failure.
void prepare_replacement(const fs::path& file, const fs::path& predecessor) {
  struct stat status{};
  const int descriptor = open(file.c_str(), O_RDONLY);
  bool succeeded = stat(predecessor.c_str(), &status) == 0;
  // Only root can keep the owner. If the group cannot be kept either, the new group gets no access.
  if (fchown(descriptor, status.st_uid, status.st_gid) != 0 &&
      fchown(descriptor, static_cast<uid_t>(-1), status.st_gid) != 0)
    status.st_mode &= ~mode_t{S_IRWXG};
  fchmod(descriptor, status.st_mode & 0777);  // fails only on file systems without permissions
  succeeded &= fdatasync(descriptor) == 0 || errno == EINVAL;
  const std::error_code error(errno, std::generic_category());
  close(descriptor);
  if (!succeeded)
    throw std::runtime_error(format_text("cannot write {}: {}", file.filename().string(), error.message()));
}

}  // namespace

Staging::Staging(const fs::path& destination, std::vector<fs::path> inputs)
    : destination_(destination.empty() ? "." : destination),
      directory_(destination_ / format_text("{}{}", kStagingPrefix, std::random_device()())),
      inputs_(std::move(inputs)) {
  std::error_code error;
  for (fs::path parent = destination_; !parent.empty() && !fs::exists(parent, error);
       parent = parent.parent_path())
    first_created_ = parent;
  remove_stale_directories(destination_);
  const auto create = [&](const fs::path& directory) {
    fs::create_directories(directory, error);
    if (error)
      throw std::runtime_error(format_text("cannot write in {}: {}", destination_.string(), error.message()));
  };
  create(directory_);
  fs::permissions(directory_, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove, error);
  lock_descriptor_ = lock_directory(directory_);
  for (const char* part : {"old", "new", "work"}) create(directory_ / part);
}

Staging::~Staging() {
  std::error_code ignored;
  // After a failed rollback, "old" holds the only copy of an earlier output.
  if (fs::is_empty(directory_ / "old", ignored)) fs::remove_all(directory_, ignored);
  close(lock_descriptor_);
  // remove() takes only empty directories, so those that hold outputs stay.
  for (fs::path parent = destination_; !first_created_.empty(); parent = parent.parent_path()) {
    fs::remove(parent, ignored);
    if (parent == first_created_) break;
  }
}

void Staging::require_replaceable(const fs::path& name) const {
  const fs::path target = destination_ / name;
  const auto refuse = [&](const char* problem) {
    throw std::runtime_error(format_text("the output {} {}", target.string(), problem));
  };
  const fs::file_status status = fs::status(target);
  if (!fs::exists(status)) return;
  if (!fs::is_regular_file(status))
    refuse(fs::is_directory(status) ? "is a directory" : "is not a regular file");
  for (const fs::path& input : inputs_) {
    std::error_code missing;
    if (fs::equivalent(target, input, missing)) refuse("would overwrite an input");
  }
  const bool has_write_bit =
      (status.permissions() & (fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write)) !=
      fs::perms::none;
  if (!has_write_bit || access(target.c_str(), W_OK) != 0) refuse("is write-protected");
  if (get_extension(name) == ".gpkg") require_replaceable_geopackage(target);
}

fs::path Staging::add(const fs::path& name) {
  if (name.has_parent_path())
    throw std::runtime_error(format_text("the output name {} contains a directory", name.string()));
  require_replaceable(name);
  if (get_extension(name) == ".shp") require_no_foreign_sidecars(destination_ / name);
  names_.push_back(name);
  return directory_ / "new" / name;
}

fs::path Staging::find_predecessor(const fs::path& name) const {
  if (fs::exists(destination_ / name)) return destination_ / name;
  for (const fs::path& output : names_) {
    if (name.string().starts_with(output.stem().string() + '.') && fs::exists(destination_ / output))
      return destination_ / output;
  }
  return {};
}

void Staging::publish() {
  std::vector<fs::path> written;
  for (const fs::path& path : fs::directory_iterator(directory_ / "new")) written.push_back(path.filename());
  std::vector<fs::path> replaced = written;
  for (const fs::path& name : names_) {
    if (!std::ranges::contains(written, name))
      throw std::runtime_error(format_text("cannot write {}: GDAL did not create it", name.string()));
    replaced.append_range(list_sidecars(name));
  }
  for (const fs::path& name : replaced) require_replaceable(name);
  std::vector<fs::path> targets;
  for (const fs::path& name : replaced) {
    const bool is_written = targets.size() < written.size();
    targets.push_back(is_written ? fs::weakly_canonical(destination_ / name) : destination_ / name);
    if (const fs::path predecessor = find_predecessor(name); is_written && !predecessor.empty())
      prepare_replacement(directory_ / "new" / name, predecessor);
  }
  throw_if_stopped();

  // Old files are moved away first, so that a failure part way can be rolled back.
  std::vector<std::pair<fs::path, fs::path>> moves;
  const auto move = [&](const fs::path& from, const fs::path& to) {
    fs::rename(from, to);
    moves.emplace_back(from, to);
  };
  try {
    for (size_t i = 0; i < replaced.size(); ++i) {
      if (fs::exists(fs::symlink_status(targets[i]))) move(targets[i], directory_ / "old" / replaced[i]);
    }
    for (size_t i = 0; i < written.size(); ++i) move(directory_ / "new" / written[i], targets[i]);
  } catch (const fs::filesystem_error&) {
    std::error_code ignored;
    for (const auto& [from, to] : std::views::reverse(moves)) fs::rename(to, from, ignored);
    throw;
  }
  fs::rename(directory_ / "old", directory_ / "work" / "replaced");
  fs::remove_all(directory_);
  for (const fs::path& name : names_) print_line((destination_ / name).lexically_normal().string());
}

}  // namespace tacheo::cli
