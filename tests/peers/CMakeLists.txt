find_package(OpenCV REQUIRED COMPONENTS core imgproc calib3d photo)
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(peer_benchmark ${sources})
pixelbench_compile_by_folder(peer_benchmark)
target_link_libraries(peer_benchmark PRIVATE pixelbench_gpu pixelbench_kernels opencv_core opencv_imgproc opencv_calib3d opencv_photo PkgConfig::OPENBLAS)
if(CUDA_HEADERS)
    target_include_directories(peer_benchmark SYSTEM PRIVATE ${CUDA_HEADERS})
endif()

pkg_check_modules(VIPS_PEER REQUIRED IMPORTED_TARGET vips-cpp)
add_executable(vips_batch batch/vips_batch.cpp)
target_compile_options(vips_batch PRIVATE -O2)
target_link_libraries(vips_batch PRIVATE PkgConfig::VIPS_PEER)

add_executable(codec_speed jpeg/codec_speed.cpp)
target_link_libraries(codec_speed PRIVATE pixelbench_gpu pixelbench_kernels)

add_executable(tune_recovery tuning/tune_recovery.cpp)
target_link_libraries(tune_recovery PRIVATE pixelbench_library)

add_executable(video_speed video/video_speed.cpp)
target_link_libraries(video_speed PRIVATE pixelbench_library)
