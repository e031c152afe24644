find_package(OpenCL REQUIRED)
# Its CMake package names OpenCL by an absolute path, which is wrong in a cross build.
find_library(CLBLAST_LIBRARY clblast REQUIRED)
find_path(VKFFT_HEADERS vkFFT.h PATH_SUFFIXES vkFFT REQUIRED)
# Only headers are needed: NVIDIA's libraries are loaded while the program runs.
find_path(CUDA_HEADERS nvrtc.h HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES include)
# A toolkit that is installed later changes this list, so that the next build looks again.
file(GLOB toolkits CONFIGURE_DEPENDS /usr/local/cuda/include/nvrtc.h /opt/cuda/include/nvrtc.h /usr/include/nvrtc.h)
option(PIXELBENCH_CUDA "Build the CUDA back end if CUDA's headers are found" ON)

file(GLOB sources CONFIGURE_DEPENDS *.cpp program/*.cpp opencl/*.cpp)
add_library(pixelbench_gpu STATIC ${sources})
pixelbench_precompile(pixelbench_gpu)
pixelbench_embed_kernels(pixelbench_gpu pixelbench::gpu)
target_link_libraries(pixelbench_gpu PUBLIC pixelbench_core PRIVATE OpenCL::OpenCL ${CLBLAST_LIBRARY})
target_include_directories(pixelbench_gpu SYSTEM PRIVATE ${VKFFT_HEADERS})
# VkFFT is 30,000 lines that print kernels, which are not worth the time that optimising them takes.
set_source_files_properties(opencl/vkfft.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

if(PIXELBENCH_CUDA AND CUDA_HEADERS)
    file(GLOB sources CONFIGURE_DEPENDS cuda/*.cpp)
    target_sources(pixelbench_gpu PRIVATE ${sources})
    target_include_directories(pixelbench_gpu SYSTEM PRIVATE ${CUDA_HEADERS})
    target_compile_definitions(pixelbench_gpu PUBLIC PIXELBENCH_CUDA)
else()
    message(STATUS "Building without CUDA: its headers were not found, or PIXELBENCH_CUDA is off")
endif()
pixelbench_compile_by_folder(pixelbench_gpu)
