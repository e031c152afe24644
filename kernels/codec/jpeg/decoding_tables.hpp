#pragma once

#include <cstdint>
#include <vector>

#include "kernels/codec/jpeg/header.hpp"
#include "kernels/codec/jpeg/packet_format.hpp"

namespace pixelbench::kernels::jpeg {

/// Of the tables of long codes.
std::size_t long_code_bytes(const Header& header);

/// Sets the steps, short codes and flat pattern of `head`, and returns the tables of long codes.
std::vector<std::uint16_t> make_decoding_tables(const Header& header, PacketHead& head);

}  // namespace pixelbench::kernels::jpeg
