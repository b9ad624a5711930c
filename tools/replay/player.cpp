#include "replay/player.hpp"

#include "replay/texels.hpp"
#include "support/failure.hpp"

#include <polygfx/cpp/error.hpp>
#include <polygfx/sdk/descriptors.hpp>

namespace pgfx::tools::replay {
namespace {

// The defaults of pgfx_device_desc.
constexpr uint64_t default_frame_bytes = uint64_t{1} << 30;
constexpr uint32_t default_time_limit_ms = 60000;

pgfx_stages allowed_stages(pgfx_features features, pgfx_binding_kind kind) {
    const bool storage = kind == PGFX_BINDING_STORAGE_BUFFER || kind == PGFX_BINDING_STORAGE_TEXEL_BUFFER ||
                         kind == PGFX_BINDING_STORAGE_TEXTURE;
    const auto lacks = [&](pgfx_features feature) { return (features & feature) == 0; };
    const pgfx_stages tessellation = PGFX_STAGE_TESS_CONTROL | PGFX_STAGE_TESS_EVALUATION;
    return ~((lacks(PGFX_FEATURE_COMPUTE) ? PGFX_STAGE_COMPUTE : 0) |
             (lacks(PGFX_FEATURE_TESSELLATION) ? tessellation : 0) |
             (lacks(PGFX_FEATURE_DRAW) ? PGFX_STAGE_VERTEX | PGFX_STAGE_FRAGMENT : 0) |
             (storage && lacks(PGFX_FEATURE_VERTEX_STORAGE) ? PGFX_STAGE_VERTEX | tessellation : 0) |
             (storage && lacks(PGFX_FEATURE_FRAGMENT_STORAGE) ? PGFX_STAGE_FRAGMENT : 0));
}

const char* failure_name(pgfx_result result) {
    switch (result) {
    case PGFX_ERROR_UNSUPPORTED:
        return "unsupported";
    case PGFX_ERROR_OUT_OF_MEMORY:
        return "out of memory";
    case PGFX_ERROR_DEVICE_LOST:
        return "device lost";
    case PGFX_ERROR_UNAVAILABLE:
        return "unavailable";
    default:
        return "invalid argument";
    }
}

} // namespace

// One operator for each call to an open device.
class Player::CallPlayer {
public:
    CallPlayer(Player& player, uint32_t device)
        : player_(player), objects_(player.objects(device)), windows_(player.find_device(device).windows),
          device_(player.device_) {}

    // These ask and change nothing, or are seen to by the player.
    template <class Call>
    void operator()(const Call& /*call*/) {}

    template <class Handle, auto Function>
    void operator()(const wire::Destroy<Handle, Function>& call) {
        objects_.destroy(call.handle.id);
    }

    void operator()(const wire::CreateBuffer& call) { create<pgfx_create_buffer, pgfx_destroy_buffer>(call); }
    void operator()(const wire::CreateTexture& call) { create<pgfx_create_texture, pgfx_destroy_texture>(call); }
    void operator()(const wire::CreateSampler& call) { create<pgfx_create_sampler, pgfx_destroy_sampler>(call); }
    void operator()(const wire::CreateQuerySet& call) { create<pgfx_create_query_set, pgfx_destroy_query_set>(call); }

    void operator()(const wire::CreateShaderModule& call) {
        create<pgfx_create_shader_module, pgfx_destroy_shader_module>(call);
    }

    // "Every stage" was captured as those that the device then had. A shader that needs a dropped one is refused.
    void operator()(wire::CreateBindGroupLayout call) {
        std::vector entries(sdk::entries(call.desc).begin(), sdk::entries(call.desc).end());
        for (pgfx_layout_entry& entry : entries) {
            const pgfx_stages kept = entry.stages & allowed_stages(player_.features_, entry.kind);
            entry.stages = kept != 0 ? kept : entry.stages;
        }
        call.desc.entries = entries.data();
        create<pgfx_create_bind_group_layout, pgfx_destroy_bind_group_layout>(call);
    }

