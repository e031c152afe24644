# All that a program needs in order to run pipelines. It links no Qt.
file(GLOB sources CONFIGURE_DEPENDS *.cpp calls/*.cpp)
add_library(pixelbench_library STATIC ${sources})
pixelbench_compile_by_folder(pixelbench_library)
target_link_libraries(pixelbench_library PUBLIC pixelbench_core pixelbench_gpu PRIVATE pixelbench_kernels)

file(GLOB resources CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/resources/presets/*.json ${PROJECT_SOURCE_DIR}/resources/samples/*.png)
pixelbench_embed_resources(pixelbench_library ${resources})

add_subdirectory(c)
