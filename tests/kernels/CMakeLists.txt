find_package(OpenCV REQUIRED COMPONENTS core imgproc calib3d photo)

file(GLOB_RECURSE references CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*/reference.cpp)
foreach(file IN LISTS references)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    string(APPEND includes "#include \"${file}\"  // NOLINT(bugprone-suspicious-include)\n")
    string(APPEND entries "{\"${name}\", ${name}_reference()},\n")
endforeach()
# The references are compiled as one file, since each alone would spend its time on OpenCV's headers.
file(CONFIGURE OUTPUT all_references.cpp @ONLY CONTENT [[
@includes@
std::map<std::string, pixelbench::Reference> pixelbench::all_references() {
    return {@entries@};
}
]])

pixelbench_test_program(kernel_tests pixelbench_test_support GTest::gtest_main opencv_core opencv_imgproc opencv_calib3d opencv_photo)
target_compile_options(kernel_tests PRIVATE -O2)
target_sources(kernel_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/all_references.cpp)
