#include "core/json.hpp"
#include "core/result/result_file.hpp"
#include "core/text.hpp"
#include "tests/cli/real_program.hpp"
#include "tests/core/constructed_result.hpp"
#include "tests/core/constructed_runs.hpp"

namespace pixelbench::app {
namespace {

using testing::AllOf;
using testing::StartsWith;

const std::string quickly = " --iterations 1 --warmup 0 --no-ceilings";
const std::string hostile = "=1+2 <b>x</b> *y* _z_ [a](http://b.c) `d` | @e #1 &amp; \"q\",\nr";

/// With that text wherever a user or a driver names something.
Result hostile_result() {
    Result result = constructed_result();
    result.pipeline.description = result.inputs[0].name = result.machine.devices[0].name = hostile;
    result.pipeline.nodes[1].id = result.pipeline.nodes[2].inputs[0] = result.runs[0].steps[0].nodes[0] = hostile;
    result.runs[0].warnings = {hostile};
    result.findings = {{"kind", hostile}};
    result.thumbnails = {{hostile, "\"><script>"}};
    result.command = "pixelbench ``` " + hostile;
    return result;
}

class Verdict : public CommandLine {
protected:
    std::string pdf_text(const std::string& name) {
        QProcess reader;
        reader.start("pdftotext", {"-layout", QString::fromStdString(scratch / name), "-"});
        EXPECT_TRUE(reader.waitForFinished());
        return reader.readAllStandardOutput().toStdString();
    }

