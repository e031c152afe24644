pkg_check_modules(LIBJPEG REQUIRED IMPORTED_TARGET libjpeg)

pixelbench_test_program(codec_tests pixelbench_test_support GTest::gtest_main PkgConfig::LIBJPEG)
