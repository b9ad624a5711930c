// Records a render pass, a compute pass or a bundle.
//
// One thread uses an encoder at a time, so recording takes no lock, but for a moment when it first meets an object.
// Setting state only marks it dirty; the next draw checks what changed and works out the limits that later draws are
// compared with. A draw with nothing dirty is a few comparisons and a store.
#pragma once

#include "core/errors.hpp"
#include "device/directory.hpp"
#include "encoder/use_set.hpp"
#include "frame/recording.hpp"
#include "objects/pipelines.hpp"

#include <polygfx/frame.h>

#include <mutex>

namespace pgfx::frontend {

class Frame;

struct RenderBundle : Object {
    using Handle = pgfx_render_bundle;
    static constexpr Kind kind = Kind::render_bundle;

    pgfx_render_bundle_desc desc{};
    Targets targets{};
    Recording recording;
    std::vector<Use> uses;
    std::vector<pgfx_use> listed_uses;
    std::vector<Ref<Object>> held;
};

class Encoder {
public:
    // Bits, so that a call can name the kinds that it belongs in.
    enum Role : uint8_t { render_pass = 1, compute_pass = 2, bundle = 4 };

    explicit Encoder(Device& device) : device_(device), entry_(*this) {}

    // The life of a pass or bundle (encoder.cpp, render_pass.cpp, bundle.cpp). A pass's needs the device's lock.
    uint64_t begin_render_pass(Frame& frame, const pgfx_render_pass_desc& desc);
    uint64_t begin_compute_pass(Frame& frame, const char* label);
    uint64_t begin_bundle(const pgfx_render_bundle_desc& desc);
    void finish_pass(Frame& frame);
    Ref<RenderBundle> finish_bundle();
    void cancel() noexcept;

    Device& device() const { return device_; }
    uint64_t owner() const { return owner_; }
    Role role() const { return role_; }
    void require_role(uint32_t roles) const {
        if ((role_ & roles) == 0) [[unlikely]] {
            refuse_role();
        }
    }

    // Any thread that holds the device's lock may ask these of a pass.
    uint64_t handle() const { return entry_.handle(); }
    std::string name() const;
    bool has_used(const Resource& resource) const;
    bool writes(const Resource& resource) const;
    bool is_recorded_by_this_thread() const { return recorder_.load(std::memory_order_relaxed) == this_thread(); }
    void note_recorder() { recorder_.store(this_thread(), std::memory_order_relaxed); }

    // The calls that come once a draw (fast_path.cpp). Each records its command and returns true if that needs no
    // check but comparisons, and otherwise changes nothing and leaves the call to the function of the shorter name.
    bool try_set_push_constants(uint32_t offset, const void* data, uint32_t size);
    bool try_draw(const pgfx_draw_arguments& arguments);
    bool try_draw_indexed(const pgfx_draw_indexed_arguments& arguments);

    // Everywhere (bindings.cpp, encoder.cpp).
    void set_bind_group(uint32_t index, pgfx_bind_group handle, const uint32_t* offsets, uint32_t count);
    void set_push_constants(uint32_t offset, const void* data, uint32_t size);
    void push_debug_group(const char* name);
    void pop_debug_group();

    // In render passes and bundles (draws.cpp).
    void set_render_pipeline(pgfx_render_pipeline handle);
    void set_vertex_buffer(uint32_t slot, pgfx_buffer handle, uint64_t offset);
    void set_index_buffer(pgfx_buffer handle, pgfx_index_format format, uint64_t offset);
    void draw(const pgfx_draw_arguments& arguments);
    void draw_indexed(const pgfx_draw_indexed_arguments& arguments);
    void draw_indirect(bool indexed, pgfx_buffer handle, uint64_t offset, uint32_t count, uint32_t stride);

    // In render passes (render_pass.cpp, bundle.cpp).
    void set_viewport(pgfx_viewport viewport);
    void set_scissor(const pgfx_rect& scissor);
    void set_stencil_reference(uint32_t reference);
    void set_blend_constant(const float* color);
    void begin_query(pgfx_query_set handle, uint32_t query);
    void end_query();
    void execute_bundle(pgfx_render_bundle handle);

