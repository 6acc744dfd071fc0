#pragma once

#include <filesystem>
#include <vector>

namespace tacheo::cli {

namespace fs = std::filesystem;

// Outputs are written in a private directory inside their destination, and moved into place together at the
// end. Until then, whatever fails, earlier outputs are unchanged. A replaced file keeps its owner and
// permissions, and a symbolic link is followed.
class Staging {
 public:
  // Creates `destination`, and removes the staging directories of killed processes from it. No output may
  // replace one of `inputs`.
  Staging(const fs::path& destination, std::vector<fs::path> inputs);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  // Where to write the output of this name. Files that a driver puts beside it are published too.
  fs::path add(const fs::path& name);
  // For a file that is not published.
  fs::path get_temporary_path(const fs::path& name) const { return directory_ / "work" / name; }
  // Prints each output's path.
  void publish();

 private:
  void require_replaceable(const fs::path& name) const;
  // The file whose permissions the output `name` inherits; empty if there is none.
  fs::path find_predecessor(const fs::path& name) const;

  fs::path destination_;
  fs::path first_created_;
  fs::path directory_;
  int lock_descriptor_ = -1;  // tells other processes that `directory_` is in use
  std::vector<fs::path> inputs_;
  std::vector<fs::path> names_;
};

}  // namespace tacheo::cli
