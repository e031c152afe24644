add_subdirectory(text)
add_subdirectory(library)
add_subdirectory(exporting)
add_subdirectory(python)

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport)
find_package(CLI11 REQUIRED)
find_library(QCUSTOMPLOT_LIBRARY QCustomPlotQt6 REQUIRED)

# Each of these includes only the library and those before it.
set(parts pictures charts report window cli)
list(TRANSFORM parts APPEND /*.?pp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${parts})
add_library(pixelbench_app STATIC ${sources})
pixelbench_compile_by_folder(pixelbench_app)
set_target_properties(pixelbench_app PROPERTIES AUTOMOC ON)
pixelbench_precompile(pixelbench_app future core/bench/sweep.hpp core/execute/batch.hpp core/files/pages.hpp
    QAction QBoxLayout QComboBox QLabel QPainter QPushButton QThreadPool QTimer QUndoStack)
target_compile_definitions(pixelbench_app PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_link_libraries(pixelbench_app
    PUBLIC pixelbench_library pixelbench_exporting pixelbench_text Qt6::Widgets Qt6::PrintSupport ${QCUSTOMPLOT_LIBRARY}
    PRIVATE CLI11::CLI11)
# Only pictures/ loops over pixels. The rest compiles a third faster this way.
target_compile_options(pixelbench_app PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(pictures/pixels.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON)

# What library/ and exporting/ do not hold of resources/ is in the binary too, as :/style/window.qss and so on.
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
list(FILTER resources EXCLUDE REGEX "/resources/(presets/.*|export/.*|samples/.*\\.png)$")
qt_add_resources(pixelbench_app resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})

# So is the manual. Its pictures are apart, so that editing a page does not compile them again.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
file(GLOB pictures CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.png)
qt_add_resources(pixelbench_app manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}
    FILES ${pages} ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE)
qt_add_resources(pixelbench_app manual_pictures PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${pictures})

add_executable(pixelbench main.cpp)
target_link_libraries(pixelbench PRIVATE pixelbench_app)
