# The library for other CMake projects, and the Debian package that holds it and the command.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(tacheoConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS tacheo EXPORT tacheoTargets COMPONENT library ARCHIVE DESTINATION lib
        FILE_SET HEADERS COMPONENT library)
install(EXPORT tacheoTargets NAMESPACE tacheo:: DESTINATION lib/cmake/tacheo COMPONENT library)
install(FILES cmake/tacheoConfig.cmake cmake/FindGeographicLib.cmake ${PROJECT_BINARY_DIR}/tacheoConfigVersion.cmake
        DESTINATION lib/cmake/tacheo COMPONENT library)

if(TACHEO_CLI)
  install(FILES LICENSE DESTINATION share/doc/tacheo RENAME copyright COMPONENT cli)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Tacheo authors")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Fast, exact spatial joins, distances, neighbours and terrain metrics")
  set(CPACK_PACKAGE_DESCRIPTION "The tacheo command, and the C++ library with its headers and CMake config.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libhwy-dev, libtbb-dev, libgeographiclib-dev")
  include(CPack)
endif()
