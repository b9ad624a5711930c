// The contents of resources when a device changes backend: read from the old one or, if that is lost, taken from the
// recovery copies. All of this needs the device's lock.
#pragma once

#include "objects/region.hpp"

namespace pgfx::frontend {

class Backend;
class Device;

// Writes contents to the next backend. It changes nothing that the old one's carrying on would show.
class ContentMover {
public:
    // With `keeps_copies`, it makes new recovery copies of what the present ones lack, and holds them apart.
    ContentMover(Device& device, Backend& next, bool keeps_copies);

    void move(Buffer& buffer);
    void move(Texture& texture);

    // Once the move is certain: they take the place of the old ones, and count against the budget.
    void keep_new_copies() noexcept;
    void drop_new_copies() noexcept { new_copies_.clear(); }

    // It has ended this many frames on the next backend, and seen them finish.
    uint64_t frames_used() const { return frames_used_; }

private:
    struct NewCopy {
        Resource* resource;
        size_t subresource;
        std::vector<std::byte> bytes;
    };

    template <class T>
    std::vector<std::byte>* start_copy(T& resource, size_t subresource, uint64_t size);
    std::byte* next_piece(std::vector<std::byte>* copy, uint64_t size);
    void write(const Buffer& buffer, uint64_t offset, const std::byte* data, uint64_t size);
    void move_subresource(Texture& texture, const pgfx_use& one);

    Device& device_;
    Backend& old_;
    Backend& next_;
    const bool keeps_copies_;
    std::vector<std::byte> piece_;
    std::vector<NewCopy> new_copies_;
    uint64_t frames_used_ = 0;
};

// The bytes that a move from a living backend adds to the recovery copies, if it keeps them.
uint64_t copy_growth_in_move(const Device& device, const Buffer& buffer);
uint64_t copy_growth_in_move(const Device& device, const Texture& texture);

// Whether the move loses something that the resource held.
bool loses_contents(const Device& device, const Buffer& buffer, bool after_loss);
bool loses_contents(const Device& device, const Texture& texture, bool after_loss);
bool loses_contents(const Device& device, const QuerySet& set, bool after_loss);

// Once the move is certain: notes what the next backend holds.
void settle_contents(Device& device, Buffer& buffer, bool after_loss) noexcept;
void settle_contents(Device& device, Texture& texture, bool after_loss) noexcept;
void settle_contents(Device& device, QuerySet& set, bool after_loss) noexcept;

// Whether its generated levels were lost, and can be generated again.
bool awaits_mipmaps(const Texture& texture);

} // namespace pgfx::frontend
