find_package(GTest REQUIRED)
include(GoogleTest)

# Test code is not what is timed, and compiles twice as fast this way.
add_compile_options(-O1)

# One program for the tests in this folder and below; further arguments are libraries.
function(pixelbench_test_program name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE GTest::gmock ${ARGN})
    pixelbench_compile_by_folder(${name})
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
