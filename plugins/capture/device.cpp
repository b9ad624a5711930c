#include "device.hpp"

#include <polygfx/sdk/descriptors.hpp>

namespace pgfx::capture {
namespace {

using sdk::widen;

Device& self(pgfx_backend_device* device) {
    return *reinterpret_cast<Device*>(device);
}

template <auto Function, class... Arguments>
auto pass_on(pgfx_backend_device* device, Arguments... arguments) {
    return (self(device).beneath.*Function)(self(device).device, arguments...);
}

template <class Call>
uint64_t record(pgfx_backend_device* device, const Call& call, Keep keep = Keep::later) {
    return self(device).recorder.record(self(device).number, call, keep);
}

// The record comes first, in case the call never returns. So a failure needs a record of its own.
template <auto Function, class Call, class... Arguments>
pgfx_result record_and_call(pgfx_backend_device* device, const Call& call, Keep keep, Arguments... arguments) {
    const uint64_t number = record(device, call, keep);
    const pgfx_result result = pass_on<Function>(device, arguments...);
    if (result != PGFX_OK) {
        record(device, wire::Outcome{number, result}, Keep::now);
    }
    return result;
}

template <class Call>
pgfx_result create(pgfx_backend_device* device, decltype(Call::handle) handle, const decltype(Call::desc)* desc,
                   size_t size) {
    Call call{handle, widen(desc, size)};
    if constexpr (std::same_as<Call, wire::CreateSurface>) {
        call.desc.window = 0; // It may be an address, and means nothing elsewhere.
    }
    constexpr bool compiles = std::same_as<Call, wire::CreateShaderModule> ||
                              std::same_as<Call, wire::CreateRenderPipeline> ||
                              std::same_as<Call, wire::CreateComputePipeline>;
    return record_and_call<Call::function>(device, call, compiles ? Keep::now : Keep::later, handle, desc, size);
}

template <class Call>
pgfx_result create(pgfx_backend_device* device, pgfx_render_bundle handle, const pgfx_render_bundle_desc* desc,
                   size_t size, const pgfx_command_list* list, size_t list_size) {
    return record_and_call<Call::function>(device, Call{handle, widen(desc, size), widen(list, list_size)}, Keep::later,
                                           handle, desc, size, list, list_size);
}

template <class Call>
void destroy(pgfx_backend_device* device, decltype(Call::handle) handle) {
    record(device, Call{handle});
    pass_on<Call::function>(device, handle);
}

void close_device(pgfx_backend_device* device) {
    record(device, wire::CloseDevice{}, Keep::now);
    pass_on<&pgfx_backend::close_device>(device);
    delete &self(device);
}

pgfx_result write_buffer(pgfx_backend_device* device, pgfx_buffer buffer, uint64_t offset, const void* data,
                         uint64_t size) {
    const wire::WriteBuffer call{buffer, offset, wire::bytes_at(data, size)};
    return record_and_call<&pgfx_backend::write_buffer>(device, call, Keep::later, buffer, offset, data, size);
}

pgfx_result write_texture(pgfx_backend_device* device, pgfx_texture texture, const pgfx_texture_region* region,
                          const pgfx_data_layout* layout, const void* data, uint64_t size) {
    const wire::WriteTexture call{texture, *region, *layout, wire::bytes_at(data, size)};
    return record_and_call<&pgfx_backend::write_texture>(device, call, Keep::later, texture, region, layout, data,
                                                         size);
}

pgfx_result generate_mipmaps(pgfx_backend_device* device, pgfx_texture texture) {
    return record_and_call<&pgfx_backend::generate_mipmaps>(device, wire::GenerateMipmaps{texture}, Keep::now, texture);
}

pgfx_result read_buffer(pgfx_backend_device* device, pgfx_buffer buffer, uint64_t offset, void* data, uint64_t size) {
    const wire::ReadBuffer call{buffer, offset, size};
    return record_and_call<&pgfx_backend::read_buffer>(device, call, Keep::now, buffer, offset, data, size);
}

pgfx_result read_texture(pgfx_backend_device* device, pgfx_texture texture, const pgfx_texture_region* region,
                         const pgfx_data_layout* layout, void* data, uint64_t size) {
    const wire::ReadTexture call{texture, *region, *layout, size};
    return record_and_call<&pgfx_backend::read_texture>(device, call, Keep::now, texture, region, layout, data, size);
}

pgfx_result begin_frame(pgfx_backend_device* device, uint64_t frame) {
    return record_and_call<&pgfx_backend::begin_frame>(device, wire::BeginFrame{frame}, Keep::later, frame);
}

pgfx_result end_frame(pgfx_backend_device* device, uint64_t frame, const pgfx_command_list* list, size_t size) {
    const wire::EndFrame call{frame, widen(list, size)};
    return record_and_call<&pgfx_backend::end_frame>(device, call, Keep::now, frame, list, size);
}

// A wait changes nothing, but one that fails tells which frame the backend was lost in.
pgfx_result wait_frame(pgfx_backend_device* device, uint64_t frame, uint64_t timeout_ns) {
    const pgfx_result result = pass_on<&pgfx_backend::wait_frame>(device, frame, timeout_ns);
    if (result != PGFX_OK && result != PGFX_NOT_READY) {
        record(device, wire::Outcome{record(device, wire::WaitFrame{frame, timeout_ns}), result}, Keep::now);
    }
    return result;
}

// This and the next are recorded afterwards, for their results.
pgfx_format surface_format(pgfx_backend_device* device, pgfx_surface surface) {
    const pgfx_format format = pass_on<&pgfx_backend::surface_format>(device, surface);
    record(device, wire::SurfaceFormat{surface, format});
    return format;
}

pgfx_result acquire_surface_texture(pgfx_backend_device* device, pgfx_surface surface, pgfx_texture texture,
                                    uint32_t* width, uint32_t* height) {
    const pgfx_result result = pass_on<&pgfx_backend::acquire_surface_texture>(device, surface, texture, width, height);
    if (result == PGFX_OK) {
        record(device, wire::AcquireSurfaceTexture{surface, texture, *width, *height});
    }
    return result;
}

// Gives a table a function, if the table beneath has it.
struct TableFiller {
    template <class Function>
    void wrap(Function pgfx_backend::* member, std::type_identity_t<Function> wrapper) {
        table.*member = beneath.*member != nullptr ? wrapper : nullptr;
    }

