#pragma once

#include <vector>

namespace pixelbench::kernels::jpeg {

/// The numbers for one kind of component: 64 quantisation factors, row by row, then AC codes, then DC codes.
inline constexpr int encoding_ac_start = 64;
inline constexpr int encoding_dc_start = encoding_ac_start + 256;
inline constexpr int encoding_table_size = encoding_dc_start + 16;

/// Luma's numbers and then chroma's. A code is its bits times 32 plus its length, which a float holds exactly.
std::vector<float> make_encoding_tables(int quality);

}  // namespace pixelbench::kernels::jpeg
