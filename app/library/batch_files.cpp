#include "app/library/batch_files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "app/library/sources.hpp"
#include "core/place/placement.hpp"
#include "core/place/whole_files.hpp"
#include "core/text.hpp"

namespace pixelbench::library {
namespace {

namespace fs = std::filesystem;

/// The same for every name of a file.
std::optional<std::pair<dev_t, ino_t>> identity_of(const std::string& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    return std::pair(status.st_dev, status.st_ino);
}

/// Follows the links in folders' paths, once for each folder: a batch has many files in few of them.
class RealFolders {
public:
    /// The path from the root. A link to a file keeps its own name.
    std::string place_of(const std::string& path) {
        const std::size_t name = path.rfind('/') + 1;
        const auto [entry, is_new] = real_.try_emplace(path.substr(0, name));
        if (is_new) {
            const fs::path folder = fs::absolute(name == 0 ? "." : entry->first);
            std::error_code closed;
            const fs::path real = fs::weakly_canonical(folder, closed);
            entry->second = (closed ? folder : real) / "";
        }
        return entry->second + path.substr(name);
    }

private:
    std::map<std::string, std::string> real_;
};

/// Hidden files are passed over in silence: macOS leaves a "._photo.jpg" beside every photo.
std::vector<std::string> images_in(const std::string& folder, std::vector<std::string>& notes) {
    std::vector<std::string> images;
    std::size_t folders = 0;
    std::size_t others = 0;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code unreadable;
        if (entry->path().filename().string().starts_with('.')) continue;
        if (entry->is_directory(unreadable)) {
            ++folders;
        } else if (has_image_ending(entry->path()) && !entry->is_other(unreadable)) {
            images.push_back(entry->path());
        } else {
            ++others;
        }
    }
    if (error) throw Error(fmt::format("cannot read the folder '{}': {}", folder, error.message()));
    if (folders > 0) notes.push_back(fmt::format("{}: folders within it are not entered ({})", folder, folders));
    if (others > 0) notes.push_back(fmt::format("{}: files with no image ending are left out ({})", folder, others));
    return images;
}

struct Input {
    std::string source;
    /// Its path from the root; empty for noise.
    std::string place;
    /// What its outputs are named after.
    std::string model;

