// usage: codec_speed DEVICE THREADS FILE...
// Gigapixels a second of our codec alone, measured as nvjpeg_speed.cu measures nvJPEG's: decoding from bytes on the
// host to pixels on the device, and encoding those (quality 90, 4:2:0) to a file's bytes on the host.
#include <fmt/core.h>

#include <barrier>
#include <deque>
#include <thread>

#include "core/device/device_list.hpp"
#include "core/device/recorder.hpp"
#include "core/error.hpp"
#include "core/platform/storage.hpp"
#include "core/stopwatch.hpp"
#include "gpu/backends.hpp"
#include "kernels/codec/jpeg/codec.hpp"

namespace pixelbench {
namespace {

constexpr int repeats = 64;
constexpr SaveOptions options{90, Subsampling::halved};

/// One stage of the codec, ready to run.
class Ready : public Recorder {
public:
    Ready(Device& on, const Stage& stage, const View& from) : Recorder(on, {from}, {}), queues(on.take_queues()) {
        output = Recorder::scratch(stage.output);
        stage.record(*this);
    }

    const Buffer* scratch(std::size_t bytes) override {
        return &buffers_.emplace_back(device.allocate(MemoryKind::device, bytes));
    }
    const Buffer* constant(std::size_t count, std::function<std::vector<float>()> make) override {
        std::vector<float> numbers = make();
        const Memory host{count * sizeof(float), reinterpret_cast<std::byte*>(numbers.data())};
        const Buffer* buffer = scratch(host.bytes);
        queues->upload(0, {&host, 0, buffer->memory.get(), 0, host.bytes, true});
        return buffer;
    }
    const Buffer* report() override { return report_ = scratch(sizeof(std::uint32_t)); }
    void add(Work work) override { launches_.push_back(std::move(work)); }
    void warn(const std::string& text) override { throw Error(text); }

    /// Returns what it reports.
    std::uint32_t run() {
        for (const Work& launch : launches_) launch({queues.get()});
        queues->download(0, {number_.get(), 0, report_->memory.get(), 0, number_->bytes});
        queues->finish();
        return *reinterpret_cast<std::uint32_t*>(number_->host);
    }

    std::shared_ptr<Queues> queues;

private:
    std::deque<Buffer> buffers_;
    std::vector<Work> launches_;
    const Buffer* report_ = nullptr;
    std::shared_ptr<Memory> number_ = device.allocate(MemoryKind::pinned, sizeof(std::uint32_t));
};

template <class Line>
void race(Device& device, const std::string& file, Line& line) {
    const DeviceCodec& codec = kernels::jpeg::codec();
    const Packet packet = codec.pack(file, {});
    if (!packet.refusal.empty()) throw Error(std::string(packet.refusal));
    const Format format = packet.file.image.format();
    const Image pinned(format, device.allocate(MemoryKind::pinned, format.bytes()));
    const Buffer sent{device.allocate(MemoryKind::device, format.bytes())};
    Ready decoder(device, codec.decoder(packet.coding).front(), {&sent, format});
    Ready encoder(device, codec.encoder(decoder.output.format, options).front(), decoder.output);
    const std::shared_ptr<Memory> stream = device.allocate(MemoryKind::pinned, encoder.output.bytes());

    line.arrive_and_wait();
    for (int i = 0; i < repeats; ++i) {
        const Packet again = codec.pack(file, [&](const Format&) { return Image(pinned); });
        decoder.queues->upload(0, {again.file.image.memory().get(), 0, sent.memory.get(), 0, format.bytes()});
        if (decoder.run() != 0) throw Error("the decoder refused a file");
    }
    line.arrive_and_wait();
    for (int i = 0; i < repeats; ++i) {
        const std::size_t length = encoder.run();
        encoder.queues->download(0, {stream.get(), 0, encoder.output.buffer->memory.get(), 0, length, true});
        std::vector<std::string> notes;
        jpeg_of_stream({reinterpret_cast<char*>(stream->host), length}, decoder.output.format, {}, options, notes);
    }
    line.arrive_and_wait();
}

void measure(const std::vector<std::string>& words) {
    DeviceList devices(gpu::gpu_backends());
    Device& device = devices.at(words[0]);
    device.open();
    std::vector<std::string> files(std::stoi(words[1]));
    double pixels = 0;
    for (std::size_t i = 0; i < files.size(); ++i) {
        files[i] = read_file(words[2 + i % (words.size() - 2)], SIZE_MAX);
        pixels += repeats * static_cast<double>(kernels::jpeg::codec().pack(files[i], {}).coding.image.pixels());
    }
    const Stopwatch clock;
    std::vector<double> passed;
    std::barrier line(std::ssize(files), [&]() noexcept { passed.push_back(clock.elapsed_ms()); });
    std::vector<std::jthread> threads;
    threads.reserve(files.size());
    for (const std::string& file : files) threads.emplace_back([&] { race(device, file, line); });
    threads.clear();
    fmt::print("{} ({}), {} threads: decoding {:.1f}, encoding {:.1f} gigapixels a second\n", device.info().id,
               device.info().name, files.size(), pixels / (passed[1] - passed[0]) / 1e6,
               pixels / (passed[2] - passed[1]) / 1e6);
}

}  // namespace
}  // namespace pixelbench

int main(int count, char** words) try {
    if (count < 4) throw pixelbench::UsageError("usage: codec_speed DEVICE THREADS FILE...");
    pixelbench::measure({words + 1, words + count});
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
