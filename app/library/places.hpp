#pragma once

#include <map>
#include <string>
#include <string_view>

// A place is a path from the root in which no folder is a link, so that one folder has one name. A folder's ends in
// '/'.

namespace pixelbench::library {

/// Also of a folder that is yet to be made, wherever its `..` will then lead.
std::string place_of_folder(const std::string& path);

/// Up to and with the last '/', and what follows.
std::string_view folder_part(std::string_view path);
std::string_view name_part(std::string_view path);

/// Follows the links in folders' paths, once for each folder: a batch has many files in few of them.
class Places {
public:
    /// Of the folder that holds the file.
    const std::string& folder_of(std::string_view file);
    /// A link to a file keeps its own name.
    std::string of(std::string_view file) { return folder_of(file) + std::string(name_part(file)); }

private:
    std::map<std::string, std::string, std::less<>> folders_;
};

}  // namespace pixelbench::library
