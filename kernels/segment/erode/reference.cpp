#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference erode_reference() {
    return extreme_reference(false, {"size=3", "size=9"});
}

}  // namespace pixelbench
