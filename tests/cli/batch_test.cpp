#include <fmt/format.h>
#include <pty.h>
#include <sys/resource.h>

#include <csignal>

#include "app/library/batch_files.hpp"
#include "tests/cli/real_program.hpp"

namespace pixelbench::app {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::MatchesRegex;
using testing::Pair;
using testing::StartsWith;

class BatchCommand : public CommandLine {
protected:
    /// A grey picture of one level, by which its output is known again.
    void picture(const std::string& name, int level, int side = 8) {
        const Image image({side, side, 1});
        std::fill_n(image.data(), image.format().bytes(), static_cast<std::byte>(level));
        fs::create_directories(fs::path(scratch / name).parent_path());
        library::save_image(scratch / name, image);
    }

    /// Every file in the folder and below it, hidden ones too, with the level that it had before `invert`.
    std::map<std::string, int> levels_in(const std::string& folder) {
        std::map<std::string, int> levels;
        for (const fs::path& path : fs::recursive_directory_iterator(scratch / folder)) {
            if (fs::is_directory(path)) continue;
            levels[path.lexically_relative(scratch / folder)] =
                255 - static_cast<int>(library::load_source(path).image.at(0, 0, 0));
        }
        return levels;
    }

    /// a.pgm and c.pgm fit within the limit that `limit_files` sets, and b.pgm does not.
    void small_large_small() {
        picture("in/a.pgm", 1);
        picture("in/b.pgm", 2, 1000);
        picture("in/c.pgm", 3);
    }

    static void limit_files(QProcess& process, void (*at_the_limit)(int)) {
        process.setChildProcessModifier([at_the_limit] {
            const rlimit half_of_b{500'000, 500'000};
            const rlimit none{};
            setrlimit(RLIMIT_FSIZE, &half_of_b);
            setrlimit(RLIMIT_CORE, &none);
            std::signal(SIGXFSZ, at_the_limit);
        });
    }

