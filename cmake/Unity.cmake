# Makes one unity translation unit of each directory's sources. Most of a separate compilation is spent on the
# standard library's headers. A source that Highway compiles once for each SIMD target stays separate.
function(tacheo_group_by_directory target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} simd_markers REGEX "hwy/foreach_target.h")
    if(NOT simd_markers)
      cmake_path(GET source PARENT_PATH directory)
      cmake_path(GET directory FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
