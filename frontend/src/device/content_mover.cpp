#include "device/content_mover.hpp"

#include "core/formats.hpp"
#include "device/device.hpp"
#include "frame/recovery_copies.hpp"

namespace pgfx::frontend {
namespace {

constexpr uint64_t piece_bytes = uint64_t{16} << 20;

// Calls `visit` with a range of one subresource, for each.
template <class Visit>
void for_each_subresource(const Texture& texture, const Visit& visit) {
    const pgfx_format format = texture.desc.format;
    const pgfx_aspect first = has_depth(format) ? PGFX_ASPECT_DEPTH : PGFX_ASPECT_COLOR;
    for (uint32_t aspect = first; aspect <= (has_stencil(format) ? PGFX_ASPECT_STENCIL : first); ++aspect) {
        for (uint32_t level = 0; level < texture.desc.levels; ++level) {
            for (uint32_t layer = 0; layer < texture.desc.layers; ++layer) {
                visit(pgfx_use{.aspect = static_cast<pgfx_aspect>(aspect),
                               .first_level = level,
                               .level_count = 1,
                               .first_layer = layer,
                               .layer_count = 1});
            }
        }
    }
}

size_t index_of(const Texture& texture, const pgfx_use& one) {
    return texture.subresource(one.aspect, one.first_level, one.first_layer);
}

Transfer whole_of(const Texture& texture, const pgfx_use& one) {
    return whole_subresource(texture, one.aspect, one.first_level, one.first_layer);
}

// Whether a loss takes contents of this origin.
bool is_beyond_recovery(Origin origin, bool copied) {
    return origin == Origin::device || origin == Origin::mipmaps || (origin == Origin::uploaded && !copied);
}

// Whether the subresource holds something that its recovery copy, if it has one, doesn't.
template <class T>
bool needs_new_copy(const Device& device, const T& resource, size_t subresource) {
    const Origin origin = resource.origins[subresource];
    return !opts_out(resource) && origin != Origin::none && (!device.keeps_copies || is_beyond_recovery(origin, true));
}

bool can_regenerate(const Texture& texture, bool copied) {
    const auto first_generated = texture.origins.begin() + texture.desc.layers;
    return std::all_of(first_generated, texture.origins.end(),
                       [](Origin origin) { return origin == Origin::mipmaps; }) &&
           std::all_of(texture.origins.begin(), first_generated,
                       [&](Origin origin) { return origin == Origin::none || (origin == Origin::uploaded && copied); });
}

// What a subresource's origin will be on the next backend.
Origin next_origin(const Texture& texture, size_t index, bool after_loss, bool copied, bool regenerates) {
    const Origin origin = texture.origins[index];
    if (origin == Origin::none || origin == Origin::lost) {
        return origin;
    }
    if (!texture.defined[index] && origin == Origin::device) {
        return Origin::none; // It was discarded.
    }
    if (!after_loss) {
        return texture.desc.samples > 1 ? Origin::lost : Origin::uploaded;
    }
    const bool comes_back = origin == Origin::mipmaps ? regenerates : !is_beyond_recovery(origin, copied);
    return comes_back ? origin : Origin::lost;
}

} // namespace

ContentMover::ContentMover(Device& device, Backend& next, bool keeps_copies)
    : device_(device), old_(*device.backend), next_(next), keeps_copies_(keeps_copies) {}

// A readback buffer is read without waiting, so it is filled by a frame, which is seen to finish.
void ContentMover::write(const Buffer& buffer, uint64_t offset, const std::byte* data, uint64_t size) {
    if (buffer.desc.memory != PGFX_MEMORY_READBACK) {
        next_.call(&pgfx_backend::write_buffer, pgfx_buffer{buffer.id}, offset, data, size);
        return;
    }
    const pgfx_use use{.resource = buffer.id, .access = PGFX_ACCESS_COPY_WRITE, .kind = PGFX_RESOURCE_BUFFER};
    const auto command =
        stamped(pgfx_cmd_write_buffer{.scope = {0, 1}, .buffer = {buffer.id}, .offset = offset, .data = {0, size}});
    const pgfx_command_list list{&command, sizeof command, data, size, &use, 1};
    next_.call(&pgfx_backend::begin_frame, ++frames_used_);
    next_.call(&pgfx_backend::end_frame, frames_used_, &list, sizeof list);
    next_.call(&pgfx_backend::wait_frame, frames_used_, PGFX_FOREVER);
}

// Null if none is needed. It is good until the next call.
template <class T>
std::vector<std::byte>* ContentMover::start_copy(T& resource, size_t subresource, uint64_t size) {
    if (!keeps_copies_ || !needs_new_copy(device_, resource, subresource)) {
        return nullptr;
    }
    resource.copies.resize(resource.origins.size());
    std::vector<std::byte>& copy = new_copies_.emplace_back(NewCopy{&resource, subresource, {}}).bytes;
    copy.reserve(size);
    return &copy;
}

// Room for the next bytes that are read: at the end of the copy, if there is one.
std::byte* ContentMover::next_piece(std::vector<std::byte>* copy, uint64_t size) {
    std::vector<std::byte>& bytes = copy != nullptr ? *copy : piece_;
    const size_t start = copy != nullptr ? copy->size() : 0;
    bytes.resize(std::max<size_t>(bytes.size(), start + size));
    return bytes.data() + start;
}

void ContentMover::move(Buffer& buffer) {
    if (old_.lost()) {
        if (has_copy(buffer, 0)) {
            write(buffer, 0, buffer.copies[0].data(), buffer.copies[0].size());
        }
        return;
    }
    std::vector<std::byte>* copy = start_copy(buffer, 0, buffer.defined_bytes);
    for (uint64_t offset = 0; offset < buffer.defined_bytes; offset += piece_bytes) {
        const uint64_t size = std::min(piece_bytes, buffer.defined_bytes - offset);
        std::byte* piece = next_piece(copy, size);
        old_.call(&pgfx_backend::read_buffer, pgfx_buffer{buffer.id}, offset, piece, size);
        write(buffer, offset, piece, size);
    }
}

// The bands are packed and in order, so end to end they are the copy.
void ContentMover::move_subresource(Texture& texture, const pgfx_use& one) {
    const pgfx_texture handle{texture.id};
    std::vector<std::byte>* copy = start_copy(texture, index_of(texture, one), whole_of(texture, one).bytes());
    for_each_band(texture, one, piece_bytes, [&](const Transfer& band) {
        std::byte* piece = next_piece(copy, band.bytes());
        old_.call(&pgfx_backend::read_texture, handle, &band.region, &band.layout, piece, band.bytes());
        next_.call(&pgfx_backend::write_texture, handle, &band.region, &band.layout, piece, band.bytes());
    });
}

void ContentMover::move(Texture& texture) {
    if (texture.desc.samples > 1) {
        return;
    }
    const bool after_loss = old_.lost();
    for_each_subresource(texture, [&](const pgfx_use& one) {
        const size_t index = index_of(texture, one);
        if (!after_loss && texture.defined[index]) {
            move_subresource(texture, one);
        } else if (after_loss && texture.origins[index] == Origin::uploaded && has_copy(texture, index)) {
            const Transfer whole = whole_of(texture, one);
            next_.call(&pgfx_backend::write_texture, pgfx_texture{texture.id}, &whole.region, &whole.layout,
                       texture.copies[index].data(), whole.bytes());
        }
    });
}

void ContentMover::keep_new_copies() noexcept {
    for (NewCopy& copy : std::exchange(new_copies_, {})) {
        replace_copy(device_, *copy.resource, copy.subresource, std::move(copy.bytes));
    }
}

uint64_t copy_growth_in_move(const Device& device, const Buffer& buffer) {
    return needs_new_copy(device, buffer, 0) ? copy_growth(buffer, buffer.defined_bytes) : 0;
}

uint64_t copy_growth_in_move(const Device& device, const Texture& texture) {
    if (texture.desc.samples > 1) {
        return 0;
    }
    uint64_t bytes = 0;
    for_each_subresource(texture, [&](const pgfx_use& one) {
        const size_t index = index_of(texture, one);
        if (texture.defined[index] && needs_new_copy(device, texture, index)) {
            bytes += copy_growth(texture, whole_of(texture, one).region);
        }
    });
    return bytes;
}

bool loses_contents(const Device& device, const Buffer& buffer, bool after_loss) {
    return after_loss && is_beyond_recovery(buffer.origins[0], is_copied(device, buffer));
}

bool loses_contents(const Device& device, const Texture& texture, bool after_loss) {
    const bool copied = is_copied(device, texture);
    const bool regenerates = can_regenerate(texture, copied);
    for (size_t index = 0; index < texture.origins.size(); ++index) {
        if (texture.origins[index] != Origin::lost &&
            next_origin(texture, index, after_loss, copied, regenerates) == Origin::lost) {
            return true;
        }
    }
    return false;
}

bool loses_contents(const Device& /*device*/, const QuerySet& set, bool /*after_loss*/) {
    return std::ranges::find(set.defined, true) != set.defined.end();
}

// A buffer that was uploaded and then written by the device gets its upload back, though it counts as lost.
void settle_contents(Device& device, Buffer& buffer, bool after_loss) noexcept {
    Origin& origin = buffer.origins[0];
    if (after_loss) {
        origin = loses_contents(device, buffer, true) ? Origin::lost : origin;
        buffer.defined_bytes = has_copy(buffer, 0) ? buffer.copies[0].size() : 0;
    } else if (origin == Origin::device) {
        origin = Origin::uploaded;
    }
}

void settle_contents(Device& device, Texture& texture, bool after_loss) noexcept {
    const bool copied = is_copied(device, texture);
    const bool regenerates = can_regenerate(texture, copied);
    for_each_subresource(texture, [&](const pgfx_use& one) {
        const size_t index = index_of(texture, one);
        const Origin origin = texture.origins[index] = next_origin(texture, index, after_loss, copied, regenerates);
        if (after_loss || texture.desc.samples > 1) {
            texture.set_defined(one, origin == Origin::uploaded && has_copy(texture, index));
        }
        if (origin != Origin::uploaded) {
            drop_copy(device, texture, index);
        }
    });
}

void settle_contents(Device& /*device*/, QuerySet& set, bool /*after_loss*/) noexcept {
    std::fill(set.defined.begin(), set.defined.end(), false);
}

bool awaits_mipmaps(const Texture& texture) {
    return texture.origins.back() == Origin::mipmaps && !texture.defined.back();
}

} // namespace pgfx::frontend