    using Levels = std::map<std::string, int>;
    const std::string invert = "run -e invert --device cpu ";
};

TEST_F(BatchCommand, SeveralDevicesShareIt) {
    for (int number = 0; number < 6; ++number) picture(fmt::format("in/{}.png", number), number);
    EXPECT_THAT(output_of("run -e invert in -o out --device cpu,opencl"),
                ContainsRegex("Files computed: [1-5] on cpu, [1-5] on opencl:0"));
    EXPECT_EQ(levels_in("out"),
              (Levels{{"0.png", 0}, {"1.png", 1}, {"2.png", 2}, {"3.png", 3}, {"4.png", 4}, {"5.png", 5}}));
    expect_refusal(2, "run -e invert in -o out --device cpu,auto", "auto chooses the devices itself");
    expect_refusal(1, "run -e invert in -o out --device cpu,opencl:99", "opencl:99");
}

TEST_F(BatchCommand, QualityIsEachOutputsParameter) {
    output_of(invert + "noise:64x64 -o usual.jpg");
    output_of(invert + "noise:64x64 -o flag.jpg --quality 40");
    output_of(invert + "noise:64x64 -o set.jpg --set out.quality=40");
    output_of(invert + "noise:64x64 -o full.jpg --quality 40 --set out.subsampling=444");
    EXPECT_TRUE(scratch.read("flag.jpg") == scratch.read("set.jpg"));
    EXPECT_LT(scratch.read("flag.jpg").size(), scratch.read("full.jpg").size());
    EXPECT_LT(scratch.read("full.jpg").size(), scratch.read("usual.jpg").size());
    expect_refusal(2, invert + "noise:8x8 -o a.jpg --quality 0", "from 1 to 100");
}

TEST_F(BatchCommand, SaysWhereFilesWereDecodedAndWhyNotOnTheDevice) {
    for (const char* name : {"in/a.jpg", "in/b.jpg", "in/c.png"}) picture(name, 100);
    EXPECT_THAT(
        output_of("run -e invert in -o made --device opencl --threads 2"),
        AllOf(HasSubstr("read and decode on cpu, opencl:0"), HasSubstr("Files decoded: 1 on cpu, 2 on opencl:0."),
              HasSubstr("Files decoded on the CPU instead: 1 not JPEG.")));
    EXPECT_THAT(output_of("run -e invert in -o mixed --device opencl --set in.device=cpu"),
                AllOf(Not(HasSubstr("Files decoded")), HasSubstr("Files encoded: 1 on cpu, 2 on opencl:0.")));
    EXPECT_TRUE(scratch.read("made/a.jpg") == scratch.read("mixed/a.jpg"));
}

TEST_F(BatchCommand, TakesFilesAndFoldersAndSaysWhereTheTimeWent) {
    picture("in/shot [1].PNG", 1);
    picture("in/фото.bmp", 2, 20);
    picture("in/deeper/unseen.png", 9);
    picture("other.tif", 3);
    scratch.write("in/notes.txt", "no image");
    scratch.write("in/._shot.png", "no image");
    const Ending ending = pixelbench(invert + "in other.tif ./other.tif -o made/here");
    EXPECT_EQ(ending.status, 0);
    EXPECT_EQ(levels_in("made/here"), (Levels{{"shot [1].PNG", 1}, {"фото.bmp", 2}, {"other.tif", 3}}));
    EXPECT_THAT(ending.out, AllOf(ContainsRegex("^3 files done in [0-9.]+ s \\([0-9.]+ files/s\\)\n"),
                                  ContainsRegex("decode .*%\n.*compute on cpu .*%\n +encode .*%\n")));
    EXPECT_THAT(ending.err, AllOf(HasSubstr("not entered (1)"), HasSubstr("left out (1)"), Not(HasSubstr("\033"))));
    output_of(invert + "in -o pgm --format .PGM");
    EXPECT_EQ(levels_in("pgm"), (Levels{{"shot [1].pgm", 1}, {"фото.pgm", 2}}));
}

TEST_F(BatchCommand, ServesSeveralInputsAndOutputs) {
    picture("in/a.png", 10);
    picture("in/b.png", 20);
    picture("offset.png", 100);
    scratch.write("p.json", R"({"nodes": [{"id": "offset", "op": "input", "params": {"source": "offset.png"}},
      {"id": "in", "op": "input"}, {"id": "add", "op": "arithmetic", "inputs": ["in", "offset"]},
      {"id": "one", "op": "invert", "inputs": ["add"]}, {"id": "two", "op": "invert", "inputs": ["in"]},
      {"id": "sum", "op": "output", "inputs": ["one"]}, {"id": "own", "op": "output", "inputs": ["two"]}]})");
    output_of("run -p p.json --device cpu in --out sum=out");
    EXPECT_EQ(levels_in("out"), (Levels{{"a-sum.png", 110}, {"b-sum.png", 120}}));
    picture("out/a-sum.png", 255);
    output_of("run -p p.json --device cpu in -o out --skip-existing");
    EXPECT_EQ(levels_in("out"), (Levels{{"a-sum.png", 0}, {"b-sum.png", 120}, {"a-own.png", 10}, {"b-own.png", 20}}));
}

TEST_F(BatchCommand, ReportsEachBadFileWithItsOwnCauseAndGoesOn) {
    for (int number = 0; number < 6; ++number) {
        picture(fmt::format("in/{}.png", number), number);
        for (const char* ending : {"jpg", "png"}) {
            const std::string name = scratch / fmt::format("in/{}-cut.{}", number, ending);
            library::save_image(name, noise_image({200, 200, 3}));
            fs::resize_file(name, fs::file_size(name) / 2);
        }
    }
    const Ending ending = pixelbench(invert + "in absent.png -o out");
    EXPECT_EQ(ending.status, 1);
    EXPECT_EQ(levels_in("out").size(), 6U);
    EXPECT_THAT(ending.out, ContainsRegex("^6 files done .*, 13 failed\n"));
    EXPECT_THAT(ending.err, AllOf(HasSubstr("'absent.png': No such file"), HasSubstr("13 of 19 files failed")));
    for (const std::string ending_of_file : {"jpg", "png"}) {
        const std::string alone = pixelbench(invert + "in/3-cut." + ending_of_file + " -o x.png").err;
        EXPECT_THAT(alone, HasSubstr("cut off"));
        EXPECT_THAT(ending.err, HasSubstr(alone));
    }
}

