#include "core/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace pixelbench {
namespace {

/// Copying a value recurses, and an ordered object finds its keys by a linear search.
constexpr std::size_t max_depth = 32;
constexpr std::size_t max_keys = 256;

/// A first pass that builds nothing, for the faults that the library lets through.
class Inspector : public Json::json_sax_t {
public:
    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return enter(); }
    bool start_array(std::size_t /*size*/) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override {
        std::set<std::string>& keys = open_.back();
        if (!keys.insert(name).second) throw UsageError(fmt::format("the key {} is given twice", in_quotes(name)));
        if (keys.size() > max_keys) throw UsageError(fmt::format("an object has more than {} keys", max_keys));
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
        // The library's message opens with its own identifier, in brackets.
        const std::string_view message = error.what();
        throw UsageError(fmt::format("not valid JSON: {:.300}", message.substr(message.find("] ") + 2)));
    }

private:
    bool enter() {
        if (open_.size() == max_depth) throw UsageError(fmt::format("nested more than {} levels deep", max_depth));
        open_.emplace_back();
        return true;
    }

    bool leave() {
        open_.pop_back();
        return true;
    }

    std::vector<std::set<std::string>> open_;
};

std::string plain_text(const Json& value) {
    // A file's name need not be UTF-8.
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void append(std::string& text, const Json& value, const std::string& margin) {
    if (!value.is_structured() || value.empty()) {
        text += plain_text(value);
        return;
    }
    const bool one_line = value.is_array() && std::ranges::all_of(value, &Json::is_primitive);
    const std::string inner = margin + "  ";
    text += value.is_array() ? '[' : '{';
    for (auto member = value.begin(); member != value.end(); ++member) {
        if (member != value.begin()) text += one_line ? ", " : ",";
        if (!one_line) text += inner;
        if (value.is_object()) text += plain_text(member.key()) + ": ";
        append(text, *member, inner);
    }
    if (!one_line) text += margin;
    text += value.is_array() ? ']' : '}';
}

}  // namespace

Json parse_json(std::string_view text) {
    if (trim(text).empty()) throw UsageError("the file is empty");
    if (text.find('\0') != std::string_view::npos) throw UsageError("not UTF-8 text; save it as JSON in UTF-8");
    constexpr bool ignore_comments = true;
    Inspector inspector;
    Json::sax_parse(text, &inspector, Json::input_format_t::json, true, ignore_comments);
    return Json::parse(text, nullptr, true, ignore_comments);
}

std::string json_text(const Json& json) {
    std::string text;
    append(text, json, "\n");
    return text + '\n';
}

const Json* find_member(const Json& object, std::string_view key) {
    const auto member = object.find(key);
    return member == object.end() || member->is_null() ? nullptr : &*member;
}

void check_file_version(const Json& document) {
    if (!document.is_object()) throw UsageError("the file must hold one JSON object, in braces");
    const Json* version = find_member(document, "version");
    if (version == nullptr || *version == file_version || *version == std::to_string(file_version)) return;
    if (version->is_number() && *version > file_version) {
        throw UsageError(fmt::format("version {} is from a newer pixelbench; this one reads version {}",
                                     plain_text(*version), file_version));
    }
    throw UsageError(fmt::format("'version' must be the number {}, not {:.80}", file_version, plain_text(*version)));
}

}  // namespace pixelbench
