#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/filter/linear.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

struct Factors {
    std::vector<double> row;
    std::vector<double> column;
};

/// The row and the column whose product is the kernel, if there are such and two passes would be less work.
std::optional<Factors> factorise(const Matrix& kernel) {
    const auto largest = std::ranges::max_element(kernel.cells, {}, [](double cell) { return std::abs(cell); });
    if (*largest == 0 || std::min(kernel.rows, kernel.columns) < 3) return std::nullopt;
    const int pivot_row = static_cast<int>(largest - kernel.cells.begin()) / kernel.columns;
    const int pivot_column = static_cast<int>(largest - kernel.cells.begin()) % kernel.columns;

    // A kernel of whole numbers gets factors of whole numbers, so that its sums stay exact.
    const bool whole =
        std::ranges::all_of(kernel.cells, [](double cell) { return cell == std::trunc(cell) && std::abs(cell) < 1e9; });
    long divisor = whole ? 0 : 1;
    for (int x = 0; whole && x < kernel.columns; ++x) divisor = std::gcd(divisor, std::lround(kernel.at(pivot_row, x)));

    Factors factors;
    for (int x = 0; x < kernel.columns; ++x)
        factors.row.push_back(kernel.at(pivot_row, x) / static_cast<double>(divisor));
    for (int y = 0; y < kernel.rows; ++y) {
        factors.column.push_back(kernel.at(y, pivot_column) / factors.row[pivot_column]);
        for (int x = 0; x < kernel.columns; ++x) {
            if (std::abs(factors.column[y] * factors.row[x] - kernel.at(y, x)) > 1e-9 * std::abs(*largest))
                return std::nullopt;
        }
    }
    return factors;
}

std::vector<Stage> lower_convolve(const Arguments& arguments, const std::vector<Format>& inputs) {
    Matrix kernel = arguments.matrix("kernel");
    if (arguments.boolean("flip")) std::ranges::reverse(kernel.cells);
    const LinearFilter filter{.border = border_of(arguments),
                              .scale = static_cast<float>(arguments.number("scale")),
                              .offset = static_cast<float>(arguments.level("offset", inputs[0].type))};
    if (const auto factors = factorise(kernel))
        return separable_stages(inputs[0], factors->row, factors->column, filter);
    return {dense_stage(inputs[0], kernel, filter)};
}

}  // namespace

Operation convolve_operation() {
    const Matrix sharpen = parse_matrix("0,-1,0;-1,5,-1;0,-1,0");
    return {
        .name = "convolve",
        .family = "Filter",
        .help = "Applies a kernel as typed, as OpenCV's filter2D; a separable one runs as two passes.",
        .parameters = {{.name = "kernel",
                        .kind = Kind::matrix,
                        .help = "Up to 31x31, anchored at half its size.",
                        .initial = sharpen,
                        .minimum = 1,
                        .maximum = 31,
                        .presets = {{"identity", parse_matrix("0,0,0;0,1,0;0,0,0")},
                                    {"sharpen", sharpen},
                                    {"emboss", parse_matrix("-2,-1,0;-1,1,1;0,1,2")},
                                    {"outline", parse_matrix("-1,-1,-1;-1,8,-1;-1,-1,-1")},
                                    {"soften",
                                     parse_matrix("0.0625,0.125,0.0625;0.125,0.25,0.125;0.0625,0.125,0.0625")}}},
                       {.name = "scale", .help = "Multiplies the sum.", .default_value = 1.0, .slider = {{0, 2}}},
                       {.name = "offset", .kind = Kind::level, .help = "Is added after scaling.", .default_value = 0.0},
                       {.name = "flip",
                        .kind = Kind::boolean,
                        .help = "Turns the kernel by 180 degrees: a true convolution.",
                        .default_value = false},
                       border_parameter()},
        .lower = lower_convolve};
}

}  // namespace pixelbench::kernels