TEST_F(BatchCommand, TwoInputsNeverShareAnOutput) {
    int level = 0;
    for (const char* name : {"x/a.png", "x/a.jpg", "x/a-png.bmp", "x/b.png", "y/z/b.png", "x/C.png", "x/c.png"}) {
        picture(name, level += 10);
    }
    const Ending ending = pixelbench(invert + "x y/z -o out --format png");
    EXPECT_EQ(ending.status, 0);
    EXPECT_THAT(ending.err, HasSubstr("would share a name"));
    const auto digested = [](const std::string& stem, int of) {
        return Pair(MatchesRegex(stem + "-[0-9a-f]{8}.png"), of);
    };
    EXPECT_THAT(levels_in("out"),
                testing::UnorderedElementsAre(digested("a", 10), Pair("a-jpg.png", 20), Pair("a-png-bmp.png", 30),
                                              Pair("x-b.png", 40), Pair("y-z-b.png", 50), digested("C", 60),
                                              digested("c", 70)));
    fs::remove(scratch / "out/x-b.png");
    fs::create_symlink("y-z-b.png", scratch / "out/x-b.png");
    expect_refusal(2, invert + "x y/z -o out --format png", "named for two outputs");
}

TEST_F(BatchCommand, AnOldOutputIsNotTakenForThatOfANewcomer) {
    picture("in/a.png", 10);
    output_of(invert + "in -o out --format tif");
    picture("in/a.bmp", 20);
    output_of(invert + "in -o out --format tif --skip-existing");
    EXPECT_EQ(levels_in("out"), (Levels{{"a.tif", 10}, {"a-png.tif", 10}, {"a-bmp.tif", 20}}));
    picture("in/a-png.png", 30);
    EXPECT_THAT(output_of(invert + "in -o out --format tif --skip-existing"),
                ContainsRegex("^2 files done .*, 1 skipped\n"));
    EXPECT_THAT(levels_in("out"), testing::IsSupersetOf({Pair("a-png.tif", 10), Pair("a-png-png.tif", 30)}));
}

TEST_F(BatchCommand, ANameNeverPassesToAnotherInputAsInputsAreAdded) {
    std::mt19937 random(7);
    const auto pick = [&](const std::vector<std::string>& words) { return words[random() % words.size()]; };
    for (int round = 0; round < 300; ++round) {
        Batch batch;
        library::BatchFiles files{.format = pick({"", "png"})};
        for (const std::string& node :
             round % 2 == 0 ? std::vector<std::string>{"out"} : std::vector<std::string>{"a", "a-a"}) {
            batch.pipeline.nodes.push_back({node, "output"});
            files.folders[node] = scratch / "out";
        }
        std::map<QString, std::string> owners;
        while (files.inputs.size() < 10) {
            files.inputs.push_back(scratch / (pick({"", "", "a/", "A/", "b/", "a/a/", "b/a/", "a-a/"}) +
                                              pick({"a", "a", "A", "a-a", "b-a", "a-png", "a-a-png"}) +
                                              pick({".png", ".jpg", ""})));
            library::list_batch(batch, files);
            for (const BatchItem& item : batch.items) {
                for (const auto& [node, path] : item.outputs) {
                    const std::string owner = item.input + ' ' + node;
                    ASSERT_EQ(owners.try_emplace(QString::fromStdString(path).toLower(), owner).first->second, owner)
                        << path;
                }
            }
        }
    }
}

TEST_F(BatchCommand, AnEmptyOutputIsDoneAgain) {
    picture("in/a.png", 1);
    picture("in/b.png", 2);
    picture("out/b.png", 255);
    for (const char* input : {"in", "in/a.png"}) {
        scratch.write("out/a.png", "");
        output_of(invert + input + " -o out --skip-existing");
        EXPECT_EQ(levels_in("out"), (Levels{{"a.png", 1}, {"b.png", 0}}));
    }
}

