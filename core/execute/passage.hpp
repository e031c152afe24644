#pragma once

#include "core/execute/batch.hpp"
#include "core/execute/codec_choice.hpp"
#include "core/execute/notes.hpp"
#include "core/execute/pixel_size.hpp"
#include "core/execute/stacks.hpp"

namespace pixelbench {

struct OutputNode {
    const Node* node = nullptr;
    /// The input node whose metadata it saves: the batch's own if that leads to it, and else the first that does.
    std::string origin;
};

/// By id.
std::map<std::string, OutputNode> output_nodes_of(const Batch& batch);

/// What the files of a batch have in common.
struct BatchSetting {
    Engine& engine;
    const Batch& batch;
    const BatchTools& tools;
    /// By node id.
    std::map<std::string, ImageFile> fixed;
    std::map<std::string, SaveOptions> save_options;
    std::map<std::string, OutputNode> outputs = output_nodes_of(batch);
    mutable PixelSizes pixel_sizes{batch.pipeline, engine.catalogue};
    mutable Stacks stacks{batch};
};

/// One file's way through a batch: read, run what it asks for, write. It may be tried several times.
class Passage {
public:
    Passage(const BatchSetting& setting, std::size_t position)
        : index(position),
          times{.index = position, .start_ms = steady_ms()},
          setting_(setting),
          item_(setting.batch.items[position]) {
        codecs_.ends.result_device = setting.batch.result_device;
    }

    /// Begins a try. `buffer` is for the file's bytes, and is free again afterwards.
    void read(Executor::Item& flight, std::string& buffer);
    /// Writes nothing, and asks for another try, if a device's codec has given up.
    void write(Outcome outcome);
    /// After a try with a device's codec: whether there should be another, in which the CPU does more.
    bool falls_back();
    void count_into(BatchSummary& summary) const;

    [[nodiscard]] const Ends& ends() const { return codecs_.ends; }
    [[nodiscard]] std::string error_message() const;

    std::size_t index;
    /// Of all tries.
    ItemTimes times;
    /// What to run, after read().
    Images sources;
    std::vector<std::string> wanted;

    /// How far this try has come.
    enum class State { begun, read, sent_back, writing, done };
    State state = State::begun;
    std::exception_ptr error;
    std::vector<Note> notes;
    /// To be told once in a batch.
    std::vector<std::string> warnings;

private:
    /// That of the item's input, or else of the first fixed one, that leads to this output, made true of the output.
    [[nodiscard]] ImageMetadata metadata_for(const std::string& output) const;
    /// Notes what the host has just done, and returns for how long.
    double note(Activity activity, double ms);
    std::vector<std::string> write_stream(const std::string& id, const std::string& path, const Stream& stream);
    std::vector<std::string> write_image(const std::string& id, const std::string& path, const Image& image);

    const BatchSetting& setting_;
    const BatchItem& item_;
    CodecChoice codecs_;
    ImageMetadata metadata_;
    /// Of the input's image.
    Format format_;
    /// Of a device, in an earlier try.
    std::string failure_;
    std::vector<std::string> encoders_;
    double decode_ms_ = 0;
    double encode_ms_ = 0;
};

}  // namespace pixelbench
