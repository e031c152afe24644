#pragma once

namespace pixelbench {

/// Starts the image libraries now, rather than at the first file. libvips sets environment variables as it starts,
/// which can crash a thread that is reading them, so a program with threads calls this before it starts them.
void start_codecs();

}  // namespace pixelbench
