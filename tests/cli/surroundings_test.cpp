// The real program where drivers, caches and the locale are not what it hoped for.
#include <fmt/core.h>

#include <future>

#include "app/library/sources.hpp"
#include "core/result/result_file.hpp"
#include "tests/cli/real_program.hpp"
#include "tests/core/constructed_result.hpp"

namespace pixelbench::app {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;

/// Runs on PoCL, whose limits can be set from outside.
class Pocl : public CommandLine {
protected:
    Pocl() { environment.remove("POCL_CACHE_DIR"); }

    void SetUp() override {
        const std::string vendor = "/etc/OpenCL/vendors/pocl.icd";
        if (!fs::exists(vendor)) GTEST_SKIP() << "PoCL is not installed";
        fs::create_directory(scratch / "vendors");
        fs::copy(vendor, scratch / "vendors");
        set("OCL_ICD_VENDORS", scratch / "vendors");
        environment.remove("OCL_ICD_FILENAMES");
    }

    void set(const char* variable, const std::string& value) {
        environment.insert(variable, QString::fromStdString(value));
    }

    /// Returns what the run on OpenCL said.
    std::string expect_the_cpus_pixels(const std::string& chain, const std::string& input,
                                       const std::string& name = "result") {
        const std::string command = fmt::format("run -e \"{}\" {} -o {}", chain, input, name);
        output_of(command + "-cpu.tif --device cpu");
        const Ending ending = pixelbench(command + ".tif --device opencl");
        EXPECT_EQ(ending.status, 0) << ending.err;
        EXPECT_TRUE(scratch.read(name + ".tif") == scratch.read(name + "-cpu.tif")) << chain;
        return ending.err;
    }
};

TEST_F(Pocl, SmallWorkGroupsGiveTheSamePixels) {
    set("POCL_MAX_WORK_GROUP_SIZE", "64");
    expect_the_cpus_pixels("gaussian size=5 | transpose | otsu", "noise:203x157:gray");
    EXPECT_THAT(pixelbench("run -e dct noise:24x16:gray:f32 -o dct.tif --device opencl").err,
                HasSubstr("it ran as variant=tiled, because CLBlast needs work-groups of 256 threads"));
}

TEST_F(Pocl, FilesOfManyWidthsAreInFlightTogether) {
    set("POCL_MAX_PTHREAD_COUNT", "8");
    fs::create_directory(scratch / "in");
    for (int index = 1; index <= 16; ++index)
        library::save_image(scratch / fmt::format("in/{:02}.png", index), noise_image({150 * index, 40, 3}));
    output_of("run -p rgb2gray in -o cpu --device cpu");
    // Only with its kernels cached does PoCL begin them in quick succession.
    for (int round = 0; round < 3; ++round) output_of("run -p rgb2gray in -o pocl --device opencl --threads 8");
    for (int index = 1; index <= 16; ++index) {
        const std::string name = fmt::format("/{:02}.png", index);
        EXPECT_TRUE(scratch.read("pocl" + name) == scratch.read("cpu" + name)) << name;
    }
}

TEST_F(Pocl, AnImageBeyondTheLargestAllocationRunsInStripsOrIsRefused) {
    // One GiB, of which a buffer may take a quarter.
    set("POCL_MEMORY_LIMIT", "1");
    const std::string input = "noise:5000x4800:rgb:f32";
    EXPECT_THAT(expect_the_cpus_pixels("rgb2gray | convert to=u8", input),
                AllOf(HasSubstr("pageable instead of pinned"), HasSubstr("of about 2400 rows")));
    expect_refusal(1, "run -e quantize -o refused.tif --device opencl " + input,
                   "node 'quantize' needs a buffer of 288.5 MB on opencl:0, whose largest is 268.4 MB");
}

TEST_F(Pocl, ADamagedCacheIsCompiledAgain) {
    set("XDG_CACHE_HOME", scratch / "cache");
    expect_the_cpus_pixels("invert", "colors.png");
    const auto compiled_files = [&] {
        std::map<fs::path, fs::file_time_type> files;
        for (const auto& entry : fs::recursive_directory_iterator(scratch / "cache")) {
            if (entry.is_regular_file() && entry.file_size() > 0) files[entry] = entry.last_write_time();
        }
        return files;
    };
    const auto sound = compiled_files();
    ASSERT_GE(sound.size(), 2U);
    expect_the_cpus_pixels("invert", "colors.png");
    EXPECT_TRUE(compiled_files() == sound) << "sound files must stay";

    for (const auto& [path, written] : sound) fs::resize_file(path, fs::file_size(path) / 2);
    expect_the_cpus_pixels("invert", "colors.png");
    for (const auto& [path, written] : sound) write_file(path, "something else");
    expect_the_cpus_pixels("invert", "colors.png");
}

TEST_F(Pocl, ACacheThatCannotBeWrittenCostsOnlyTime) {
    // Permissions would not hold root back.
    set("XDG_CACHE_HOME", scratch.write("a file", ""));
    fs::create_directory(scratch / "temporary");
    set("TMPDIR", scratch / "temporary");
    EXPECT_THAT(expect_the_cpus_pixels("invert", "colors.png"), HasSubstr("cannot be kept for next time"));
    EXPECT_TRUE(fs::is_empty(scratch / "temporary"));
}

TEST_F(Pocl, ProgramsThatFillOneCacheAtOnceAllSucceed) {
    set("XDG_CACHE_HOME", scratch / "cache");
    std::vector<std::future<std::string>> programs;
    for (const char* name : {"a", "b", "c"}) {
        programs.push_back(std::async(std::launch::async,
                                      [this, name] { return expect_the_cpus_pixels("invert", "colors.png", name); }));
    }
    for (auto& program : programs) EXPECT_EQ(program.get(), "");
}

TEST_F(Pocl, WithoutAPlatformOpenClIsRefusedAndTheDefaultDeviceWorks) {
    fs::remove(scratch / "vendors/pocl.icd");
    expect_refusal(1, "run -e invert colors.png -o out.png --device opencl", "no OpenCL platform was found");
    output_of("run -e rgb2gray colors.png -o out.png");
    EXPECT_THAT(samples_in("out.png"), ElementsAre(76, 150, 29));
}

TEST_F(CommandLine, ADecimalCommaLocaleChangesNothing) {
    scratch.write("measured.json", result_text(constructed_result()));
    scratch.write("blur.json", R"({"nodes": [{"id": "in", "op": "input"},
        {"id": "blur", "op": "gaussian", "inputs": ["in"], "params": {"sigma": 1.5}},
        {"id": "out", "op": "output", "inputs": ["blur"]}]})");
    const auto all_output = [&] {
        output_of("run -p blur.json colors.png -o a.tif");
        output_of("run -e \"gamma gamma=2.2\" noise:9x9 -o b.tif");
        // The page comes first, since drawing it starts Qt, which takes on the locale.
        std::string text = output_of("report measured.json -o r.html -o r.json");
        for (const char* name : {"a.tif", "b.tif", "r.html", "r.json"}) text += scratch.read(name);
        return text;
    };
    const std::string with_point = all_output();

    const QString folder = QString::fromStdString(scratch / "");
    if (QProcess::execute("localedef", {"-i", "de_DE", "-f", "ISO-8859-1", folder + "de_DE"}) != 0) {
        GTEST_SKIP() << "the package locales is not installed";
    }
    environment.remove("LC_ALL");
    environment.insert("LOCPATH", folder);
    environment.insert("LC_NUMERIC", "de_DE");
    QProcess witness;
    witness.setProcessEnvironment(environment);
    witness.start("locale", {"decimal_point"});
    witness.waitForFinished();
    ASSERT_EQ(witness.readAllStandardOutput().toStdString(), ",\n");
    EXPECT_TRUE(all_output() == with_point);
}

}  // namespace
}  // namespace pixelbench::app
