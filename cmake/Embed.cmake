# Makes each .cl file below the current folder a header that defines its text in `namespace`, under the name of its
# path: kernels/filter/dense.cl gives "kernels/filter/dense.cl.hpp" with `filter_dense_source`. A file that is named
# after its folder says so once: kernels/filter/sobel/sobel.cl is `filter_sobel_source`.
function(pixelbench_embed_kernels target namespace)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS *.cl)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    foreach(file IN LISTS files)
        pixelbench_name_of_kernel(${file} name)
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE relative)
        file(READ ${file} text)
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${relative}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace @namespace@ {
inline constexpr std::string_view @name@_source = R"kernel(@text@)kernel";
}
]])
    endforeach()
    target_include_directories(${target} PUBLIC ${PROJECT_BINARY_DIR}/embedded)
endfunction()

function(pixelbench_name_of_kernel file result)
    cmake_path(GET file STEM stem)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder)
    if(NOT folder MATCHES "/${stem}$")
        string(APPEND folder /${stem})
    endif()
    string(MAKE_C_IDENTIFIER ${folder} name)
    set(${result} ${name} PARENT_SCOPE)
endfunction()

# Puts files of resources/ into `target`, for app/library/resources.hpp.
function(pixelbench_embed_resources target)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    foreach(file IN LISTS ARGN)
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/resources OUTPUT_VARIABLE name)
        file(READ ${file} bytes HEX)
        string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
        string(APPEND entries "{\":/${name}\", \"${bytes}\"sv},\n")
    endforeach()
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/resources.cpp @ONLY CONTENT [[
#include "app/library/resources.hpp"
const pixelbench::library::Resources& pixelbench::library::resources() {
    using namespace std::string_view_literals;
    static const Resources all{@entries@};
    return all;
}
]])
    target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded/resources.cpp)
endfunction()
