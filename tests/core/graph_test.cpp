#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/graph/chain.hpp"
#include "core/graph/check.hpp"
#include "core/graph/pipeline_file.hpp"
#include "tests/core/support.hpp"

namespace pixelbench {
namespace {

using Kind = Parameter::Kind;
using testing::Pair;
using namespace std::string_literals;

std::vector<Stage> lower_mix(const Arguments& /*arguments*/, const std::vector<Format>& inputs) {
    if (inputs[0] != inputs[1]) throw UsageError("the shapes differ");
    return {{.output = inputs[0]}};
}

std::vector<Stage> lower_gray(const Arguments& /*arguments*/, const std::vector<Format>& inputs) {
    return {{.output = inputs[0]}, {.output = inputs[0].with_channels(1)}};
}

const std::vector<Parameter> parameters{
    {.name = "size", .kind = Kind::integer, .default_value = 0.0, .minimum = 0, .maximum = 31, .odd = true},
    {.name = "sigma", .kind = Kind::number, .default_value = 1.0},
    {.name = "level", .kind = Kind::level, .default_value = "50%"s},
    {.name = "flip", .kind = Kind::boolean, .default_value = false},
    {.name = "border", .kind = Kind::choice, .default_value = "wrap"s, .choices = {"reflect", "wrap", "3"}},
    {.name = "kernel", .kind = Kind::matrix, .default_value = "one"s, .maximum = 3, .presets = {{"one", {1, 1, {1}}}}},
    {.name = "label", .kind = Kind::text, .default_value = ""s},
};

const Catalogue catalogue({
    {.name = "filter", .parameters = parameters, .lower = lower_gray},
    {.name = "gray", .lower = lower_gray},
    {.name = "cut", .parameters = {{.name = "at", .initial = 3.0}}, .lower = lower_gray},
    {.name = "mix", .ports = {"A", "B", "mask"}, .optional_ports = 1, .lower = lower_mix},
});

const Format rgb{8, 4, 3};

std::string refusal_of(const std::string& name, const Value& value) {
    return failure_of<UsageError>([&] { return Arguments(parameters, {{name, value}}); });
}

std::string chain_refusal(const std::string& chain) {
    return failure_of<UsageError>([&] { check(parse_chain(chain, catalogue), catalogue); });
}

std::string file_refusal(const std::string& text) {
    return failure_of<UsageError>([&] { check(parse_pipeline(text, "p.json"), catalogue); });
}

std::vector<std::string> sound_ids(const Analysis& analysis) {
    std::vector<std::string> ids(analysis.nodes.size());
    std::ranges::transform(analysis.nodes, ids.begin(), [](const SoundNode& sound) { return sound.node->id; });
    return ids;
}

TEST(Parameters, TakeLengthsAndRowsOfNumbers) {
    const std::vector<Parameter> declared{
        {.name = "margin", .kind = Kind::length, .default_value = "2%"s, .minimum = 0},
        {.name = "mean", .kind = Kind::numbers, .default_value = 0.5, .minimum = 0}};
    EXPECT_EQ(Arguments(declared, {}).length("margin", 300), 6);
    EXPECT_EQ(Arguments(declared, {{"margin", "7"s}}).length("margin", 300), 7);
    EXPECT_EQ(Arguments(declared, {}).numbers("mean"), std::vector{0.5});
    for (const Value& given : {Value("0.25, 1/2,3"s), Value("0.25 0.5 3"s), Value(Matrix{1, 3, {0.25, 0.5, 3}})})
        EXPECT_EQ(Arguments(declared, {{"mean", given}}).numbers("mean"), (std::vector{0.25, 0.5, 3.0}));
    for (const char* given : {"", "1,,2", "1;2", "1,-2", "red"})
        EXPECT_THAT(failure_of<UsageError>([&] { return Arguments(declared, {{"mean", std::string(given)}}); }),
                    HasSubstr("parameter 'mean'"));
}

TEST(Parameters, TakeTextForEveryKind) {
    const Arguments arguments(parameters, {{"size", " +5.0"s},
                                           {"sigma", "1/4"s},
                                           {"level", "25 %"s},
                                           {"flip", "Yes"s},
                                           {"border", "REFLECT"s},
                                           {"kernel", "1, 2; 3, 4e0;"s}});
    EXPECT_EQ(arguments.integer("size"), 5);
    EXPECT_EQ(arguments.number("sigma"), 0.25);
    EXPECT_EQ(arguments.level("level", PixelType::u8), 63.75);
    EXPECT_EQ(arguments.level("level", PixelType::f32), 0.25);
    EXPECT_TRUE(arguments.boolean("flip"));
    EXPECT_EQ(arguments.text("border"), "reflect");
    EXPECT_EQ(arguments.matrix("kernel"), (Matrix{2, 2, {1, 2, 3, 4}}));
}

TEST(Parameters, FillInDefaultsAndKeepPlainLevels) {
    const Arguments arguments(parameters, {{"level", 100.0}, {"border", 3.0}, {"size", 0.0}});
    EXPECT_EQ(arguments.level("level", PixelType::u16), 100);
    EXPECT_EQ(arguments.text("border"), "3");
    EXPECT_EQ(arguments.matrix("kernel"), (Matrix{1, 1, {1}}));
}

TEST(Parameters, RefusalsNameTheParameterAndTheCause) {
    EXPECT_EQ(refusal_of("size", 33.0), "parameter 'size': 33 is out of range; it must be from 0 to 31");
    EXPECT_THAT(refusal_of("size", 4.0), HasSubstr("must be odd"));
    EXPECT_THAT(refusal_of("size", 2.5), HasSubstr("not a whole number"));
    EXPECT_THAT(refusal_of("sigma", "1,5"s), HasSubstr("with a point"));
    for (const std::string text : {"nan", "inf", "1/0", "", "5px", "+-1", "0x10", "1e999"}) {
        EXPECT_THAT(refusal_of("sigma", text), HasSubstr("is not a number")) << text;
    }
    EXPECT_THAT(refusal_of("sigma", true), HasSubstr("is not a number"));
    EXPECT_THAT(refusal_of("flip", "maybe"s), HasSubstr("neither true nor false"));
    EXPECT_THAT(refusal_of("border", "warp"s), HasSubstr("did you mean 'wrap'"));
    EXPECT_THAT(refusal_of("border", "mirror"s), HasSubstr("use one of: reflect, wrap, 3"));
    EXPECT_THAT(refusal_of("kernel", "1,2;3"s), HasSubstr("row 2 of the matrix has 1 cells"));
    EXPECT_THAT(refusal_of("kernel", "1,2,3,4"s), HasSubstr("the matrix is 1x4"));
    EXPECT_THAT(refusal_of("kernel", "1e300"s), HasSubstr("beyond"));
    EXPECT_THAT(refusal_of("sigam", 1.0), HasSubstr("did you mean 'sigma'"));
}

TEST(Parameters, MatricesPasteFromSpreadsheets) {
    const Matrix expected{2, 2, {1, -0.5, 3, 4}};
    EXPECT_EQ(parse_matrix("1\t-0.5\r\n3\t4\r\n"), expected);
    EXPECT_EQ(parse_matrix(" 1  -1/2\n3 4"), expected);
    EXPECT_EQ(to_text(expected), "1,-0.5;3,4");
    EXPECT_THAT(failure_of([] { parse_matrix("0,5\t0,5"); }), HasSubstr("with a point"));
}

TEST(Chain, NamesNodesAfterTheirOperationsAndAddsInputs) {
    const Pipeline expected{{{"in", "input"},
                             {"filter", "filter", {"in"}, {{"size", 5.0}, {"label", "a | b"s}}, "cuda:1"},
                             {"filter2", "filter", {"filter"}, {{"kernel", "one"s}, {"level", "25%"s}}},
                             {"in2", "input"},
                             {"mix", "mix", {"filter2", "in2"}},
                             {"out", "output", {"mix"}}}};
    EXPECT_EQ(parse_chain(" filter size = 5 label='a | b' device=cuda:1|filter kernel=one level=25%\n| mix", catalogue),
              expected);
}

TEST(Chain, RefusalsSayWhatToDo) {
    EXPECT_EQ(chain_refusal("fliter"), "unknown operation 'fliter'; did you mean 'filter'?");
    EXPECT_THAT(chain_refusal("gray | filter | filter size=4"), HasSubstr("node 'filter2': parameter 'size'"));
    EXPECT_THAT(chain_refusal("gray filter"), HasSubstr("put a | between"));
    EXPECT_THAT(chain_refusal("filter kernel=1, 2"), HasSubstr("needs quotation marks"));
    EXPECT_THAT(chain_refusal("filter size=3 size=5"), HasSubstr("given twice"));
    EXPECT_THAT(chain_refusal("filter label='open"), HasSubstr("not closed"));
    EXPECT_THAT(chain_refusal("gray device=tpu"), HasSubstr("tpu"));
    EXPECT_THAT(chain_refusal("gray | output"), HasSubstr("leave 'output' out"));
    EXPECT_EQ(chain_refusal("cut"), "node 'cut': parameter 'at' must be given, such as at=3");
    for (const char* chain : {"", "gray |", "| gray", "gray || gray"}) {
        EXPECT_THAT(chain_refusal(chain), HasSubstr("lacks an operation")) << chain;
    }
}

TEST(Chain, SettingsOverrideAndPlace) {
    Pipeline pipeline{{{"a.b", "filter", {}, {{"size", 3.0}}}}};
    for (const char* setting : {"a.b.size=7", "a.b.label=x.y=z", "a.b.device=opencl"}) {
        apply_setting(pipeline, setting, catalogue);
    }
    EXPECT_EQ(pipeline.nodes[0], (Node{"a.b", "filter", {}, {{"size", 7.0}, {"label", "x.y=z"s}}, "opencl"}));
    EXPECT_THAT(failure_of([&] { apply_setting(pipeline, "size=1.5", catalogue); }), HasSubstr("NODE.PARAM=VALUE"));
    EXPECT_THAT(failure_of([&] { apply_setting(pipeline, "a.c.size=1", catalogue); }), HasSubstr("mean 'a.b'"));
}

TEST(Chain, RandomChainsGiveTheirValuesBackWhateverTheSpacing) {
    std::mt19937 random(1);
    const auto gap = [&] { return std::string(random() % 3, " \t\n"[random() % 3]); };
    for (int round = 0; round < 300; ++round) {
        std::vector<Values> expected(1 + random() % 5);
        std::string chain;
        for (Values& values : expected) {
            const double number = std::uniform_real_distribution(-100.0, 100.0)(random);
            values = {{"sigma", number}, {"flip", random() % 2 == 0}, {"kernel", Matrix{1, 2, {number / 7, 1e-20}}}};
            chain += (chain.empty() ? "" : gap() + "|") + gap() + "filter";
            for (const auto& [name, value] : values) {
                const std::string quote(random() % 2, '"');
                chain += fmt::format(" {}{}={}{}{}{}", name, gap(), gap(), quote, to_text(value), quote);
            }
        }
        const Pipeline pipeline = parse_chain(chain, catalogue);
        ASSERT_EQ(pipeline.nodes.size(), expected.size() + 2) << chain;
        for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_EQ(pipeline.nodes[i + 1].params, expected[i]) << chain;
    }
}

TEST(Chain, DamagedChainsAreRefusedOrSound) {
    std::mt19937 random(2);
    int accepted = 0;
    for (int round = 0; round < 3000; ++round) {
        const std::string chain = damaged("gray | filter size=5 level=25% kernel='1,2;3,4' device=cuda:0 | mix",
                                          {"|", "=", "'", " ", "-", "1e99", "%", "\xff", "gray", ";"}, random);
        Pipeline pipeline;
        if (!failure_of<UsageError>([&] { pipeline = parse_chain(chain, catalogue); }).empty()) continue;
        ++accepted;
        ASSERT_EQ(failure_of([&] { check(pipeline, catalogue); }), "") << chain;
    }
    EXPECT_GT(accepted, 100);
}

const std::string clean_file = R"({"version": 1, "nodes": [
  {"id": "in", "op": "input"},
  {"id": "f", "op": "filter", "inputs": ["in"], "params": {"size": 5, "kernel": [[1, 2]]}, "position": [3, 4.5]},
  {"id": "out", "op": "output", "inputs": ["f"], "device": "cpu"}]})";

