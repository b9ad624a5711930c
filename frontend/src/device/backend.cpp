#include "device/backend.hpp"

#include "core/formats.hpp"
#include "device/host.hpp"
#include "device/log.hpp"

#include <bit>

namespace pgfx::frontend {
namespace {

constexpr pgfx_format_abilities known_abilities = (1U << ability_count) - 1;

// What no backend can be right to claim, since the API gives it no meaning.
pgfx_format_abilities impossible_abilities(pgfx_format format) {
    return scalar_type_of(format) != PGFX_SCALAR_FLOAT ? PGFX_CAN_FILTER | PGFX_CAN_BLEND : 0;
}

} // namespace

Backend::Backend(const OpenedDevice& opened, Log& log)
    : table_(opened.table), log_(log), state_(opened.state), adapter_(opened.adapter) {
    for (uint32_t index = 1; index < PGFX_FORMAT_COUNT; ++index) {
        const auto format = static_cast<pgfx_format>(index);
        if (!is_compressed(format) || has(PGFX_FEATURE_BC_TEXTURES)) {
            abilities_[index] =
                table_.format_abilities(state_, format) & known_abilities & ~impossible_abilities(format);
        }
        for (size_t bit = 0; bit < ability_count; ++bit) {
            formats_[bit] |= (abilities_[index] >> bit & 1) << index;
        }
    }
}

Backend::~Backend() {
    table_.close_device(state_);
}

void Backend::destroy(uint64_t id) const {
    switch (kind_of(id)) {
    case Kind::buffer:
        return table_.destroy_buffer(state_, {id});
    case Kind::texture:
        return table_.destroy_texture(state_, {id});
    case Kind::sampler:
        return table_.destroy_sampler(state_, {id});
    case Kind::bind_group_layout:
        return table_.destroy_bind_group_layout(state_, {id});
    case Kind::bind_group:
        return table_.destroy_bind_group(state_, {id});
    case Kind::shader_module:
        return table_.destroy_shader_module(state_, {id});
    case Kind::render_pipeline:
        return table_.destroy_render_pipeline(state_, {id});
    case Kind::compute_pipeline:
        return table_.destroy_compute_pipeline(state_, {id});
    case Kind::render_bundle:
        return table_.destroy_render_bundle(state_, {id});
    case Kind::query_set:
        return table_.destroy_query_set(state_, {id});
    case Kind::none:
    case Kind::device:
    case Kind::frame:
    case Kind::encoder:
    case Kind::surface: // It closes its own window.
    case Kind::owner:
        return;
    }
}

void Backend::lose(pgfx_result result, Refusal cause) {
    if (result == PGFX_ERROR_DEVICE_LOST) {
        reported_loss_.store(true);
    }
    {
        const std::lock_guard lock(loss_mutex_);
        if (lost()) {
            return;
        }
        loss_cause_ = std::move(cause.message);
        lost_.store(true, std::memory_order_release);
    }
    log_.emit(PGFX_LOG_ERROR, "device_lost",
              {{"backend", table_.name}, {"reason", cause.reason.c_str()}, {"message", loss_cause_.c_str()}});
}

void Backend::refuse_lost() const {
    refuse(ErrorId::device_lost, "the device is lost: {}", loss_cause_);
}

void Backend::fail(pgfx_result result) {
    Refusal report = take_backend_report(ErrorId::backend_failed);
    switch (result) {
    case PGFX_ERROR_DEVICE_LOST:
        lose(result, std::move(report));
        refuse_lost();
    case PGFX_ERROR_OUT_OF_MEMORY:
        refuse(ErrorId::out_of_memory, "the backend {} is out of memory: {}", table_.name, report.message);
    case PGFX_ERROR_UNSUPPORTED:
        refuse(ErrorId::backend_refused, "the backend {} refused it: {}", table_.name, report.message);
    default:
        refuse(ErrorId::backend_failed, "the backend {} failed: {}", table_.name, report.message);
    }
}

} // namespace pgfx::frontend
