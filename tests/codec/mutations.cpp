#include "tests/codec/mutations.hpp"

#include <algorithm>

#include "kernels/codec/jpeg/markers.hpp"
#include "tests/codec/libjpeg.hpp"

namespace pixelbench::kernels::jpeg {

Bytes mutated(Bytes file, std::mt19937& random) {
    const auto stream = static_cast<int>(segment_end(file, find_segment(file, marker::start_of_scan)));
    const bool in_header = draw(random, 0, 2) == 0;
    const int size = static_cast<int>(file.size());
    const int position = in_header ? draw(random, 2, stream - 1) : draw(random, stream, size - 3);
    const int count = std::min(draw(random, 1, 1 << draw(random, 0, 8)), size - 2 - position);
    const auto any_byte = [&] { return static_cast<std::byte>(random()); };
    const auto place = file.begin() + position;
    switch (draw(random, 0, 9)) {
        case 0: file.resize(position); break;
        case 1: file.erase(place, file.end() - 2); break;
        case 2: file.erase(place, place + count); break;
        case 3: file.insert(place, count, any_byte()); break;
        case 4: std::fill_n(place, count, std::byte{}); break;
        case 5: std::generate_n(place, count, any_byte); break;
        case 6: *place = any_byte(); break;
        default: *place ^= static_cast<std::byte>(1 << draw(random, 0, 7));
    }
    return file;
}

}  // namespace pixelbench::kernels::jpeg
