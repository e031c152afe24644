#include "core/image/codecs.hpp"

#include "core/image/libvips.hpp"

namespace pixelbench {

void start_codecs() {
    start_libvips();
}

}  // namespace pixelbench
