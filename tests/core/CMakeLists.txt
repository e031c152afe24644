pkg_check_modules(VIPS REQUIRED IMPORTED_TARGET vips-cpp libtiff-4)
pixelbench_test_program(core_tests pixelbench_core PkgConfig::VIPS GTest::gtest_main)
target_compile_definitions(core_tests PRIVATE RELEASED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/released")
