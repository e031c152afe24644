#include "core/place/placement.hpp"

#include <cstdlib>

#include "core/bench/benchmark.hpp"
#include "core/place/survey_cache.hpp"
#include "gpu/backends.hpp"
#include "tests/core/support.hpp"
#include "tests/engine/pipelines.hpp"

namespace pixelbench {
namespace {

using testing::Contains;
using testing::Each;
using testing::Pair;

/// An engine of its own, whose back ends count how often they are woken, and an empty cache of costs.
class Auto : public testing::Test {
protected:
    void SetUp() override {
        std::vector<Backend> backends = gpu::gpu_backends();
        for (Backend& backend : backends) {
            backend.discover = [this, discover = backend.discover] { return ++woken, discover(); };
        }
        engine = {test_engine().catalogue, DeviceList(backends)};
        const std::vector<DeviceInfo> devices = test_engine().devices.infos();
        if (devices.size() == 1) GTEST_SKIP() << "there is no device but the CPU";
        other = devices[1];
        usual_cache_ = cache_directory();
        std::filesystem::create_directories(usual_cache_ / "kernels");
        setenv("XDG_CACHE_HOME", (scratch_ / "").c_str(), 1);
        std::filesystem::create_directories(cache_directory());
        std::filesystem::create_directory_symlink(usual_cache_ / "kernels", cache_directory() / "kernels");
    }

    void TearDown() override {
        if (!usual_cache_.empty()) setenv("XDG_CACHE_HOME", usual_cache_.parent_path().c_str(), 1);
    }

    std::string key(const Pipeline& of, const Images& images) {
        return survey_key(engine, {of, images}, formats_of(images), {"auto"}, {Transfer::pinned});
    }

    /// The CPU takes 10 ms an image; the other device 2, after 1 of staging and 700 to start.
    void know_costs(const std::string& identity) {
        const Candidate there{{{"rgb2gray", other.id}}, Transfer::pinned, 2, 1, 650, 50};
        store_survey(key(pipeline, sources), {{{other.id, identity}}, {{.total_ms = 10}, there}});
    }

    std::map<std::string, std::string> placed(std::size_t images) {
        const Demand demand{images, false, true};
        return place(engine, {pipeline, sources}, {"auto"}, demand).placement;
    }

    int woken = 0;
    Engine engine{test_engine().catalogue, DeviceList()};
    DeviceInfo other;
    Pipeline pipeline = chain("rgb2gray");
    Images sources = noise_source(64, 48);

private:
    Scratch scratch_;
    std::filesystem::path usual_cache_;
};

TEST_F(Auto, OneSmallFileWakesNoDevice) {
    EXPECT_THAT(placed(1), IsEmpty());
    know_costs(identity_of(other));
    EXPECT_THAT(placed(1), IsEmpty());
    EXPECT_EQ(woken, 0);
}

TEST_F(Auto, StartUpAndStagingCountAgainstTheImages) {
    know_costs(identity_of(other));
    EXPECT_THAT(placed(99), IsEmpty());
    EXPECT_THAT(placed(101), ElementsAre(Pair("rgb2gray", other.id)));
    EXPECT_EQ(woken, 1);
}

TEST_F(Auto, AnotherDriverIsMeasuredAfresh) {
    know_costs("an older driver");
    placed(1'000'000);
    const Survey kept = *load_survey(key(pipeline, sources));
    EXPECT_THAT(kept.devices, Contains(Pair(other.id, identity_of(other))));
    EXPECT_NE(kept.candidates.front().total_ms, 10);
}

TEST_F(Auto, CostsAreMeasuredOnceAndADamagedCacheIsReplaced) {
    const auto first = placed(0);
    const int allocations = engine.devices.at(other.id).counters().allocations;
    EXPECT_GT(allocations, 0);
    EXPECT_EQ(placed(0), first);
    EXPECT_EQ(engine.devices.at(other.id).counters().allocations, allocations);

    for (const auto& entry : std::filesystem::directory_iterator(cache_directory() / "costs")) {
        write_file(entry.path(), R"({"devices": {}, "candidates": [{"total_ms": "fast"}]})");
    }
    EXPECT_FALSE(load_survey(key(pipeline, sources)));
    placed(0);
    EXPECT_GE(load_survey(key(pipeline, sources))->candidates.size(), 2U);
}

TEST_F(Auto, LikeWorkSharesItsCosts) {
    const std::string usual = key(chain("gaussian size=5 | threshold level=10%"), noise_source(4000, 3000));
    EXPECT_EQ(key(chain("gaussian size=5 | threshold level=60%"), noise_source(4032, 3024)), usual);
    EXPECT_NE(key(chain("gaussian size=31 | threshold level=10%"), noise_source(4000, 3000)), usual);
    EXPECT_NE(key(chain("gaussian size=5 | threshold level=10%"), noise_source(2000, 1500)), usual);
    EXPECT_NE(key(chain("dct variant=tiled"), sources), key(chain("dct variant=library"), sources));
}

TEST_F(Auto, ANodeThatNamesItsDeviceKeepsItAndThePixelsStay) {
    pipeline = chain("rgb2gray device=cpu | gaussian size=5 device=" + other.id + " | sobel");
    const Configuration chosen = place(engine, {pipeline, sources}, {"auto"}, {.emulated_devices = true});
    const Outcome outcome = run_pipeline(engine, pipeline, sources, chosen);
    EXPECT_EQ(outcome.placement.at("rgb2gray"), "cpu");
    EXPECT_EQ(outcome.placement.at("gaussian"), other.id);
    expect_same_images(run_pipeline(engine, chain("rgb2gray | gaussian size=5 | sobel"), sources, {}).images,
                       outcome.images);
}

TEST_F(Auto, OnlyWhoAskedForStreamsHearsThatTheOverlapEnds) {
    pipeline = chain("transpose device=" + other.id);
    const auto warnings = [&](bool choose_transfer) {
        const Configuration chosen =
            place(engine, {pipeline, sources}, {.device = "auto", .transfer = Transfer::streams}, {1, choose_transfer});
        EXPECT_EQ(chosen.transfer, Transfer::streams);
        return run_pipeline(engine, pipeline, sources, chosen).warnings;
    };
    EXPECT_THAT(warnings(false), ElementsAre(HasSubstr("ends the overlap")));
    EXPECT_THAT(warnings(true), IsEmpty());
}

TEST_F(Auto, ABenchmarkMeasuresWhatWasChosen) {
    know_costs(identity_of(other));
    Survey known = *load_survey(key(pipeline, sources));
    for (const DeviceInfo& device : test_engine().devices.infos()) known.devices[device.id] = identity_of(device);
    store_survey(key(pipeline, sources), known);
    const BenchOptions options{.devices = {"auto", "cpu"},
                               .schedules = {Schedule::fused},
                               .iterations = 2,
                               .ceilings = false,
                               .auto_transfer = false};
    const Result result = benchmark(engine, pipeline, {{"in", "noise", sources.at("in")}}, options);
    ASSERT_EQ(result.runs.size(), 2U);
    EXPECT_EQ(result.runs[1].device, "auto");
    EXPECT_THAT(result.runs[1].steps, Each(testing::Field(&StepResult::device, other.id)));
}

}  // namespace
}  // namespace pixelbench
