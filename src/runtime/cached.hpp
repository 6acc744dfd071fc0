#pragma once

#include <memory>
#include <mutex>

#include "runtime/fork.hpp"

namespace tacheo {

// A slot for an index that calls share. Nothing is locked while one is built, so an interrupt or a fork
// cannot strand another caller; two racing calls each build their own.
template <class T>
class Cached {
 public:
  std::shared_ptr<const T> get() const {
    const std::lock_guard lock(process_mutex());
    return value_;
  }
  std::shared_ptr<const T> set(std::shared_ptr<const T> value) const {
    std::shared_ptr<const T> replaced = value;
    const std::lock_guard lock(process_mutex());
    value_.swap(replaced);
    return value;
  }

 private:
  mutable std::shared_ptr<const T> value_;
};

}  // namespace tacheo
