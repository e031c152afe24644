// NPP and cuBLAS for the cases of filter_cases.cpp. Where NPP has several ways, all are timed.
#include <cublas_v2.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "npp_context.cuh"

using pixelbench::Peer;
using pixelbench::PeerRequest;

namespace {

const float* gaussian_taps(const PeerRequest& request, int size) {
    std::vector<float> taps{1, 4, 6, 4, 1};
    if (size != 5) taps.resize(size);
    const float sigma = 0.3F * (size / 2 - 1) + 0.8F;
    for (int i = 0; size != 5 && i < size; ++i) taps[i] = std::exp(-0.5F * std::pow((i - size / 2) / sigma, 2.0F));
    const float sum = std::accumulate(taps.begin(), taps.end(), 0.0F);
    for (float& tap : taps) tap /= sum;
    return static_cast<float*>(request.allocate(size * sizeof(float), taps.data()));
}

const float* binomial_square(const PeerRequest& request) {
    const float taps[]{1, 4, 6, 4, 1};
    float cells[25];
    for (int i = 0; i < 25; ++i) cells[i] = taps[i / 5] * taps[i % 5] / 256;
    return static_cast<float*>(request.allocate(sizeof(cells), cells));
}

template <class Sample, class Fixed, class Advanced>
void add_gaussians(const PeerRequest& request, int taps, Fixed fixed, Advanced advanced, std::vector<Peer>& peers) {
    const NppStreamContext context = npp_context(request);
    const NppiSize size{request.in.width, request.in.height};
    const auto* in = static_cast<const Sample*>(request.in.data);
    auto* out = static_cast<Sample*>(request.out.data);
    const int pitch = request.in.pitch;
    const float* weights = gaussian_taps(request, taps);
    peers.push_back({"NPP, our weights",
                     [=] {
                         return advanced(in, pitch, size, {0, 0}, out, pitch, size, taps, weights, NPP_BORDER_REPLICATE,
                                         context);
                     },
                     2.5 / 255});
    // With five taps on 8-bit grey, NPP 13.0 gives wrong pixels in every fourth row.
    peers.back().faulty = request.case_name == "gaussian 5 gray";
    if (taps != 5) return;
    peers.push_back({"NPP, its 5x5 mask",
                     [=] {
                         return fixed(in, pitch, size, {0, 0}, out, pitch, size, NPP_MASK_SIZE_5_X_5,
                                      NPP_BORDER_REPLICATE, context);
                     },
                     0.12});
}

}  // namespace

