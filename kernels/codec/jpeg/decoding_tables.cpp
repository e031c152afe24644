#include "kernels/codec/jpeg/decoding_tables.hpp"

#include <algorithm>

namespace pixelbench::kernels::jpeg {
namespace {

/// Long codes lie side by side, from the start of a table on.
std::size_t long_tables(const HuffmanTable& table) {
    int entries = 0;
    for (int length = short_code_bits + 1; length <= 16; ++length) entries += table.counts[length - 1] << (16 - length);
    return divide_up(entries, long_table_entries);
}

std::uint16_t entry_of(const HuffmanCode& code, bool is_ac) {
    const int value_bits = code.symbol % 16;
    // libjpeg ends the block at every symbol without a value but one.
    const bool ends_block = is_ac && value_bits == 0 && code.symbol != sixteen_zeros;
    return code_entry(code.length + value_bits, value_bits, ends_block ? 64 : code.symbol / 16 + 1);
}

void enter_codes(const HuffmanTable& table, bool is_ac, std::span<std::uint16_t> short_codes,
                 std::vector<std::uint16_t>& long_codes) {
    std::ranges::fill(short_codes, invalid_entry);
    for (const HuffmanCode& code : table.codes()) {
        const int covered = 1 << (16 - code.length);
        const int first = code.bits * covered;
        std::uint16_t& short_entry = short_codes[first / long_table_entries];
        if (code.length <= short_code_bits) {
            std::fill_n(&short_entry, covered / long_table_entries, entry_of(code, is_ac));
            continue;
        }
        if (short_entry == invalid_entry) {
            short_entry = link_entry(static_cast<int>(long_codes.size()) / long_table_entries);
            long_codes.resize(long_codes.size() + long_table_entries, invalid_entry);
        }
        std::fill_n(long_codes.end() - long_table_entries + first % long_table_entries, covered, entry_of(code, is_ac));
    }
}

/// Symbol 0 is a DC difference of nothing, and the end of a block. Its length is 0 if the table lacks it.
HuffmanCode code_of_zero(const HuffmanTable& table) {
    const std::vector<HuffmanCode> codes = table.codes();
    const auto found = std::ranges::find(codes, 0, &HuffmanCode::symbol);
    return found == codes.end() ? HuffmanCode{} : *found;
}

FlatPattern flat_pattern(const Header& header) {
    const int symbols = 2 * header.layout.mcu_blocks();
    FlatPattern flat;
    std::vector<std::uint32_t> bits;
    for (int symbol = 0; symbol < symbols; ++symbol) {
        const ComponentTables& tables = header.tables[std::max(symbol / 2 - header.layout.luma_blocks() + 1, 0)];
        const HuffmanCode code = code_of_zero(symbol % 2 == 0 ? tables.dc : tables.ac);
        if (code.length == 0) return {};
        flat.symbol_phases[symbol] = bits.size();
        for (int bit = code.length - 1; bit >= 0; --bit) bits.push_back((code.bits >> bit) & 1);
    }
    if (bits.size() > longest_flat_period) return {};
    flat.period = bits.size();

    int next = 0;
    for (std::uint32_t phase = 0; phase < flat.period; ++phase) {
        if (next < symbols && flat.symbol_phases[next] < phase) ++next;
        const std::uint32_t next_phase = next < symbols ? flat.symbol_phases[next] : flat.period;
        flat.states[phase] = decoder_state(static_cast<int>(next_phase - phase), next % symbols / 2, next % 2);
        flat.blocks_before[phase] = (next + 1) / 2;
        for (std::uint32_t bit = 0; bit < 32; ++bit) {
            flat.words[phase] = 2 * flat.words[phase] + bits[(phase + bit) % flat.period];
        }
    }
    std::vector<std::uint32_t> rotated = bits;
    do {
        std::ranges::rotate(rotated, rotated.begin() + 1);
        ++flat.repeat;
    } while (rotated != bits);
    return flat;
}

}  // namespace

std::size_t long_code_bytes(const Header& header) {
    std::size_t count = 0;
    for (const ComponentTables& tables : header.tables) count += long_tables(tables.dc) + long_tables(tables.ac);
    return count * long_table_entries * sizeof(std::uint16_t);
}

std::vector<std::uint16_t> make_decoding_tables(const Header& header, PacketHead& head) {
    std::vector<std::uint16_t> long_codes;
    for (int component = 0; component < header.layout.components(); ++component) {
        const ComponentTables& tables = header.tables[component];
        std::ranges::copy(tables.steps, head.steps[component].begin());
        enter_codes(tables.dc, false, head.short_codes[2 * component], long_codes);
        enter_codes(tables.ac, true, head.short_codes[2 * component + 1], long_codes);
    }
    head.flat = flat_pattern(header);
    return long_codes;
}

}  // namespace pixelbench::kernels::jpeg