TEST_F(BatchCommand, NothingInAnInputsFolderIsReplaced) {
    picture("p/a.bmp", 1);
    picture("p/b.bmp", 2);
    picture("p/a.png", 3);
    picture("p/old/a.png", 4);
    for (const char* folder : {"soft", "pointers"}) fs::create_directory(scratch / folder);
    fs::create_symlink("../p/a.png", scratch / "soft/b.png");
    fs::create_symlink("../p/a.bmp", scratch / "pointers/a.bmp");
    fs::create_directory_symlink("p", scratch / "alias");
    for (const char* arguments :
         {"p/a.bmp p/b.bmp -o p/", "p/a.bmp -o alias/", "p/a.bmp p/b.bmp -o soft", "pointers -o p", "p -o new/../p",
          "p -o new/../alias/.", "p/a.bmp p/b.bmp -o p/old/.."}) {
        expect_refusal(2, invert + "--format png " + arguments, "would be overwritten");
    }
    fs::rename(scratch / "p/a.png", scratch / "p/c.png");
    expect_refusal(2, invert + "p -o p/old --format png --recursive", "'p/old/a.png' lies among the inputs");
    fs::rename(scratch / "p/c.png", scratch / "p/a.png");

    output_of(invert + "p/a.bmp p/b.bmp -o p/ --format png --skip-existing");
    EXPECT_EQ(levels_in("p"),
              (Levels{{"a.bmp", 254}, {"b.bmp", 253}, {"a.png", 252}, {"b.png", 2}, {"old/a.png", 251}}));
    output_of(invert + "p/a.bmp -o p/a.png");
    EXPECT_EQ(levels_in("p").at("a.png"), 1);
}

TEST_F(BatchCommand, AControlCharacterDoesNotCutANameShort) {
    fs::create_directory(scratch / "out");
    scratch.write("out/notes.txt", "mine");
    const auto write_pipeline = [&](const std::string& source, const std::string& id) {
        scratch.write("p.json", R"({"nodes": [{"id": "in", "op": "input", "params": {"source": ")" + source +
                                    R"("}}, {"id": ")" + id + R"(", "op": "output", "inputs": ["in"]}]})");
    };
    for (const std::string control : {"\\u0000", "\\u000a", "\\u007f"}) {
        write_pipeline("noise:8x8", "notes.txt" + control);
        expect_refusal(2, "run -p p.json -o out/", "'notes.txt" + control + "': its id holds a control character");
    }
    write_pipeline("colors.png\\u0000.tif", "out");
    expect_refusal(2, "run -p p.json -o out/", "NUL");
    EXPECT_EQ(scratch.read("out/notes.txt"), "mine");
}

TEST_F(BatchCommand, MirrorsATreeAlsoInShardsAndResumed) {
    int level = 0;
    Levels expected;
    for (const std::string name : {"a.png", "x/a.png", "x/y/a.png", "x/y/b.png", "z.png/c.png"})
        picture("in/" + name, expected[name] = ++level);
    picture("in/.hidden/d.png", 9);
    fs::create_directory(scratch / "in/empty");
    output_of(invert + "in/x in in/x/a.png -o whole --recursive");
    EXPECT_EQ(levels_in("whole"), expected);
    EXPECT_FALSE(fs::exists(scratch / "whole/empty"));
    EXPECT_THAT(output_of(invert + "in -o in/out --recursive --shard 1/2"), StartsWith("2 files done"));
    EXPECT_THAT(output_of(invert + "in -o in/out --recursive --skip-existing"),
                ContainsRegex("^3 files done .*, 2 skipped\n"));
    EXPECT_EQ(levels_in("in/out"), expected);
    picture("in/x/x/e.png", 9);
    expect_refusal(2, invert + "in/x -o in --recursive", "'in/x/' is an input");
}

TEST_F(BatchCommand, FollowsLinksToFoldersOnceAndEndsTheirLoops) {
    picture("in/real/a.png", 1);
    picture("elsewhere/b.png", 2);
    fs::create_directories(scratch / "out/real");
    for (const auto& [link, target] : std::map<std::string, std::string>{{"in/alias", "real"},
                                                                         {"in/real/up", ".."},
                                                                         {"in/above", ".."},
                                                                         {"in/far", "../elsewhere"},
                                                                         {"in/further", "../elsewhere"},
                                                                         {"elsewhere/back", "../in"},
                                                                         {"in/self", "self"},
                                                                         {"in/done", "../out/real"}}) {
        fs::create_directory_symlink(target, scratch / link);
    }
    for (int run = 0; run < 2; ++run) {
        const Ending ending = pixelbench(invert + "in -o out --recursive");
        EXPECT_EQ(ending.status, 0);
        EXPECT_THAT(ending.err, HasSubstr("not followed (6)"));
        EXPECT_EQ(levels_in("out"), (Levels{{"real/a.png", 1}, {"far/b.png", 2}}));
    }
}

