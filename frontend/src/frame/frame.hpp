// One frame's command list while it is built and while it runs, and the objects that it keeps alive.
#pragma once

#include "frame/recording.hpp"
#include "objects/use.hpp"

#include <initializer_list>
#include <span>

namespace pgfx::frontend {

// Where a write goes while a pass is open. The pass joins the frame when it ends, so what is in order comes before it.
enum class Placement : uint8_t { in_order, after_pass, before_and_after_pass };

// A whole pass, or one command between passes.
struct Step {
    size_t begin; // In the commands.
    size_t end;
    pgfx_scope scope; // Of a compute pass, that of all its dispatches.
    bool is_write;    // It survives when the frame is cancelled.
};

// Needs the device's lock, but for `budget`. It keeps its memory from one use to the next.
class Frame {
public:
    // `stages` are those that the backend has.
    void open(uint64_t number, uint64_t cap, pgfx_stages stages);

    // Lets go of the objects.
    void retire();

    // Refuses what would pass the cap. Afterwards, adding that much can't fail, and nor can ending the frame.
    void make_room(size_t command_bytes, uint64_t upload_bytes, std::initializer_list<Use> uses, size_t steps = 1);

    // These need the room to have been made.
    pgfx_upload upload(uint64_t size);
    void hold(Object& object) { held_.emplace_back(object); }
    void add_write(std::span<const std::byte> commands, std::initializer_list<Use> uses, Placement placement);

    template <class Command>
    void add_write(const Command& command, std::initializer_list<Use> uses, Placement placement) {
        add_write(bytes_of(stamped(command)), uses, placement);
    }

    // A command of the frame's own, which is dropped if the frame is cancelled. It makes its own room.
    template <class Command>
    void add(const Command& command, std::initializer_list<Use> uses) {
        make_room(sizeof command, 0, uses);
        add_step(bytes_of(stamped(command)), uses, Placement::in_order, false);
    }

    void push_debug_group(const char* name);
    void pop_debug_group();
    uint32_t open_debug_groups() const { return open_debug_groups_; }

    // A pass has paid for its own bytes. Adding it takes the references in `held`.
    void make_room_for_pass(const Recording& pass, size_t closing_bytes, std::span<const Use> uses, size_t objects);
    void add_pass(const Recording& pass, std::span<const Use> uses, std::span<Ref<Object>> held);

    // The image will be defined when the frame ends, whatever the frame does.
    void make_room_for_window();
    void add_window(Object& surface, Texture& image);
    std::vector<Ref<Object>>& surfaces() { return surfaces_; }

    // Lands the writes that were waiting for the pass to end.
    void close_pass();

    std::byte* upload_data(const pgfx_upload& upload) const { return uploads_.data() + upload.offset; }
    uint64_t number() const { return number_; }

    // Adds the clears that lazy zeroing needs, and drops all but the writes if the frame is cancelled.
    pgfx_command_list finish(bool cancelled) noexcept;

    Budget budget;
    Work work;

private:
    friend class Zeroing;

    struct Track {
        ByteBuffer commands;
        std::vector<Step> steps;
    };

    void add_step(std::span<const std::byte> commands, std::initializer_list<Use> uses, Placement placement,
                  bool is_write);
    void add_use(const Use& use);
    void reserve(size_t command_bytes, uint64_t upload_bytes, size_t steps, size_t uses, size_t objects, size_t clears);
    size_t most_clears(std::span<const Use> uses) const;

    uint64_t number_ = 0;
    pgfx_stages stages_ = 0;
    uint32_t open_debug_groups_ = 0;
    size_t clears_ = 0; // The most that lazy zeroing can add.
    Track main_;
    Track after_pass_;
    ByteBuffer rewritten_;
    ByteBuffer uploads_;
    std::vector<pgfx_use> uses_;
    std::vector<Effect> effects_; // Beside the uses.
    std::vector<Ref<Object>> held_;
    std::vector<Ref<Object>> surfaces_;
    std::vector<Texture*> window_images_;
};

} // namespace pgfx::frontend
