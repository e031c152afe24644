pkg_check_modules(VIPS REQUIRED IMPORTED_TARGET vips-cpp libtiff-4)
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
pixelbench_test_program(core_tests pixelbench_core PkgConfig::VIPS PkgConfig::OPENBLAS GTest::gtest_main)
target_compile_definitions(core_tests PRIVATE RELEASED_FILES="${PROJECT_SOURCE_DIR}/tests/released")
