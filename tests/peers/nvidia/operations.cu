// NPP for the cases of operation_cases.cpp.
#include <algorithm>
#include <cmath>

#include "npp_context.cuh"

using pixelbench::Peer;
using pixelbench::PeerRequest;

namespace {

/// A case's images, as NPP's functions take them.
struct Frames {
    explicit Frames(const PeerRequest& request)
        : context(npp_context(request)),
          size{request.in.width, request.in.height},
          out_size{request.out.width, request.out.height},
          whole{0, 0, size.width, size.height},
          in(static_cast<const Npp8u*>(request.in.data)),
          in2(static_cast<const Npp8u*>(request.in2.data)),
          out(static_cast<Npp8u*>(request.out.data)),
          pitch(request.in.pitch),
          out_pitch(request.out.pitch) {}

    NppStreamContext context;
    NppiSize size;
    NppiSize out_size;
    NppiRect whole;
    const Npp8u* in;
    const Npp8u* in2;
    Npp8u* out;
    int pitch;
    int out_pitch;
};

/// Where NPP's formula is so much its own that on noise only the time can be compared.
Peer other_formula(std::function<int()> enqueue) {
    return {"NPP, own formula", std::move(enqueue), 1};
}

bool starts(const std::string& name, const char* start) {
    return name.rfind(start, 0) == 0;
}

void add_geometry(const std::string& name, const Frames& f, std::vector<Peer>& peers) {
    const bool gray = name.find("gray") != std::string::npos;
    const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
    const int method = has("nearest")   ? NPPI_INTER_NN
                       : has("cubic")   ? NPPI_INTER_CUBIC
                       : has("lanczos") ? NPPI_INTER_LANCZOS
                       : has("area")    ? NPPI_INTER_SUPER
                                        : NPPI_INTER_LINEAR;
    if (starts(name, "flip")) {
        const auto mirror = gray ? nppiMirror_8u_C1R_Ctx : nppiMirror_8u_C3R_Ctx;
        const NppiAxis axis = has("vertical") ? NPP_HORIZONTAL_AXIS : NPP_VERTICAL_AXIS;
        peers.push_back({"NPP", [=] { return mirror(f.in, f.pitch, f.out, f.out_pitch, f.size, axis, f.context); }});
    } else if (starts(name, "crop")) {
        const auto copy = gray ? nppiCopy_8u_C1R_Ctx : nppiCopy_8u_C3R_Ctx;
        const Npp8u* first = f.in + 50 * f.pitch + 101 * (gray ? 1 : 3);
        peers.push_back({"NPP", [=] { return copy(first, f.pitch, f.out, f.out_pitch, f.out_size, f.context); }});
    } else if (starts(name, "pad")) {
        peers.push_back({"NPP", [=] {
                             const Npp8u black[3]{};
                             return gray ? nppiCopyConstBorder_8u_C1R_Ctx(f.in, f.pitch, f.size, f.out, f.out_pitch,
                                                                          f.out_size, 37, 37, 0, f.context)
                                         : nppiCopyConstBorder_8u_C3R_Ctx(f.in, f.pitch, f.size, f.out, f.out_pitch,
                                                                          f.out_size, 37, 37, black, f.context);
                         }});
    } else if (starts(name, "transpose")) {
        const auto transpose = gray ? nppiTranspose_8u_C1R_Ctx : nppiTranspose_8u_C3R_Ctx;
        peers.push_back({"NPP", [=] { return transpose(f.in, f.pitch, f.out, f.out_pitch, f.size, f.context); }});
    } else if (starts(name, "rotate")) {
        peers.push_back({"NPP", [=] {
                             return nppiRotate_8u_C3R_Ctx(f.in, f.size, f.pitch, f.whole, f.out, f.out_pitch,
                                                          {0, 0, f.out_size.width, f.out_size.height}, 90, 0,
                                                          f.size.width - 1, NPPI_INTER_NN, f.context);
                         }});
    } else if (starts(name, "resize")) {
        const auto resize = gray ? nppiResize_8u_C1R_Ctx : nppiResize_8u_C3R_Ctx;
        const auto enqueue = [=] {
            return resize(f.in, f.pitch, f.size, f.whole, f.out, f.out_pitch, f.out_size,
                          {0, 0, f.out_size.width, f.out_size.height}, method, f.context);
        };
        // It samples at other positions than OpenCV.
        peers.push_back(has("area") ? Peer{"NPP", enqueue} : other_formula(enqueue));
    } else if (starts(name, "warp")) {
        // NPP leaves the pixels alone that come from outside the image, where we write black.
        cudaMemset(f.out, 0, static_cast<std::size_t>(f.out_pitch) * f.size.height);
        const bool perspective = has("perspective");
        const auto warp = perspective ? nppiWarpPerspective_8u_C3R_Ctx
                          : gray      ? nppiWarpAffine_8u_C1R_Ctx
                                      : nppiWarpAffine_8u_C3R_Ctx;
        const auto enqueue = [=] {
            return warp(f.in, f.size, f.pitch, f.whole, f.out, f.out_pitch, f.whole,
                        perspective ? pixelbench::perspective_map : pixelbench::affine_map, method, f.context);
        };
        peers.push_back(has("cubic") ? other_formula(enqueue) : Peer{"NPP", enqueue});
    }
}

void add_points(const PeerRequest& request, const Frames& f, std::vector<Peer>& peers) {
    const std::string& name = request.case_name;
    const auto unary = [&](auto function) {
        return [=] { return function(f.in, f.pitch, f.out, f.out_pitch, f.size, f.context); };
    };
    const auto twist = [&](const Npp32f(&matrix)[3][4]) {
        peers.push_back({"NPP", [f, &matrix] {
                             return nppiColorTwist32f_8u_C3R_Ctx(f.in, f.pitch, f.out, f.out_pitch, f.size, matrix,
                                                                 f.context);
                         }});
    };
    static const Npp32f ycbcr[3][4]{
        {0.299F, 0.587F, 0.114F, 0}, {-0.168736F, -0.331264F, 0.5F, 128}, {0.5F, -0.418688F, -0.081312F, 128}};
    static const Npp32f contrast[3][4]{{1.2F, 0, 0, -20.5F}, {0, 1.2F, 0, -20.5F}, {0, 0, 1.2F, -20.5F}};
    if (name == "colorspace to hsv") peers.push_back({"NPP", unary(nppiRGBToHSV_8u_C3R_Ctx)});
    if (name == "colorspace from hsv") peers.push_back({"NPP", unary(nppiHSVToRGB_8u_C3R_Ctx)});
    if (name == "colorspace to ycbcr") twist(ycbcr);
    // These take blue first, and leave out sRGB's curve.
    if (name == "colorspace to lab") peers.push_back(other_formula(unary(nppiBGRToLab_8u_C3R_Ctx)));
    if (name == "colorspace from lab") peers.push_back(other_formula(unary(nppiLabToBGR_8u_C3R_Ctx)));
    if (name == "brightness_contrast") twist(contrast);
    if (name == "invert") peers.push_back({"NPP", unary(nppiNot_8u_C3R_Ctx)});
    if (name == "channel")
        peers.push_back(
            {"NPP", [=] { return nppiCopy_8u_C3C1R_Ctx(f.in + 1, f.pitch, f.out, f.out_pitch, f.size, f.context); }});
    if (name == "gamma" || name == "levels") {
        Npp8u levels[256];
        for (int i = 0; i < 256; ++i) {
            const double share =
                name == "gamma" ? std::pow(i / 255.0, 1 / 2.2) : std::clamp((i / 255.0 - 0.1) / 0.8, 0.0, 1.0);
            levels[i] = static_cast<Npp8u>(std::lround(255 * share));
        }
        const auto* table = static_cast<Npp8u*>(request.allocate(sizeof(levels), levels));
        peers.push_back({"NPP", [=] {
                             return nppiLUTPalette_8u_C1R_Ctx(f.in, f.pitch, f.out, f.out_pitch,
                                                              {3 * f.size.width, f.size.height}, table, 8, f.context);
                         }});
    }
    if (name == "arithmetic add")
        peers.push_back({"NPP", [=] {
                             return nppiAdd_8u_C3RSfs_Ctx(f.in, f.pitch, f.in2, f.pitch, f.out, f.pitch, f.size, 0,
                                                          f.context);
                         }});
    if (name == "arithmetic multiply")
        peers.push_back({"NPP", [=] {
                             return nppiMulScale_8u_C3R_Ctx(f.in, f.pitch, f.in2, f.pitch, f.out, f.pitch, f.size,
                                                            f.context);
                         }});
    if (name == "arithmetic difference")
        peers.push_back(
            {"NPP",
             [=] { return nppiAbsDiff_8u_C1R_Ctx(f.in, f.pitch, f.in2, f.pitch, f.out, f.pitch, f.size, f.context); }});
    if (name == "blend") {
        peers.push_back({"NPP",
                         [=] {
                             return nppiAlphaCompC_8u_C3R_Ctx(f.in, f.pitch, 153, f.in2, f.pitch, 102, f.out, f.pitch,
                                                              f.size, NPPI_OP_ALPHA_PLUS, f.context);
                         },
                         2.5 / 255});
    }
}

void add_windows(const PeerRequest& request, const Frames& f, std::vector<Peer>& peers) {
    const std::string& name = request.case_name;
    constexpr NppiBorderType border = NPP_BORDER_REPLICATE;
    const auto last_number = [&] { return std::stoi(name.substr(name.rfind(' '))); };
    const auto morphology = [&](auto function, const Npp8u* from, Npp8u* to) {
        const int side = last_number();
        const int radius = side / 2;
        std::vector<Npp8u> cells(side * side, 1);
        for (int i = 0; starts(name, "dilate disk") && i < side * side; ++i)
            cells[i] =
                std::abs(i % side - radius) <= std::lround(std::sqrt(radius * radius - std::pow(i / side - radius, 2)));
        const auto* mask = static_cast<Npp8u*>(request.allocate(cells.size(), cells.data()));
        return [=] {
            return function(from, f.pitch, f.size, {0, 0}, to, f.pitch, f.size, mask, {side, side}, {radius, radius},
                            border, f.context);
        };
    };
    if (starts(name, "box")) {
        peers.push_back({"NPP", [=, side = last_number()] {
                             return nppiFilterBoxBorder_8u_C1R_Ctx(f.in, f.pitch, f.size, {0, 0}, f.out, f.pitch,
                                                                   f.size, {side, side}, {side / 2, side / 2}, border,
                                                                   f.context);
                         }});
    } else if (starts(name, "bilateral")) {
        // Its window is square.
        const auto filter = name == "bilateral 5 gray" ? nppiFilterBilateralGaussBorder_8u_C1R_Ctx
                                                       : nppiFilterBilateralGaussBorder_8u_C3R_Ctx;
        peers.push_back(other_formula([=] {
            return filter(f.in, f.pitch, f.size, {0, 0}, f.out, f.pitch, f.size, 2, 1, 625, 4, border, f.context);
        }));
    } else if (name == "unsharp") {
        int bytes = 0;
        nppiFilterUnsharpGetBufferSize_8u_C3R(3, 1, &bytes);
        auto* buffer = static_cast<Npp8u*>(request.allocate(bytes + 64, nullptr));
        peers.push_back({"NPP", [=] {
                             return nppiFilterUnsharpBorder_8u_C3R_Ctx(f.in, f.pitch, {0, 0}, f.out, f.pitch, f.size, 3,
                                                                       1, 1, 0, border, buffer, f.context);
                         }});
    } else if (name == "laplacian") {
        peers.push_back(other_formula([=] {
            return nppiFilterLaplaceBorder_8u_C1R_Ctx(f.in, f.pitch, f.size, {0, 0}, f.out, f.pitch, f.size,
                                                      NPP_MASK_SIZE_3_X_3, border, f.context);
        }));
    } else if (name == "canny") {
        int bytes = 0;
        nppiFilterCannyBorderGetBufferSize(f.size, &bytes);
        auto* buffer = static_cast<Npp8u*>(request.allocate(bytes, nullptr));
        peers.push_back(other_formula([=] {
            return nppiFilterCannyBorder_8u_C1R_Ctx(f.in, f.pitch, f.size, {0, 0}, f.out, f.pitch, f.size,
                                                    NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, 500, 800, nppiNormL1, border,
                                                    buffer, f.context);
        }));
    } else if (name == "adaptive_threshold") {
        peers.push_back({"NPP",
                         [=] {
                             return nppiFilterThresholdAdaptiveBoxBorder_8u_C1R_Ctx(f.in, f.pitch, f.size, {0, 0},
                                                                                    f.out, f.pitch, f.size, {15, 15},
                                                                                    10, 255, 0, border, f.context);
                         },
                         -1, 0.01});
    } else if (starts(name, "erode")) {
        peers.push_back({"NPP, mask", morphology(nppiErodeBorder_8u_C1R_Ctx, f.in, f.out)});
        peers.push_back({"NPP, minimum", [=, side = last_number()] {
                             return nppiFilterMinBorder_8u_C1R_Ctx(f.in, f.pitch, f.size, {0, 0}, f.out, f.pitch,
                                                                   f.size, {side, side}, {side / 2, side / 2}, border,
                                                                   f.context);
                         }});
        if (name == "erode 3")
            peers.push_back({"NPP, 3x3", [=] {
                                 return nppiErode3x3Border_8u_C1R_Ctx(f.in, f.pitch, f.size, {0, 0}, f.out, f.pitch,
                                                                      f.size, border, f.context);
                             }});
    } else if (starts(name, "dilate")) {
        peers.push_back({"NPP", morphology(nppiDilateBorder_8u_C1R_Ctx, f.in, f.out)});
    } else if (starts(name, "morphology")) {
        auto* eroded =
            static_cast<Npp8u*>(request.allocate(static_cast<std::size_t>(f.pitch) * f.size.height, nullptr));
        peers.push_back({"NPP", [erode = morphology(nppiErodeBorder_8u_C1R_Ctx, f.in, eroded),
                                 dilate = morphology(nppiDilateBorder_8u_C1R_Ctx, eroded, f.out)] {
                             const int status = erode();
                             return std::min<int>(status, dilate());
                         }});
    }
}

}  // namespace

extern "C" void add_peers(const PeerRequest& request, std::vector<Peer>& peers) {
    const Frames frames(request);
    add_geometry(request.case_name, frames, peers);
    add_points(request, frames, peers);
    add_windows(request, frames, peers);
}