TEST_F(BatchCommand, AnyNamesGetOutputsOfTheirOwnInAnyOrder) {
    std::mt19937 random(5);
    const auto pick = [&](const std::vector<std::string>& words) { return words[random() % words.size()]; };
    for (int round = 0; round < 200; ++round) {
        std::set<std::string> names;
        while (names.size() < 12) {
            names.insert(scratch / (pick({"", "a/", "A/", "a/a/", "a-a/"}) + pick({"a", "A", "a-a", "a-png", "a-2"}) +
                                    pick({".png", ".PNG", ".jpg", ".png.jpg", ""})));
        }
        library::BatchFiles files{{names.begin(), names.end()}, {{"out", scratch / "out"}}, pick({"", "png"})};
        Batch batch;
        Batch shuffled;
        library::list_batch(batch, files);
        std::ranges::shuffle(files.inputs, random);
        library::list_batch(shuffled, files);
        std::set<QString> outputs;
        for (std::size_t index = 0; index < batch.items.size(); ++index) {
            outputs.insert(QString::fromStdString(batch.items[index].outputs.at("out")).toLower());
            ASSERT_EQ(batch.items[index].outputs, shuffled.items[index].outputs);
            ASSERT_EQ(batch.items[index].input, shuffled.items[index].input);
        }
        ASSERT_EQ(outputs.size(), names.size());
    }
}

TEST_F(BatchCommand, AnInputIsNeverOverwritten) {
    picture("in/a.png", 1);
    picture("in/b.png", 2);
    fs::create_directory_symlink("in", scratch / "alias");
    for (const char* folder : {"soft", "hard", "real", "pointers", "fixed"}) fs::create_directory(scratch / folder);
    fs::create_symlink("../in/a.png", scratch / "soft/b.png");
    fs::create_hard_link(scratch / "in/a.png", scratch / "hard/a.png");
    picture("real/c.png", 3);
    fs::create_symlink("../real/c.png", scratch / "pointers/c.png");
    picture("fixed/b.png", 4);
    for (const char* arguments : {"in -o in", "in -o alias --format tif", "in/a.png in/b.png -o alias", "in -o soft",
                                  "in -o soft --shard 0/2", "in -o hard --skip-existing", "pointers -o real"}) {
        expect_refusal(2, invert + arguments, "would be overwritten");
    }
    expect_refusal(2, "run -e arithmetic --in in2=fixed/b.png in -o fixed", "would be overwritten");
    EXPECT_EQ(levels_in("in"), (Levels{{"a.png", 254}, {"b.png", 253}}));
    EXPECT_EQ(levels_in("real"), (Levels{{"c.png", 252}}));
    EXPECT_EQ(levels_in("fixed"), (Levels{{"b.png", 251}}));

    output_of(invert + "in -o in/out");
    EXPECT_THAT(output_of(invert + "in -o in/out --skip-existing"), "0 files done, 2 skipped\n");
}

TEST_F(BatchCommand, ShardsAreDisjointAndComplete) {
    for (int level = 0; level < 6; ++level) picture(fmt::format("in/{}.png", level), level);
    picture("in/0.bmp", 6);
    output_of(invert + "in -o whole --format png");
    Levels joined;
    for (int shard = 0; shard < 3; ++shard) {
        output_of(invert + fmt::format("in -o part{0} --format png --shard {0}/3", shard));
        const Levels part = levels_in(fmt::format("part{}", shard));
        EXPECT_EQ(part.size(), shard == 0 ? 3U : 2U);
        for (const auto& output : part) EXPECT_TRUE(joined.insert(output).second);
        // What other shards have done does not move a file into this one.
        EXPECT_THAT(output_of(invert + fmt::format("in -o all --format png --skip-existing --shard {}/3", shard)),
                    StartsWith(fmt::format("{} files done in", part.size())));
    }
    EXPECT_EQ(joined.size(), 7U);
    EXPECT_EQ(joined, levels_in("whole"));
    EXPECT_EQ(joined, levels_in("all"));
    EXPECT_EQ(output_of(invert + "in -o none --shard 8/9"), "0 files done\n");
}

