// The job that is measured: ends, folders, budgets and contenders.
#include "core/json.hpp"
#include "core/result/result_file.hpp"
#include "tests/cli/real_program.hpp"
#include "tests/core/constructed_runs.hpp"

namespace pixelbench::app {
namespace {

using testing::AllOf;
using testing::StartsWith;

class WholeJob : public CommandLine {
protected:
    Json bench(const std::string& arguments) {
        printed = output_of("bench " + arguments + " --iterations 2 --warmup 0 --no-ceilings -o r.json");
        return Json::parse(scratch.read("r.json"));
    }

    std::string printed;
};

std::vector<std::string> ends_in(const Json& result) {
    std::vector<std::string> ends;
    for (const Json& scenario : result.at("scenarios"))
        ends.push_back(scenario.at("from").get<std::string>() + ":" + scenario.at("to").get<std::string>());
    return ends;
}

TEST_F(WholeJob, TheEndsFollowTheInputUnlessTheyAreGiven) {
    EXPECT_THAT(ends_in(bench("-e invert colors.png --device cpu")), ElementsAre("file:file", "device:device"));
    EXPECT_THAT(ends_in(bench("-e invert noise:9x9 --device cpu")), ElementsAre("device:device"));
    const Json result = bench("-e invert colors.png --device cpu --ends \"Host:File, file:host\" --format bmp");
    EXPECT_THAT(ends_in(result), ElementsAre("host:file", "file:host"));
    EXPECT_EQ(result["scenarios"][0]["runs"][0]["steps"][1]["kind"], "encode");
    EXPECT_EQ(result["findings"][0]["kind"], "verdict");
    EXPECT_THAT(result["findings"][0]["text"].get<std::string>(),
                testing::MatchesRegex("Host to file: [^\n]*\nFile to host: [^\n]*"));
    EXPECT_EQ(result["runs"].size(), 2U);

    expect_refusal(2, "bench -e invert noise:9x9 --ends file:host", "the input is noise");
    expect_refusal(2, "bench -e invert colors.png --ends file", "FROM:TO");
    expect_refusal(2, "bench -e invert colors.png --ends gpu:host", "file, host, device");
    expect_refusal(2, "bench -e invert colors.png --budget 30", "30fps");
    expect_refusal(2, "bench -e invert colors.png --format doc", "must be one of");
}

TEST_F(WholeJob, AFolderIsSustainedAndLeavesNothingBehind) {
    for (const char* name : {"in", "tmp"}) std::filesystem::create_directory(scratch / name);
    for (int number = 1; number <= 5; ++number)
        library::save_image(scratch / ("in/" + std::to_string(number) + ".jpg"), noise_image({30 * number, 40, 3}));
    environment.insert("TMPDIR", QString::fromStdString(scratch / "tmp"));
    const Json result = bench("-p edges in --device cpu --budget 1e6ms -o r.csv");
    EXPECT_EQ(result["files"], 5);
    EXPECT_EQ(result["inputs"][0]["name"], "3.jpg");
    const Json& run = result["scenarios"][0]["runs"][0];
    EXPECT_GT(run["items_per_s"], 0);
    EXPECT_GT(run["latency_ms"]["median"], 0);
    EXPECT_TRUE(run["sustained"].contains("process_ms"));
    EXPECT_THAT(printed, AllOf(HasSubstr("the 5 files take"), HasSubstr("Sustained, file to file"),
                               HasSubstr("cpu (fused) meets it")));
    EXPECT_THAT(scratch.read("r.csv"), HasSubstr("3.jpg,ends,file:file,,cpu,fused,,true,,,latency_p99,ms,"));
    EXPECT_TRUE(std::filesystem::is_empty(scratch / "tmp"));
    expect_refusal(1, "bench -p edges tmp", "holds no images");
}

TEST_F(WholeJob, AnOutputThatCannotBeEncodedCostsOnlyItsEnds) {
    library::save_image(scratch / "wide.webp", noise_image({4000, 2, 3}));
    const Json result = bench("-e \"resize scale=5\" wide.webp --device cpu");
    EXPECT_EQ(result["runs"].size(), 2U);
    EXPECT_EQ(result["failed"][0]["device"], "cpu");
    EXPECT_THAT(result["failed"][0]["reason"].get<std::string>(), StartsWith("from file to file: "));
    EXPECT_THAT(printed, HasSubstr("Failed"));
}

TEST_F(WholeJob, OpenCvContendsOnlyWhenNamed) {
    EXPECT_THAT(output_of("devices"), Not(HasSubstr("opencv")));
    EXPECT_THAT(output_of("devices --device opencv"),
                AllOf(StartsWith("opencv: "), HasSubstr("OpenCV 4"), Not(HasSubstr("opencl"))));
    const Json result = bench("-e \"flip | hadamard\" noise:16x16:gray --device cpu,opencv");
    const Json& steps = result["runs"][2]["steps"];
    EXPECT_EQ(steps[0]["device"], "opencv");
    EXPECT_EQ(steps[1]["device"], "cpu");
    EXPECT_THAT(printed, AllOf(HasSubstr("Its 'out' has our pixels. Its times include our own hadamard."),
                               HasSubstr("opencv + cpu · resident")));
}

TEST_F(WholeJob, TheMatmulPresetIsRanked) {
    bench("-p matmul --device cpu");
    EXPECT_THAT(printed, testing::ContainsRegex("Computing matmul on cpu: [a-z]+ takes [^;]+;[^;]+;[^;]+\\.\n"));
}

TEST_F(WholeJob, ATraceHasWholeNanosecondsAndNoOverlapInALane) {
    Result result{.runs = {constructed_run("cuda:0", 1)}};
    result.runs[0].spans = {{"a", Phase::compute, 0, 0.10000004, 0.3}, {"a", Phase::upload, 0, 0.0000004, 0.1000061}};
    scratch.write("r.json", result_text(result));
    output_of("report r.json -o r.trace.json");
    const Json trace = Json::parse(scratch.read("r.trace.json"));
    std::vector<double> stamps;
    for (const Json& event : trace.at("traceEvents")) {
        if (event["ph"] == "X") stamps.insert(stamps.end(), {event["ts"].get<double>(), event["dur"].get<double>()});
    }
    EXPECT_THAT(stamps, ElementsAre(0, 100.006, 100.007, 199.993));
}

TEST_F(WholeJob, AReleasedResultGainsAVerdictAndComparesWithANewOne) {
    EXPECT_THAT(output_of("report " RELEASED_FILES "/result-1.json"),
                HasSubstr("Is the GPU worth it?\n  Host to host: "));
    bench("-p edges colors.png --device cpu");
    EXPECT_THAT(output_of("compare " RELEASED_FILES "/result-1.json r.json"),
                AllOf(HasSubstr("cpu · resident"), HasSubstr("Only the new was measured from file to file")));
    EXPECT_THAT(output_of("compare r.json r.json --fail-above 0"), HasSubstr("file to file: cpu · fused"));
}

}  // namespace
}  // namespace pixelbench::app