    void operator()(wire::CreateBindGroup call) {
        std::vector entries(sdk::entries(call.desc).begin(), sdk::entries(call.desc).end());
        for (pgfx_bind_entry& entry : entries) {
            objects_.translate(entry.buffer, entry.texture, entry.sampler);
        }
        objects_.translate(call.desc.layout);
        call.desc.entries = entries.data();
        create<pgfx_create_bind_group, pgfx_destroy_bind_group>(call);
    }

    void operator()(wire::CreateRenderPipeline call) {
        pgfx_render_pipeline_desc& desc = call.desc;
        objects_.translate(desc.vertex.module, desc.tess_control.module, desc.tess_evaluation.module,
                           desc.fragment.module);
        translate_layouts(desc.layouts);
        for (pgfx_vertex_buffer_layout& buffer : desc.vertex_buffers) {
            buffer.step = buffer.step == PGFX_STEP_VERTEX && buffer.stride == 0 ? PGFX_STEP_CONSTANT : buffer.step;
        }
        create<pgfx_create_render_pipeline, pgfx_destroy_render_pipeline>(call);
        // Only the frontend's own label can be empty: a program's becomes null.
        if (desc.label != nullptr && *desc.label == '\0') {
            objects_.mipmap_pipelines.insert(call.handle.id);
        }
    }

    void operator()(wire::CreateComputePipeline call) {
        objects_.translate(call.desc.compute.module);
        translate_layouts(call.desc.layouts);
        create<pgfx_create_compute_pipeline, pgfx_destroy_compute_pipeline>(call);
    }

    void operator()(const wire::CreateRenderBundle& call) {
        wire::check_commands(call.list);
        objects_.add<pgfx_destroy_render_bundle>(call.handle, play_bundle(objects_, call.desc, call.list));
    }

    // No window is opened: each image that one gave becomes a texture.
    void operator()(const wire::CreateSurface& call) {
        windows_[call.handle.id].label = call.desc.label != nullptr ? call.desc.label : "";
    }
    void operator()(const wire::SurfaceFormat& call) { find_window(call.surface).format = call.format; }
    void operator()(const wire::DestroySurface& call) { windows_.erase(call.handle.id); }

    void operator()(const wire::AcquireSurfaceTexture& call) {
        const Window& window = find_window(call.surface);
        (*this)(wire::CreateTexture{call.texture,
                                    {.width = call.width,
                                     .height = call.height,
                                     .format = window.format,
                                     .usage = PGFX_TEXTURE_ATTACHMENT,
                                     .label = window.label.c_str()}});
    }

    void operator()(const wire::WriteBuffer& call) {
        check(pgfx_write_buffer(device_, objects_[call.buffer], call.offset, call.data.data(), call.data.size()));
    }

    void operator()(const wire::WriteTexture& call) {
        check(pgfx_write_texture(device_, objects_[call.texture], &call.region, &call.layout, call.data.data(),
                                 call.data.size()));
    }

    void operator()(const wire::GenerateMipmaps& call) {
        check(pgfx_generate_mipmaps(device_, objects_[call.texture]));
    }

    // Nobody wants the bytes, but a backend's fault may lie in reading them.
    void operator()(const wire::ReadBuffer& call) { read_bytes(objects_, call.buffer, call.offset, call.size); }

    void operator()(const wire::ReadTexture& call) {
        pgfx_texture_region image = call.region;
        for (uint32_t index = 0; index < call.region.depth; ++index, ++image.z) {
            read_texels(objects_, call.texture, image);
        }
    }

    void operator()(const wire::EndFrame& call) {
        wire::check_commands(call.list);
        play_frame(objects_, call.list, player_.timestamps_);
    }

private:
    template <auto Create, auto Destroy, class Call>
    void create(const Call& call) {
        decltype(call.handle) made{};
        check(Create(device_, &call.desc, &made));
        objects_.add<Destroy>(call.handle, made);
    }

