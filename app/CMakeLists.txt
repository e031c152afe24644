find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport)
find_package(CLI11 REQUIRED)
find_library(QCUSTOMPLOT_LIBRARY QCustomPlotQt6 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(pixelbench_app STATIC ${sources})
set_target_properties(pixelbench_app PROPERTIES AUTOMOC ON)
target_compile_definitions(pixelbench_app PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_link_libraries(pixelbench_app
    PUBLIC pixelbench_core Qt6::Widgets Qt6::PrintSupport ${QCUSTOMPLOT_LIBRARY}
    PRIVATE pixelbench_gpu pixelbench_kernels CLI11::CLI11)

# Everything under resources/ is in the binary, as :/presets/edges.json and so on.
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
qt_add_resources(pixelbench_app resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})

add_executable(pixelbench main.cpp)
target_link_libraries(pixelbench PRIVATE pixelbench_app)
