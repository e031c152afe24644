#include "kernels/catalogue.hpp"

// One line an operation, in the palette's order. NAME_operation() is defined in kernels/FAMILY/NAME/NAME.cpp.
#define OPERATIONS(ENTRY) \
    ENTRY(rgb2gray)       \
    ENTRY(color_matrix)   \
    ENTRY(threshold)      \
    ENTRY(convert)        \
    ENTRY(gaussian)       \
    ENTRY(convolve)       \
    ENTRY(sobel)          \
    ENTRY(median)         \
    ENTRY(axpy)           \
    ENTRY(matmul)         \
    ENTRY(dct)

#define DECLARE(name) Operation name##_operation();
#define MAKE(name) name##_operation(),

namespace pixelbench {

OPERATIONS(DECLARE)

Catalogue make_catalogue() {
    return Catalogue({OPERATIONS(MAKE)});
}

}  // namespace pixelbench
