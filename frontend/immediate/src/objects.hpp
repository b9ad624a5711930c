// What lies behind meshes, textures and targets.
//
// A recorded draw shares the device objects that it needs. An upload that finds one shared leaves it alone and takes
// another, which is how each draw sees the contents of its own moment.
#pragma once

#include <polygfx/immediate.hpp>

#include <compare>

namespace pgfx::immediate::detail {

inline void append_part(std::string& text, std::string_view part) {
    text += part;
}

inline void append_part(std::string& text, std::integral auto number) {
    text += std::to_string(number);
}

// The message is the parts, joined.
template <class... Parts>
[[noreturn]] void refuse(const char* id, const Parts&... parts) {
    std::string message;
    (append_part(message, parts), ...);
    throw Error(PGFX_ERROR_INVALID_ARGUMENT, id, message.c_str());
}

template <class Pointer>
auto& not_moved(const Pointer& state, const char* call) {
    if (state == nullptr) {
        refuse("stale_object", call, ": the object has been moved from");
    }
    return *state;
}

// The C++ API on a device that someone else closes.
class BorrowedDevice : public Device {
public:
    explicit BorrowedDevice(pgfx_device device) : Device(device) {}
    ~BorrowedDevice() { release(); }
};

struct VertexLayout {
    struct Place {
        pgfx_format format = PGFX_FORMAT_NONE;
        uint32_t offset = 0;

        auto operator<=>(const Place&) const = default;
    };

    uint32_t stride = 0;
    pgfx_topology topology = PGFX_TOPOLOGY_TRIANGLES;
    std::array<Place, PGFX_MAX_VERTEX_ATTRIBUTES> attributes; // By location.

    auto operator<=>(const VertexLayout&) const = default;
};

struct Geometry {
    Buffer vertices;
    Buffer indices;
    pgfx_index_format index_format = PGFX_INDEX_DEFAULT; // Default stands for none.
    uint32_t count = 0;                                  // Of indices, or else of vertices.
};

struct MeshState {
    explicit MeshState(pgfx_device handle) : device(handle) {}

    BorrowedDevice device;
    VertexLayout layout;
    pgfx_memory memory = PGFX_MEMORY_STATIC;
    // A ring, so that the one after `current` is the oldest and the first to be free again.
    std::vector<std::shared_ptr<Geometry>> versions;
    size_t current = 0;
};

// A place whose image may be replaced, by an upload or a resize. It is empty once a target's context is gone.
struct ImageSlot {
    std::shared_ptr<pgfx::Texture> image;
    bool is_target = false;
};

struct TextureState {
    std::shared_ptr<ImageSlot> slot;
    std::shared_ptr<Sampler> sampler;
};

struct TargetState {
    const ContextState* context; // Null once that is gone.
    TargetDesc desc;
    std::shared_ptr<ImageSlot> color;
    std::shared_ptr<ImageSlot> depth;
    bool is_open = false; // Between begin and end.
    // New contents are zero, so the first pass on a new depth texture clears it.
    bool has_new_depth = true;

    void allocate(pgfx_device device, uint32_t width, uint32_t height, const char* call);
};

// Refuses a target whose context is gone, or whose frame is open.
TargetState& idle_target(const std::shared_ptr<TargetState>& state, const char* call);

} // namespace pgfx::immediate::detail
