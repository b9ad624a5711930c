// mine.cpp
#include <polygfx/sdk.hpp>

#include <vector>

using namespace pgfx;

class MyBackend {
public:
    static std::vector<pgfx_adapter_info> list_adapters() { return {adapter()}; }
    static pgfx_adapter_info adapter() {
        return {.name = "Mine", .limits = sdk::maximum_limits(), .kind = PGFX_ADAPTER_CPU};
    }
    explicit MyBackend(const pgfx_open_desc&) {}

    void create_buffer(pgfx_buffer buffer, const pgfx_buffer_desc& desc) { buffers_.emplace(buffer, desc.size); }
    void destroy_buffer(pgfx_buffer buffer) { buffers_.erase(buffer); }
    void write_buffer(pgfx_buffer buffer, uint64_t offset, std::span<const std::byte> data) {
        std::ranges::copy(data, at(buffer, offset));
    }
    void read_buffer(pgfx_buffer buffer, uint64_t offset, std::span<std::byte> data) {
        std::copy_n(at(buffer, offset), data.size(), data.begin());
    }

    // It claims no format yet, so it is asked for no texture.
    pgfx_format_abilities format_abilities(pgfx_format) const { return 0; }
    void create_texture(pgfx_texture, const pgfx_texture_desc&) {}
    void destroy_texture(pgfx_texture) {}
    void write_texture(pgfx_texture, const pgfx_texture_region&, const pgfx_data_layout&, std::span<const std::byte>) {}
    void read_texture(pgfx_texture, const pgfx_texture_region&, const pgfx_data_layout&, std::span<std::byte>) {}

    void begin_frame(uint64_t) {}
    void end_frame(uint64_t, const pgfx_command_list& list) {
        const sdk::CommandReader reader(list);
        reader.for_each(sdk::Overloaded{
            [&](const pgfx_cmd_write_buffer& write) { write_buffer(write.buffer, write.offset, reader.bytes(write.data)); },
            [&](const pgfx_cmd_copy_buffer& record) {
                const pgfx_buffer_copy& copy = record.copy;
                write_buffer(copy.destination, copy.destination_offset, {at(copy.source, copy.source_offset), copy.size});
            },
            [&](const pgfx_cmd_fill_buffer& fill) {
                for (uint64_t index = 0; index < fill.size; ++index) {
                    *at(fill.buffer, fill.offset + index) = std::byte(fill.value >> index % 4 * 8);
                }
            },
            [](const pgfx_cmd_push_debug_group&) {},
            [](const pgfx_cmd_pop_debug_group&) {},
        });
    }
    bool wait_frame(uint64_t, uint64_t) { return true; }

private:
    std::byte* at(pgfx_buffer buffer, uint64_t offset) { return buffers_[buffer].data() + offset; }

    sdk::SlotTable<pgfx_buffer, std::vector<std::byte>> buffers_;
};

PGFX_DEFINE_BACKEND(MyBackend, "mine", "Buffers in host memory.");
