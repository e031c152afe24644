#pragma once

#include <algorithm>
#include <array>
#include <bit>

namespace pixelbench::kernels {

/// Pairs of positions to put in order, one after another.
struct Network {
    std::array<std::array<int, 2>, 256> exchanges{};
    int size = 0;
};

/// Batcher's merge of two sorted runs that follow each other from `start`, as if each were padded to a power of two.
constexpr void add_merge(Network& network, int start, int first, int second) {
    const int padded = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(first, second))));
    for (int distance = padded; distance > 0; distance /= 2) {
        for (int i = 0; i + distance < first + second; ++i) {
            const int block = (i + padded - first) / distance;
            if (distance == padded ? block == 0 : block % 2 == 1)
                network.exchanges[network.size++] = {start + i, start + i + distance};
        }
    }
}

/// Makes one sorted run out of `count` sorted runs of `length` each.
constexpr Network merging_network(int count, int length) {
    Network network;
    const int total = count * length;
    for (int run = length; run < total; run *= 2) {
        for (int start = 0; start + run < total; start += 2 * run)
            add_merge(network, start, run, std::min(run, total - start - run));
    }
    return network;
}

}  // namespace pixelbench::kernels
