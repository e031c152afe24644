#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/image/image.hpp"
#include "core/platform/storage.hpp"

namespace pixelbench {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A folder that goes away with the test.
class Scratch {
public:
    Scratch() : path_(mkdtemp((testing::TempDir() + "pixelbench-XXXXXX").data())) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    std::string operator/(const std::string& name) const { return path_ / name; }

    std::string write(const std::string& name, std::string_view bytes) const {
        write_file(path_ / name, bytes);
        return path_ / name;
    }

    [[nodiscard]] std::string read(const std::string& name) const { return read_file(path_ / name, 1U << 30U); }

    [[nodiscard]] std::set<std::string> names() const {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(path_)) names.insert(entry.path().filename());
        return names;
    }

private:
    std::filesystem::path path_;
};

/// The message of the `Kind` that `work` throws; empty if it throws nothing.
template <class Kind = Error, class Work>
std::string failure_of(Work work) {
    try {
        work();
    } catch (const Kind& error) {
        return error.what();
    }
    return {};
}

inline std::vector<double> samples_of(const Image& image) {
    std::vector<double> samples;
    const Format& format = image.format();
    for (int y = 0; y < format.height; ++y) {
        for (int at = 0; at < format.width * format.channels; ++at) {
            samples.push_back(image.at(at / format.channels, y, at % format.channels));
        }
    }
    return samples;
}

/// `text` after a few slips: a stretch lost, repeated, or replaced by one of `words`.
inline std::string damaged(std::string text, const std::vector<std::string>& words, std::mt19937& random) {
    for (std::size_t slips = 1 + random() % 3; slips > 0; --slips) {
        const std::size_t at = random() % (text.size() + 1);
        const std::size_t length = random() % 6;
        switch (random() % 3) {
            case 0: text.erase(at, length); break;
            case 1: text.insert(at, text.substr(at, length)); break;
            default: text.replace(at, length, words[random() % words.size()]); break;
        }
    }
    return text;
}

}  // namespace pixelbench
