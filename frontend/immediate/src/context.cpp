#include "presenter.hpp"
#include "recording.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pgfx::immediate {

using namespace detail;

struct detail::ContextState {
    explicit ContextState(pgfx_device handle) : device(handle) {}
    ContextState(const ContextState&) = delete;
    ContextState& operator=(const ContextState&) = delete;

    ~ContextState() {
        for (const auto& made : targets) {
            if (const auto living = made.lock()) {
                living->context = nullptr;
                living->color->image.reset();
                living->depth->image.reset();
            }
        }
        for (const auto& made : programs) {
            if (const auto living = made.lock()) {
                living->context = nullptr;
                living->link.reset();
            }
        }
    }

    BorrowedDevice device;
    std::vector<std::weak_ptr<TargetState>> targets;
    std::vector<std::weak_ptr<ProgramState>> programs;

    std::shared_ptr<TargetState> target; // Between begin and end.
    Recording recording;
    Presenter presenter;

    pgfx_rect viewport{};
    DepthState depth;
    pgfx_cull cull = PGFX_CULL_NONE;
    Blend blend = Blend::none;
    std::shared_ptr<ProgramState> program;
    std::map<uint32_t, std::shared_ptr<const TextureState>> units;
    std::optional<Camera> camera;
    Matrices matrices;

    std::vector<const TextureState*> sampled; // Scratch space of draw.
};

