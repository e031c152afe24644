find_package(Qt6 REQUIRED COMPONENTS Widgets PrintSupport)
pixelbench_test_program(cli_tests pixelbench_app GTest::gtest_main)
add_dependencies(cli_tests pixelbench)
target_compile_definitions(cli_tests PRIVATE QT_NO_KEYWORDS OPERATIONS_PAGE="${PROJECT_SOURCE_DIR}/docs/operations.md"
    RELEASED_FILES="${PROJECT_SOURCE_DIR}/tests/released")
