#include "core/result/result_file.hpp"

#include <fmt/core.h>

#include <cmath>
#include <concepts>
#include <limits>
#include <type_traits>

#include "core/error.hpp"
#include "core/graph/pipeline_file.hpp"
#include "core/json.hpp"
#include "core/platform/storage.hpp"
#include "core/result/result_keys.hpp"

namespace pixelbench {
namespace {

using Properties = decltype(DeviceInfo::properties);

struct Writer {
    Json object = Json::object();

    void needed(const char* key, const auto& value) { object[key] = write(value); }
    void further(const char* key, const auto& value) { needed(key, value); }
    void if_any(const char* key, const auto& value) {
        if (value) needed(key, value);
    }
    template <class Item>
    void if_any(const char* key, const std::vector<Item>& items) {
        if (!items.empty()) needed(key, items);
    }

    static Json write(const Pipeline& pipeline) { return pipeline_to_json(pipeline); }

    static Json write(const Properties& properties) {
        Json json = Json::object();
        for (const auto& [label, value] : properties) json[label] = value;
        return json;
    }

    template <class Item>
    static Json write(const std::vector<Item>& items) {
        Json json = Json::array();
        for (const Item& item : items) json.push_back(write(item));
        return json;
    }

    template <class Item>
    static Json write(const std::optional<Item>& item) {
        return item ? write(*item) : Json();
    }

    template <class Item>
    static Json write(const Item& item) {
        if constexpr (std::is_enum_v<Item>) {
            return name_of(item);
        } else if constexpr (std::is_aggregate_v<Item>) {
            Writer keys;
            list_keys(keys, item);
            return std::move(keys.object);
        } else {
            return item;
        }
    }
};

/// A fault, and the way to it from the value being read, as ".steps[2].compute_ms".
struct Misread : Error {
    using Error::Error;
    std::string path;
};

void expect(bool holds, const char* complaint) {
    if (!holds) throw Misread(complaint);
}

void judge(const auto& /*record*/) {}

void judge(const InputInfo& input) {
    check_size(input.format.width, input.format.height);
    expect(input.format.channels >= 1 && input.format.channels <= 4, "must have 1 to 4 channels");
}

void judge(const TimeBudget& budget) {
    expect(budget.items_per_s > 0 || budget.latency_ms > 0, "must have a rate or a latency above 0");
}

void judge(const Run& run) {
    expect(!run.sustained || run.latency_ms, "is sustained, and lacks the key 'latency_ms'");
    for (const Span& span : run.spans) {
        expect(span.step >= -1 && span.step < std::ssize(run.steps), "has a span whose step does not exist");
    }
}

struct Reader {
    const Json& object;

    void needed(const char* key, auto& value) const {
        const auto member = object.find(key);
        if (member == object.end()) throw Misread(fmt::format("lacks the key '{}'", key));
        read_within(".{}", key, *member, value);
    }

    void further(const char* key, auto& value) const {
        if (find_member(object, key) != nullptr) needed(key, value);
    }

    void if_any(const char* key, auto& value) const { further(key, value); }

    static void read_within(const char* pattern, const auto& place, const Json& json, auto& value) {
        try {
            try {
                read(json, value);
            } catch (const UsageError& error) {
                throw Misread(fmt::format("is wrong: {}", error.what()));
            }
        } catch (Misread& misread) {
            misread.path.insert(0, fmt::format(fmt::runtime(pattern), place));
            throw;
        }
    }

    static std::string text_of(const Json& json) {
        expect(json.is_string(), "must be text");
        return json.get<std::string>();
    }

    static void read(const Json& json, std::string& text) { text = text_of(json); }
    static void read(const Json& json, PixelType& type) { type = parse_pixel_type(text_of(json)); }
    static void read(const Json& json, Schedule& schedule) { schedule = parse_schedule(text_of(json)); }
    static void read(const Json& json, Transfer& transfer) { transfer = parse_transfer(text_of(json)); }
    static void read(const Json& json, Phase& phase) { phase = parse_phase(text_of(json)); }
    static void read(const Json& json, Activity& activity) { activity = parse_activity(text_of(json)); }
    static void read(const Json& json, End& end) { end = parse_end(text_of(json)); }

