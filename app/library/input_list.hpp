#pragma once

#include <set>
#include <string>
#include <vector>

namespace pixelbench::library {

struct Input {
    /// As the user would name it.
    std::string source;
    /// See places.hpp. Noise has its source.
    std::string place;
    /// Where it lies within the folder that was given: empty, or ending in '/'.
    std::string subfolder;
};

struct InputList {
    /// Each once, and in an order that depends neither on the locale nor on how they were given, so that shards agree.
    std::vector<Input> inputs;
    /// The places of the folders that were read.
    std::set<std::string> folders;
    /// Those of the `output_folders` that lie in a tree that was read. They were not entered.
    std::vector<std::string> passed_over;
    /// What the user should be told.
    std::vector<std::string> notes;
};

/// The images among files, folders and noise. `output_folders` are places. A subfolder that cannot be read is listed
/// like a file, so that it fails like one. Throws Error if a folder that was given cannot be read.
InputList list_inputs(const std::vector<std::string>& given, bool recursive,
                      const std::set<std::string>& output_folders);

}  // namespace pixelbench::library
