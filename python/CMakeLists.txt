find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_core NB_STATIC NOSTRIP NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_compile_options(_core PRIVATE ${TACHEO_WARNINGS})
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR}/src)  # for prefetch() and Box
target_link_libraries(_core PRIVATE tacheo::tacheo ${CMAKE_DL_LIBS})
target_link_options(_core PRIVATE ${TACHEO_PORTABLE_LINK_OPTIONS})

install(FILES ${TACHEO_MODULES} DESTINATION tacheo COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS _core DESTINATION tacheo COMPONENT python EXCLUDE_FROM_ALL)
