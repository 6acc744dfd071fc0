tacheo_require(hwy libhwy-dev highway CONFIG)
tacheo_require(TBB libtbb-dev tbb CONFIG)
tacheo_require(Boost libboost-dev boost CONFIG)
tacheo_require(GeographicLib libgeographiclib-dev geographiclib)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(tacheo STATIC ${sources})
tacheo_group_by_directory(tacheo)
add_library(tacheo::tacheo ALIAS tacheo)
target_compile_features(tacheo PUBLIC cxx_std_23)
target_compile_options(tacheo PRIVATE ${TACHEO_WARNINGS})
# Vectors of unknown size cannot be members of a struct, so Arm machines use NEON. SSSE3 alone is too rare.
set(TACHEO_HIGHWAY_TARGETS "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3)"
    CACHE INTERNAL "")
target_compile_definitions(tacheo PRIVATE ${TACHEO_HIGHWAY_TARGETS})
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/tacheo/*.hpp)
target_sources(tacheo PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${headers})
target_include_directories(tacheo PRIVATE .)
target_link_libraries(tacheo PRIVATE hwy::hwy hwy::hwy_contrib TBB::tbb $<BUILD_INTERFACE:Boost::headers>
                                     GeographicLib::GeographicLib Threads::Threads ${CMAKE_DL_LIBS})

# oneTBB itself is not built for ThreadSanitizer, so the one file that calls it declares the hand-over instead.
if(TACHEO_SANITIZE MATCHES thread)
  set_source_files_properties(runtime/pool.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=thread;-DTACHEO_TSAN")
endif()

# For a build that links Tacheo without CMake, as R's does.
set(linked tacheo hwy::hwy_contrib hwy::hwy TBB::tbb GeographicLib::GeographicLib)
list(TRANSFORM linked REPLACE "(.+)" "$<TARGET_LINKER_FILE:\\1>")
list(APPEND linked ${TACHEO_PORTABLE_LINK_OPTIONS} ${CMAKE_CXX_STANDARD_LIBRARIES})
list(JOIN linked "' '" linked)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/link-arguments-$<CONFIG>.txt CONTENT "'${linked}'")

if(TACHEO_SANITIZE)
  # Instrumenting every metric for every instruction set takes as long as the rest of the build.
  set_source_files_properties(terrain/metrics.cpp PROPERTIES COMPILE_DEFINITIONS HWY_COMPILE_ONLY_STATIC)
endif()