    [[nodiscard]] std::string name() const { return place.substr(place.rfind('/') + 1); }
};

/// Each once, and in an order that depends neither on the locale nor on how they were given, so that shards agree.
std::vector<Input> inputs_of(const std::vector<std::string>& given, std::vector<std::string>& notes) {
    std::map<std::string, Input> sorted;
    RealFolders folders;
    for (const std::string& word : given) {
        if (word.empty()) throw UsageError("an INPUT is empty");
        for (const std::string& source : is_folder(word) ? images_in(word, notes) : std::vector{word}) {
            if (is_noise(source)) {
                sorted.try_emplace(source, Input{source});
                continue;
            }
            const std::string place = folders.place_of(source);
            Input input{source, place};
            input.model = input.name();
            sorted.try_emplace(place, std::move(input));
        }
    }
    std::vector<Input> inputs;
    inputs.reserve(sorted.size());
    for (auto& [key, input] : sorted) inputs.push_back(std::move(input));
    return inputs;
}

/// Puts into the models of inputs whose outputs would share a name what tells them apart: the folders, the ending.
/// None of them keeps the plain name, so that an output of an earlier run is never taken for that of a newcomer.
void tell_apart(const std::vector<Input*>& rivals) {
    const fs::path first = rivals.front()->place;
    fs::path common = first.parent_path();
    bool endings_differ = false;
    for (const Input* input : rivals) {
        const fs::path place = input->place;
        while (common.has_relative_path() && *place.lexically_relative(common).begin() == "..") {
            common = common.parent_path();
        }
        endings_differ = endings_differ || place.extension() != first.extension();
    }
    for (Input* input : rivals) {
        const fs::path place = input->place;
        const std::string ending = place.extension();
        std::string stem = place.lexically_relative(common).replace_extension();
        std::ranges::replace(stem, '/', '-');
        if (endings_differ && !ending.empty()) stem += '-' + ending.substr(1);
        input->model = stem + ending;
    }
}

/// Names are compared without regard to case, as memory cards and network drives compare them.
std::vector<BatchItem> items_for(std::vector<Input> inputs, const BatchFiles& files, bool several_outputs,
                                 std::vector<std::string>& notes) {
    const auto path_for = [&](const fs::path& model, const std::string& node) {
        const std::string& folder = files.folders.at(node);
        return folder + (folder.empty() || folder.ends_with('/') ? "" : "/") +
               output_name(model, node, several_outputs, files.format);
    };
    std::unordered_map<std::string, std::vector<Input*>> by_name;
    for (Input& input : inputs) {
        const std::string name = lower_case(path_for(input.model, files.folders.begin()->first));
        if (!input.place.empty()) by_name[name].push_back(&input);
    }
    for (const auto& [name, rivals] : by_name) {
        if (rivals.size() > 1) tell_apart(rivals);
    }

    std::vector<BatchItem> items(inputs.size());
    std::unordered_set<std::string> taken;
    std::size_t renamed = 0;
    std::string example;
    for (const bool plain_names : {true, false}) {
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            const Input& input = inputs[index];
            if ((input.model == input.name()) != plain_names) continue;
            items[index].input = input.source;
            for (const auto& [node, folder] : files.folders) {
                const std::string first = path_for(input.model, node);
                std::string path = first;
                for (int number = 2; !taken.insert(lower_case(path)).second; ++number) {
                    const fs::path named = first;
                    path = named.parent_path() /
                           fmt::format("{}-{}{}", named.stem().string(), number, named.extension().string());
                }
                items[index].outputs[node] = path;
                if (path == (plain_names ? first : path_for(input.name(), node))) continue;
                if (renamed++ == 0) example = fmt::format("'{}' for '{}'", path, input.source);
            }
        }
    }
    if (renamed > 0) {
        notes.push_back(fmt::format("outputs that would share a name get longer ones ({}), as {}", renamed, example));
    }
    return items;
}

}  // namespace

