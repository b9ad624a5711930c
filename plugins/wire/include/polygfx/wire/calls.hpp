// The calls of the backend ABI as values, each declared once. The writer and the reader both follow from `fields`, and
// docs/capture-format.md gives the bytes. A call that has results carries them too, so it can be its own reply.
#pragma once

#include <polygfx/backend.h>

#include <array>
#include <bit>
#include <cstddef>
#include <span>
#include <vector>

namespace pgfx::wire {

static_assert(std::endian::native == std::endian::little && sizeof(void*) == 8,
              "the encoding holds descriptors as a 64-bit little-endian machine lays them out");

using Bytes = std::span<const std::byte>;

inline Bytes bytes_at(const void* data, uint64_t size) {
    return {static_cast<const std::byte*>(data), static_cast<size_t>(size)};
}

// In the order of the encoding.
inline std::array<Bytes, 3> parts_of(const pgfx_command_list& list) {
    return {bytes_at(list.commands, list.command_bytes), bytes_at(list.uploads, list.upload_bytes),
            bytes_at(list.uses, list.use_count * sizeof(pgfx_use))};
}

// Records, and the bulk data in them, start at multiples of this.
inline constexpr size_t alignment = 16;

// X(number, Type, name). Numbers are never reused, and a call's fields only grow at the end.
#define PGFX_WIRE_CALLS(X)                                                                                             \
    X(1, OpenDevice, open_device)                                                                                      \
    X(2, CloseDevice, close_device)                                                                                    \
    X(3, Outcome, outcome)                                                                                             \
    X(4, BeginFrame, begin_frame)                                                                                      \
    X(5, EndFrame, end_frame)                                                                                          \
    X(6, WaitFrame, wait_frame)                                                                                        \
    X(7, WriteBuffer, write_buffer)                                                                                    \
    X(8, WriteTexture, write_texture)                                                                                  \
    X(9, GenerateMipmaps, generate_mipmaps)                                                                            \
    X(10, ReadBuffer, read_buffer)                                                                                     \
    X(11, ReadTexture, read_texture)                                                                                   \
    X(12, SurfaceFormat, surface_format)                                                                               \
    X(13, SurfaceSize, surface_size)                                                                                   \
    X(14, AcquireSurfaceTexture, acquire_surface_texture)                                                              \
    X(15, FormatAbilities, format_abilities)                                                                           \
    X(16, TakeValidationMessages, take_validation_messages)                                                            \
    X(17, ReadCounters, read_counters)                                                                                 \
    X(18, ListAdapters, list_adapters)                                                                                 \
    X(19, LogEvent, log_event)                                                                                         \
    X(32, CreateBuffer, create_buffer)                                                                                 \
    X(33, DestroyBuffer, destroy_buffer)                                                                               \
    X(34, CreateTexture, create_texture)                                                                               \
    X(35, DestroyTexture, destroy_texture)                                                                             \
    X(36, CreateSampler, create_sampler)                                                                               \
    X(37, DestroySampler, destroy_sampler)                                                                             \
    X(38, CreateBindGroupLayout, create_bind_group_layout)                                                             \
    X(39, DestroyBindGroupLayout, destroy_bind_group_layout)                                                           \
    X(40, CreateBindGroup, create_bind_group)                                                                          \
    X(41, DestroyBindGroup, destroy_bind_group)                                                                        \
    X(42, CreateShaderModule, create_shader_module)                                                                    \
    X(43, DestroyShaderModule, destroy_shader_module)                                                                  \
    X(44, CreateRenderPipeline, create_render_pipeline)                                                                \
    X(45, DestroyRenderPipeline, destroy_render_pipeline)                                                              \
    X(46, CreateComputePipeline, create_compute_pipeline)                                                              \
    X(47, DestroyComputePipeline, destroy_compute_pipeline)                                                            \
    X(48, CreateRenderBundle, create_render_bundle)                                                                    \
    X(49, DestroyRenderBundle, destroy_render_bundle)                                                                  \
    X(50, CreateQuerySet, create_query_set)                                                                            \
    X(51, DestroyQuerySet, destroy_query_set)                                                                          \
    X(52, CreateSurface, create_surface)                                                                               \
    X(53, DestroySurface, destroy_surface)                                                                             \
    X(64, Patch, patch)

// X(Name, name) for each kind of object: pgfx_name, CreateName and DestroyName.
#define PGFX_WIRE_OBJECTS(X)                                                                                           \
    X(Buffer, buffer)                                                                                                  \
    X(Texture, texture)                                                                                                \
    X(Sampler, sampler)                                                                                                \
    X(BindGroupLayout, bind_group_layout)                                                                              \
    X(BindGroup, bind_group)                                                                                           \
    X(ShaderModule, shader_module)                                                                                     \
    X(RenderPipeline, render_pipeline)                                                                                 \
    X(ComputePipeline, compute_pipeline)                                                                               \
    X(RenderBundle, render_bundle)                                                                                     \
    X(QuerySet, query_set)                                                                                             \
    X(Surface, surface)

struct OpenDevice {
    const char* backend = nullptr;
    std::vector<pgfx_field> options;
    uint32_t frames_in_flight = 0;
    pgfx_bool driver_validation = 0;
    uint32_t time_limit_ms = 0;
    const char* application = nullptr;
    pgfx_adapter_info adapter{}; // A result.

    void fields(auto& io) {
        io(backend, options, frames_in_flight, driver_validation, time_limit_ms, application, adapter);
    }
};

struct CloseDevice {
    void fields(auto& /*io*/) {}
};

// How an earlier call ended.
struct Outcome {
    uint64_t record = 0; // Which one, counted from 0.
    pgfx_result result = PGFX_OK;
    const char* reason = nullptr;
    const char* message = nullptr;

