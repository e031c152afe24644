cmake_minimum_required(VERSION 3.25)
project(pixelbench VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Exact operations give the same bits on every device only while the compiler fuses no arithmetic on its own.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
include(CTest)
include(cmake/EmbedKernels.cmake)

add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(kernels)
add_subdirectory(app)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
