// Lazy zeroing: new and discarded contents are cleared only when something is about to read them, or to write a part.
#pragma once

#include "frame/frame.hpp"

#include <array>

namespace pgfx::frontend {

struct ByteRange {
    uint64_t begin;
    uint64_t end;
};

// What must be zeroed before some bytes of a buffer are used, and where its defined bytes end afterwards.
struct BufferZeroing {
    BufferZeroing(const Buffer& buffer, ByteRange used, bool overwritten);

    std::array<ByteRange, 2> ranges{}; // Each is empty, or fit for a fill.
    uint64_t defined_bytes;
};

// Walks an ended frame's steps in order, keeping track of what is defined and putting clears where they are needed. A
// frame that needs none, as a steady one doesn't, is not copied.
class Zeroing {
public:
    explicit Zeroing(Frame& frame) : frame_(frame) {}

    // A bound on the commands that a use adds to its frame, where `seen` says that the frame has used the resource.
    static size_t most_insertions(const Use& use, bool seen);
    static constexpr size_t most_insertion_bytes =
        std::max({sizeof(pgfx_cmd_fill_buffer), sizeof(pgfx_cmd_clear_texture), sizeof(pgfx_cmd_resolve_queries)});

    // Returns the frame's final commands.
    const ByteBuffer& run(bool cancelled);

private:
    void prepare(const Step& step);
    void prepare_buffer(Buffer& buffer, const pgfx_use& use, const Effect& effect);
    void prepare_texture(Texture& texture, const pgfx_use& use, const Effect& effect);
    void clear_level(Texture& texture, const pgfx_use& use, uint32_t level);
    void split_resolve(const Step& step);
    void copy_up_to(size_t position);
    void drop(const Step& step);

    template <class Command>
    void insert(Command command, std::initializer_list<Use> uses);

    Frame& frame_;
    bool rewriting_ = false;
    size_t copied_ = 0;     // The original commands have been dealt with up to here.
    size_t step_begin_ = 0; // Where an insertion goes.
};

} // namespace pgfx::frontend
