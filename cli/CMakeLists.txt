tacheo_require(GDAL libgdal-dev gdal)
tacheo_require(CLI11 libcli11-dev cli11 CONFIG)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
add_executable(tacheo_cli ${sources})
set_target_properties(tacheo_cli PROPERTIES OUTPUT_NAME tacheo RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(tacheo_cli PRIVATE TACHEO_VERSION="${PROJECT_VERSION}")
target_compile_options(tacheo_cli PRIVATE ${TACHEO_WARNINGS})
target_include_directories(tacheo_cli PRIVATE .)
target_link_libraries(tacheo_cli PRIVATE tacheo::tacheo GDAL::GDAL CLI11::CLI11 Threads::Threads)

install(TARGETS tacheo_cli COMPONENT cli)
install(FILES ${TACHEO_MODULES} DESTINATION lib/tacheo COMPONENT cli)
