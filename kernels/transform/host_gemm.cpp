#include "kernels/transform/host_gemm.hpp"

#include <algorithm>

#include "core/device/cpu/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transform/host_gemm.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// A block of c that stays in registers.
constexpr int block_rows = 6;
constexpr int block_vectors = lanes == 16 ? 4 : 2;
constexpr int block_columns = block_vectors * lanes;
/// Rows of b that are copied side by side, to stay in the first-level cache while rows of a pass by.
constexpr int depth = 128;

/// Adds `count` columns of a times a panel of b to a block of c, of which `rows` by `columns` cells exist.
void multiply_block(const float* a, std::int64_t a_stride, const float* panel, int count, float* c,
                    std::int64_t c_stride, int rows, int columns) {
    Floats sums[block_rows * block_vectors];
    const float* a_rows[block_rows];
#pragma GCC unroll 24
    for (Floats& sum : sums) sum = hn::Zero(floats);
    for (int y = 0; y < block_rows; ++y) a_rows[y] = a + std::min(y, rows - 1) * a_stride;
    for (int k = 0; k < count; ++k, panel += block_columns) {
#pragma GCC unroll 24
        for (int i = 0; i < block_rows * block_vectors; ++i) {
            sums[i] = hn::MulAdd(splat(a_rows[i / block_vectors][k]), load(panel + i % block_vectors * lanes), sums[i]);
        }
    }
    float block[block_rows * block_columns];
#pragma GCC unroll 24
    for (int i = 0; i < block_rows * block_vectors; ++i) hn::StoreU(sums[i], floats, block + i * lanes);
    for (int y = 0; y < rows; ++y, c += c_stride) {
        int x = 0;
        for (; x + lanes <= columns; x += lanes)
            hn::StoreU(load(c + x) + load(block + y * block_columns + x), floats, c + x);
        for (; x < columns; ++x) c[x] += block[y * block_columns + x];
    }
}

void multiply_band(const Gemm& gemm, int index, int top, int bottom) {
    float* c = gemm.c.host(index);
    for (int y = top; y < bottom; ++y) std::fill_n(c + y * gemm.c.row_stride, gemm.n, 0.0F);
    HWY_ALIGN float panel[depth * block_columns];
    // Rows of a large matrix often lie a power of two apart and would evict each other, so they are copied too.
    std::vector<float> band(static_cast<std::size_t>(bottom - top) * std::min(depth, gemm.k));
    for (int start = 0; start < gemm.k; start += depth) {
        const int count = std::min(depth, gemm.k - start);
        for (int y = top; y < bottom; ++y)
            std::copy_n(gemm.a.host(index) + y * gemm.a.row_stride + start, count,
                        &band[static_cast<std::size_t>(y - top) * count]);
        for (int left = 0; left < gemm.n; left += block_columns) {
            const int columns = std::min(block_columns, gemm.n - left);
            for (int k = 0; k < count; ++k) {
                float* end = std::copy_n(gemm.b.host(index) + (start + k) * gemm.b.row_stride + left, columns,
                                         panel + k * block_columns);
                std::fill_n(end, block_columns - columns, 0.0F);
            }
            for (int y = top; y < bottom; y += block_rows) {
                multiply_block(&band[static_cast<std::size_t>(y - top) * count], count, panel, count,
                               c + y * gemm.c.row_stride + left, gemm.c.row_stride, std::min(block_rows, bottom - y),
                               columns);
            }
        }
    }
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(multiply_band);

void tiled_gemm(const Gemm& gemm) {
    constexpr int band = 192;
    const int bands = divide_up(gemm.m, band);
    parallel_ranges(bands * gemm.batch, 1, [&](int begin, int end) {
        for (int task = begin; task < end; ++task) {
            const int top = task % bands * band;
            HWY_DYNAMIC_DISPATCH(multiply_band)(gemm, task / bands, top, std::min(top + band, gemm.m));
        }
    });
}

void naive_gemm(const Gemm& gemm) {
    parallel_ranges(gemm.m, 1, [&](int begin, int end) {
        for (int index = 0; index < gemm.batch; ++index) {
            const float* a = gemm.a.host(index);
            const float* b = gemm.b.host(index);
            for (int y = begin; y < end; ++y) {
                for (int x = 0; x < gemm.n; ++x) {
                    float sum = 0;
                    for (int k = 0; k < gemm.k; ++k) sum += a[y * gemm.a.row_stride + k] * b[k * gemm.b.row_stride + x];
                    gemm.c.host(index)[y * gemm.c.row_stride + x] = sum;
                }
            }
        }
    });
}

}  // namespace pixelbench::kernels
#endif
