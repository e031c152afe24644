# The only code that links FFmpeg. The program loads it when it meets a video.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pixelbench_video MODULE ${sources})
pixelbench_compile_by_folder(pixelbench_video)
set_target_properties(pixelbench_video PROPERTIES PREFIX "" OUTPUT_NAME pixelbench-video
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_VISIBILITY_PRESET hidden)
target_link_libraries(pixelbench_video PRIVATE PkgConfig::FFMPEG fmt::fmt)
if(CMAKE_BUILD_TYPE STREQUAL Release)
    target_link_options(pixelbench_video PRIVATE LINKER:--no-undefined)
    # Its loops over rows are vectorised only so.
    set_source_files_properties(picture.cpp PROPERTIES COMPILE_OPTIONS -O3)
endif()