    // In compute passes (compute_pass.cpp).
    void set_compute_pipeline(pgfx_compute_pipeline handle);
    void dispatch(const pgfx_dispatch_arguments& arguments);
    void dispatch_indirect(pgfx_buffer handle, uint64_t offset);

private:
    enum Dirty : uint32_t {
        dirty_groups = (1U << PGFX_MAX_BIND_GROUPS) - 1, // A bit for each.
        dirty_vertices = 1U << 4,
        dirty_uses = 1U << 5,   // Something is bound that no draw has used yet.
        dirty_bundle = 1U << 6, // A bundle has overwritten the backend's state.
        dirty_role = 1U << 7,   // Never cleared in a compute pass, which keeps draws off the fast path.
    };

    struct GroupBinding {
        const BindGroup* group;
        std::array<uint32_t, PGFX_MAX_DYNAMIC_OFFSETS> offsets;
    };

    struct BufferBinding {
        const Buffer* buffer;
        uint64_t offset;
    };

    // All that a new pass starts without.
    struct State {
        uint32_t dirty = dirty_groups | dirty_vertices | dirty_uses | dirty_role;
        uint64_t index_limit = 0; // How many of each the bound buffers hold.
        uint64_t vertex_limit = 0;
        uint64_t instance_limit = 0;
        pgfx_topology topology = PGFX_TOPOLOGY_DEFAULT;
        const Pipeline* pipeline = nullptr;
        std::array<GroupBinding, PGFX_MAX_BIND_GROUPS> groups{};
        std::array<BufferBinding, PGFX_MAX_VERTEX_BUFFERS> vertex_buffers{};
        BufferBinding index_buffer{};
        pgfx_index_format index_format = PGFX_INDEX_DEFAULT;

        Targets targets{};
        uint32_t width = 0;
        uint32_t height = 0;
        bool depth_read_only = false;
        bool stencil_read_only = false;

        // A bundle may be recorded while another thread switches backend, so it asks the backend only at its two ends.
        FormatSet filterable_formats = 0;
        FormatSet atomic_formats = 0;
        FormatSet filtered = 0;
        FormatSet used_atomically = 0;

        uint32_t open_debug_groups = 0;
        pgfx_cmd_end_query open_query{};
        pgfx_scope dispatch_scope{}; // The last one's, while `dirty_uses` is clear.

        // Only a bundle makes the pass need its push constants again, so they are recovered from the commands then.
        std::array<std::byte, PGFX_MAX_PUSH_CONSTANT_BYTES> push_constants{};
        size_t push_constants_known_to = 0;
    };

    // One instruction, where a thread id would be a call.
    static const void* this_thread() { return __builtin_thread_pointer(); }

    // Runs `record` between opening the encoder and giving out its handle, and undoes all if it fails.
    template <class Record>
    uint64_t open(Role role, Budget& budget, const char* label, const Record& record) {
        reset(role, budget);
        try {
            open_label(label);
            record();
        } catch (...) {
            cancel();
            throw;
        }
        return entry_.open();
    }
    void reset(Role role, Budget& budget);
    void open_label(const char* label);
    void require_balanced() const;
    void close() noexcept;
    [[noreturn, gnu::cold]] void refuse_role() const;

    // Writing commands. A call makes room first, so that nothing can fail once it has changed anything.
    bool has_room(size_t bytes) const { return recording_.commands.size() + bytes <= room_end_; }
    void make_room(size_t bytes) {
        if (!has_room(bytes)) [[unlikely]] {
            grow(bytes);
        }
    }
    [[gnu::cold]] void grow(size_t bytes);
    void prepay(size_t bytes);

    template <class Command>
    void put(const Command& command) {
        make_room(sizeof command);
        new (recording_.commands.advance(sizeof command)) Command(stamped(command));
    }

    // With `bytes` of data after it, a multiple of 4.
    template <class Command>
    void put(const Command& command, const void* data, uint32_t bytes) {
        const uint32_t size = sizeof command + ((bytes + 7) & ~7U);
        make_room(size);
        std::byte* record = recording_.commands.advance(size);
        std::memset(record + size - 4, 0, 4);
        (new (record) Command(command))->header = {opcode_of<Command>, size};
        std::memcpy(record + sizeof command, data, bytes);
    }