    Window& find_window(pgfx_surface surface) const {
        const auto found = windows_.find(surface.id);
        if (found == windows_.end()) {
            fail("the handle {:#x} names no living surface", surface.id);
        }
        return found->second;
    }

    void translate_layouts(std::span<pgfx_bind_group_layout> layouts) const {
        for (pgfx_bind_group_layout& layout : layouts) {
            objects_.translate(layout);
        }
    }

    Player& player_;
    Objects& objects_;
    std::map<uint64_t, Window>& windows_;
    pgfx_device device_;
};

Player::Player(pgfx_device device, const Survey& survey, Timestamps timestamps)
    : device_(device), survey_(survey), timestamps_(timestamps) {
    pgfx_device_info info{};
    check(pgfx_get_device_info(device, &info));
    features_ = info.adapter.features;
}

void Player::play(const Place& place, wire::Reader& record) {
    const uint32_t device = record.header().device;
    if (record.header().call == wire::CallId::end_frame) {
        find_device(device).frames_before = place.frame - record.decode<wire::EndFrame>().frame;
    }
    if (record.header().call == wire::CallId::open_device) {
        devices_.try_emplace(device, device_);
    } else if (record.header().call == wire::CallId::close_device) {
        devices_.erase(device);
    } else if (const auto failure = survey_.failures.find(place.record); failure != survey_.failures.end()) {
        play_failed(place, record, failure->second);
    } else {
        record.visit(CallPlayer(*this, device));
    }
}

// A call that failed changed nothing, and is left out. But a frame or a shader that a backend failed on is what a bug
// report is about, so those are tried.
void Player::play_failed(const Place& place, wire::Reader& record, pgfx_result result) {
    const uint64_t frame =
        record.header().call == wire::CallId::wait_frame
            ? find_device(record.header().device).frames_before + record.decode<wire::WaitFrame>().frame
            : place.frame;
    std::string note = fmt::format("frame {}, record {}: {} failed when it was captured ({})", frame, place.record,
                                   wire::call_name(record.header().call), failure_name(result));
    CallPlayer player(*this, record.header().device);
    const auto try_compile = [&](const auto& call) {
        try {
            player(call);
            objects(record.header().device).destroy(call.handle.id);
            note += ", and succeeds here";
        } catch (const Error& error) {
            note += fmt::format(", and fails here too: {}", error.what());
        }
    };
    if (record.header().call == wire::CallId::create_shader_module) {
        try_compile(record.decode<wire::CreateShaderModule>());
    } else if (record.header().call == wire::CallId::create_render_pipeline) {
        try_compile(record.decode<wire::CreateRenderPipeline>());
    } else if (record.header().call == wire::CallId::create_compute_pipeline) {
        try_compile(record.decode<wire::CreateComputePipeline>());
    } else if (record.header().call == wire::CallId::end_frame) {
        player(record.decode<wire::EndFrame>());
    }
    notes_.push_back(std::move(note));
}

Player::OpenDevice& Player::find_device(uint32_t device) {
    const auto found = devices_.find(device);
    if (found == devices_.end()) {
        fail("device {} is not open", device);
    }
    return found->second;
}

// The time limit is never lowered, since this backend may be slower. A frame gets the default's room again, for the
// clears and mipmaps that the frontend adds. POLYGFX_CAPTURE may be left from making the file, and would move it aside.
pgfx_device_desc device_for(const CaptureSource& source, const Survey& survey, uint64_t memory_budget) {
    return {.frame_bytes = source.record_limit + default_frame_bytes,
            .time_limit_ms = std::max(survey.time_limit_ms, default_time_limit_ms),
            .memory_budget = memory_budget,
            .capture = ""};
}

Survey play_capture(const CaptureSource& source, pgfx_device device) {
    Survey survey = survey_capture(source);
    {
        Player player(device, survey);
        for_each_record(source, survey, [&](const Place& place, wire::Reader& record) {
            player.play(place, record);
            return true;
        });
    }
    check(pgfx_wait_idle(device));
    return survey;
}

} // namespace pgfx::tools::replay
