#include "core/files/codecs.hpp"

#include "core/files/libvips.hpp"

namespace pixelbench {

void start_codecs() {
    start_libvips();
}

}  // namespace pixelbench
