# Writes a pipeline as source code. It links no Qt, and needs no driver.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pixelbench_exporting STATIC ${sources})
pixelbench_compile_by_folder(pixelbench_exporting)
target_link_libraries(pixelbench_exporting PUBLIC pixelbench_library)
target_compile_options(pixelbench_exporting PRIVATE $<$<CONFIG:Release>:-O1>)

file(GLOB_RECURSE templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/export/*)
pixelbench_embed_resources(pixelbench_exporting ${templates})
