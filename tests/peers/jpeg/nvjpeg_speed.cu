// nvcc -O2 -std=c++20 nvjpeg_speed.cu -lnvjpeg -o nvjpeg_speed && ./nvjpeg_speed FILE...
// Gigapixels a second of nvJPEG on colour files of one size: decoding from bytes on the host to pixels on the device,
// by each back end at several thread counts and batch sizes, and encoding those (quality 90, 4:2:0) to bytes on the
// host.
#include <nvjpeg.h>

#include <atomic>
#include <barrier>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <thread>
#include <vector>

namespace {

std::vector<std::vector<unsigned char>> files;
int widths[NVJPEG_MAX_COMPONENT];
int heights[NVJPEG_MAX_COMPONENT];

/// The status of the first call that failed.
std::atomic<int> failure;

void check(int status) {
    int none = 0;
    failure.compare_exchange_strong(none, status);
}

void race(nvjpegHandle_t handle, int thread, int batch, int repeats, bool encodes, auto& line) {
    cudaStream_t stream;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    nvjpegJpegState_t state;
    check(nvjpegJpegStateCreate(handle, &state));
    check(nvjpegDecodeBatchedInitialize(handle, state, batch, 1, NVJPEG_OUTPUT_RGBI));
    std::vector<const unsigned char*> data;
    std::vector<size_t> lengths;
    std::vector<nvjpegImage_t> images(batch);
    for (int i = 0; i < batch; ++i) {
        const auto& file = files[(thread * batch + i) % files.size()];
        data.push_back(file.data());
        lengths.push_back(file.size());
        check(cudaMallocPitch(&images[i].channel[0], &images[i].pitch[0], 3 * widths[0], heights[0]));
    }
    const auto decode = [&] {
        if (failure == 0) check(nvjpegDecodeBatched(handle, state, data.data(), lengths.data(), images.data(), stream));
        check(cudaStreamSynchronize(stream));
    };
    nvjpegEncoderState_t encoder;
    nvjpegEncoderParams_t settings;
    check(nvjpegEncoderStateCreate(handle, &encoder, stream));
    check(nvjpegEncoderParamsCreate(handle, &settings, stream));
    check(nvjpegEncoderParamsSetQuality(settings, 90, stream));
    check(nvjpegEncoderParamsSetSamplingFactors(settings, NVJPEG_CSS_420, stream));
    std::vector<unsigned char> bytes(encodes ? size_t{2} * widths[0] * heights[0] : 0);
    const auto encode = [&] {
        check(nvjpegEncodeImage(handle, encoder, settings, images.data(), NVJPEG_INPUT_RGBI, widths[0], heights[0],
                                stream));
        size_t length = bytes.size();
        check(nvjpegEncodeRetrieveBitstream(handle, encoder, bytes.data(), &length, stream));
        check(cudaStreamSynchronize(stream));
    };

    decode();
    if (encodes) encode();
    line.arrive_and_wait();
    for (int i = 0; i < repeats; ++i) encodes ? encode() : decode();
    line.arrive_and_wait();
    for (const nvjpegImage_t& image : images) cudaFree(image.channel[0]);
    nvjpegEncoderStateDestroy(encoder);
    nvjpegJpegStateDestroy(state);
}

void measure(const char* name, nvjpegBackend_t backend, int threads, int batch, int repeats, bool encodes = false) {
    std::printf("nvJPEG %s, %d threads, batches of %d: ", name, threads, batch);
    nvjpegHandle_t handle;
    failure = nvjpegCreateEx(backend, nullptr, nullptr, 0, &handle);
    std::vector<std::chrono::steady_clock::time_point> passed;
    if (failure == 0) {
        std::barrier line(threads, [&]() noexcept { passed.push_back(std::chrono::steady_clock::now()); });
        std::vector<std::jthread> workers;
        for (int i = 0; i < threads; ++i)
            workers.emplace_back([&, i] { race(handle, i, batch, repeats, encodes, line); });
        workers.clear();
        nvjpegDestroy(handle);
    }
    if (failure != 0) {
        std::printf("fails with status %d\n", failure.load());
        return;
    }
    const double seconds = std::chrono::duration<double>(passed[1] - passed[0]).count();
    std::printf("%.1f gigapixels a second\n", 1e-9 * widths[0] * heights[0] * threads * batch * repeats / seconds);
    std::fflush(stdout);
}

}  // namespace

int main(int count, char** words) {
    for (int i = 1; i < count; ++i) {
        std::ifstream file(words[i], std::ios::binary);
        files.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
    }
    nvjpegHandle_t handle;
    int components;
    nvjpegChromaSubsampling_t sampling;
    if (files.empty() || nvjpegCreateSimple(&handle) != 0 ||
        nvjpegGetImageInfo(handle, files[0].data(), files[0].size(), &components, &sampling, widths, heights) != 0) {
        std::fprintf(stderr, "usage: nvjpeg_speed FILE...\n");
        return 2;
    }
    measure("decoding, Huffman on the CPU", NVJPEG_BACKEND_HYBRID, 16, 1, 8);
    // It decodes Huffman codes on the GPU only in large batches.
    for (const auto& [threads, batch] : {std::pair(16, 1), {1, 128}, {4, 128}, {8, 64}})
        measure("decoding, Huffman on the GPU", NVJPEG_BACKEND_GPU_HYBRID, threads, batch, batch > 1 ? 1 : 8);
    for (const int threads : {1, 8, 16}) measure("encoding", NVJPEG_BACKEND_DEFAULT, threads, 1, 64, true);
    measure("decoding, hardware", NVJPEG_BACKEND_HARDWARE, 1, 16, 4);
}
