#include "core/execute/batch.hpp"

#include <atomic>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <thread>

#include "core/graph/chain.hpp"
#include "tests/core/support.hpp"
#include "tests/support/devices.hpp"

namespace pixelbench {
namespace {

using namespace std::chrono_literals;

/// A batch whose files are numbers: each is noise of that seed, and its result is kept as it was handed over.
class NumberedBatch {
public:
    explicit NumberedBatch(int count, const std::string& chain = "rgb2gray | gaussian size=5")
        : batch{parse_chain(chain, test_engine().catalogue), {}, "in"} {
        for (int number = 0; number < count; ++number) {
            batch.items.push_back({std::to_string(number), {{"out", std::to_string(number)}}});
        }
        tools.threads = 3;
        tools.load = [this](const std::string& name, const ImageAllocator& allocate) {
            const int number = std::stoi(name);
            const Image image = allocate(format_of(number));
            std::memcpy(image.data(), input(number).data(), image.format().bytes());
            {
                const std::scoped_lock lock(mutex);
                pinned += image.memory() && image.memory()->kind == MemoryKind::pinned ? 1 : 0;
                most_under_way = std::max(most_under_way, ++under_way);
            }
            on_load(number);
            return ImageFile{.image = image, .metadata = {.exif = name}};
        };
        tools.save = [this](const std::string& name, const Image& image, const ImageMetadata& metadata,
                            const SaveOptions&) {
            EXPECT_EQ(metadata.exif, name);
            on_save(std::stoi(name));
            const std::scoped_lock lock(mutex);
            --under_way;
            if (keep) saved.emplace(std::stoi(name), image);
            return std::vector<std::string>();
        };
    }

    [[nodiscard]] Image input(int number) const { return noise_image(format_of(number), number); }
    BatchSummary run(const Progress& progress = {}) { return run_batch(test_engine(), batch, tools, progress); }

    void expect_results_of_single_runs() {
        for (const auto& [number, image] : saved) {
            const Outcome single = run_pipeline(test_engine(), batch.pipeline, {{"in", input(number)}}, {});
            EXPECT_TRUE(same_pixels(single.images.at("out"), image)) << number;
        }
    }

