#include "app/cli/command_line.hpp"

int main(int argc, char** argv) {
    return pixelbench::run_command_line(argc, argv);
}
