find_package(OpenCV REQUIRED COMPONENTS core imgproc calib3d photo)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# Each operation's float64 definition lies in its folder, but belongs to the conformance test.
list(FILTER sources EXCLUDE REGEX /reference\\.cpp$)
add_library(pixelbench_kernels STATIC ${sources})
pixelbench_precompile(pixelbench_kernels)
pixelbench_compile_by_folder(pixelbench_kernels DEPTH 1)
pixelbench_embed_kernels(pixelbench_kernels pixelbench::kernels)
target_link_libraries(pixelbench_kernels PUBLIC pixelbench_core PRIVATE opencv_core opencv_imgproc opencv_calib3d opencv_photo)
