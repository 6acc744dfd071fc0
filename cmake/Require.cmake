# Clang and MSVC are accepted if their standard library has the C++23 features that GCC 16's has.
include(CheckSourceCompiles)
check_source_compiles(CXX [[
  #include <version>
  #if !__cpp_lib_expected || !__cpp_lib_mdspan || !__cpp_lib_print || !__cpp_lib_ranges_to_container
  #error
  #endif
  int main() {}
]] TACHEO_HAS_CXX23_LIBRARY)
if(NOT TACHEO_HAS_CXX23_LIBRARY OR (CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16))
  message(FATAL_ERROR "Tacheo needs GCC 16 or newer, or another compiler with the C++23 standard library.\n"
                      "  ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}.\n"
                      "Set CXX to the g++ of GCC 16, and configure a new build directory.")
endif()

# find_package, with an error that names what to install.
macro(tacheo_require package debian_name homebrew_name)
  find_package(${package} ${ARGN} QUIET)
  if(NOT ${package}_FOUND)
    message(FATAL_ERROR "Tacheo needs ${package}. Install it with\n"
                        "  apt install ${debian_name}   (Debian, Ubuntu)\n"
                        "  brew install ${homebrew_name}   (macOS)")
  endif()
endmacro()
