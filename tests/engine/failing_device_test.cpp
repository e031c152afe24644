#include <fmt/core.h>

#include <atomic>
#include <cstdio>
#include <thread>

#include "gpu/program/binary_cache.hpp"
#include "tests/core/support.hpp"
#include "tests/engine/pipelines.hpp"
#include "tests/support/dying_device.hpp"

namespace pixelbench {
namespace {

using testing::AllOf;

TEST(LostDevice, AtAnyCallGivesItsCauseLeaksNothingAndLeavesTheCpuWorking) {
    const Images sources = noise_source(33, 21);
    const Pipeline pipeline = diamond("device=cpu");
    const Images expected = run_poisoned(pipeline, sources, {"cpu"});
    for (const Transfer transfer : all_transfers) {
        int calls = 0;
        for (;; ++calls) {
            SCOPED_TRACE(fmt::format("{}, after {} calls", name_of(transfer), calls));
            const auto device = std::make_shared<DyingDevice>(calls);
            Engine engine{test_engine().catalogue, devices_with(device)};
            const auto on_device = [&] {
                run_pipeline(engine, pipeline, sources, {.device = "cuda", .transfer = transfer, .streams = 2});
            };
            const std::string failure = failure_of(on_device);
            if (!failure.empty()) {
                ASSERT_THAT(failure, HasSubstr("the context is lost"));
                ASSERT_THAT(failure_of(on_device), HasSubstr("the context is lost"));
                expect_same_images(expected, run_pipeline(engine, pipeline, sources, {"cpu"}).images);
            }
            device->trim();
            ASSERT_EQ(device->buffers, 0);
            ASSERT_FALSE(device->released_while_busy);
            if (failure.empty()) break;
        }
        EXPECT_GT(calls, 10);
    }
}

using CudaFaultDeathTest = OnEachDevice;

/// Ends the process, with 0 if all is as it should be.
[[noreturn]] void fault_and_go_on() {
    const Images sources = noise_source(64, 64);
    const Pipeline sound = chain("invert");
    const Image earlier = run_pipeline(test_engine(), sound, sources, {"cuda"}).images.at("out");
    for (const Pipeline& pipeline : {chain("custom code='__trap();'"), sound}) {
        fmt::print(stderr, "[{}]", failure_of([&] { run_pipeline(test_engine(), pipeline, sources, {"cuda"}); }));
    }
    bool same = true;
    for (const Device* device : test_engine().devices.all()) {
        if (device->info().id.starts_with("cuda")) continue;
        same = same && same_pixels(earlier, run_poisoned(sound, sources, {device->info().id}).at("out"));
        fmt::print(stderr, " {} {}", device->info().id, same ? "works" : "differs");
    }
    std::exit(same ? 0 : 1);
}

TEST_P(CudaFaultDeathTest, SaysThatOnlyARestartClearsItAndTheOtherDevicesWork) {
    // In a process of its own, started afresh: a forked one cannot use CUDA.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(fault_and_go_on(), testing::ExitedWithCode(0),
                "(\\[[^]]*CUDA failed while [^]]*only a restart clears this[^]]*\\]){2}.* cpu works");
}

ON_DEVICES(CudaFaultDeathTest, "cuda");

using FailedCompile = OnEachDevice;

TEST_P(FailedCompile, FailsAlikeAgainAndTheNextJobWorks) {
    const Images sources = noise_source(33, 21);
    for (int attempt = 0; attempt < 2; ++attempt) {
        EXPECT_THAT(failure_of([&] { run_poisoned(chain("custom code='out[0] = nothing;'"), sources, {GetParam()}); }),
                    AllOf(HasSubstr("node 'custom'"), HasSubstr("line 1"), HasSubstr("nothing")));
    }
    expect_same_images(run_poisoned(chain("rgb2gray"), sources, {"cpu"}),
                       run_poisoned(chain("rgb2gray"), sources, {GetParam()}));
}

ON_DEVICES(FailedCompile, "opencl", "cuda");

class KernelCacheFolder : public testing::Test {
protected:
    KernelCacheFolder() { use(scratch / ""); }
    ~KernelCacheFolder() override { use(usual); }

    static void use(const std::string& folder) { setenv("XDG_CACHE_HOME", folder.c_str(), 1); }

    const std::string usual = cache_directory().parent_path();
    Scratch scratch;
};

TEST_F(KernelCacheFolder, AnEntryDamagedAnywhereCountsAsAbsentAndIsReplaced) {
    gpu::store_binary("key", "a binary");
    ASSERT_FALSE(gpu::load_binary("key for another driver"));
    const std::filesystem::path path = *std::filesystem::directory_iterator(cache_directory() / "kernels");
    const std::string entry = read_file(path, 1000);
    for (std::size_t at = 0; at < entry.size(); ++at) {
        for (const std::string& broken : {entry.substr(0, at), std::string(entry).replace(at, 1, "?")}) {
            write_file(path, broken);
            EXPECT_FALSE(gpu::load_binary("key")) << broken;
        }
    }
    gpu::store_binary("key", "a binary");
    EXPECT_EQ(gpu::load_binary("key"), "a binary");
}

TEST_F(KernelCacheFolder, OneThatCannotBeWrittenKeepsNothing) {
    // Permissions would not hold root back.
    use(scratch.write("a file", ""));
    gpu::store_binary("key", "a binary");
    EXPECT_FALSE(gpu::load_binary("key"));
}

TEST_F(KernelCacheFolder, WritersAtOnceNeverShowAReaderHalfAnEntry) {
    const std::array binaries{std::string(200'000, 'a'), std::string(100'000, 'b')};
    gpu::store_binary("key", binaries[0]);
    std::atomic<int> broken = 0;
    {
        std::vector<std::jthread> writers;
        writers.reserve(4);
        for (int writer = 0; writer < 4; ++writer) {
            writers.emplace_back([&, writer] {
                for (int round = 0; round < 50; ++round) {
                    gpu::store_binary("key", binaries[writer % 2]);
                    broken += std::ranges::count(binaries, gpu::load_binary("key").value_or("")) == 0 ? 1 : 0;
                }
            });
        }
    }
    EXPECT_EQ(broken, 0);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(cache_directory() / "kernels"), {}), 1);
}

}  // namespace
}  // namespace pixelbench
