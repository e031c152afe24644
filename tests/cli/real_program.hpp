#pragma once

#include <QProcess>

#include "app/library/sources.hpp"
#include "tests/core/support.hpp"

namespace pixelbench::app {

struct Ending {
    int status = -1;
    std::string out;
    std::string err;
};

/// Runs the real program, without a display, in a folder that holds colors.png: a red, a green and a blue pixel.
class CommandLine : public testing::Test {
protected:
    CommandLine() {
        const Image colors({3, 1, 3});
        for (int at = 0; at < 9; ++at) colors.set(at / 3, 0, at % 3, at % 4 == 0 ? 255 : 0);
        library::save_image(scratch / "colors.png", colors);
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
    }

    /// Double quotation marks group words.
    void start(QProcess& process, const std::string& arguments) {
        process.setWorkingDirectory(QString::fromStdString(scratch / ""));
        process.setProcessEnvironment(environment);
        const std::filesystem::path program =
            std::filesystem::read_symlink("/proc/self/exe").replace_filename("pixelbench");
        process.start(program.c_str(), QProcess::splitCommand(QString::fromStdString(arguments)));
    }

    Ending pixelbench(const std::string& arguments) {
        QProcess process;
        start(process, arguments);
        EXPECT_TRUE(process.waitForFinished(300'000)) << arguments;
        EXPECT_EQ(process.exitStatus(), QProcess::NormalExit) << arguments;
        return {process.exitCode(), process.readAllStandardOutput().toStdString(),
                process.readAllStandardError().toStdString()};
    }

    std::string output_of(const std::string& arguments) {
        const Ending ending = pixelbench(arguments);
        EXPECT_EQ(ending.status, 0) << arguments << "\n" << ending.err;
        return ending.out;
    }

    void expect_refusal(int status, const std::string& arguments, const std::string& message) {
        const std::set<std::string> before = scratch.names();
        const Ending ending = pixelbench(arguments);
        EXPECT_EQ(ending.status, status) << arguments;
        EXPECT_THAT(ending.err, HasSubstr(message)) << arguments;
        EXPECT_EQ(ending.out, "") << arguments;
        EXPECT_EQ(scratch.names(), before) << arguments;
    }

    std::vector<double> samples_in(const std::string& name) {
        return samples_of(library::load_source(scratch / name).image);
    }

    Scratch scratch;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
};

}  // namespace pixelbench::app
