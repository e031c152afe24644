#pragma once

#include "core/execute/ends.hpp"

namespace pixelbench::kernels::jpeg {

/// This folder's decoder and encoder as steps of a plan.
const DeviceCodec& codec();

}  // namespace pixelbench::kernels::jpeg
