#include "tests/codec/on_device.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

#include "core/error.hpp"
#include "kernels/codec/jpeg/packet.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

constexpr std::size_t guard_bytes = 4096;

/// The same at every call.
Bytes junk(std::size_t count) {
    static Bytes made;
    static std::mt19937 random;
    while (made.size() < count) made.push_back(static_cast<std::byte>(random()));
    return {made.data(), made.data() + count};
}

}  // namespace

class GuardedRecorder : public Recorder {
public:
    GuardedRecorder(Device& on, const Format& format, std::size_t input_bytes, std::size_t output_bytes)
        : Recorder(on, {}, {}) {
        device.open();
        queues_ = device.take_queues();
        inputs.push_back({guarded(input_bytes), format});
        output = {guarded(output_bytes), format};
        status = guarded(std::max(sizeof(DecodeStatus), sizeof(EncodeStatus)));
    }

    const Buffer* status = nullptr;
    std::vector<Work> launches;

    const Buffer* scratch(std::size_t bytes) override { return guarded(bytes); }
    const Buffer* report() override { return status; }
    const Buffer* constant(std::size_t /*count*/, std::function<std::vector<float>()> make) override {
        const std::vector<float> numbers = make();
        const Buffer* buffer = guarded(numbers.size() * sizeof(float));
        const std::span<const std::byte> bytes = std::as_bytes(std::span(numbers));
        upload(buffer, 0, {bytes.begin(), bytes.end()});
        return buffer;
    }
    void add(Work work) override { launches.push_back(std::move(work)); }
    void warn(const std::string& text) override { throw Error(text); }

    template <class Status>
    Status run() {
        for (const Work& launch : launches) launch({queues_.get()});
        queues_->finish();
        for (const Buffer& buffer : buffers_) {
            if (download(&buffer, size_of(&buffer), guard_bytes) != junk(guard_bytes)) {
                throw Error("a kernel wrote beyond a buffer");
            }
        }
        Status found;
        std::memcpy(&found, download(status, 0, sizeof(found)).data(), sizeof(found));
        return found;
    }

    static std::size_t size_of(const Buffer* buffer) { return buffer->memory->bytes - guard_bytes; }

    void upload(const Buffer* to, std::size_t offset, Bytes bytes) {
        if (bytes.empty()) return;
        const Memory host{bytes.size(), bytes.data()};
        queues_->upload(0, {&host, 0, to->memory.get(), offset, bytes.size(), true});
    }

    Bytes download(const Buffer* from, std::size_t offset, std::size_t count) {
        Bytes bytes(count);
        const Memory host{count, bytes.data()};
        if (count > 0) queues_->download(0, {&host, 0, from->memory.get(), offset, count, true});
        return bytes;
    }

private:
    const Buffer* guarded(std::size_t bytes) {
        const Buffer* buffer = &buffers_.emplace_back(device.allocate(MemoryKind::device, bytes + guard_bytes));
        upload(buffer, 0, junk(bytes));
        upload(buffer, bytes, junk(guard_bytes));
        return buffer;
    }

    std::shared_ptr<Queues> queues_;
    std::deque<Buffer> buffers_;
};

DeviceDecoder::DeviceDecoder(Device& device, const Layout& layout, std::size_t capacity)
    : recorder_(std::make_unique<GuardedRecorder>(device, layout.format(), capacity, layout.format().bytes())) {
    record_decode(*recorder_, layout, capacity, recorder_->status);
}

DeviceDecoder::~DeviceDecoder() = default;

Decoded DeviceDecoder::decode(const Bytes& packet) {
    const Buffer* input = recorder_->inputs[0].buffer;
    const std::size_t fitting = std::min(packet.size(), GuardedRecorder::size_of(input));
    recorder_->upload(input, 0, {packet.data(), packet.data() + fitting});
    const Refusal refusal = recorder_->run<DecodeStatus>().refusal;
    if (refusal != Refusal::none) return {refusal};

    const Format& format = recorder_->output.format;
    const Bytes padded = recorder_->download(recorder_->output.buffer, 0, format.bytes());
    Pixels pixels{format.width, format.height, format.channels};
    pixels.samples.resize(format.row_bytes() * format.height);
    for (int y = 0; y < format.height; ++y) {
        std::memcpy(&pixels.samples[y * format.row_bytes()], &padded[y * format.pitch()], format.row_bytes());
    }
    return {refusal, std::move(pixels)};
}

Bytes packet_of(const Bytes& file) {
    const Header header = read_header(file);
    if (header.refusal != Refusal::none) return {};
    Bytes packet = junk(packet_bound(header));
    packet.resize(write_packet(header, file, packet).bytes);
    return packet;
}

Decoded decode_on(Device& device, const Bytes& file) {
    const Header header = read_header(file);
    if (header.refusal != Refusal::none) return {header.refusal};
    Bytes packet = junk(packet_bound(header));
    const Packed packed = write_packet(header, file, packet);
    if (packed.refusal != Refusal::none) return {packed.refusal};
    return DeviceDecoder(device, header.layout, packed.bytes).decode(packet);
}

std::optional<Bytes> encode_on(Device& device, const Pixels& pixels, const EncodeSettings& settings,
                               std::size_t capacity) {
    const Format format{pixels.width, pixels.height, pixels.channels};
    GuardedRecorder recorder(device, format, format.bytes(), capacity);
    record_encode(recorder, settings, capacity, recorder.status);
    Bytes padded = junk(format.bytes());
    for (int y = 0; y < format.height; ++y) {
        std::memcpy(&padded[y * format.pitch()], &pixels.samples[y * format.row_bytes()], format.row_bytes());
    }
    recorder.upload(recorder.inputs[0].buffer, 0, std::move(padded));

    const std::size_t length = recorder.run<EncodeStatus>().bytes;
    Bytes stream = recorder.download(recorder.output.buffer, 0, capacity);
    const Bytes before = junk(capacity);
    if (length > capacity ||
        !std::ranges::equal(std::span(stream).subspan(length), std::span(before).subspan(length))) {
        throw Error("the encoder wrote beyond the length that it gave");
    }
    stream.resize(length);
    return length > 0 ? std::optional(std::move(stream)) : std::nullopt;
}

std::size_t compile_on(Device& device) {
    // Large enough for the launches that small files do without.
    const Layout layout{1280, 1024, Sampling::ycc420};
    constexpr std::size_t capacity = 1 << 18;
    GuardedRecorder recorder(device, layout.format(), 0, 0);
    record_decode(recorder, layout, capacity, recorder.status);
    record_encode(recorder, {}, capacity, recorder.status);
    return recorder.launches.size();
}

}  // namespace pixelbench::kernels::jpeg
