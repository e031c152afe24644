#include <gmock/gmock.h>

#include "tests/engine/pipelines.hpp"

namespace pixelbench {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

class MemoryLimit : public OnEachDevice {
protected:
    /// Expects the CPU's pixels within the limit, in each mode that cuts strips, and returns the last one's warnings.
    static std::vector<std::string> warnings_of(const Pipeline& pipeline, const Images& sources, std::size_t limit) {
        std::vector<std::string> warnings;
        for (const Transfer transfer : {Transfer::pageable, Transfer::async, Transfer::streams, Transfer::pinned}) {
            SCOPED_TRACE(name_of(transfer));
            const Configuration configuration{
                .device = GetParam(), .schedule = Schedule::resident, .transfer = transfer, .memory_limit = limit};
            const Job job(test_engine().devices, make_plan(test_engine(), pipeline, formats_of(sources), configuration),
                          configuration);
            expect_within_limit(pipeline, sources, configuration);
            warnings = job.script().warnings;
        }
        return warnings;
    }
};

TEST_P(MemoryLimit, AValueThatOutlastsAnotherDevicesStepWaitsOnTheHost) {
    EXPECT_THAT(warnings_of(diamond("device=cpu"), noise_source(640, 999), 200'000),
                AllOf(Contains(HasSubstr("go through the host")), Contains(HasSubstr("in strips"))));
}

TEST_P(MemoryLimit, ALongChainWhoseHalosAddUpGoesStepByStep) {
    std::string text = "gaussian size=5";
    for (int count = 0; count < 20; ++count) text += "| gaussian size=5";
    EXPECT_THAT(warnings_of(chain(text), noise_source(64, 300, 1), 8000), Contains(HasSubstr("go through the host")));
}

TEST_P(MemoryLimit, StripsFollowAWholeNodeThatFits) {
    // The transposed image is small, and its conversion four times as large.
    EXPECT_THAT(warnings_of(chain("transpose | convert to=f32 | invert"), noise_source(64, 2048, 1), 400'000),
                Contains(HasSubstr("in strips")));
}

TEST_P(MemoryLimit, ANodeThatCannotRunInStripsSaysWhatItNeeds) {
    for (const std::string text : {"gaussian size=5 border=wrap", "median size=3 border=wrap"}) {
        const auto run = [&] {
            run_pipeline(test_engine(), chain(text), noise_source(1024, 1024, 1),
                         {.device = GetParam(), .memory_limit = 1'000'000});
        };
        EXPECT_THAT(run, ThrowsMessage<Error>(AllOf(HasSubstr(text.substr(0, text.find(' ')) + "' needs 2.1 MB"),
                                                    HasSubstr("1.0 MB are available; it cannot run in strips"))));
    }
}

TEST_P(MemoryLimit, CutsFlipsAndResizesRunInStrips) {
    for (const std::string text :
         {"resize width=50", "resize scale=1.7 method=cubic", "resize scale=0.3 method=area", "flip direction=both",
          "crop x=3 y=40 width=250 height=301", "pad top=70 bottom=9 left=5 border=reflect",
          "resize scale=0.3 method=lanczos antialias=true", "letterbox width=200 height=100",
          "letterbox width=100 height=400",
          "invert | flip direction=vertical | gaussian size=5 | resize scale=0.5 | pad top=30"}) {
        SCOPED_TRACE(text);
        EXPECT_THAT(warnings_of(chain(text), noise_source(333, 500), 150'000), Contains(HasSubstr("in strips")));
    }
}

TEST_P(MemoryLimit, TurnsAndWarpsRunInTiles) {
    for (const std::string text : {"transpose", "rotate angle=90", "rotate angle=270", "rotate angle=33",
                                   "rotate angle=-100 method=cubic border=reflect101",
                                   "warp matrix=1,0.2,-40;0.1,0.9,30;0.0002,0.0001,1 border=replicate"}) {
        SCOPED_TRACE(text);
        EXPECT_THAT(warnings_of(chain(text), noise_source(333, 301), 150'000), Contains(HasSubstr("tiles")));
    }
}

TEST_P(MemoryLimit, TilesComeFromAndGoToImagesThatStayOnTheDevice) {
    // One image fits whole beside the tiles, and two do not.
    for (const std::string text : {"invert | rotate angle=90", "invert | rotate angle=270", "rotate angle=90 | invert",
                                   "invert | rotate angle=20 expand=false", "rotate angle=20 expand=false | invert"}) {
        SCOPED_TRACE(text);
        EXPECT_THAT(warnings_of(chain(text), noise_source(333, 301), 600'000),
                    testing::ElementsAre(HasSubstr("tiles")));
    }
}

TEST_P(MemoryLimit, ReductionsSeeEveryStrip) {
    Images sources = noise_source(333, 500);
    // Each strip has a range and a histogram of its own.
    const Image& image = sources.at("in");
    for (int y = 0; y < 500; ++y) {
        for (int x = 0; x < 3 * 333; ++x) image.set(x / 3, y, x % 3, 9 + (image.at(x / 3, y, x % 3) + y) / 4);
    }
    for (const std::string text : {"otsu", "equalize", "normalize", "invert | normalize | gaussian size=5"}) {
        SCOPED_TRACE(text);
        EXPECT_THAT(warnings_of(chain(text), sources, 150'000), Contains(HasSubstr("in strips")));
    }
}

TEST_P(MemoryLimit, AHistogramOfFloatsSeesEveryStripTwice) {
    Images sources = noise_source(333, 1500, 1, PixelType::f32);
    const Image& image = sources.at("in");
    for (int y = 0; y < 1500; ++y) {
        for (int x = 0; x < 333; ++x) image.set(x, y, 0, 100 * image.at(x, y, 0) + y);
    }
    EXPECT_THAT(warnings_of(chain("otsu"), sources, 1'200'000), Contains(HasSubstr("in strips")));
}

TEST_P(MemoryLimit, AnOverlayRunsInStrips) {
    Images sources = noise_source(333, 500);
    sources["in2"] = noise_image({50, 40, 4});
    for (const std::string text : {"overlay scale=0.4 margin=9", "overlay anchor=center"})
        EXPECT_THAT(warnings_of(chain(text), sources, 150'000), Contains(HasSubstr("in strips"))) << text;
}

TEST_P(MemoryLimit, TablesAreCountedBeforeTheyAreMade) {
    const Configuration configuration{.device = GetParam(), .memory_limit = 100'000'000};
    for (const std::string text : {"dct variant=naive", "hadamard block=0 variant=naive"}) {
        Plan plan = make_plan(test_engine(), chain(text), {{"in", {16384, 1, 1}}}, configuration);
        EXPECT_THAT([&] { Job(test_engine().devices, plan, configuration); },
                    ThrowsMessage<Error>(HasSubstr("needs 1073.9 MB")));
    }
}

TEST(HostMemory, CountsTheTablesOfTheCpusBodies) {
    Plan plan = make_plan(test_engine(), chain("resize scale=2"), {{"in", {8, 8, 1}}}, {"cpu"});
    plan.steps.front().tasks.front().pass.stages.front().remap.rows_bytes = std::size_t{1} << 50U;
    EXPECT_THAT([&] { Job(test_engine().devices, plan, {"cpu"}); }, ThrowsMessage<Error>(HasSubstr("tables need")));
}

TEST_P(MemoryLimit, TablesCount) {
    // The curve of a 16-bit image is a table of 262 kB.
    const Images sources = noise_source(256, 256, 1, PixelType::u16);
    EXPECT_THAT(warnings_of(chain("gamma gamma=2"), sources, 300'000), Contains(HasSubstr("in strips")));
    EXPECT_THAT(
        [&] {
            run_pipeline(test_engine(), chain("gamma gamma=2"), sources,
                         {.device = GetParam(), .memory_limit = 250'000});
        },
        ThrowsMessage<Error>(HasSubstr("node 'gamma' needs 0.3 MB")));
}

ON_DEVICES(MemoryLimit, "opencl", "cuda");

}  // namespace
}  // namespace pixelbench
