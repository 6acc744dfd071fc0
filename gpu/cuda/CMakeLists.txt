# A toolkit is usable if it compiles C++23 and CCCL with this project's host compiler, as CUDA 13.5 does.
# The check comes before enable_language(), whose failure is fatal.
function(tacheo_check_nvcc result_variable nvcc)
  execute_process(COMMAND ${nvcc} -ccbin ${CMAKE_CXX_COMPILER} -std=c++23 -c ${CMAKE_CURRENT_SOURCE_DIR}/toolkit_check.cu
                          -o ${CMAKE_CURRENT_BINARY_DIR}/toolkit_check.o
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" first_error "${output}")
    message(STATUS "${nvcc} cannot compile C++23 with ${CMAKE_CXX_COMPILER}: ${first_error}")
    set(${result_variable} FALSE PARENT_SCOPE)
  endif()
endfunction()

if(NOT CMAKE_CUDA_COMPILER)
  find_program(nvcc NAMES $ENV{CUDACXX} $ENV{NVCC} nvcc HINTS $ENV{CUDA_HOME}/bin $ENV{CUDA_PATH}/bin
               PATHS /usr/local/cuda/bin VALIDATOR tacheo_check_nvcc NO_CACHE)
  if(NOT nvcc)
    set(advice "Install CUDA 13.5 or newer, or nvidia-cuda-nvcc and nvidia-cuda-cccl with pip, and set CUDACXX to its nvcc.")
    if(NOT TACHEO_CUDA STREQUAL AUTO)
      message(FATAL_ERROR "TACHEO_CUDA is ${TACHEO_CUDA}, but there is no nvcc that can compile the module. ${advice}")
    endif()
    message(NOTICE "Skipping the CUDA module: there is no nvcc that can compile it. ${advice}")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "CUDA compiler")
endif()

# Machine code for every major architecture: a driver older than the toolkit cannot compile its PTX.
if(DEFINED ENV{CUDA_ARCH_FLAGS})
  set(CMAKE_CUDA_ARCHITECTURES OFF)
  separate_arguments(architecture_flags NATIVE_COMMAND $ENV{CUDA_ARCH_FLAGS})
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 100-real 120)
endif()
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
enable_language(CUDA)

set(pipeline proximity.cu predicates.cu terrain.cu)
tacheo_add_module(tacheo_cuda ${pipeline} module.cpp platform.cpp)
target_include_directories(tacheo_cuda SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
set_target_properties(tacheo_cuda PROPERTIES CUDA_STANDARD 23 CUDA_STANDARD_REQUIRED ON CUDA_VISIBILITY_PRESET hidden
                                             CUDA_RUNTIME_LIBRARY Static)
target_compile_definitions(tacheo_cuda PRIVATE THRUST_WRAPPED_NAMESPACE=tacheo_cuda CUB_WRAPPED_NAMESPACE=tacheo_cuda)
set(nvcc_flags ${architecture_flags} --threads=0 --fmad=false --extended-lambda --expt-relaxed-constexpr
               -Xcompiler=$<IF:$<BOOL:${MSVC}>,/utf-8,-ffp-contract=off>)
target_compile_options(tacheo_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_flags}>")
add_dependencies(tacheo_modules tacheo_cuda)
set(TACHEO_MODULES ${TACHEO_MODULES} $<TARGET_FILE:tacheo_cuda> PARENT_SCOPE)

# The same pipeline compiled for the host, for the tests only. It is never installed.
if(TACHEO_TESTS)
  list(TRANSFORM pipeline REPLACE "(.+)" "#include \"cuda/\\1\"\n" OUTPUT_VARIABLE includes)
  string(CONCAT includes ${includes})
  file(CONFIGURE OUTPUT emulated_pipeline.cpp CONTENT "${includes}")
  tacheo_add_module(tacheo_emulation ${CMAKE_CURRENT_BINARY_DIR}/emulated_pipeline.cpp module.cpp
                    ${PROJECT_SOURCE_DIR}/tests/device/emulation/platform.cpp)
  target_include_directories(tacheo_emulation SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_compile_definitions(tacheo_emulation PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP
                             THRUST_WRAPPED_NAMESPACE=tacheo_emulation)
  target_compile_options(tacheo_emulation PRIVATE -O1)
endif()
