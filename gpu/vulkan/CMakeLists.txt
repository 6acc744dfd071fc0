find_package(Vulkan QUIET)
find_program(TACHEO_GLSLANG NAMES glslangValidator glslang)
if(NOT Vulkan_FOUND OR NOT TACHEO_GLSLANG)
  if(NOT TACHEO_VULKAN STREQUAL AUTO)
    message(FATAL_ERROR "The Vulkan and Metal module needs the Vulkan loader, its headers and glslang. Install them with\n"
                        "  apt install libvulkan-dev glslang-tools   (Debian, Ubuntu)\n"
                        "  brew install molten-vk vulkan-loader vulkan-headers glslang   (macOS)")
  endif()
  return()
endif()

set(compiled "")
foreach(name distances find_runs filter_points)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${name}.comp)
  set(compile ${TACHEO_GLSLANG} --quiet --target-env vulkan1.1 ${source})
  add_custom_command(OUTPUT ${name}.spv.h ${name}.spv DEPENDS ${source} shaders/doubles.glsl VERBATIM
                     COMMAND ${compile} --vn spirv_${name} -o ${name}.spv.h
                     COMMAND ${compile} -o ${name}.spv)
  list(APPEND compiled ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv.h)
endforeach()

tacheo_add_module(tacheo_vulkan context.cpp module.cpp physical_device.cpp ${compiled})
target_include_directories(tacheo_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tacheo_vulkan PRIVATE Vulkan::Vulkan)
add_dependencies(tacheo_modules tacheo_vulkan)
set(TACHEO_MODULES ${TACHEO_MODULES} $<TARGET_FILE:tacheo_vulkan> PARENT_SCOPE)
