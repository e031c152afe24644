# A benchmark, not a test: it prints times and judges nothing.
find_package(Qt6 REQUIRED COMPONENTS Test)
add_executable(window_latency window_latency.cpp)
target_link_libraries(window_latency PRIVATE pixelbench_app Qt6::Test)