extern "C" void add_peers(const PeerRequest& request, std::vector<Peer>& peers) {
    const std::string& name = request.case_name;
    const NppStreamContext context = npp_context(request);
    const NppiSize size{request.in.width, request.in.height};
    const auto* in = static_cast<const Npp8u*>(request.in.data);
    auto* out = static_cast<Npp8u*>(request.out.data);
    const int in_pitch = request.in.pitch;
    const int pitch = request.out.pitch;

    if (name == "gaussian 5 gray" || name == "gaussian 5 rgb") {
        const auto filter = name == "gaussian 5 gray" ? nppiFilterBorder32f_8u_C1R_Ctx : nppiFilterBorder32f_8u_C3R_Ctx;
        peers.push_back({"NPP, 5x5 filter", [=, weights = binomial_square(request)] {
                             return filter(in, pitch, size, {0, 0}, out, pitch, size, weights, {5, 5}, {2, 2},
                                           NPP_BORDER_REPLICATE, context);
                         }});
    }
    if (name == "rgb2gray") {
        peers.push_back({"NPP", [=] { return nppiRGBToGray_8u_C3C1R_Ctx(in, in_pitch, out, pitch, size, context); }});
    } else if (name == "gaussian 5 gray" || name == "gaussian 31 gray") {
        add_gaussians<Npp8u>(request, name == "gaussian 5 gray" ? 5 : 31, nppiFilterGaussBorder_8u_C1R_Ctx,
                             nppiFilterGaussAdvancedBorder_8u_C1R_Ctx, peers);
    } else if (name == "gaussian 5 rgb") {
        add_gaussians<Npp8u>(request, 5, nppiFilterGaussBorder_8u_C3R_Ctx, nppiFilterGaussAdvancedBorder_8u_C3R_Ctx,
                             peers);
    } else if (name == "gaussian 5 u16") {
        add_gaussians<Npp16u>(request, 5, nppiFilterGaussBorder_16u_C1R_Ctx, nppiFilterGaussAdvancedBorder_16u_C1R_Ctx,
                              peers);
    } else if (name == "gaussian 5 f32") {
        add_gaussians<Npp32f>(request, 5, nppiFilterGaussBorder_32f_C1R_Ctx, nppiFilterGaussAdvancedBorder_32f_C1R_Ctx,
                              peers);
    } else if (name == "convolve 7x7") {
        std::vector<float> cells = pixelbench::irregular_kernel();
        std::reverse(cells.begin(), cells.end());
        const auto* kernel = static_cast<float*>(request.allocate(cells.size() * sizeof(float), cells.data()));
        peers.push_back({"NPP", [=] {
                             return nppiFilterBorder32f_8u_C1R_Ctx(in, pitch, size, {0, 0}, out, pitch, size, kernel,
                                                                   {7, 7}, {3, 3}, NPP_BORDER_REPLICATE, context);
                         }});
    } else if (name == "median 3" || name == "median 5") {
        // This function has no border, so it leaves the outermost pixels out.
        const int radius = name == "median 3" ? 1 : 2;
        const NppiSize mask{2 * radius + 1, 2 * radius + 1};
        const NppiSize inner{size.width - 2 * radius, size.height - 2 * radius};
        const int first = radius * pitch + radius;
        Npp32u bytes = 0;
        nppiFilterMedianGetBufferSize_8u_C1R_Ctx(inner, mask, &bytes, context);
        auto* buffer = static_cast<Npp8u*>(request.allocate(bytes + 64, nullptr));
        peers.push_back({"NPP", [=] {
                             return nppiFilterMedian_8u_C1R_Ctx(in + first, pitch, out + first, pitch, inner, mask,
                                                                {radius, radius}, buffer, context);
                         }});
    } else if (name == "edges") {
        const std::size_t bytes = static_cast<std::size_t>(pitch) * size.height;
        auto* gray = static_cast<Npp8u*>(request.allocate(bytes, nullptr));
        auto* blurred = static_cast<Npp8u*>(request.allocate(bytes, nullptr));
        auto* gradient = static_cast<Npp16s*>(request.allocate(2 * bytes, nullptr));
        const float* weights = binomial_square(request);
        for (const bool own_mask : {false, true}) {
            const auto four_calls = [=] {
                const int converted = nppiRGBToGray_8u_C3C1R_Ctx(in, in_pitch, gray, pitch, size, context);
                const int smoothed =
                    own_mask ? nppiFilterGaussBorder_8u_C1R_Ctx(gray, pitch, size, {0, 0}, blurred, pitch, size,
                                                                NPP_MASK_SIZE_5_X_5, NPP_BORDER_REPLICATE, context)
                             : nppiFilterBorder32f_8u_C1R_Ctx(gray, pitch, size, {0, 0}, blurred, pitch, size, weights,
                                                              {5, 5}, {2, 2}, NPP_BORDER_REPLICATE, context);
                const int derived = nppiGradientVectorSobelBorder_8u16s_C1R_Ctx(
                    blurred, pitch, size, {0, 0}, nullptr, 0, nullptr, 0, gradient, 2 * pitch, nullptr, 0, size,
                    NPP_MASK_SIZE_3_X_3, nppiNormL1, NPP_BORDER_REPLICATE, context);
                const int compared =
                    nppiCompareC_16s_C1R_Ctx(gradient, 2 * pitch, 63, out, pitch, size, NPP_CMP_GREATER, context);
                return std::min({converted, smoothed, derived, compared});
            };
            peers.push_back({own_mask ? "NPP, its 5x5 mask" : "NPP, 5x5 filter", four_calls, -1, own_mask ? 0.25 : -1});
        }
    } else if (name.rfind("matmul", 0) == 0) {
        static cublasHandle_t handle = nullptr;
        if (handle == nullptr) cublasCreate(&handle);
        cublasSetStream(handle, context.hStream);
        peers.push_back({"cuBLAS", [a = request.in, b = request.in2, c = request.out] {
                             const float one = 1;
                             const float zero = 0;
                             return -cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, b.width, a.height, a.width, &one,
                                                 static_cast<float*>(b.data), b.pitch / 4, static_cast<float*>(a.data),
                                                 a.pitch / 4, &zero, static_cast<float*>(c.data), c.pitch / 4);
                         }});
    }
}
