# Exact signs and bit-for-bit distances need each operation rounded once: no fused multiply-add.
if(MSVC)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:/fp:precise;/utf-8;/bigobj>")
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
else()
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>")
  set(TACHEO_WARNINGS "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
  # Conditions are combined with & where a branch would be mispredicted.
  list(APPEND TACHEO_WARNINGS $<$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang>:-Wno-bitwise-instead-of-logical>)
endif()

if(TACHEO_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${TACHEO_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${TACHEO_SANITIZE})
endif()

# A distributed binary links libstdc++ statically and exports no C++ symbol. It then neither needs GCC 16's shared
# library nor binds to an older one that the process has already loaded. libgcc's arithmetic routines are
# static for the same reason. Its unwinder stays shared, since exceptions must pass through other libraries.
if(LINUX AND NOT TACHEO_SANITIZE)
  set(TACHEO_PORTABLE_LINK_OPTIONS -static-libstdc++ -Wl,--exclude-libs,ALL -Wl,--gc-sections
                                   -Wl,--version-script=${CMAKE_CURRENT_LIST_DIR}/hide_cxx_symbols.map)
  set(CMAKE_CXX_STANDARD_LIBRARIES -lgcc)
  set(CMAKE_CUDA_STANDARD_LIBRARIES -lgcc)
endif()
