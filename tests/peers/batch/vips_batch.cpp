// What a user of libvips would write for gray, a 5x5 gaussian and a JPEG of quality 90, on a folder.

#include <sched.h>

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>
#include <vips/vips8>

namespace {

namespace fs = std::filesystem;
using vips::VImage;

/// `colourspace` is libvips' own way to grey, through linear light; `recomb` applies the weights of rgb2gray.
VImage gray_of(const VImage& photo, const std::string& way) {
    if (way == "colourspace") return photo.colourspace(VIPS_INTERPRETATION_B_W);
    return photo.recomb(VImage::new_matrixv(3, 1, 0.299, 0.587, 0.114))
        .cast(VIPS_FORMAT_UCHAR)
        .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_B_W));
}

void convert(const fs::path& input, const fs::path& output, const std::string& way_to_gray) {
    const VImage photo = VImage::jpegload(input.c_str(), VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL));
    VImage taps = VImage::new_matrixv(5, 1, 1.0, 4.0, 6.0, 4.0, 1.0);
    taps.set("scale", 16.0);
    // Integer precision takes libvips' vectorised path.
    gray_of(photo, way_to_gray)
        .convsep(taps, VImage::option()->set("precision", VIPS_PRECISION_INTEGER))
        .jpegsave(output.c_str(), VImage::option()->set("Q", 90));
}

int usable_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() != 4 || (words[0] != "files" && words[0] != "rows") ||
        (words[1] != "recomb" && words[1] != "colourspace")) {
        std::fputs(
            "usage: vips_batch files|rows recomb|colourspace FOLDER OUTPUT_FOLDER\n"
            "files: a file on each core; rows: one file at a time, on libvips' own threads\n",
            stderr);
        return 2;
    }
    if (VIPS_INIT(argv[0]) != 0) vips_error_exit(nullptr);
    const bool by_files = words[0] == "files";
    vips_cache_set_max(0);
    vips_concurrency_set(by_files ? 1 : usable_cores());
    const std::vector<fs::path> inputs(fs::directory_iterator(words[2]), fs::directory_iterator{});
    fs::create_directories(words[3]);

    std::atomic<std::size_t> next = 0;
    std::vector<std::jthread> threads(by_files ? usable_cores() : 1);
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
            for (std::size_t index = next++; index < inputs.size(); index = next++) {
                convert(inputs[index], words[3] / inputs[index].filename(), words[1]);
            }
        });
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "vips_batch: %s\n", error.what());
    return 1;
}
