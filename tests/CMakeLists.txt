tacheo_require(GTest libgtest-dev googletest)
tacheo_require(rapidcheck librapidcheck-dev rapidcheck CONFIG)
tacheo_require(hwy libhwy-dev highway CONFIG)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(tacheo_test_inputs STATIC cpp/inputs.cpp device/parity.cpp)
target_compile_options(tacheo_test_inputs PUBLIC ${TACHEO_WARNINGS} $<$<NOT:$<BOOL:${MSVC}>>:-O1>)
target_compile_definitions(tacheo_test_inputs PUBLIC ${TACHEO_HIGHWAY_TARGETS})
target_include_directories(tacheo_test_inputs PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tacheo_test_inputs PUBLIC tacheo::tacheo)

add_executable(gpu-check device/gpu_check.cpp)
target_link_libraries(gpu-check PRIVATE tacheo_test_inputs)
target_link_options(gpu-check PRIVATE ${TACHEO_PORTABLE_LINK_OPTIONS})

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(tacheo_tests ${CMAKE_CURRENT_SOURCE_DIR}/cpp/support.cpp ${sources})
tacheo_group_by_directory(tacheo_tests)
target_link_libraries(tacheo_tests PRIVATE tacheo_test_inputs hwy::hwy GTest::gtest_main rapidcheck)

add_test(NAME core COMMAND tacheo_tests --gtest_brief=1 --gtest_filter=-Emulation.*:Vulkan.*)
set_tests_properties(core PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=3000")
if(TARGET tacheo_emulation)
  add_test(NAME cuda_emulation COMMAND tacheo_tests --gtest_brief=1 --gtest_filter=Emulation.*)
  set_tests_properties(cuda_emulation PROPERTIES ENVIRONMENT
    "TACHEO_CUDA_MODULE=$<TARGET_FILE:tacheo_emulation>;TACHEO_VULKAN_MODULE=none")
endif()
if(TARGET tacheo_vulkan)
  set_target_properties(tacheo_tests PROPERTIES ENABLE_EXPORTS ON)
  add_test(NAME vulkan COMMAND tacheo_tests --gtest_brief=1 --gtest_filter=Vulkan.*)
  set_tests_properties(vulkan PROPERTIES FAIL_REGULAR_EXPRESSION "Validation (Error|Warning);VUID-")
  if(NOT APPLE)
    set_tests_properties(vulkan PROPERTIES ENVIRONMENT
      "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation;VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT")
  endif()
  foreach(shader distances find_runs filter_points)
    add_test(NAME ${shader}_as_metal
             COMMAND spirv-cross --msl --msl-version 20300 ${PROJECT_BINARY_DIR}/gpu/vulkan/${shader}.spv)
    set_tests_properties(${shader}_as_metal PROPERTIES PASS_REGULAR_EXPRESSION "kernel void" FAIL_REGULAR_EXPRESSION "double")
  endforeach()
endif()

# Linked with libFuzzer in a Clang build whose sanitizers include it, and otherwise only compiled.
foreach(name wkb arrow parameters)
  if(TACHEO_SANITIZE MATCHES fuzzer)
    add_executable(fuzz_${name} fuzz/${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -runs=60000 -max_len=600 -verbosity=0
                                       -dict=${CMAKE_CURRENT_SOURCE_DIR}/fuzz/words.dict)
  else()
    add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL fuzz/${name}.cpp)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE tacheo::tacheo)
endforeach()
target_include_directories(fuzz_parameters PRIVATE ${PROJECT_SOURCE_DIR}/cli)
target_sources(fuzz_parameters PRIVATE ${PROJECT_SOURCE_DIR}/cli/raster/parameter_file.cpp
                                       ${PROJECT_SOURCE_DIR}/cli/raster/surface_request.cpp
                                       ${PROJECT_SOURCE_DIR}/cli/raster/unknown_keys.cpp)

add_executable(tacheo_bench EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/from_cpp.cpp)
target_link_libraries(tacheo_bench PRIVATE tacheo::tacheo)
add_library(outside_example OBJECT EXCLUDE_FROM_ALL outside/main.cpp)
target_link_libraries(outside_example PRIVATE tacheo::tacheo)
