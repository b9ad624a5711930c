// The VirGL backend, through the public API, against a vtest server of our own. The input is XORed onto all that the
// server says, so zeros are an honest server and the rest is its lies: about itself, its resources and its fences.
#include "fake_server.hpp"
#include "fuzz.hpp"
#include "scratch_folder.hpp"

#include <polygfx/polygfx.hpp>

#include <algorithm>
#include <cstring>
#include <optional>

using namespace pgfx::fuzz;

namespace {

class Liar {
public:
    explicit Liar(std::string_view lies) : lies_(lies) {}

    // The capabilities follow their header, and are made as long as it says: to wait for more would only take time.
    void operator()(std::string& reply) {
        if (const std::optional<uint32_t> length = std::exchange(announced_, std::nullopt)) {
            reply.resize(std::min(*length - 1, 1U << 17));
        }
        const std::string_view lie = lies_.substr(0, reply.size());
        lies_.remove_prefix(lie.size());
        std::ranges::transform(lie, reply, reply.begin(), std::bit_xor<char>());
        if (!std::exchange(after_header_, false) && reply.size() == 2 * sizeof(uint32_t)) {
            std::memcpy(&announced_.emplace(), reply.data(), sizeof(uint32_t));
            after_header_ = true;
        }
    }

private:
    std::string_view lies_;
    std::optional<uint32_t> announced_;
    bool after_header_ = false;
};

// Whatever the host claims, these are limits that a program may count on.
void expect_sane(const pgfx::Device& device) {
    const pgfx_limits limits = device.limits();
#define PGFX_EXPECT_LIMIT(field, maximum) expect(limits.field <= (maximum), #field " is within polygfx's maximum");
    PGFX_LIMITS(PGFX_EXPECT_LIMIT)
#undef PGFX_EXPECT_LIMIT
    expect(limits.texture_size >= 2048 && limits.uniform_buffers >= 12, "a device has the least limits");
    const pgfx_device_info info = device.info();
    expect(std::ranges::none_of(std::string_view(info.adapter.name), [](char letter) { return letter < ' '; }),
           "the adapter's name is printable");
}

void use(const pgfx::Device& device) {
    const std::vector<uint32_t> texels(16, 1);
    const pgfx::Buffer buffer = device.create_buffer({}, texels);
    const pgfx::Buffer readback = device.create_buffer({.size = 64, .memory = PGFX_MEMORY_READBACK});
    const pgfx::Texture target = device.create_texture(
        {.width = 4, .height = 4, .format = PGFX_FORMAT_RGBA8_UNORM, .usage = PGFX_TEXTURE_ATTACHMENT}, texels);
    pgfx::Frame frame = device.begin_frame();
    frame.begin_render_pass({.colors = {{.texture = target}}}).end();
    frame.fill_buffer(readback, 2);
    device.wait_frame(frame.end());
    expect(readback.read().size() == 64 && buffer.read().size() == 64 && target.read().size() == 64,
           "a read gives as much as was asked for");
}

// The cause of the failure, or nothing.
std::string talk(std::string_view lies) {
    static const ScratchFolder folder;
    const std::string socket = folder.path("socket");
    std::filesystem::remove(socket);
    const FakeServer server(socket, Fault::none, modest_host(), Liar(lies));
    try {
        const std::string backend = "virgl:socket=" + socket;
        const pgfx::Device device =
            pgfx::Device::open({.backend = backend.c_str(), .time_limit_ms = 2000, .log_level = PGFX_LOG_OFF});
        expect_sane(device);
        use(device);
        return {};
    } catch (const pgfx::Error& error) {
        expect(error.code() != PGFX_ERROR_INVALID_ARGUMENT, "the program is not blamed for the server's faults");
        return error.what();
    }
}

} // namespace

// This also loads the plugin, whose edges libFuzzer must know of before it begins.
int LLVMFuzzerInitialize(int* /*argument_count*/, char*** /*arguments*/) {
    const std::string failure = talk({});
    expect(failure.empty(), "an honest server works; " + failure);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    talk(as_text(data, size));
    return 0;
}
