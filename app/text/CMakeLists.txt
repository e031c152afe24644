# A Result's tables and its plain text, for the program and the C library alike. It links no Qt.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pixelbench_text STATIC ${sources})
pixelbench_compile_by_folder(pixelbench_text)
target_link_libraries(pixelbench_text PUBLIC pixelbench_core)
