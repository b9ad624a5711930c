#include "backend.hpp"

#include <algorithm>
#include <utility>

namespace pgfx::mock {
namespace {

void no_arguments(Line& /*line*/) {}

// The slot keeps its value after a destroy, so that a caller's mistakes, which Lifetimes reports, can't break the
// table. It comes before the create, which must be the last step that can fail.
template <class Handle, class Value>
void remember(sdk::SlotTable<Handle, Value>& table, Handle handle, Value value) {
    if (Value* earlier = table.find(handle)) {
        *earlier = value;
    } else {
        table.emplace(handle, value);
    }
}

} // namespace

MinimalBackend::MinimalBackend(const pgfx_open_desc& desc)
    : configuration_(configure(desc)), device_(configuration_.logging), host_log_(desc),
      frames_in_flight_(desc.frames_in_flight) {}

// Nobody can ask for validation messages after this, so those that are left go to the host's log.
MinimalBackend::~MinimalBackend() {
    Lock held = device_.observe_and_count({"close_device"});
    if (device_.lifetimes.count() != 0) {
        device_.report_violation("the device is closed with " + std::to_string(device_.lifetimes.count()) + " objects");
    }
    if (device_.finished_frame(held) < begun_frame_) {
        device_.report_violation("the device is closed before frame " + std::to_string(begun_frame_) + " has finished");
    }
    held.unlock();
    for (const std::string& violation : device_.violations) {
        host_log_.error("mock_violation", {{"message", violation.c_str()}});
    }
}

const void* MinimalBackend::find_extension(std::string_view name) const {
    return name == PGFX_MOCK_EXTENSION ? device_.controls() : nullptr;
}

template <class Desc>
void MinimalBackend::create(const char* function, Object object, const Desc& desc, std::vector<Object> parts,
                            const pgfx_command_list* list) {
    const Lock held = device_.arrive({function, object.id, &desc, list}, PGFX_SLOT(object.id), [&](Line& line) {
        describe(line, desc);
        line.label(desc.label);
    });
    device_.fail_if_told(held, function);
    device_.lifetimes.create(object, std::move(parts));
}

void MinimalBackend::destroy(const char* function, Object object) {
    const Lock held = device_.arrive({function, object.id}, PGFX_SLOT(object.id), no_arguments);
    device_.lifetimes.destroy(object, device_.finished_frame(held));
}

template <class Describe>
Lock MinimalBackend::access(const char* function, Object object, Describe add_arguments) {
    Lock held = device_.arrive({function, object.id}, PGFX_SLOT(object.id), add_arguments);
    device_.fail_if_told(held, function);
    device_.lifetimes.use(object, 0);
    return held;
}

void MinimalBackend::expect_no_open_frame(const Lock& held, const char* function) {
    if (begun_frame_ != device_.ended_frame(held)) {
        device_.report_violation(std::string(function) + " comes inside frame " + std::to_string(begun_frame_));
    }
}

void MinimalBackend::create_buffer(pgfx_buffer buffer, const pgfx_buffer_desc& desc) {
    remember(buffer_memory_, buffer, desc.memory);
    create(__func__, buffer, desc);
}

void MinimalBackend::write_buffer(pgfx_buffer buffer, uint64_t offset, std::span<const std::byte> data) {
    const auto arguments = [&](Line& line) { line.number("offset", offset).number("size", data.size()); };
    expect_no_open_frame(access(__func__, buffer, arguments), __func__);
}

void MinimalBackend::read_buffer(pgfx_buffer buffer, uint64_t offset, std::span<std::byte> data) {
    Lock held =
        access(__func__, buffer, [&](Line& line) { line.number("offset", offset).number("size", data.size()); });
    const pgfx_memory* memory = buffer_memory_.find(buffer);
    if (memory != nullptr && *memory != PGFX_MEMORY_READBACK) {
        device_.await(held, device_.ended_frame(held), PGFX_FOREVER);
    }
    std::ranges::fill(data, std::byte{0});
}

void MinimalBackend::create_texture(pgfx_texture texture, const pgfx_texture_desc& desc) {
    remember(texture_formats_, texture, desc.format);
    create(__func__, texture, desc);
}

void MinimalBackend::write_texture(pgfx_texture texture, const pgfx_texture_region& region,
                                   const pgfx_data_layout& layout, std::span<const std::byte> data) {
    const auto arguments = [&](Line& line) {
        line.region(region).number("row_pitch", layout.row_pitch).number("size", data.size());
    };
    expect_no_open_frame(access(__func__, texture, arguments), __func__);
}

void MinimalBackend::read_texture(pgfx_texture texture, const pgfx_texture_region& region,
                                  const pgfx_data_layout& layout, std::span<std::byte> data) {
    Lock held = access(__func__, texture, [&](Line& line) {
        line.region(region).number("row_pitch", layout.row_pitch).number("size", data.size());
    });
    device_.await(held, device_.ended_frame(held), PGFX_FOREVER);
    const pgfx_format* format = texture_formats_.find(texture);
    if (format == nullptr) {
        return;
    }
    const sdk::Footprint rows = sdk::footprint(*format, region, layout);
    if (rows.size() > data.size()) {
        device_.report_violation("read_texture has too few bytes for its region");
        return;
    }
    for (uint32_t image = 0; image < rows.images; ++image) {
        for (uint32_t row = 0; row < rows.rows; ++row) {
            std::ranges::fill(data.subspan(rows.offset(row, image), rows.row_bytes), std::byte{0});
        }
    }
}

void MinimalBackend::begin_frame(uint64_t frame) {
    const Lock held = device_.arrive({__func__, frame}, frame, no_arguments);
    device_.fail_if_told(held, __func__);
    expect_no_open_frame(held, __func__);
    if (frame != begun_frame_ + 1) {
        device_.report_violation("frame " + std::to_string(frame) + " follows frame " + std::to_string(begun_frame_));
    }
    if (frame > device_.finished_frame(held) + frames_in_flight_) {
        device_.report_violation("frame " + std::to_string(frame) + " begins with too many frames in flight");
    }
    begun_frame_ = frame;
}

void MinimalBackend::end_frame(uint64_t frame, const pgfx_command_list& list) {
    const Lock held = device_.arrive({__func__, frame, nullptr, &list}, frame, no_arguments);
    device_.fail_if_told(held, __func__);
    if (frame != begun_frame_ || frame == device_.ended_frame(held)) {
        device_.report_violation("frame " + std::to_string(frame) + " is ended but is not open");
    }
    device_.lifetimes.use_all(list, frame);
    device_.end_frame(held, frame);
}

bool MinimalBackend::wait_frame(uint64_t frame, uint64_t timeout_ns) {
    const bool polls = timeout_ns == 0;
    Lock held = polls ? device_.lock() : device_.arrive({__func__, frame}, frame, no_arguments);
    if (!polls) {
        device_.fail_if_told(held, __func__);
    }
    device_.fail_if_lost(held);
    if (frame > device_.ended_frame(held)) {
        device_.report_violation("frame " + std::to_string(frame) + " is awaited but has not been ended");
        return false;
    }
    return device_.await(held, frame, timeout_ns);
}

void MinimalBackend::destroy_buffer(pgfx_buffer buffer) {
    destroy(__func__, buffer);
}

void MinimalBackend::destroy_texture(pgfx_texture texture) {
    destroy(__func__, texture);
}

void MinimalBackend::create_sampler(pgfx_sampler sampler, const pgfx_sampler_desc& desc) {
    create(__func__, sampler, desc);
}

void MinimalBackend::destroy_sampler(pgfx_sampler sampler) {
    destroy(__func__, sampler);
}

void MinimalBackend::create_bind_group_layout(pgfx_bind_group_layout layout, const pgfx_bind_group_layout_desc& desc) {
    create(__func__, layout, desc);
}

void MinimalBackend::destroy_bind_group_layout(pgfx_bind_group_layout layout) {
    destroy(__func__, layout);
}

void MinimalBackend::create_bind_group(pgfx_bind_group group, const pgfx_bind_group_desc& desc) {
    create(__func__, group, desc, parts_of(desc));
}

void MinimalBackend::destroy_bind_group(pgfx_bind_group group) {
    destroy(__func__, group);
}

void MinimalBackend::create_shader_module(pgfx_shader_module module, const pgfx_shader_module_desc& desc) {
    create(__func__, module, desc);
}

void MinimalBackend::destroy_shader_module(pgfx_shader_module module) {
    destroy(__func__, module);
}

void MinimalBackend::create_render_pipeline(pgfx_render_pipeline pipeline, const pgfx_render_pipeline_desc& desc) {
    create(__func__, pipeline, desc, parts_of(desc));
}

void MinimalBackend::destroy_render_pipeline(pgfx_render_pipeline pipeline) {
    destroy(__func__, pipeline);
}

void MinimalBackend::create_compute_pipeline(pgfx_compute_pipeline pipeline, const pgfx_compute_pipeline_desc& desc) {
    create(__func__, pipeline, desc, parts_of(desc));
}

void MinimalBackend::destroy_compute_pipeline(pgfx_compute_pipeline pipeline) {
    destroy(__func__, pipeline);
}

void MinimalBackend::create_query_set(pgfx_query_set set, const pgfx_query_set_desc& desc) {
    create(__func__, set, desc);
}

void MinimalBackend::destroy_query_set(pgfx_query_set set) {
    destroy(__func__, set);
}

std::vector<std::string> Backend::take_validation_messages() {
    const Lock held = device().lock();
    return std::exchange(device().violations, {});
}

std::array<sdk::Counter, 2> Backend::read_counters() {
    const Lock held = device().lock();
    return {{{"calls", device().call_count(held, nullptr)}, {"live_objects", device().lifetimes.count()}}};
}

void Backend::generate_mipmaps(pgfx_texture texture) {
    expect_no_open_frame(access(__func__, texture, no_arguments), __func__);
}

void Backend::create_render_bundle(pgfx_render_bundle bundle, const pgfx_render_bundle_desc& desc,
                                   const pgfx_command_list& list) {
    create(__func__, bundle, desc, parts_of(list), &list);
}

void Backend::destroy_render_bundle(pgfx_render_bundle bundle) {
    destroy(__func__, bundle);
}

} // namespace pgfx::mock
