#pragma once

/// The byte that follows 0xff.
namespace pixelbench::kernels::jpeg::marker {

inline constexpr int prefix = 0xff;
inline constexpr int baseline_frame = 0xc0;
inline constexpr int extended_frame = 0xc1;
inline constexpr int progressive_frame = 0xc2;
inline constexpr int huffman_tables = 0xc4;
inline constexpr int first_arithmetic = 0xc9;
inline constexpr int last_arithmetic = 0xcf;
inline constexpr int first_restart = 0xd0;
inline constexpr int start_of_image = 0xd8;
inline constexpr int end_of_image = 0xd9;
inline constexpr int start_of_scan = 0xda;
inline constexpr int quantisation_tables = 0xdb;
inline constexpr int restart_interval = 0xdd;
inline constexpr int first_application = 0xe0;
inline constexpr int jfif = 0xe0;
inline constexpr int adobe = 0xee;
inline constexpr int last_application = 0xef;
inline constexpr int comment = 0xfe;

}  // namespace pixelbench::kernels::jpeg::marker
