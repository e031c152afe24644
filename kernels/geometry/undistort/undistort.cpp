#include <fmt/core.h>

#include <bit>

#include "core/error.hpp"
#include "kernels/geometry/mapping.hpp"
#include "kernels/geometry/warping.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

/// The focal lengths and the centre.
std::array<double, 4> camera_of(const Matrix& camera, const Format& image) {
    const double focal = std::max(image.width, image.height);
    if (camera.cells == std::vector{0.0}) return {focal, focal, (image.width - 1) / 2.0, (image.height - 1) / 2.0};
    if (camera.rows == 3 && camera.columns == 3) {
        const std::array numbers{camera.at(0, 0), camera.at(1, 1), camera.at(0, 2), camera.at(1, 2)};
        const auto [focal_x, focal_y, centre_x, centre_y] = numbers;
        if (camera.cells == std::vector<double>{focal_x, 0, centre_x, 0, focal_y, centre_y, 0, 0, 1} && focal_x > 0 &&
            focal_y > 0)
            return numbers;
    }
    throw UsageError(fmt::format("camera is {}; it must be fx,0,cx;0,fy,cy;0,0,1 with fx and fy above 0, or just 0",
                                 to_text(camera)));
}

std::vector<Stage> lower_undistort(const Arguments& arguments, const std::vector<Format>& inputs) {
    const std::vector<double> coefficients = arguments.numbers("coefficients");
    std::array<float, 12> numbers{};
    if (coefficients.size() > numbers.size() - 4) {
        throw UsageError(fmt::format("there are {} coefficients; give at most 8, without those for a prism and a tilt",
                                     coefficients.size()));
    }
    std::ranges::copy(coefficients,
                      std::ranges::copy(camera_of(arguments.matrix("camera"), inputs[0]), numbers.begin()).out);
    return {undistorting_stage(inputs[0], std::bit_cast<Lens>(numbers), arguments)};
}

}  // namespace

Operation undistort_operation() {
    return {.name = "undistort",
            .family = "Geometry",
            .help = "Removes a lens's distortion, as OpenCV's undistort. The size and the camera matrix stay.",
            .parameters = warp_parameters(
                {{.name = "coefficients",
                  .kind = Kind::numbers,
                  .help = "k1,k2,p1,p2,k3,k4,k5,k6, or the first few. A negative k1 straightens a barrel.",
                  .default_value = std::string("0"),
                  .initial = std::string("-0.2")},
                 {.name = "camera",
                  .kind = Kind::matrix,
                  .help = "fx,0,cx;0,fy,cy;0,0,1 in pixels; 0 takes the longer side as focal length, and the middle.",
                  .default_value = parse_matrix("0"),
                  .minimum = 1,
                  .maximum = 3}}),
            .float_tolerance = warp_float_tolerance,
            .lower = lower_undistort};
}

}  // namespace pixelbench::kernels
