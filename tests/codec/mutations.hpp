#pragma once

#include "tests/codec/pictures.hpp"

namespace pixelbench::kernels::jpeg {

/// A sound file with a few bytes changed, put in or taken out, in its header or its stream; or cut short.
Bytes mutated(Bytes file, std::mt19937& random);

}  // namespace pixelbench::kernels::jpeg
