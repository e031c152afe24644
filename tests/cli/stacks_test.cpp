#include <algorithm>
#include <numeric>

#include "core/files/pages.hpp"
#include "tests/cli/real_program.hpp"

namespace pixelbench::app {
namespace {

using testing::AllOf;

class StackCommand : public CommandLine {
protected:
    /// Every pixel of a page is its number. Pages take unequal times, so that they end out of their order.
    void stack(const std::string& name, int pages, const ImageMetadata& metadata = {}, bool alike = true) {
        std::filesystem::create_directories(std::filesystem::path(scratch / name).parent_path());
        StackWriter writer(scratch / name, pages, {});
        for (int number = 0; number < pages; ++number) {
            const int side = alike || number % 7 != 0 ? 8 : 900;
            const Image page({side, side, 1});
            std::fill_n(page.data(), page.format().bytes(), static_cast<std::byte>(number));
            writer.add(page, metadata);
        }
    }

    /// Of a file that was inverted.
    std::vector<int> numbers_in(const std::string& name) {
        const PageReader reader(scratch / name);
        std::vector<int> numbers(reader.count());
        for (int page = 0; page < reader.count(); ++page)
            numbers[page] = 255 - static_cast<int>(reader.read(page).image.at(0, 0, 0));
        return numbers;
    }

    std::set<std::string> names_in(const std::string& folder) {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(scratch / folder))
            names.insert(entry.path().filename());
        return names;
    }

    const std::string invert = "run -e invert --device cpu ";
};

TEST_F(StackCommand, PagesGoToAStackInTheirOrder) {
    stack("cells.tif", 60, {}, false);
    EXPECT_THAT(output_of(invert + "cells.tif --pages all --threads 6 -o out.tif"), HasSubstr("60 pages done"));
    std::vector<int> all(60);
    std::iota(all.begin(), all.end(), 0);
    EXPECT_EQ(numbers_in("out.tif"), all);
    output_of(invert + "cells.tif --pages 1-5 -o out.npy");
    EXPECT_THAT(numbers_in("out.npy"), ElementsAre(1, 2, 3, 4, 5));
    output_of(invert + "cells.tif --pages 1-2 -o chw.npy --set out.layout=chw");
    EXPECT_THAT(scratch.read("chw.npy"), HasSubstr("(2, 1, 8, 8)"));
    output_of(invert + "cells.tif --pages 3 -o one.npy");
    EXPECT_THAT(scratch.read("one.npy"), HasSubstr("(8, 8)"));
    EXPECT_THAT(numbers_in("one.npy"), ElementsAre(3));
    output_of(invert + "colors.png --pages all -o lone.npy");
    EXPECT_THAT(scratch.read("lone.npy"), HasSubstr("(1, 1, 3, 3)"));
}

TEST_F(StackCommand, PagesGoToAFolderUnderTheirNumbers) {
    stack("cells.tif", 3);
    output_of(invert + "cells.tif --pages 1-2 -o out/ --format png");
    EXPECT_THAT(names_in("out"), ElementsAre("cells-0001.png", "cells-0002.png"));
    EXPECT_THAT(output_of(invert + "cells.tif colors.png --pages all -o out/ --format png --skip-existing"),
                HasSubstr("2 skipped"));
    EXPECT_THAT(names_in("out"), ElementsAre("cells-0000.png", "cells-0001.png", "cells-0002.png", "colors-0000.png"));
    EXPECT_THAT(numbers_in("out/cells-0002.png"), ElementsAre(2));
}

TEST_F(StackCommand, AFolderOfStacksStaysStacksAndShardsKeepThemWhole) {
    stack("in/a.tif", 3);
    stack("in/b.tif", 2);
    output_of(invert + "in --pages all --stacks -o out --shard 1/2");
    EXPECT_THAT(names_in("out"), ElementsAre("b.tif"));
    EXPECT_THAT(output_of(invert + "in --pages all --stacks -o out --skip-existing"), HasSubstr("3 pages done"));
    EXPECT_THAT(numbers_in("out/a.tif"), ElementsAre(0, 1, 2));
    EXPECT_THAT(numbers_in("out/b.tif"), ElementsAre(0, 1));
}

TEST_F(StackCommand, WhatCannotWorkIsRefused) {
    stack("cells.tif", 3);
    expect_refusal(2, invert + "cells.tif --pages all -o out.png", "'out.png' cannot hold 3 pages");
    expect_refusal(2, invert + "cells.tif --pages all -o cells.tif", "would be overwritten");
    expect_refusal(1, invert + "cells.tif --pages 1-3 -o out.tif", "it has no page 3");
    for (const std::string pages : {"2-1", "first", "1.5", "1-", "1-2-3"})
        expect_refusal(2, invert + "cells.tif -o out.tif --pages " + pages, "all, N or A-B");
}

TEST_F(StackCommand, OneFailingPageCostsItsStackAndNoOther) {
    stack("in/ragged.tif", 30, {}, false);
    stack("in/sound.tif", 5);
    const Ending ending = pixelbench(invert + "in --pages all --stacks -o out --format npy --threads 4");
    EXPECT_EQ(ending.status, 1);
    EXPECT_THAT(ending.out, AllOf(HasSubstr("5 pages done"), HasSubstr("1 failed, 29 lost with their stacks")));
    EXPECT_THAT(ending.err, AllOf(HasSubstr("must be alike"), Not(HasSubstr("interrupted"))));
    EXPECT_THAT(names_in("out"), ElementsAre("sound.npy"));
}

TEST_F(StackCommand, CalibrationFollowsTheGeometry) {
    stack("cells.tif", 6, {.resolution = {4, 2, "um"}, .axes = {2, 3, 1, 0.7}});
    const auto after = [&](const std::string& chain) {
        output_of("run --device cpu cells.tif --pages all -o out.tif -e \"" + chain + '"');
        return read_image(scratch / "out.tif").metadata;
    };
    EXPECT_EQ(after("crop width=3 height=3").resolution, (Resolution{4, 2, "um"}));
    EXPECT_EQ(after("resize width=4 height=16 | invert").resolution, (Resolution{2, 4, "um"}));
    EXPECT_EQ(after("resize width=4 height=2 | rotate angle=90").resolution, (Resolution{0.5, 2, "um"}));
    EXPECT_EQ(after("transpose | warp matrix=2,0,0;0,1,0").resolution, (Resolution{4, 4, "um"}));
    EXPECT_FALSE(after("warp matrix=1,0,0;0,1,0;0.01,0,1").resolution.is_known());
    EXPECT_EQ(after("invert").axes, (StackAxes{2, 3, 1, 0.7}));
}

TEST_F(StackCommand, WhatRecursIsCounted) {
    stack("cells.tif", 8, {.resolution = {300, 300, "inch"}});
    const std::string to_files = pixelbench(invert + "cells.tif --pages all -o out/ --format pgm").err;
    EXPECT_EQ(std::ranges::count(to_files, '\n'), 6) << to_files;
    EXPECT_THAT(to_files, HasSubstr("3 more outputs: it is saved without the input's resolution"));
    const std::string to_stack = pixelbench(invert + "cells.tif --pages all -o out.npy").err;
    EXPECT_EQ(std::ranges::count(to_stack, '\n'), 1) << to_stack;
}

}  // namespace
}  // namespace pixelbench::app