    void save(const std::string& name, const Result& result) { scratch.write(name, result_text(result)); }
};

TEST_F(Verdict, ABenchmarkWritesEveryFormWithItsFindings) {
    const std::string printed =
        output_of("bench -p edges colors.png --device cpu -o r.json -o r.html -o r.pdf -o r.md -o r.csv" + quickly);
    const Result result = read_result(scratch / "r.json");
    for (const std::string_view line : split(result.findings.at(0).text, "\n"))
        EXPECT_THAT(printed, HasSubstr(std::string(line)));
    ASSERT_EQ(result.thumbnails.size(), 2U);
    EXPECT_THAT(scratch.read("r.html"),
                AllOf(HasSubstr("Before: in"), HasSubstr("After: out"), HasSubstr("Nodes and devices")));
    for (const std::string& text : {scratch.read("r.html"), scratch.read("r.md"), pdf_text("r.pdf")}) {
        for (const char* part : {"Is the GPU worth it?", "Host to host: open, as no GPU", "Findings", "Pipeline",
                                 "Hardware", "Method", "pixelbench bench -p edges"}) {
            EXPECT_THAT(text, HasSubstr(part));
        }
    }
    output_of("bench -p edges colors.png --device cpu -o r.json --no-thumbnails" + quickly);
    EXPECT_THAT(read_result(scratch / "r.json").thumbnails, IsEmpty());
}

TEST_F(Verdict, NamesStayTextInEveryForm) {
    save("r.json", hostile_result());
    output_of("report r.json -o r.html -o r.pdf -o r.md -o r.csv");
    EXPECT_THAT(scratch.read("r.html"),
                AllOf(Not(HasSubstr("<b>")), Not(HasSubstr("<script")), HasSubstr("&lt;b&gt;x")));
    EXPECT_THAT(pdf_text("r.pdf"), HasSubstr("=1+2 <b>x</b> *y* _z_"));
    EXPECT_THAT(scratch.read("r.csv"),
                HasSubstr("\n\"'=1+2 <b>x</b> *y* _z_ [a](http://b.c) `d` | @e #1 &amp; \"\"q\"\",\nr\","));
    EXPECT_THAT(scratch.read("r.csv"), AllOf(Not(HasSubstr(",=")), Not(HasSubstr("\"=")), Not(HasSubstr("\n="))));
    EXPECT_THAT(
        scratch.read("r.md"),
        AllOf(HasSubstr(
                  R"(| \=1+2 &lt;b&gt;x&lt;/b&gt; \*y\* \_z\_ \[a\](http\://b.c) \`d\` \| \@e \#1 &amp;amp; "q", r |)"),
              HasSubstr("````sh\npixelbench ``` ")));
}

TEST_F(Verdict, TheTableHasARowForEachMeasurement) {
    save("r.json", constructed_result());
    output_of("report r.json -o r.csv");
    const QStringList rows = QString::fromStdString(scratch.read("r.csv")).split('\n', Qt::SkipEmptyParts);
    for (const QString& row : rows) EXPECT_EQ(row.count(','), rows[0].count(',')) << row.toStdString();
    EXPECT_TRUE(rows.contains(
        "photo.jpg,,,,cuda:0,resident,pinned,true,gray,cuda:0,upload,ms,2,1,2.33333333,4,1.52752523,3,100000000"));
    EXPECT_TRUE(rows.filter("zerocopy").filter("upload").isEmpty());
    EXPECT_TRUE(rows.contains(",,,,cuda:0,,,,,,ceiling_copy,GB/s,3000,,,,,,"));
}

TEST_F(Verdict, ALongTableGoesOnOverNumberedPages) {
    Result result{.runs = {constructed_run("cpu", 1)}};
    for (int step = 0; step < 150; ++step) result.runs[0].steps.push_back({{"step" + std::to_string(step)}, "cpu"});
    save("r.json", result);
    output_of("report r.json -o r.pdf");
    const QString text = QString::fromStdString(pdf_text("r.pdf"));
    for (int step = 0; step < 150; ++step) EXPECT_EQ(text.count(QString("step%1 ").arg(step)), 1) << step;
    EXPECT_GE(text.count("compute ms"), 3);
    EXPECT_TRUE(text.simplified().endsWith(QString("Benchmark %1").arg(text.count('\f'))));
}

TEST_F(Verdict, ASweepPrintsAndSavesItsPoints) {
    EXPECT_THAT(
        output_of("sweep -p edges noise:40x30 --device cpu --over gaussian.size=3,9 -o s.json -o s.html -o s.csv" +
                  quickly),
        HasSubstr("Over gaussian.size"));
    EXPECT_EQ(Json::parse(scratch.read("s.json")).at("sweep").at("points").at(1).at("value"), 9);
    EXPECT_THAT(scratch.read("s.html"), HasSubstr("Time over gaussian.size"));
    EXPECT_THAT(scratch.read("s.csv"), HasSubstr("noise:40x30,gaussian.size,9,9,cpu,fused,,true,,,total,"));
    expect_refusal(2, "sweep -p edges colors.png --over gaussian.sise=3", "did you mean 'size'");
    save("c.json", constructed_sweep(30));
    EXPECT_THAT(output_of("report c.json"), AllOf(HasSubstr("none in this range"), HasSubstr("never")));
}

TEST_F(Verdict, CompareIsARegressionGate) {
    save("old.json", {.runs = {constructed_run("cpu", 10)}});
    save("new.json", {.inputs = {{"in", "other.png", {1, 1, 1}}}, .runs = {constructed_run("cpu", 12)}});
    EXPECT_THAT(
        output_of("compare old.json new.json"),
        AllOf(StartsWith("Whole runs: 1 slower"), HasSubstr("1.200  <0.001   slower"), HasSubstr("The inputs differ")));
    output_of("compare old.json new.json --fail-above 25");
    output_of("compare new.json old.json --fail-above 0");
    const Ending ending = pixelbench("compare old.json new.json --fail-above 15%");
    EXPECT_EQ(ending.status, 1);
    EXPECT_THAT(ending.err, HasSubstr("cpu · fused: the total has grown by 20.0%"));
    save("none.json", {});
    EXPECT_EQ(pixelbench("compare old.json none.json --fail-above 5").status, 1);
    expect_refusal(2, "compare old.json new.json --fail-above much", "--fail-above");
    expect_refusal(1, "compare old.json colors.png", "colors.png");
}

TEST_F(Verdict, AutoPicksItsModeBesideOthersThatAreListed) {
    const auto modes_of_auto = [&](const std::string& modes) {
        const std::string options = " --device auto --schedule fused --iterations 1 --no-ceilings --transfer " + modes;
        output_of("bench -p rgb2gray noise:64x48 -o r.json" + options);
        const Result result = read_result(scratch / "r.json");
        EXPECT_THAT(result.command, HasSubstr("--transfer " + modes));
        return result.runs.size();
    };
    EXPECT_EQ(modes_of_auto("pinned,pageable"), 2U);
    EXPECT_EQ(modes_of_auto("pinned,pageable,auto"), 1U);
}

TEST_F(Verdict, OneSmallFileLoadsNoDriver) {
    environment.insert("LD_DEBUG", "files");
    const auto loaded = [&](const std::string& options) {
        return pixelbench("run -p edges noise:640x480 -o a.png" + options).err;
    };
    EXPECT_THAT(loaded(""), AllOf(Not(HasSubstr("libcuda")), Not(HasSubstr("libpocl")), Not(HasSubstr("libnvidia"))));
    EXPECT_THAT(loaded(" --device opencl"), testing::AnyOf(HasSubstr("libpocl"), HasSubstr("libnvidia")));
}

}  // namespace
}  // namespace pixelbench::app
