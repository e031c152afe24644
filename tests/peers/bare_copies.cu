// The bus alone, to hold the transfer modes to: pinned copies of a 7680x4320 RGB image up and its grey result down,
// one after the other and at the same time. Build and run it with nvcc; it shares no code with pixelbench.
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <vector>

template <class Work>
double median_ms(Work work) {
    std::vector<double> samples;
    for (int i = 0; i < 41; ++i) {
        const auto start = std::chrono::steady_clock::now();
        work();
        cudaDeviceSynchronize();
        samples.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
}

int main() {
    const std::size_t bytes[2]{7680 * 4320 * 3, 7680 * 4320};
    void* host[2];
    void* device[2];
    cudaStream_t streams[2];
    for (int i = 0; i < 2; ++i) {
        if (cudaMallocHost(&host[i], bytes[i]) != cudaSuccess || cudaMalloc(&device[i], bytes[i]) != cudaSuccess)
            return 1;
        std::memset(host[i], 90, bytes[i]);
        cudaStreamCreate(&streams[i]);
    }
    const auto up = [&] { cudaMemcpyAsync(device[0], host[0], bytes[0], cudaMemcpyHostToDevice, streams[0]); };
    const auto down = [&] { cudaMemcpyAsync(host[1], device[1], bytes[1], cudaMemcpyDeviceToHost, streams[1]); };
    std::printf("upload %.3f ms\n", median_ms(up));
    std::printf("download %.3f ms\n", median_ms(down));
    std::printf("both at once %.3f ms\n", median_ms([&] { up(), down(); }));
    return cudaGetLastError() == cudaSuccess ? 0 : 1;
}
