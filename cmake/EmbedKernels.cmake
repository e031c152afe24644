# Makes each .cl file below the current folder a header: gpu/program/pixels.cl becomes "gpu/program/pixels.cl.hpp",
# which defines the string `pixels_source`.
function(pixelbench_embed_kernels target)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS *.cl)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    foreach(file IN LISTS files)
        cmake_path(GET file STEM name)
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE relative)
        file(READ ${file} text)
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${relative}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace pixelbench {
inline constexpr std::string_view @name@_source = R"kernel(@text@)kernel";
}
]])
    endforeach()
    target_include_directories(${target} PUBLIC ${PROJECT_BINARY_DIR}/embedded)
endfunction()
