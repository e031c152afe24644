find_package(Qt6 REQUIRED COMPONENTS Test)
pixelbench_test_program(window_tests pixelbench_app Qt6::Test)