TEST_F(BatchCommand, AKillInTheMidstOfAWriteLeavesNoHalfFileAndSkipExistingResumes) {
    small_large_small();
    QProcess process;
    limit_files(process, SIG_DFL);
    start(process, invert + "in -o out --threads 1");
    ASSERT_TRUE(process.waitForFinished(300'000));
    EXPECT_EQ(process.exitStatus(), QProcess::CrashExit);
    EXPECT_EQ(levels_in("out"), (Levels{{"a.pgm", 1}}));

    picture("out/a.pgm", 255);
    EXPECT_THAT(output_of(invert + "in -o out --skip-existing"), ContainsRegex("^2 files done .*, 1 skipped\n"));
    EXPECT_EQ(levels_in("out"), (Levels{{"a.pgm", 0}, {"b.pgm", 2}, {"c.pgm", 3}}));
}

TEST_F(BatchCommand, AWriteThatFindsNoRoomLeavesTheOldFileOrNone) {
    small_large_small();
    picture("old/b.pgm", 255);
    for (const std::string folder : {"new", "old"}) {
        QProcess process;
        limit_files(process, SIG_IGN);
        start(process, invert + "in -o " + folder);
        ASSERT_TRUE(process.waitForFinished(300'000));
        EXPECT_EQ(process.exitCode(), 1);
        EXPECT_THAT(process.readAllStandardError().toStdString(), HasSubstr("cannot write '" + folder + "/b.pgm'"));
    }
    EXPECT_EQ(levels_in("new"), (Levels{{"a.pgm", 1}, {"c.pgm", 3}}));
    EXPECT_EQ(levels_in("old"), (Levels{{"a.pgm", 1}, {"b.pgm", 0}, {"c.pgm", 3}}));
    output_of(invert + "in -o new --skip-existing");
    EXPECT_EQ(levels_in("new").at("b.pgm"), 2);
}

TEST_F(BatchCommand, ShowsProgressOnATerminalAndSumsUpWhenInterrupted) {
    picture("large.png", 7, 2000);
    fs::create_directory(scratch / "in");
    for (int number = 1000; number < 3000; ++number) {
        fs::create_symlink("../large.png", scratch / fmt::format("in/{}.png", number));
    }
    int screen = -1;
    int terminal = -1;
    ASSERT_EQ(openpty(&screen, &terminal, nullptr, nullptr, nullptr), 0);
    QProcess process;
    process.setChildProcessModifier([terminal] { dup2(terminal, STDERR_FILENO); });
    start(process, invert + "in -o out");
    close(terminal);
    std::string shown;
    for (char letter = 0; !shown.ends_with(" left") && read(screen, &letter, 1) == 1;) shown += letter;
    EXPECT_THAT(shown, ContainsRegex("\\[[# ]+\\] +[0-9]+% [0-9]+ of 2000, [0-9.]+ [a-z/ ]+, [0-9:]+ left"));

    process.terminate();
    ASSERT_TRUE(process.waitForFinished(300'000));
    close(screen);
    EXPECT_EQ(process.exitStatus(), QProcess::CrashExit);
    const std::size_t done = levels_in("out").size();
    EXPECT_THAT(process.readAllStandardOutput().toStdString(),
                ContainsRegex(fmt::format("^{} files? done .*, {} cancelled\n", done, 2000 - done)));
}

TEST_F(BatchCommand, RefusesWhatCannotBeMeant) {
    picture("in/a.png", 1);
    fs::create_directory(scratch / "empty");
    for (const std::string shard : {"4/4", "-1/4", "1", "1/2/3", "0.5/2", "0/0", "/4", "a/b"}) {
        expect_refusal(2, invert + "in -o out --shard=" + shard, "from 0 to N-1");
    }
    expect_refusal(2, invert + "in -o out --format doc", "one of: .png");
    expect_refusal(2, invert + "in colors.png -o out.png", "a batch is written to a folder");
    expect_refusal(2, invert + "in", "-o FOLDER");
    expect_refusal(1, invert + "empty -o out", "there is no image in 'empty'");
    expect_refusal(1, invert + "in -o colors.png/out", "cannot make the folder");
    expect_refusal(1, "run -e invert in colors.png -o empty --device cuda:99", "cuda:99");
}

}  // namespace
}  // namespace pixelbench::app
