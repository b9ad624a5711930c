#include "execute/transfer_commands.hpp"

#include <polygfx/sdk/regions.hpp>

#include <algorithm>
#include <chrono>
#include <cstring>

namespace pgfx::software {

void TransferCommands::operator()(const pgfx_cmd_write_buffer& command) const {
    std::memcpy(bytes_of(command.buffer, command.offset), reader.bytes(command.data).data(), command.data.size);
}

void TransferCommands::operator()(const pgfx_cmd_write_texture& command) const {
    texture_of(command.texture).write(command.region, command.layout, reader.bytes(command.data).data());
}

// A last, partial word ends in the buffer's padding.
void TransferCommands::operator()(const pgfx_cmd_fill_buffer& command) const {
    std::fill_n(reinterpret_cast<uint32_t*>(bytes_of(command.buffer, command.offset)), sdk::divide_up(command.size, 4),
                command.value);
}

void TransferCommands::operator()(const pgfx_cmd_clear_texture& command) const {
    texture_of(command.texture).clear(command.aspect, command.level, command.first_layer, command.layer_count);
}

void TransferCommands::operator()(const pgfx_cmd_copy_buffer& command) const {
    const pgfx_buffer_copy& copy = command.copy;
    std::memcpy(bytes_of(copy.destination, copy.destination_offset), bytes_of(copy.source, copy.source_offset),
                copy.size);
}

void TransferCommands::operator()(const pgfx_cmd_copy_buffer_to_texture& command) const {
    const pgfx_buffer_texture_copy& copy = command.copy;
    texture_of(copy.texture).write(copy.region, copy.layout, bytes_of(copy.buffer, copy.offset));
}

void TransferCommands::operator()(const pgfx_cmd_copy_texture_to_buffer& command) const {
    const pgfx_buffer_texture_copy& copy = command.copy;
    texture_of(copy.texture).read(copy.region, copy.layout, bytes_of(copy.buffer, copy.offset));
}

void TransferCommands::operator()(const pgfx_cmd_copy_texture& command) const {
    texture_of(command.copy.destination).copy_from(texture_of(command.copy.source), command.copy);
}

void TransferCommands::operator()(const pgfx_cmd_generate_mipmaps& command) const {
    constexpr uint32_t rows_per_turn = 32;
    Texture& texture = texture_of(command.texture);
    const pgfx_texture_desc& desc = texture.desc();
    for (uint32_t level = 1; level < desc.levels; ++level) {
        const uint32_t rows = sdk::level_size(desc.height, level);
        const uint64_t turns_per_layer = sdk::divide_up(rows, rows_per_turn);
        pool.for_each(turns_per_layer * desc.layers, [&](uint32_t, uint64_t turn) {
            const auto first = static_cast<uint32_t>(turn % turns_per_layer * rows_per_turn);
            images.downsample(texture, level, static_cast<uint32_t>(turn / turns_per_layer), first,
                              std::min(rows, first + rows_per_turn));
        });
    }
}

void TransferCommands::operator()(const pgfx_cmd_write_timestamp& command) const {
    const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
    objects.query_sets[command.set][command.query] = static_cast<uint64_t>(now.count());
}

void TransferCommands::operator()(const pgfx_cmd_resolve_queries& command) const {
    auto* results = reinterpret_cast<uint64_t*>(bytes_of(command.buffer, command.offset));
    std::copy_n(objects.query_sets[command.set].begin() + command.first_query, command.query_count, results);
}

} // namespace pgfx::software
