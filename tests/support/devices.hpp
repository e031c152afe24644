#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/execute/job.hpp"

namespace pixelbench {

/// Every operation on every back end, shared by all tests of a program.
Engine& test_engine();

/// Whether PIXELBENCH_REQUIRE lists it, as in "cuda,opencl,nvrtc".
bool is_required(const std::string& name);

/// Skips the test if there is no such device, or fails it if the device is required.
void require_device(const std::string& name);

/// A test that runs once for the CPU, for OpenCL and for CUDA, and is skipped where there is no such device.
class OnEachDevice : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override { require_device(GetParam()); }
    [[nodiscard]] static Device& device() { return test_engine().devices.at(GetParam()); }
};

#define ON_DEVICES(suite, ...) \
    INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values(__VA_ARGS__), [](const auto& named) { return named.param; })

/// Runs a pipeline with every buffer poisoned first, and returns copies of its outputs.
Images run_poisoned(const Pipeline& pipeline, const Images& sources, const Configuration& configuration);

/// The same format and the same samples.
testing::AssertionResult same_pixels(const Image& expected, const Image& actual);

/// Whether to try every combination rather than a covering few: set PIXELBENCH_THOROUGH where compiling is fast.
bool thorough();

}  // namespace pixelbench