namespace {

Vec3 operator-(Vec3 a, Vec3 b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

float dot(Vec3 a, Vec3 b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vec3 cross(Vec3 a, Vec3 b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vec3 normalize(Vec3 a) {
    const float length = std::hypot(a[0], a[1], a[2]);
    return {a[0] / length, a[1] / length, a[2] / length};
}

Mat4 view_of(const Camera& camera) {
    const Vec3 back = normalize(camera.eye - camera.target);
    const Vec3 right = normalize(cross(camera.up, back));
    const Vec3 up = cross(back, right);
    // clang-format off
    return {right[0], up[0], back[0], 0,
            right[1], up[1], back[1], 0,
            right[2], up[2], back[2], 0,
            -dot(right, camera.eye), -dot(up, camera.eye), -dot(back, camera.eye), 1};
    // clang-format on
}

// Clip space has y down, and depth from 0 to 1.
Mat4 projection_of(const Camera& camera, const pgfx_rect& viewport) {
    const float focal = 1 / std::tan(camera.fov_degrees * std::numbers::pi_v<float> / 360);
    const float aspect = viewport.height != 0 ? static_cast<float>(viewport.width) / viewport.height : 1;
    const float slope = camera.far_plane / (camera.near_plane - camera.far_plane);
    return {focal / aspect, 0, 0, 0, 0, -focal, 0, 0, 0, 0, slope, -1, 0, 0, slope * camera.near_plane, 0};
}

void change_viewport(ContextState& context, const pgfx_rect& viewport) {
    const pgfx_rect old = std::exchange(context.viewport, viewport);
    if (context.camera && (old.width != viewport.width || old.height != viewport.height)) {
        context.matrices.projection.set(projection_of(*context.camera, viewport));
    }
}

ContextState& in_frame(ContextState& context, const char* call) {
    if (context.target == nullptr) {
        refuse("no_frame", call, ": the context has not begun a frame");
    }
    return context;
}

// The program in use, with the matrices up to date.
Link& current_link(ContextState& context, const char* call) {
    if (context.program == nullptr) {
        refuse("no_program", call, ": no program is in use");
    }
    context.program->link->feed(context.matrices);
    return *context.program->link;
}

void require_own(const ContextState& context, const ContextState* maker, const char* call, const char* kind) {
    if (maker != &context) {
        refuse("foreign_object", call, ": the ", kind, " belongs to another context");
    }
}

void require_own(const ContextState& context, pgfx_device maker, const char* call, const char* kind) {
    if (maker.id != context.device.handle().id) {
        refuse("foreign_object", call, ": the ", kind, " belongs to another device or owner");
    }
}

template <class State>
void remember(std::vector<std::weak_ptr<State>>& made, const std::shared_ptr<State>& state) {
    if (made.size() == made.capacity()) {
        std::erase_if(made, [](const std::weak_ptr<State>& other) { return other.expired(); });
    }
    made.push_back(state);
}

// Ends the frame, however its scope is left.
class FrameEnd {
public:
    explicit FrameEnd(ContextState& context) : context_(context) {}
    FrameEnd(const FrameEnd&) = delete;
    FrameEnd& operator=(const FrameEnd&) = delete;

    ~FrameEnd() {
        std::exchange(context_.target, nullptr)->is_open = false;
        context_.recording.reset();
        context_.presenter.prune();
        for (const auto& made : context_.programs) {
            if (const auto living = made.lock()) {
                living->link->prune_groups();
            }
        }
    }

private:
    ContextState& context_;
};

PipelineKey pipeline_key(const ContextState& context, const VertexLayout& layout) {
    const TargetDesc& target = context.target->desc;
    PipelineKey key{.color_format = target.format, .blend = context.blend, .cull = context.cull, .layout = layout};
    if (target.depth) {
        key.depth_compare = context.depth.test ? context.depth.compare : PGFX_COMPARE_ALWAYS;
        key.writes_depth = context.depth.test && context.depth.write;
    }
    return key;
}

const TextureState& texture_for(const ContextState& context, const SamplerUse& sampler) {
    const auto found = context.units.find(*sampler.unit);
    const auto refuse_unit = [&](const char* id, const char* problem) {
        refuse(id, "draw: the sampler ", sampler.name, " reads unit ", static_cast<int32_t>(*sampler.unit), problem);
    };
    if (found == context.units.end()) {
        refuse_unit("no_texture", ", which has no texture");
    }
    const auto& slot = found->second->slot;
    if (slot->image == nullptr) {
        refuse_unit("stale_object", ", whose target is gone with its context");
    }
    if (slot == context.target->color || slot == context.target->depth) {
        refuse_unit("target_in_use", ", which holds the target that is being drawn");
    }
    return *found->second;
}

void bind_stage(ContextState& context, uint32_t stage, Draw& draw) {
    Link& link = *draw.link;
    context.sampled.clear();
    for (const SamplerUse& sampler : link.samplers(stage)) {
        context.sampled.push_back(&texture_for(context, sampler));
    }
    const UniformPlace place = context.recording.place_uniforms(context.device, stage, link.uniforms().blocks(stage));
    draw.uniform_offsets[stage] = place.offset;
    draw.groups[stage] = link.bind_group(context.device, stage, place.page, context.sampled);
    for (const TextureState* texture : context.sampled) {
        context.recording.hold(texture->slot->image);
    }
}

} // namespace

Context::Context(pgfx_device device) : state_(std::make_unique<ContextState>(device)) {
    if (!state_->device.has(PGFX_FEATURE_DRAW)) {
        throw Error(PGFX_ERROR_UNSUPPORTED, "cannot_draw", "Context: the device lacks the feature draw");
    }
}

Context::Context(Context&&) noexcept = default;
Context& Context::operator=(Context&&) noexcept = default;
Context::~Context() = default;

ContextState& Context::state() const {
    return not_moved(state_, "Context");
}

Target Context::create_target(const TargetDesc& desc) {
    ContextState& context = state();
    const pgfx_format_info& format = *pgfx_describe_format(desc.format);
    if (format.layout == PGFX_LAYOUT_NONE || format.layout >= PGFX_LAYOUT_DEPTH ||
        format.numeric == PGFX_NUMERIC_UINT || format.numeric == PGFX_NUMERIC_SINT) {
        refuse("bad_value", "create_target: ", format.name, " is not a format of normalised or float colours");
    }
    const auto slot = [] { return std::make_shared<ImageSlot>(ImageSlot{.is_target = true}); };
    auto target = std::make_shared<TargetState>(TargetState{&context, desc, slot(), slot()});
    target->allocate(context.device, desc.width, desc.height, "create_target");
    remember(context.targets, target);
    return Target(std::move(target));
}

Program Context::create_program(const Source& vertex, const Source& fragment) {
    ContextState& context = state();
    auto program = std::make_shared<ProgramState>(
        ProgramState{&context, context.device, std::make_shared<Link>(context.device, vertex, fragment)});
    remember(context.programs, program);
    return Program(std::move(program));
}

void Context::begin(const Target& target) {
    ContextState& context = state();
    if (context.target != nullptr) {
        refuse("frame_open", "begin: the context has not ended its last frame");
    }
    TargetState& opened = idle_target(target.state_, "begin");
    require_own(context, opened.context, "begin", "target");
    opened.is_open = true;
    context.target = target.state_;
    change_viewport(context, {0, 0, opened.desc.width, opened.desc.height});
    if (opened.has_new_depth) {
        context.recording.clear(std::nullopt, 1);
    }
}

uint64_t Context::end() {
    ContextState& context = in_frame(state(), "end");
    const FrameEnd ending(context);
    Frame frame = context.device.begin_frame();
    context.recording.play(frame, *context.target);
    const uint64_t number = frame.end();
    context.target->has_new_depth = false;
    return number;
}

void Context::end(pgfx_frame frame) {
    ContextState& context = in_frame(state(), "end");
    const FrameEnd ending(context);
    context.recording.play(frame, *context.target);
    context.target->has_new_depth = false;
}

void Context::clear(Vec4 color) {
    in_frame(state(), "clear").recording.clear(color, 1);
}

void Context::clear_depth(float depth) {
    if (!(depth >= 0 && depth <= 1)) {
        refuse("bad_value", "clear_depth: the depth must be from 0 to 1");
    }
    in_frame(state(), "clear_depth").recording.clear(std::nullopt, depth);
}

void Context::set_viewport(const pgfx_rect& viewport) {
    ContextState& context = in_frame(state(), "set_viewport");
    const int64_t most = context.device.limits().texture_size;
    const auto fits = [&](int64_t start, int64_t side) { return side >= 1 && side <= most && std::abs(start) < most; };
    if (!fits(viewport.x, viewport.width) || !fits(viewport.y, viewport.height)) {
        refuse("bad_value", "set_viewport: ", viewport.width, " x ", viewport.height, " at ", viewport.x, ", ",
               viewport.y, " must have sides from 1 to ", most, ", and start less than that from the origin");
    }
    change_viewport(context, viewport);
}

void Context::set_depth(const DepthState& depth) {
    if (depth.compare > PGFX_COMPARE_ALWAYS) {
        refuse("bad_value", "set_depth: ", uint32_t{depth.compare}, " is not a pgfx_compare");
    }
    state().depth = {depth.test, depth.write,
                     depth.compare == PGFX_COMPARE_DEFAULT ? PGFX_COMPARE_LESS : depth.compare};
}

void Context::set_cull(pgfx_cull cull) {
    if (cull > PGFX_CULL_BACK) {
        refuse("bad_value", "set_cull: ", uint32_t{cull}, " is not a pgfx_cull");
    }
    state().cull = cull == PGFX_CULL_DEFAULT ? PGFX_CULL_NONE : cull;
}

void Context::set_blend(Blend blend) {
    state().blend = blend;
}

void Context::use(const Program& program) {
    require_own(state(), live_program(program.state_, "use").context, "use", "program");
    state().program = program.state_;
}

void Context::bind_texture(uint32_t unit, const Texture& texture) {
    require_own(state(), not_moved(texture.state_, "bind_texture").sampler->device(), "bind_texture", "texture");
    state().units[unit] = texture.state_;
}

void Context::set_uniform(std::string_view name, const Value& value) {
    current_link(state(), "set_uniform").uniforms().set(name, value);
}

void Context::camera(const Camera& camera) {
    ContextState& context = state();
    const Mat4 view = view_of(camera);
    if (!std::ranges::all_of(view.values, [](float number) { return std::isfinite(number); })) {
        refuse("bad_camera", "camera: the eye must be apart from the target, and not look along `up`");
    }
    if (!(camera.fov_degrees > 0 && camera.fov_degrees < 180 && camera.near_plane > 0 &&
          camera.far_plane > camera.near_plane && std::isfinite(camera.far_plane))) {
        refuse("bad_camera",
               "camera: the field of view must be between 0 and 180 degrees, and 0 < near_plane < far_plane");
    }
    context.camera = camera;
    context.matrices.view.set(view);
    context.matrices.projection.set(projection_of(camera, context.viewport));
}

void Context::model(const Mat4& model) {
    state().matrices.model.set(model);
}

void Context::draw(const Mesh& mesh) {
    ContextState& context = in_frame(state(), "draw");
    const MeshState& source = not_moved(mesh.state_, "draw");
    require_own(context, source.device, "draw", "mesh");
    Link& link = current_link(context, "draw");
    Draw draw{.link = context.program->link,
              .geometry = source.versions[source.current],
              .pipeline = link.pipeline(context.device, pipeline_key(context, source.layout)),
              .viewport = context.viewport};
    for (uint32_t stage = 0; stage < stage_count; ++stage) {
        bind_stage(context, stage, draw);
    }
    if (draw.geometry->count != 0) {
        context.recording.add(std::move(draw));
    }
}

bool Context::present(const Target& target, pgfx_surface surface) {
    ContextState& context = state();
    const TargetState& shown = idle_target(target.state_, "present");
    require_own(context, shown.context, "present", "target");
    return context.presenter.present(context.device, shown, surface);
}

} // namespace pgfx::immediate
