#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

namespace pixelbench {

/// The work failed: an unreadable file, an absent device, a driver error. Exit status 1.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws Error with the system's words for why the last call failed.
inline void check_errno(bool has_worked) {
    if (!has_worked) throw Error(std::generic_category().message(errno));
}

/// The request itself is wrong: bad usage or an invalid pipeline. Exit status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

/// A pipeline is invalid at one node.
class NodeError : public UsageError {
public:
    NodeError(const std::string& node_id, const std::string& reason)
        : UsageError("node '" + node_id + "': " + reason), node(node_id), cause(reason) {}

    std::string node;
    std::string cause;
};

class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

}  // namespace pixelbench