Shard parse_shard(const std::string& text) {
    const std::vector<std::string_view> parts = split(text, "/");
    const double index = parse_number(parts.front()).value_or(-1);
    const double count = parse_number(parts.back()).value_or(0);
    const bool whole = index == std::floor(index) && count == std::floor(count);
    if (parts.size() != 2 || !whole || index < 0 || index >= count || count > 1e9) {
        throw UsageError(fmt::format("--shard takes I/N with I from 0 to N-1, such as 0/4, not {}", in_quotes(text)));
    }
    return {static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

std::vector<std::string> list_batch(Batch& batch, const BatchFiles& files) {
    if (!files.format.empty()) check_image_ending("*" + ending_from(files.format));
    for (const auto& [node, folder] : files.folders) {
        if (!is_folder(folder)) continue;
        for (const std::string& input : files.inputs) {
            if (identity_of(input) != identity_of(folder)) continue;
            throw UsageError(fmt::format(
                "'{}' is an input, so its images would be overwritten, or the outputs taken for inputs by the next "
                "run; choose another folder",
                folder));
        }
    }
    std::vector<std::string> notes;
    std::vector<Input> inputs = inputs_of(files.inputs, notes);
    if (inputs.empty()) {
        notes.insert(notes.begin(), fmt::format("there is no image in '{}'", fmt::join(files.inputs, "', '")));
        throw Error(fmt::to_string(fmt::join(notes, "; ")));
    }
    batch.items = items_for(std::move(inputs), files, batch.pipeline.ids_of(output_operation).size() > 1, notes);

    std::vector<std::string> read = files.also_read;
    std::vector<std::string> written;
    for (const auto& [node, source] : batch.fixed_sources) read.push_back(source);
    for (const BatchItem& item : batch.items) {
        read.push_back(item.input);
        for (const auto& [node, path] : item.outputs) written.push_back(path);
    }
    for (const auto& [node, folder] : files.folders) make_folder(folder);
    check_outputs(written, read);
    return notes;
}

void narrow_batch(Batch& batch, Shard shard, bool skip_existing) {
    std::vector<BatchItem> kept;
    for (std::size_t index = shard.index; index < batch.items.size(); index += shard.count) {
        BatchItem& item = batch.items[index];
        std::error_code absent;
        std::erase_if(item.outputs, [&](const auto& out) { return skip_existing && fs::exists(out.second, absent); });
        if (item.outputs.empty()) {
            ++batch.skipped;
        } else {
            kept.push_back(std::move(item));
        }
    }
    batch.items = std::move(kept);
}

BatchTools standard_batch_tools() {
    return {.load = load_source, .settle = place_items, .choose_gpu = gpu_for_whole_files};
}

std::string ending_from(const std::string& format) {
    return lower_case(format.starts_with('.') ? format : '.' + format);
}

std::string output_name(const fs::path& model, const std::string& node, bool one_of_several,
                        const std::string& format) {
    std::string name = model.stem().string();
    if (name.empty() || one_of_several) name += (name.empty() ? "" : "-") + node;
    std::ranges::replace(name, '/', '_');
    if (!format.empty()) return name + ending_from(format);
    // TIFF holds every type.
    return name + (has_image_ending(model) ? model.extension().string() : ".tif");
}

bool has_image_ending(const fs::path& path) {
    static const std::vector<std::string> endings = image_endings();
    return std::ranges::count(endings, lower_case(path.extension().string())) > 0;
}

bool is_folder(const std::string& path) {
    std::error_code unreadable;
    return fs::is_directory(path, unreadable);
}

void make_folder(const std::string& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) throw Error(fmt::format("cannot make the folder '{}': {}", path, error.message()));
    if (access(path.c_str(), W_OK | X_OK) != 0) {
        throw Error(fmt::format("cannot write in the folder '{}': {}", path, std::generic_category().message(errno)));
    }
}

void check_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs) {
    std::optional<std::set<std::pair<dev_t, ino_t>>> read;
    const auto is_read = [&](const std::string& output) {
        if (!read) {
            read.emplace();
            for (const std::string& input : inputs) {
                if (const auto identity = identity_of(input)) read->insert(*identity);
            }
        }
        const auto identity = identity_of(output);
        return identity && read->contains(*identity);
    };
    RealFolders folders;
    std::set<std::string> open_folders;
    std::unordered_set<std::string> taken;
    for (const std::string& output : outputs) {
        const auto failure = [&](int cause) {
            return Error(fmt::format("cannot write '{}': {}", output, std::generic_category().message(cause)));
        };
        const std::string folder = output.substr(0, output.rfind('/') + 1) + '.';
        if (open_folders.insert(folder).second && access(folder.c_str(), X_OK) != 0) throw failure(errno);
        std::string file = folders.place_of(output);
        // A name that cannot be followed, such as one that is too long, fails by itself when it is written.
        if (struct stat status{}; lstat(output.c_str(), &status) == 0) {
            if (is_read(output))
                throw UsageError(
                    fmt::format("'{}' is an input, and would be overwritten; choose another name", output));
            if (is_folder(output)) throw failure(EISDIR);
            std::error_code unreachable;
            const fs::path linked = S_ISLNK(status.st_mode) ? fs::weakly_canonical(file, unreachable) : fs::path();
            if (!linked.empty()) file = linked;
        }
        if (!taken.insert(file).second) throw UsageError(fmt::format("'{}' is named for two outputs", output));
    }
}

}  // namespace pixelbench::library