    Batch batch;
    BatchTools tools;
    std::function<Format(int)> format_of = [](int) { return Format{40, 30, 3}; };
    std::function<void(int)> on_load = [](int) {};
    std::function<void(int)> on_save = [](int) {};
    bool keep = true;
    std::mutex mutex;
    std::map<int, Image> saved;
    int pinned = 0;
    int under_way = 0;
    int most_under_way = 0;
};

class BatchOnDevice : public OnEachDevice {};
ON_DEVICES(BatchOnDevice, "cpu", "opencl", "cuda");

TEST_P(BatchOnDevice, GivesEachFileThePixelsOfASingleRun) {
    std::vector<Transfer> transfers = device().info().transfers;
    if (transfers.empty()) transfers = {Transfer::pinned};
    for (const Transfer transfer : transfers) {
        for (const bool pool : {true, false}) {
            SCOPED_TRACE(name_of(transfer));
            NumberedBatch files(9);
            files.format_of = [](int number) { return number % 3 == 0 ? Format{30, 41, 3} : Format{41, 30, 3}; };
            files.batch.configuration = {.device = GetParam(), .transfer = transfer, .pool = pool};
            const BatchSummary summary = files.run();
            for (const BatchFailure& failure : summary.failures) ADD_FAILURE() << failure.message;
            EXPECT_EQ(summary.done, 9U);
            EXPECT_THAT(summary.pipeline.devices, ElementsAre(std::pair(device().info().id, 9U)));
            EXPECT_GT(summary.pipeline.compute_ms, 0);
            ASSERT_EQ(files.saved.size(), 9U);
            files.expect_results_of_single_runs();
        }
    }
}

TEST_P(BatchOnDevice, NewSizesCostNoSearchCompilationOrAllocation) {
    const auto run = [](int count) {
        NumberedBatch files(count, "resize width=24 height=24 | rgb2gray");
        files.keep = false;
        files.format_of = [](int number) { return Format{100, 80 + number % 50, 3}; };
        files.batch.configuration.device = GetParam();
        EXPECT_EQ(files.run().done, static_cast<std::size_t>(count));
        return files.pinned;
    };
    run(1);
    const int searches = device().counters().searches;
    const int compilations = device().counters().compilations;
    const int allocations = device().counters().allocations;
    // Decoders write into pinned memory as soon as the first plan has shown that it is uploaded from.
    EXPECT_GE(run(400), device().on_host() ? 0 : 397);
    EXPECT_EQ(device().counters().searches, searches);
    EXPECT_EQ(device().counters().compilations, compilations);
    EXPECT_LT(device().counters().allocations - allocations, 60);
}

class BatchOnGpu : public OnEachDevice {};
ON_DEVICES(BatchOnGpu, "opencl", "cuda");

TEST_P(BatchOnGpu, FilesInFlightShareTheMemoryLimit) {
    NumberedBatch files(24, "gamma gamma=2 | gaussian size=5");
    files.format_of = [](int number) { return Format{100, 20 + 10 * number, 3}; };
    files.batch.configuration = {.device = GetParam(), .memory_limit = 100'000};
    device().trim();
    device().take_peak_bytes();
    EXPECT_EQ(files.run().done, 24U);
    EXPECT_LE(device().take_peak_bytes(), 100'000U);
    files.expect_results_of_single_runs();
}

TEST_P(BatchOnGpu, SeveralDevicesShareTheFiles) {
    NumberedBatch files(30);
    files.batch.devices = {"cpu", GetParam(), device().info().id};
    ExecutorTimes times = files.run().pipeline;
    EXPECT_THAT(times.devices, ElementsAre(testing::Key("cpu"), testing::Key(device().info().id)));
    EXPECT_EQ(times.devices["cpu"] + times.devices[device().info().id], 30U);
    files.expect_results_of_single_runs();
}

TEST(Batch, SettlesAutoOnceForEachClassOfSizeAndRunsWhatWasChosen) {
    NumberedBatch files(8);
    files.tools.threads = 1;
    files.batch.configuration.device = auto_device;
    std::vector<std::pair<int, std::size_t>> asked;
    files.tools.settle = [&](Engine&, const Workload& workload, Configuration configuration, std::size_t items,
                             const Progress&) {
        asked.emplace_back(workload.sources.at("in").format().width, items);
        if (items == 5) configuration.placement = {{"rgb2gray", "opencl"}, {"gaussian", "opencl"}};
        return configuration;
    };
    files.format_of = [](int number) { return Format{number == 3 || number == 5 ? 14 + number : 64 + number, 30, 3}; };
    EXPECT_THAT(files.run().pipeline.devices, ElementsAre(std::pair("cpu", 6U), std::pair("opencl:0", 2U)));
    EXPECT_THAT(asked, ElementsAre(std::pair(64, 8U), std::pair(17, 5U)));
}

TEST(Batch, TellsAWarningOnce) {
    NumberedBatch files(9, "gaussian size=3 border=wrap");
    files.batch.configuration = {.device = "opencl", .transfer = Transfer::streams};
    std::vector<std::string> notes;
    files.tools.on_note = [&](const std::string& note) { notes.push_back(note); };
    EXPECT_EQ(files.run().done, 9U);
    EXPECT_THAT(notes, ElementsAre(HasSubstr("ends the overlap")));
}

TEST(Batch, TakesAsManySizesAsFiles) {
    NumberedBatch files(50);
    files.format_of = [](int number) { return Format{10 + number % 40, 9, 1 + number % 4}; };
    EXPECT_EQ(files.run().done, 50U);
    files.expect_results_of_single_runs();
}

TEST(Batch, DecodesComputesAndEncodesAtTheSameTime) {
    // File 1 is held in encoding, files 3 and 4 in decoding and file 2 before the pipeline, until all four are there.
    std::mutex mutex;
    std::condition_variable changed;
    int arrived = 0;
    bool first_computed = false;
    const auto wait = [&](const auto& change, const auto& condition) {
        std::unique_lock lock(mutex);
        change();
        changed.notify_all();
        EXPECT_TRUE(changed.wait_for(lock, 60s, condition));
    };
    const auto meet = [&] { wait([&] { ++arrived; }, [&] { return arrived == 4; }); };
    NumberedBatch files(5);
    files.tools.threads = 4;
    files.format_of = [](int number) { return Format{number == 2 ? 20 : 40, 30, 3}; };
    files.on_load = [&](int number) {
        if (number == 2) wait([] {}, [&] { return first_computed && arrived == 3; });
        if (number > 2) meet();
    };
    files.on_save = [&](int number) {
        if (number == 1) wait([&] { first_computed = true, ++arrived; }, [&] { return arrived == 4; });
    };
    files.batch.configuration.device = auto_device;
    files.tools.settle = [&](Engine&, const Workload& workload, const Configuration& configuration, std::size_t,
                             const Progress&) {
        if (workload.sources.at("in").format().width == 20) meet();
        return configuration;
    };
    EXPECT_EQ(files.run().done, 5U);
}

TEST(Batch, HoldsFewImagesHoweverSlowlyTheyAreWritten) {
    // Inputs have half of the bytes.
    const std::size_t file_bytes = 2 * Format{40, 30, 3}.bytes();
    for (const auto& [threads, bytes, most] : {std::tuple(3, 100 * file_bytes, 3), std::tuple(3, 2 * file_bytes, 2),
                                               std::tuple(3, file_bytes / 2, 1), std::tuple(1, 100 * file_bytes, 1)}) {
        NumberedBatch files(30);
        files.tools.threads = threads;
        files.tools.image_bytes = bytes;
        files.on_save = [](int) { std::this_thread::sleep_for(1ms); };
        EXPECT_EQ(files.run().done, 30U);
        EXPECT_LE(files.most_under_way, most);
    }
}

TEST(Batch, GoesOnPastAFailureInAnyStage) {
    NumberedBatch files(12, "crop x=0 y=0 width=20 height=20");
    files.on_load = [](int number) {
        if (number == 0 || number == 4) throw Error("unreadable");
    };
    files.format_of = [](int number) { return Format{number == 6 ? 10 : 40, 30, 3}; };
    files.on_save = [](int number) {
        if (number == 11) throw std::bad_alloc();
    };
    std::vector<std::string> told;
    files.tools.on_failure = [&](const BatchFailure& failure) { told.push_back(failure.message); };
    const BatchSummary summary = files.run();
    EXPECT_THAT(told, testing::UnorderedElementsAre("0: unreadable", "4: unreadable", HasSubstr("6: node 'crop'"),
                                                    "11: out of host memory"));
    EXPECT_EQ(summary.failures.size(), 4U);
    EXPECT_EQ(summary.done, 8U);
    EXPECT_EQ(summary.left, 0U);
    files.expect_results_of_single_runs();
}

TEST(Batch, TriesAnUnreadableFileAgainWithNoOtherUnderWay) {
    NumberedBatch files(12);
    std::atomic<int> tries = 0;
    files.on_load = [&](int number) {
        if (number != 3) return;
        const std::scoped_lock lock(files.mutex);
        if (++tries == 2) {
            EXPECT_EQ(files.under_way, 1);
            return;
        }
        --files.under_way;
        throw std::bad_alloc();
    };
    EXPECT_EQ(files.run().done, 12U);
    EXPECT_EQ(tries, 2);
}

TEST(Batch, StopsAtOnceForWhatWouldFailEveryFile) {
    NumberedBatch absent(5);
    absent.batch.configuration.device = "opencl:99";
    EXPECT_THAT(failure_of([&] { absent.run(); }), HasSubstr("opencl:99"));
    NumberedBatch placed(5, "rgb2gray device=cuda:99");
    EXPECT_THAT(failure_of([&] { placed.run(); }), HasSubstr("node 'rgb2gray'"));
    NumberedBatch shared(5);
    shared.batch.devices = {"cpu", "opencl:99"};
    EXPECT_THAT(failure_of([&] { shared.run(); }), HasSubstr("opencl:99"));
    EXPECT_EQ(shared.most_under_way + absent.most_under_way + placed.most_under_way, 0);
}

TEST(Batch, AccountsForEveryFileWhenCancelled) {
    NumberedBatch files(100);
    std::stop_source stop;
    files.on_save = [&](int number) {
        if (number == 5) stop.request_stop();
    };
    files.on_load = [&](int number) {
        while (number > 5 && !stop.stop_requested()) std::this_thread::yield();
    };
    files.tools.threads = 8;
    const BatchSummary summary = files.run({stop.get_token()});
    EXPECT_EQ(summary.done, files.saved.size());
    EXPECT_TRUE(files.saved.contains(5));
    EXPECT_GE(summary.left, 94U);
    EXPECT_EQ(summary.done + summary.left, 100U);
}

TEST(Batch, TellsItsRateAndTheTimeLeft) {
    EXPECT_EQ(batch_pace(0, 100, 50), "0 of 100");
    EXPECT_EQ(batch_pace(40, 100, 2000), "40 of 100, 20.0 files/s, 0:03 left");
    EXPECT_EQ(batch_pace(2, 1000, 8000), "2 of 1000, 4.0 s a file, 1:06:32 left");
    NumberedBatch files(3);
    std::pair<double, std::string> last;
    files.run({.listener = [&](double fraction, const std::string& pace) { last = {fraction, pace}; }});
    EXPECT_EQ(last.first, 1);
    EXPECT_THAT(last.second, testing::MatchesRegex("3 of 3, .*, 0:00 left"));
}

}  // namespace
}  // namespace pixelbench
