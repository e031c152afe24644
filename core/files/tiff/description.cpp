#include "core/files/tiff/description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"

namespace pixelbench {
namespace {

/// The micro sign has several spellings, and ImageJ's description is ASCII.
std::string plain_unit(std::string_view unit) {
    for (const std::string_view micrometres : {"\\u00B5m", "\u00b5m", "\u03bcm", "\xb5m", "&#181;m", "&#xB5;m"}) {
        if (unit == micrometres) return "um";
    }
    return unit == "\u00c5" ? "\\u00C5" : std::string(unit);
}

int count_in(std::string_view text) {
    return static_cast<int>(std::clamp(parse_number(text).value_or(1), 1.0, 1e9));
}

/// Empty if the element has none of that name.
std::string_view attribute_of(std::string_view element, const std::string& name) {
    const std::size_t found = element.find(name + '=');
    const std::size_t quote = element.find_first_of("\"'", found);
    if (quote == std::string_view::npos) return {};
    return element.substr(quote + 1, element.find(element[quote], quote + 1) - quote - 1);
}

}  // namespace

StackDescription::StackDescription(std::string_view text) {
    if (text.starts_with("ImageJ=")) {
        read_imagej(text);
    } else if (text.find("openmicroscopy.org/Schemas/OME") != std::string_view::npos) {
        read_ome(text);
        rest = "OME description";
    } else if (!trim(text).empty() && !text.starts_with("{\"shape\":")) {
        // tifffile writes the array's shape there.
        rest = "description";
    }
}

void StackDescription::read_imagej(std::string_view text) {
    std::map<std::string_view, std::string_view> values;
    for (const std::string_view line : split(text, "\n")) {
        const std::size_t sign = line.find('=');
        if (sign != std::string_view::npos) values[line.substr(0, sign)] = line.substr(sign + 1);
    }
    images = count_in(values["images"]);
    axes = {count_in(values["channels"]),
            count_in(values["slices"]),
            count_in(values["frames"]),
            parse_number(values["spacing"]).value_or(0),
            parse_number(values["finterval"]).value_or(0),
            std::string(values["tunit"])};
    if (!values["unit"].starts_with("pixel")) unit_ = plain_unit(values["unit"]);
    // Signed samples are stored with an offset, which this function takes off again.
    if (values.contains("cf")) rest = "calibration of its values";
}

void StackDescription::read_ome(std::string_view text) {
    const std::size_t within = text.find("DimensionOrder=");
    if (within == std::string_view::npos) return;
    const std::size_t start = text.rfind('<', within) + 1;
    const std::string_view pixels = text.substr(start, text.find('>', within) - start);
    const auto pixels_to_the_unit = [&](const std::string& name) {
        const std::string_view unit = attribute_of(pixels, name + "Unit");
        const double density = 1 / parse_number(attribute_of(pixels, name)).value_or(0);
        return Resolution{density, density, unit.empty() ? "um" : plain_unit(unit)};
    };
    resolution_ = pixels_to_the_unit("PhysicalSizeX");
    resolution_.y = pixels_to_the_unit("PhysicalSizeY").per(resolution_.unit).y;
    const Resolution depth = pixels_to_the_unit("PhysicalSizeZ").per(resolution_.unit);
    const auto size_of = [&](char axis) { return count_in(attribute_of(pixels, std::string("Size") + axis)); };

    // ImageJ knows one order of the axes. The samples of an RGB page count as channels.
    const int channels = std::max(1, size_of('C') / count_in(attribute_of(text, "SamplesPerPixel")));
    std::string order(attribute_of(pixels, "DimensionOrder"));
    std::erase_if(
        order, [&](char axis) { return axis == 'X' || axis == 'Y' || (axis == 'C' ? channels : size_of(axis)) == 1; });
    if (!std::ranges::is_sorted(order, {}, [](char axis) { return std::string_view("CZT").find(axis); })) return;
    axes = {channels,
            size_of('Z'),
            size_of('T'),
            depth.is_known() ? 1 / depth.x : 0,
            parse_number(attribute_of(pixels, "TimeIncrement")).value_or(0),
            std::string(attribute_of(pixels, "TimeIncrementUnit"))};
}

Resolution StackDescription::resolution(const Resolution& stated) const {
    if (resolution_.is_known()) return resolution_;
    if (unit_.empty()) return stated.unit.empty() && stated.x == 1 && stated.y == 1 ? Resolution{} : stated;
    if (!stated.is_known()) return {1, 1, unit_};
    const Resolution converted = stated.per(unit_);
    return stated.unit == "cm" && converted.is_known() ? converted : Resolution{stated.x, stated.y, unit_};
}

std::string describe_stack(const ImageMetadata& metadata, int pages) {
    const StackAxes& axes = metadata.axes;
    const std::string& unit = metadata.resolution.unit;
    std::string text;
    // Given `images`, ImageJ would take the pages to follow each other with no directory between them.
    if (pages > 1 && static_cast<double>(axes.channels) * axes.slices * axes.frames == pages) {
        text = fmt::format("channels={}\nslices={}\nframes={}\nhyperstack=true\n", axes.channels, axes.slices,
                           axes.frames);
    }
    if (pages > 1 && axes.spacing != 0) text += fmt::format("spacing={}\n", axes.spacing);
    if (pages > 1 && axes.interval != 0) text += fmt::format("finterval={}\n", axes.interval);
    if (pages > 1 && !axes.time_unit.empty()) text += fmt::format("tunit={}\n", axes.time_unit);
    const bool tiff_knows_unit = unit.empty() || unit == "inch" || unit == "cm";
    if (text.empty() && tiff_knows_unit) return {};
    return "ImageJ=1.11a\n" + text + (unit.empty() ? "" : fmt::format("unit={}\n", unit));
}

}  // namespace pixelbench