    // A command whose room was paid for when what it closes was opened.
    template <class Command>
    void put_prepaid(const Command& command) {
        recording_.commands.reserve_more(sizeof command);
        prepaid_ -= sizeof command;
        granted_ += sizeof command;
        room_end_ = std::min(granted_, recording_.commands.capacity());
        put(command);
    }

    void put_debug_group(const char* name);
    void put_push_constants();
    void put_group(uint32_t index);
    void put_vertex_buffer(uint32_t slot);
    void put_index_buffer();

    // The index in `held_` of the object, which is looked up only the first time.
    uint32_t hold(uint64_t id, Kind kind) {
        const uint32_t index = held_indices_.find(id);
        return index != IdMap::absent && kind_of(id) == kind && held_[index]->published() ? index : hold_new(id, kind);
    }
    uint32_t hold_new(uint64_t id, Kind kind);

    template <class T>
    T& held(uint32_t index) const {
        return static_cast<T&>(*held_[index]);
    }

    template <class T>
    T& hold(typename T::Handle handle) {
        return held<T>(hold(handle.id, T::kind));
    }

    void add_uses(std::span<const Use> uses);
    void add_buffer_use(uint32_t index, pgfx_access access);
    void mark_used() { used_count_.store(static_cast<uint32_t>(uses_.uses().size()), std::memory_order_relaxed); }

    void count_draw(uint32_t vertices, uint32_t instances) {
        const bool strip = state_.topology == PGFX_TOPOLOGY_TRIANGLE_STRIP && vertices > 2;
        const uint32_t triangles = state_.topology == PGFX_TOPOLOGY_TRIANGLES ? vertices / 3 : strip ? vertices - 2 : 0;
        ++recording_.work.draws;
        recording_.work.triangles += uint64_t{triangles} * instances;
    }

    void check_groups();
    void check_group(uint32_t index);
    void check_demand(const ShaderBinding& demand, const BindGroup& group);
    void check_sampling(const ShaderSampling& sampling);
    void check_targets(const Object& object, const Targets& targets, bool writes_depth, bool writes_stencil) const;
    void check_draw_state();
    void measure_vertex_buffers();
    void make_room_for_draw(size_t bytes);
    void commit_draw_state();
    void require_index_buffer() const;
    void check_instances(uint32_t first, uint32_t count) const;
    [[noreturn]] void refuse_vertex_range(pgfx_vertex_step step, uint64_t first, uint64_t count) const;
    void recover_push_constants();
    void restore_state();
    pgfx_scope dispatch_scope(const Use* arguments);

    Recording recording_;
    size_t room_end_ = 0; // The lesser of what the commands have memory for and what the budget has granted.
    std::atomic<const void*> recorder_{nullptr};
    Role role_ = render_pass;
    State state_;

    Device& device_;
    EncoderEntry entry_;
    uint64_t owner_ = 0;
    std::string label_;
    Budget* budget_ = nullptr;
    Budget bundle_budget_;
    size_t granted_ = 0;      // Taken from the budget for commands,
    size_t prepaid_ = 0;      // for closing commands yet to come,
    size_t upload_spent_ = 0; // and for names.

    std::vector<Ref<Object>> held_;
    std::vector<pgfx_access> noted_; // Beside `held_`: the uses already in `uses_`. For a group or bundle, any bit.
    IdMap held_indices_;

    mutable std::mutex uses_mutex_; // For changing `uses_`, and for reading it from another thread.
    UseSet uses_;
    std::atomic<uint32_t> used_count_{0}; // The uses beyond these are only bound so far.
    UseSet dispatch_uses_;
    std::vector<Use> dispatch_scopes_; // Of all the dispatches, one after another.
};

// Runs the body of a C function as `body(encoder)`.
template <class Body>
[[gnu::always_inline]] inline pgfx_result encoder_call(const char* call, pgfx_encoder handle, const Body& body) {
    return guarded(call, [&] {
        Encoder* encoder = peek_encoder(handle.id);
        if (encoder == nullptr) [[unlikely]] {
            refuse_encoder(handle.id);
        }
        encoder->note_recorder();
        body(*encoder);
    });
}

} // namespace pgfx::frontend
