#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference dilate_reference() {
    return extreme_reference(true, {"size=3 shape=cross", "size=7 shape=disk"});
}

}  // namespace pixelbench
