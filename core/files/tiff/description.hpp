// What ImageJ and OME say of a stack in the description of a TIFF file's first page.
#pragma once

#include <string>
#include <string_view>

#include "core/files/metadata.hpp"

namespace pixelbench {

struct StackDescription {
    /// Takes any text.
    explicit StackDescription(std::string_view text);

    /// Of a page whose own fields say `stated`.
    [[nodiscard]] Resolution resolution(const Resolution& stated) const;

    /// ImageJ's count of the pages, which may all follow one directory; else 0.
    int images = 0;
    StackAxes axes;
    /// The name of what it says beyond these members; empty if there is nothing.
    std::string rest;

private:
    void read_imagej(std::string_view text);
    void read_ome(std::string_view text);

    /// ImageJ's, for the page's own numbers.
    std::string unit_;
    /// OME's.
    Resolution resolution_;
};

/// In ImageJ's words. Empty if TIFF's own fields say all of it.
std::string describe_stack(const ImageMetadata& metadata, int pages);

}  // namespace pixelbench