    void fields(auto& io) { io(record, result, reason, message); }
};

struct BeginFrame {
    uint64_t frame = 0;

    void fields(auto& io) { io(frame); }
};

struct EndFrame {
    uint64_t frame = 0;
    pgfx_command_list list{};

    void fields(auto& io) { io(frame, list); }
};

struct WaitFrame {
    uint64_t frame = 0;
    uint64_t timeout_ns = 0;

    void fields(auto& io) { io(frame, timeout_ns); }
};

struct WriteBuffer {
    pgfx_buffer buffer{};
    uint64_t offset = 0;
    Bytes data;

    void fields(auto& io) { io(buffer.id, offset, data); }
};

struct WriteTexture {
    pgfx_texture texture{};
    pgfx_texture_region region{};
    pgfx_data_layout layout{};
    Bytes data;

    void fields(auto& io) { io(texture.id, region, layout, data); }
};

struct GenerateMipmaps {
    pgfx_texture texture{};

    void fields(auto& io) { io(texture.id); }
};

struct ReadBuffer {
    pgfx_buffer buffer{};
    uint64_t offset = 0;
    uint64_t size = 0;
    Bytes data; // A result, which a capture leaves empty.

    void fields(auto& io) { io(buffer.id, offset, size, data); }
};

struct ReadTexture {
    pgfx_texture texture{};
    pgfx_texture_region region{};
    pgfx_data_layout layout{};
    uint64_t size = 0;
    Bytes data; // Likewise.

    void fields(auto& io) { io(texture.id, region, layout, size, data); }
};

struct SurfaceFormat {
    pgfx_surface surface{};
    pgfx_format format = PGFX_FORMAT_NONE; // A result.

    void fields(auto& io) { io(surface.id, format); }
};

struct SurfaceSize {
    pgfx_surface surface{};
    uint32_t width = 0; // An argument, then a result, as is the next.
    uint32_t height = 0;

    void fields(auto& io) { io(surface.id, width, height); }
};

struct AcquireSurfaceTexture {
    pgfx_surface surface{};
    pgfx_texture texture{};
    uint32_t width = 0; // A result, as is the next.
    uint32_t height = 0;

    void fields(auto& io) { io(surface.id, texture.id, width, height); }
};

struct FormatAbilities {
    pgfx_format format = PGFX_FORMAT_NONE;
    pgfx_format_abilities abilities = 0; // A result.

    void fields(auto& io) { io(format, abilities); }
};

// This and the next two call back, so each reply holds one item.
struct TakeValidationMessages {
    const char* text = nullptr;

    void fields(auto& io) { io(text); }
};

struct ReadCounters {
    const char* name = nullptr;
    uint64_t value = 0;

    void fields(auto& io) { io(name, value); }
};

struct ListAdapters {
    pgfx_adapter_info adapter{};

    void fields(auto& io) { io(adapter); }
};

// A backend's call of pgfx_host.log.
struct LogEvent {
    const char* name = nullptr;
    pgfx_log_level level = PGFX_LOG_DEFAULT;
    std::vector<pgfx_field> values;

    void fields(auto& io) { io(name, level, values); }
};

// No call: it changes the bytes at a place, to which later records refer.
struct Patch {
    uint64_t place = 0;
    uint64_t offset = 0;
    Bytes data;

    void fields(auto& io) { io(place, offset, data); }
};

// `function` is the call's place in a backend's table.
template <class Handle, class Desc, auto Function>
struct Create {
    static constexpr auto function = Function;
    Handle handle{};
    Desc desc{};

    void fields(auto& io) { io(handle.id, desc); }
};

template <>
struct Create<pgfx_render_bundle, pgfx_render_bundle_desc, &pgfx_backend::create_render_bundle> {
    static constexpr auto function = &pgfx_backend::create_render_bundle;
    pgfx_render_bundle handle{};
    pgfx_render_bundle_desc desc{};
    pgfx_command_list list{};

    void fields(auto& io) { io(handle.id, desc, list); }
};

template <class Handle, auto Function>
struct Destroy {
    static constexpr auto function = Function;
    Handle handle{};

    void fields(auto& io) { io(handle.id); }
};

#define PGFX_WIRE_OBJECT(Name, name)                                                                                   \
    using Create##Name = Create<pgfx_##name, pgfx_##name##_desc, &pgfx_backend::create_##name>;                        \
    using Destroy##Name = Destroy<pgfx_##name, &pgfx_backend::destroy_##name>;
PGFX_WIRE_OBJECTS(PGFX_WIRE_OBJECT)
#undef PGFX_WIRE_OBJECT

enum class CallId : uint32_t {
#define PGFX_WIRE_ID(number, Type, name) name = (number),
    PGFX_WIRE_CALLS(PGFX_WIRE_ID)
#undef PGFX_WIRE_ID
};

template <class Call>
inline constexpr CallId id_of{};
#define PGFX_WIRE_ID_OF(number, Type, name)                                                                            \
    template <>                                                                                                        \
    inline constexpr CallId id_of<Type> = CallId::name;
PGFX_WIRE_CALLS(PGFX_WIRE_ID_OF)
#undef PGFX_WIRE_ID_OF

// Such as "end_frame".
constexpr const char* call_name(CallId call) {
    switch (call) {
#define PGFX_WIRE_NAME(number, Type, name)                                                                             \
    case CallId::name:                                                                                                 \
        return #name;
        PGFX_WIRE_CALLS(PGFX_WIRE_NAME)
#undef PGFX_WIRE_NAME
    }
    return "unknown";
}

struct RecordHeader {
    CallId call{};
    uint32_t device = 0; // Which of the devices that share a stream.
    uint64_t size = 0;   // Of the whole record, with this header; a multiple of `alignment`.
};

} // namespace pgfx::wire