    template <auto Member>
    void leave_unrecorded() {
        wrap(Member,
             [](pgfx_backend_device* device, auto... arguments) { return pass_on<Member>(device, arguments...); });
    }

    const pgfx_backend& beneath;
    pgfx_backend table;
};

} // namespace

pgfx_backend recording_table(const pgfx_backend& beneath) {
    TableFiller filler{beneath,
                       {.size = sizeof(pgfx_backend),
                        .abi_version = std::min(beneath.abi_version, PGFX_ABI_VERSION),
                        .name = beneath.name,
                        .description = beneath.description,
                        .options = beneath.options,
                        .option_count = beneath.option_count}};
#define PGFX_CAPTURE_OBJECT(Name, name)                                                                                \
    filler.wrap(&pgfx_backend::create_##name, create<wire::Create##Name>);                                             \
    filler.wrap(&pgfx_backend::destroy_##name, destroy<wire::Destroy##Name>);
    PGFX_WIRE_OBJECTS(PGFX_CAPTURE_OBJECT)
#undef PGFX_CAPTURE_OBJECT
    filler.wrap(&pgfx_backend::close_device, close_device);
    filler.wrap(&pgfx_backend::write_buffer, write_buffer);
    filler.wrap(&pgfx_backend::write_texture, write_texture);
    filler.wrap(&pgfx_backend::generate_mipmaps, generate_mipmaps);
    filler.wrap(&pgfx_backend::read_buffer, read_buffer);
    filler.wrap(&pgfx_backend::read_texture, read_texture);
    filler.wrap(&pgfx_backend::begin_frame, begin_frame);
    filler.wrap(&pgfx_backend::end_frame, end_frame);
    filler.wrap(&pgfx_backend::wait_frame, wait_frame);
    filler.wrap(&pgfx_backend::surface_format, surface_format);
    filler.wrap(&pgfx_backend::acquire_surface_texture, acquire_surface_texture);
    filler.leave_unrecorded<&pgfx_backend::format_abilities>();
    filler.leave_unrecorded<&pgfx_backend::take_validation_messages>();
    filler.leave_unrecorded<&pgfx_backend::read_counters>();
    filler.leave_unrecorded<&pgfx_backend::find_extension>();
    filler.leave_unrecorded<&pgfx_backend::surface_size>();
    return filler.table;
}

} // namespace pgfx::capture