std::string file_with(const std::string& from, const std::string& to) {
    return std::string(clean_file).replace(clean_file.find(from), from.size(), to);
}

TEST(PipelineFile, OpensAsPeopleSaveIt) {
    const Pipeline clean = parse_pipeline(clean_file, "");
    EXPECT_EQ(clean.nodes[1],
              (Node{"f", "filter", {"in"}, {{"size", 5.0}, {"kernel", Matrix{1, 2, {1, 2}}}}, "", {{3, 4.5}}}));
    for (const std::string& text :
         {"\xef\xbb\xbf" + clean_file, file_with("\n", "\r\n"), file_with("\n", " // a note\n"),
          file_with(R"(["in"])", R"("in")"), file_with(R"("version": 1,)", R"("author": "me",)"),
          file_with(R"("input")", R"("input", "device": null)"), file_with(": 1,", R"(: "1",)")}) {
        EXPECT_EQ(parse_pipeline(text, ""), clean) << text;
    }
}

TEST(PipelineFile, RefusalsNameThePlaceAndTheCause) {
    EXPECT_THAT(file_refusal(file_with(R"("size": 5,)", R"("size": 5)")),
                HasSubstr("p.json: not valid JSON: parse error at line 3"));
    EXPECT_THAT(file_refusal(file_with(": 1,", ": 2,")), HasSubstr("version 2 is from a newer pixelbench"));
    EXPECT_THAT(file_refusal(file_with("params", "param")),
                HasSubstr("node 'f': unknown key 'param'; did you mean 'params'"));
    EXPECT_THAT(file_refusal(file_with("kernel", "size")), HasSubstr("'size' is given twice"));
    EXPECT_THAT(file_refusal(file_with("[[1, 2]]", "[[1, 2], [3]]")), HasSubstr("rows of equal length"));
    EXPECT_THAT(file_refusal(file_with(R"("id": "f", )", "")), HasSubstr("node number 2: it has no 'id'"));
    EXPECT_THAT(file_refusal(file_with(": 5", ": null")), HasSubstr("parameter 'size' must be"));
    EXPECT_THAT(file_refusal(R"({"runs": []})"), HasSubstr("this is a Result"));
    EXPECT_THAT(file_refusal(" \n"), HasSubstr("empty"));
    EXPECT_THAT(file_refusal("\xff\xfe{\0}\0"s), HasSubstr("UTF-8"));
    EXPECT_THAT(file_refusal(std::string(100'000, '[')), HasSubstr("nested"));
}

TEST(PipelineFile, RandomPipelinesSurviveSaving) {
    std::mt19937 random(3);
    const auto word = [&] {
        const std::vector<std::string> words{"a", "two words", "\"quoted\"\n", "<b>", "画像", "\\", "1,2"};
        return words[random() % words.size()];
    };
    const auto number = [&] {
        return std::ldexp(static_cast<double>(random()) - 2e9, static_cast<int>(random() % 120) - 60);
    };
    for (int round = 0; round < 300; ++round) {
        Pipeline pipeline{.nodes = std::vector<Node>(random() % 5), .description = word()};
        for (Node& node : pipeline.nodes) {
            const std::vector<Value> values{true, number(), word(), Matrix{2, 1, {number(), 3}}};
            node = {word(), word(), std::vector(random() % 3, random() % 2 == 0 ? word() : "")};
            for (std::size_t i = random() % 4; i > 0; --i) node.params[word()] = values[random() % values.size()];
            if (random() % 2 == 0) node.position = {number(), number()};
            if (random() % 2 == 0) node.device = word();
            node.bypass = random() % 2 == 0;
        }
        ASSERT_EQ(parse_pipeline(pipeline_text(pipeline), ""), pipeline) << pipeline_text(pipeline);
    }
}

TEST(PipelineFile, DamagedFilesAreRefusedOrSurviveSaving) {
    std::mt19937 random(4);
    int accepted = 0;
    for (int round = 0; round < 3000; ++round) {
        const std::string text =
            damaged(clean_file, {"null", "[]", "{}", "\"\"", "-1", "1e999", "true", "\xff"}, random);
        Pipeline pipeline;
        if (!failure_of<UsageError>([&] { pipeline = parse_pipeline(text, ""); }).empty()) continue;
        ++accepted;
        ASSERT_EQ(parse_pipeline(pipeline_text(pipeline), ""), pipeline) << text;
        const Analysis analysis = analyse(pipeline, catalogue, {{"in", rgb}});
        ASSERT_TRUE(analysis.nodes.size() == pipeline.nodes.size() || !analysis.errors.empty()) << text;
    }
    EXPECT_GT(accepted, 100);
}

TEST(Check, NamesTheNodeAtFault) {
    EXPECT_EQ(file_refusal(clean_file), "");
    EXPECT_THAT(file_refusal(file_with(R"(["in"])", R"(["inn"])")), HasSubstr("unknown node 'inn'; did you mean 'in'"));
    EXPECT_EQ(file_refusal(file_with(R"(["in"])", "[]")), "node 'f': its input 'image' is not connected");
    EXPECT_THAT(file_refusal(file_with(R"(["in"])", R"(["in", "in"])")), HasSubstr("node 'f': too many inputs"));
    EXPECT_EQ(file_refusal(file_with(R"(["in"])", R"(["f"])")), "node 'f': it lies on a cycle through 'f'");
    EXPECT_EQ(file_refusal(file_with(R"("out")", R"("f")")), "node 'f': more than one node has this id");
    EXPECT_THAT(file_refusal(file_with("cpu", "cdua")), HasSubstr("node 'out'"));
    EXPECT_EQ(file_refusal(file_with(R"("output")", R"("gray")")), "the pipeline has no output node");
}

TEST(Analysis, OrdersNodesAndDerivesFormats) {
    const Pipeline pipeline{{{"out", "output", {"mix"}},
                             {"mix", "mix", {"gray", "skip", ""}},
                             {.id = "skip", .op = "mix", .inputs = {"gray", "absent"}, .bypass = true},
                             {"gray", "gray", {"in"}},
                             {"in", "input"}}};
    const Analysis analysis = analyse(pipeline, catalogue, {{"in", rgb}});
    EXPECT_THAT(analysis.errors, IsEmpty());
    ASSERT_THAT(sound_ids(analysis), ElementsAre("in", "gray", "skip", "mix", "out"));
    EXPECT_EQ(analysis.nodes[1].stages.size(), 2U);
    EXPECT_TRUE(analysis.nodes[2].stages.empty());
    EXPECT_THAT(analysis.nodes[2].inputs, ElementsAre(1));
    EXPECT_THAT(analysis.nodes[3].inputs, ElementsAre(1, 2));
    EXPECT_EQ(analysis.nodes[4].format, rgb.with_channels(1));
}

TEST(Analysis, AFaultLeavesTheRestWorking) {
    const Pipeline pipeline{{{"in", "input"},
                             {"gray", "gray", {"in"}},
                             {"mix", "mix", {"in", "gray"}},
                             {"after", "gray", {"mix"}},
                             {"unfed", "input"},
                             {"cached", "no such operation", {"fine"}},
                             {"fine", "gray", {"cached"}}}};
    const Analysis analysis = analyse(pipeline, catalogue, {{"in", rgb}, {"cached", rgb}});
    EXPECT_THAT(analysis.errors, ElementsAre(Pair("mix", "the shapes differ"), Pair("unfed", "it has no image")));
    EXPECT_THAT(sound_ids(analysis), ElementsAre("in", "gray", "cached", "fine"));
}

TEST(Analysis, BlamesExactlyTheNodesOnCycles) {
    std::mt19937 random(5);
    for (int round = 0; round < 500; ++round) {
        const auto any_node = [&] { return random() % 2 == 0 ? "in" : std::to_string(random() % 8); };
        Pipeline pipeline{{{"in", "input"}}};
        for (int i = 0; i < 8; ++i) pipeline.nodes.push_back({std::to_string(i), "mix", {any_node(), any_node()}});
        const Analysis analysis = analyse(pipeline, catalogue, {{"in", rgb}});
        const std::vector<std::string> sound = sound_ids(analysis);
        for (const Node& node : pipeline.nodes) {
            const auto fed_back = [&](const std::string& input) { return reaches(pipeline, node.id, input); };
            const auto feeds_it = [&](const auto& error) { return reaches(pipeline, error.first, node.id); };
            ASSERT_EQ(analysis.errors.contains(node.id), std::ranges::any_of(node.inputs, fed_back));
            ASSERT_EQ(std::ranges::count(sound, node.id) == 0, std::ranges::any_of(analysis.errors, feeds_it));
        }
    }
}

TEST(Analysis, TakesTheLongestChainBackwardsAndRefusesMore) {
    std::string chain = "gray";
    for (std::size_t count = 3; count < max_nodes; ++count) chain += "|gray";
    Pipeline pipeline = parse_pipeline(pipeline_text(parse_chain(chain, catalogue)), "");
    std::ranges::reverse(pipeline.nodes);
    EXPECT_EQ(analyse(pipeline, catalogue, {{"in", rgb}}).nodes.size(), max_nodes);
    EXPECT_TRUE(reaches(pipeline, "in", "out"));
    EXPECT_FALSE(reaches(pipeline, "out", "gray9998"));
    EXPECT_EQ(pipeline.unused_id("gray"), "gray9999");
    EXPECT_THAT(chain_refusal(chain + "|gray"), HasSubstr("limit of 10000"));
    pipeline.nodes.push_back({"more", "input"});
    EXPECT_THAT(file_refusal(pipeline_text(pipeline)), HasSubstr("limit of 10000"));
}

}  // namespace
}  // namespace pixelbench
