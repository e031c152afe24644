#include "core/bench/steady_state.hpp"
#include "core/platform/energy.hpp"
#include "core/result/result_file.hpp"
#include "core/result/sustained.hpp"
#include "core/result/throughput.hpp"
#include "tests/core/consistent_findings.hpp"
#include "tests/core/constructed_runs.hpp"
#include "tests/core/support.hpp"

namespace pixelbench {
namespace {

using testing::AllOf;
using testing::StartsWith;

constexpr Route files{End::file, End::file};

Run sustained_run(const std::string& device, double item_ms, double alone_ms,
                  Load limit = {Activity::decode, true, 0.9}) {
    Run run = constructed_run(device, alone_ms);
    run.sustained = {.item_ms = scattered(item_ms), .cpu_busy = 0.95, .loads = {limit}};
    run.latency_ms = scattered(2 * alone_ms);
    run.cold.init_ms = device == "cpu" ? 0 : 596;
    return run;
}

std::string text_of(const Result& result, const std::string& kind) {
    for (const Finding& finding : findings_of(result)) {
        if (finding.kind == kind) return finding.text;
    }
    return {};
}

TEST(TheVerdict, HasALineForEachPairOfEnds) {
    const Result result{
        .runs = {constructed_run("cpu", 12), constructed_run("cuda:0", 1, 2)},
        .scenarios = {
            {files, {sustained_run("cpu", 10, 100), sustained_run("cuda:0", 12.5, 4, {Activity::encode, true, 0.9})}}}};
    const Finding verdict = findings_of(result).front();
    EXPECT_EQ(verdict.text,
              "File to file: no, the GPU takes 1.25 times as long. cuda:0 does 80.0 files a second and cpu 100: the "
              "former is held back by encoding on the CPU.\n"
              "Host to host: yes, the GPU is 4.00 times as fast, from 1 image on. cuda:0 (fused, pinned) takes 3.00 ms "
              "and cpu 12.0 ms: computing takes 1.00 ms against 12.0 ms.");
    EXPECT_EQ(verdict.advice, (Advice{"cpu", Schedule::fused}));
}

TEST(TheVerdict, AnswersForTheFolderThatWasGiven) {
    Result result{.runs = {constructed_run("cpu", 1)},
                  .scenarios = {{files, {sustained_run("cpu", 10.5, 100), sustained_run("cuda:0", 0.5, 4)}}},
                  .files = 2001};
    EXPECT_THAT(
        text_of(result, "verdict"),
        AllOf(StartsWith("File to file: yes, the GPU is 21.0 times as fast, from 51 files on."),
              HasSubstr("the 2001 files take 1.60 s on cuda:0 (1251 a second) and 21.1 s on cpu (94.8 a second).")));
    result.files = 50;
    EXPECT_THAT(
        text_of(result, "verdict"),
        StartsWith(
            "File to file: no for these 50 files, though the GPU is 21.0 times as fast and pays from 51 files on."));
    EXPECT_EQ(findings_of(result).front().advice->device, "cpu");
}

TEST(TheVerdict, IsNeverContradicted) {
    for (unsigned seed = 0; seed < 150 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const auto time = [&] { return std::pow(2, static_cast<double>(random() % 9) - 4); };
        Result result = seed % 3 == 0 ? constructed_sweep(time()) : Result();
        result.runs.clear();
        result.scenarios = {{files}, {{End::device, End::device}}};
        for (const char* device : {"cpu", "cuda:0", "opencl:0", "opencv", "auto"}) {
            if (!result.runs.empty() && random() % 4 == 0) continue;
            for (const Transfer transfer : {Transfer::pinned, Transfer::pageable}) {
                auto& run =
                    result.runs.emplace_back(constructed_run(device, time(), computes_on_host(device) ? 0 : time()));
                run.transfer = transfer;
                run.cold = {100 * time() * static_cast<double>(random() % 2), time()};
                run.staging_ms = time();
            }
            result.scenarios[0].runs.push_back(sustained_run(device, time(), 100 * time()));
            result.scenarios[1].runs.push_back(constructed_run(device, time()));
        }
        result.ends = usual_routes(true);
        std::ranges::shuffle(result.ends, random);
        result.ends.resize(1 + random() % 3);
        if (random() % 2 == 0) result.files = 2 + random() % 300;
        if (random() % 2 == 0) result.budget = {.latency_ms = time()};
        expect_consistent_findings(result);
    }
}

TEST(ABudget, IsMetOrMissedWithAMargin) {
    Result result{.runs = {constructed_run("cpu", 50), constructed_run("cuda:0", 1, 9)},
                  .budget = parse_time_budget(" 30 FPS")};
    EXPECT_EQ(text_of(result, "budget"),
              "Host to host within 30fps: cpu (fused) misses it by a factor of 1.50, with 20.0 a second; cuda:0 "
              "(fused, pinned) meets it 3.33 times over, with 100 a second.");
    result.runs[1].total_ms = summarise({10, 10, 10, 60, 60});
    result.budget = parse_time_budget("0.03s");
    EXPECT_THAT(text_of(result, "budget"),
                HasSubstr("cuda:0 (fused, pinned) misses it by a factor of 2.00, with 60.0 ms at the 99th"));
    for (const char* typed : {"", "30", "fps", "0fps", "-5ms", "nanms", "29,97fps"})
        EXPECT_THROW(parse_time_budget(typed), UsageError) << typed;
}

TEST(Variants, OfASweepAreRankedInPlaceOfABreakEven) {
    Result result = constructed_sweep(1);
    result.sweep->over = "matmul.variant";
    result.sweep->points.pop_back();
    result.sweep->points[0] = {"naive", {}, {constructed_run("cpu", 9)}};
    result.sweep->points[1] = {"tiled", {}, {constructed_run("cpu", 3)}};
    EXPECT_EQ(text_of(result, "variants"),
              "Host to host on cpu, by matmul.variant: tiled takes 3.00 ms; naive 9.00 ms, 3.00 times as long.");
    EXPECT_EQ(text_of(result, "break_even"), "");
}

TEST(ARun, IsNamedByWhereItRan) {
    auto run = constructed_run("cpu", 1);
    run.steps[0].device = "opencl:0";
    EXPECT_EQ(run_name(run), "opencl:0 · fused · pinned");
    EXPECT_THAT(text_of({.runs = {run, constructed_run("opencl:0", 2)}}, "verdict"), HasSubstr("nothing on the CPU"));
    run.steps.push_back({{"edge"}, "cpu"});
    EXPECT_EQ(place_of(run), "cpu + opencl:0");
}

TEST(ASavedResult, TakesItsStatisticsFromItsSamples) {
    Result result{.runs = {constructed_run("cpu", 10), constructed_run("cuda:0", 10)}};
    result.runs[0].total_ms.median = 30;
    const Result opened = with_findings(parse_result(result_text(with_findings(result)), "edited"));
    EXPECT_EQ(opened.runs[0].total_ms.median, 10);
    EXPECT_THAT(opened.findings.at(0).text, HasSubstr("a tie, the GPU is 1.00 times"));
}

TEST(ARateBeyondTheCeiling, IsPutDownToTheCacheOnlyWhereThatCanExplainIt) {
    const Result result{
        .ceilings = {{.device = "cpu", .copy_gb_per_s = 10, .read_gb_per_s = 20, .cache_bytes = 5'000'000}}};
    const auto text_for = [&](std::uint64_t bytes, double ms) {
        return describe(
            compute_throughput(result, {.device = "cpu", .compute_ms = scattered(ms), .memory_bytes = bytes}).value());
    };
    EXPECT_EQ(text_for(10'000'000, 1), "10.0 GB/s (50%)");
    EXPECT_EQ(text_for(10'000'000, 0.25), "40.0 GB/s (from cache)");
    EXPECT_EQ(text_for(400'000'000, 10), "40.0 GB/s (200%)");
}

TEST(ASteadyState, IsFoundInItemsThatEndInBursts) {
    // After 100 ms of nothing, four threads each take 20 ms for an item: 5 to read, and 15 on a device that they share.
    std::vector<ItemTimes> items;
    for (int index = 0; index < 200; ++index) {
        const int round = index / 4;
        const double start = 1100 + 20.0 * round;
        items.push_back({items.size(),
                         index % 4,
                         start,
                         start + 20,
                         {{Activity::read, true, start, start + 5}, {Activity::decode, false, start + 5, start + 20}}});
    }
    pixelbench::Run run;
    describe_steady_state(items, 1000, run);
    const Sustained& sustained = run.sustained.value();
    EXPECT_NEAR(run.items_per_s.value(), 200, 1e-6);
    EXPECT_NEAR(sustained.item_ms.stdev, 0, 1e-6);
    EXPECT_NEAR(sustained.ramp_ms, 100, 1e-6);
    EXPECT_EQ(latency_quantile_ms(run, 0.99), 20);
    EXPECT_NEAR(sustained.cpu_busy, 0.25, 0.01);
    EXPECT_NEAR(sustained.gpu_busy, 0.75, 0.01);
    EXPECT_EQ(sustained.bus_busy, 0);
    EXPECT_EQ(describe_limit(sustained), "decoding on the device");
    EXPECT_EQ(sustained.stints.size(), 3U * 4 * 2);
}

TEST(Energy, IsThatOfThePackagesAndOutlastsAWrap) {
    const Scratch scratch;
    EXPECT_FALSE(PackageEnergy(scratch / "absent").joules());
    const auto set = [&](const std::string& zone, const char* name, const char* microjoules) {
        std::filesystem::create_directory(scratch / zone);
        scratch.write(zone + "/name", name);
        scratch.write(zone + "/energy_uj", microjoules);
        scratch.write(zone + "/max_energy_range_uj", "10000000\n");
    };
    PackageEnergy energy(scratch / "");
    for (const auto& [counter, expected] : {std::pair("9000000\n", 0), {"2000000\n", 6}}) {
        set("intel-rapl:0", "package-0\n", counter);
        set("intel-rapl:1", "package-1\n", counter);
        set("intel-rapl:0:0", "core\n", counter);
        set("intel-rapl-mmio:0", "package-0\n", counter);
        EXPECT_EQ(energy.joules(), expected);
    }
}

}  // namespace
}  // namespace pixelbench
