#pragma once

#include "core/error.hpp"
#include "core/execute/script.hpp"

namespace pixelbench {

/// A codec works on whole images, and these do not fit.
class CodecTooLarge : public Error {
public:
    using Error::Error;
};

/// The script of the plan that fits its devices, which must be open. As far as it must, and with a warning for each, it
/// leaves pinned memory, cuts strips, and sends the images between steps through the host; `plan` and `configuration`
/// are changed to match. Throws Error, saying which node needs what, if nothing fits. It allocates no image.
Script fitting_script(Plan& plan, DeviceList& devices, Configuration& configuration);

}  // namespace pixelbench
