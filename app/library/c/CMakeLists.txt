# libpixelbench.so, which shows nothing but the functions of pixelbench.h.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pixelbench_c SHARED ${sources})
pixelbench_compile_by_folder(pixelbench_c)
set_target_properties(pixelbench_c PROPERTIES OUTPUT_NAME pixelbench EXPORT_NAME pixelbench
    VERSION ${PROJECT_VERSION} SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    PUBLIC_HEADER ${CMAKE_CURRENT_SOURCE_DIR}/pixelbench.h
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(pixelbench_c PRIVATE pixelbench_library pixelbench_text)
target_include_directories(pixelbench_c INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
# It is never unloaded, since drivers and threads of its own would outlive it.
target_link_options(pixelbench_c PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--as-needed,-z,nodelete)
if(CMAKE_BUILD_TYPE STREQUAL Release)
    target_link_options(pixelbench_c PRIVATE LINKER:--no-undefined)
endif()