    static void read(const Json& json, Pipeline& pipeline) {
        if (!json.empty()) pipeline = pipeline_from_json(json);
    }

    static void read(const Json& json, bool& flag) {
        expect(json.is_boolean(), "must be true or false");
        flag = json.get<bool>();
    }

    static void read(const Json& json, double& number) {
        expect(json.is_number(), "must be a number");
        number = json.get<double>();
        expect(std::abs(number) < 1e19, "is out of range");
    }

    template <std::integral Integer>
    static void read(const Json& json, Integer& integer) {
        double number = 0;
        read(json, number);
        expect(number == std::floor(number), "must be a whole number");
        using Limits = std::numeric_limits<Integer>;
        expect(number >= static_cast<double>(Limits::min()) && number <= static_cast<double>(Limits::max()),
               "is out of range");
        integer = json.get<Integer>();
    }

    static void read(const Json& json, Properties& properties) {
        expect(json.is_object(), "must be an object");
        for (const auto& [label, value] : json.items()) {
            read_within(".{}", label, value, properties.emplace_back(label, "").second);
        }
    }

    template <class Item>
    static void read(const Json& json, std::vector<Item>& items) {
        expect(json.is_array(), "must be a list");
        for (std::size_t index = 0; index < json.size(); ++index) {
            read_within("[{}]", index, json[index], items.emplace_back());
        }
    }

    template <class Item>
    static void read(const Json& json, std::optional<Item>& item) {
        if (!json.is_null()) read(json, item.emplace());
    }

    template <class Record>
        requires std::is_aggregate_v<Record>
    static void read(const Json& json, Record& record) {
        expect(json.is_object(), "must be an object");
        const Reader keys{json};
        list_keys(keys, record);
        judge(record);
    }
};

/// Goes through a Result, and gives all Stats the figures of their samples.
struct Mender {
    bool contradicted = false;

    void needed(const char* /*key*/, auto& value) { mend(value); }
    void further(const char* /*key*/, auto& value) { mend(value); }
    void if_any(const char* /*key*/, auto& value) { mend(value); }

    void mend(Stats& stats) {
        if (stats.samples.empty()) return;
        const double claimed = std::exchange(stats, summarise(stats.samples)).median;
        contradicted = contradicted || std::abs(claimed - stats.median) > 1e-6 * std::abs(stats.median);
    }

    template <class Item>
    void mend(std::vector<Item>& items) {
        for (Item& item : items) mend(item);
    }

    template <class Item>
    void mend(std::optional<Item>& item) {
        if (item) mend(*item);
    }

    template <class Item>
    void mend(Item& item) {
        if constexpr (std::is_aggregate_v<Item> && !std::same_as<Item, Pipeline>) list_keys(*this, item);
        if constexpr (std::same_as<Item, Run>) {
            if (item.sustained && item.sustained->item_ms.median > 0)
                item.items_per_s = 1000 / item.sustained->item_ms.median;
        }
    }
};

}  // namespace

bool holds_result(std::string_view json) {
    try {
        const Json document = parse_json(json);
        return document.contains("runs") || document.contains("machine");
    } catch (const UsageError&) {
        return false;
    }
}

Result parse_result(std::string_view json, const std::string& origin) {
    try {
        const Json document = parse_json(json);
        check_file_version(document);
        if (document.contains("nodes") && !document.contains("runs")) throw Error("this is a pipeline, not a Result");
        Result result;
        Reader::read(document, result);
        Mender mender;
        mender.mend(result);
        // They were drawn from the wrong figures.
        if (mender.contradicted) result.findings.clear();
        return result;
    } catch (const Misread& misread) {
        const std::string place = misread.path.empty() ? "the Result" : misread.path.substr(1);
        throw Error(fmt::format("{}: {} {}", origin, place, misread.what()));
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", origin, error.what()));
    }
}

Result read_result(const std::filesystem::path& path) {
    return parse_result(read_file(path, max_result_bytes), path.string());
}

std::string result_text(const Result& result) {
    Writer keys;
    keys.needed("version", file_version);
    list_keys(keys, result);
    return json_text(keys.object);
}

std::string devices_text(const std::vector<DeviceInfo>& devices) {
    return json_text(Writer::write(devices));
}

}  // namespace pixelbench
