#include "texture/image_library.hpp"

#include "texture/block_compression.hpp"
#include "texture/mipmaps.hpp"

#include <polygfx/sdk/regions.hpp>

#include <map>
#include <mutex>

namespace pgfx::software {

namespace {

void give_zeros(const ImageView* /*view*/, const Sampler* /*sampler*/, ImageCall* call, uint32_t /*slot*/) {
    call->value = {};
}

ImageView describe_view(const Texture& texture, const pgfx_texture_view& view) {
    const pgfx_texture_desc& desc = texture.desc();
    const Surface& surface = texture.texels(view.aspect);
    const uint32_t first_slice = view.first_layer * desc.samples;
    ImageView result{.data = surface.memory.data(),
                     .level_count = view.level_count,
                     .layer_count = view.layer_count,
                     .array_size = view.layer_count / (ViewClass{.dimension = view.dimension}.is_cube() ? 6 : 1),
                     .samples = desc.samples,
                     .last_level = static_cast<float>(view.level_count - 1)};
    for (uint32_t index = 0; index < result.levels.size(); ++index) {
        const uint32_t level = view.first_level + std::min(index, view.level_count - 1);
        const sdk::Extent extent = sdk::level_extent(desc, level);
        const Surface::Level& layout = surface.levels.at(level);
        result.levels[index] = {
            .width = extent.width,
            .height = extent.height,
            .row_pitch = layout.row_pitch,
            .offset = layout.offset + first_slice * layout.slice_pitch,
            .size = {static_cast<float>(extent.width), static_cast<float>(extent.height)},
            .strides = {1, static_cast<uint16_t>(layout.row_pitch)},
            .last_texel = {static_cast<uint16_t>(extent.width - 1), static_cast<uint16_t>(extent.height - 1)},
            .first_rows = {surface.at(level, 0, 0, first_slice),
                           surface.at(level, 0, extent.height > 1 ? 1 : 0, first_slice)},
            .depth = extent.depth,
            .slice_pitch = layout.slice_pitch};
    }
    return result;
}

} // namespace

/// The routines of one class of view. It has a slot for each that could be asked for, in pages that mostly stay unused.
class RoutineTable {
public:
    RoutineTable(jit::Engine& engine, const ViewClass& image, std::atomic<bool>& failed)
        : engine_(engine), image_(image), failed_(failed),
          slots_(Memory::zeroed(size_t{RoutineVariant::count} * SamplerState::count * sizeof(ImageRoutine))) {}

    std::shared_ptr<const ImageView> attach(ImageView view) {
        view.routines = slots();
        view.compile = compile_and_run;
        view.table = this;
        return std::make_shared<const ImageView>(view);
    }

    DownsampleRoutine downsampler() {
        const std::lock_guard lock(mutex_);
        if (!downsampler_) {
            downsampler_ = compile_downsample_routine(engine_, image_);
        }
        return downsampler_->function<DownsampleRoutine>("downsample");
    }

private:
    std::atomic<ImageRoutine>* slots() const { return slots_.as<std::atomic<ImageRoutine>>(); }

    /// Generated code calls this, and can't be unwound.
    static void compile_and_run(const ImageView* view, const Sampler* sampler, ImageCall* call,
                                uint32_t slot) noexcept {
        RoutineTable& table = *view->table;
        ImageRoutine routine = give_zeros;
        try {
            const std::shared_ptr<const jit::Code> code = compile_routine(table.engine_, table.image_, slot);
            const std::lock_guard lock(table.mutex_);
            table.code_.push_back(code);
            routine = code->function<ImageRoutine>("routine");
        } catch (const std::exception&) {
            table.failed_ = true;
        }
        table.slots()[slot].store(routine, std::memory_order_release);
        routine(view, sampler, call, slot);
    }

    jit::Engine& engine_;
    ViewClass image_;
    std::atomic<bool>& failed_;
    Memory slots_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<const jit::Code>> code_;
    std::shared_ptr<const jit::Code> downsampler_;
};

struct ImageLibrary::State {
    explicit State(jit::Engine& compiler) : engine(compiler) {}

    RoutineTable& table_for(const ViewClass& image) {
        const std::lock_guard lock(mutex);
        return tables.try_emplace(image, engine, image, failed).first->second;
    }

    jit::Engine& engine;
    std::atomic<bool> failed = false;
    std::mutex mutex;
    std::map<ViewClass, RoutineTable> tables;
};

ImageLibrary::ImageLibrary(jit::Engine& engine) : state_(std::make_unique<State>(engine)) {}

ImageLibrary::~ImageLibrary() = default;

std::shared_ptr<const ImageView> ImageLibrary::make_view(const Texture& texture, const pgfx_texture_view& view) {
    const bool is_twin = view.format != PGFX_FORMAT_NONE && view.format != texture.desc().format;
    const ViewClass image{.format = is_twin ? decoded_format(view.format) : texture.texels(view.aspect).format,
                          .dimension = view.dimension,
                          .mipmapped = view.level_count > 1,
                          .multisampled = texture.desc().samples > 1};
    return state_->table_for(image).attach(describe_view(texture, view));
}

std::shared_ptr<const ImageView> ImageLibrary::make_texel_view(std::byte* data, uint64_t size, pgfx_format format) {
    ImageView view{.data = data};
    view.levels.fill({.width = static_cast<uint32_t>(size / pgfx_describe_format(format)->block_bytes)});
    return state_->table_for({.format = format, .dimension = PGFX_DIMENSION_1D}).attach(view);
}

std::shared_ptr<const Sampler> ImageLibrary::make_sampler(const pgfx_sampler_desc& desc) {
    const SamplerState state{.linear_min = desc.min_filter == PGFX_FILTER_LINEAR,
                             .linear_mag = desc.mag_filter == PGFX_FILTER_LINEAR,
                             .linear_mip = desc.mip_filter == PGFX_FILTER_LINEAR,
                             .anisotropic = desc.anisotropy > 1,
                             .address = {desc.address_u, desc.address_v, desc.address_w}};
    const float color = desc.border == PGFX_BORDER_WHITE ? 1 : 0;
    const float alpha = desc.border == PGFX_BORDER_WHITE || desc.border == PGFX_BORDER_BLACK ? 1 : 0;
    // Counted from NEVER, a comparison has a bit each for less, equal and greater.
    const uint32_t passes = desc.compare == PGFX_COMPARE_DEFAULT ? 0 : desc.compare - PGFX_COMPARE_NEVER;
    const auto outcome = [&](uint32_t order) { return static_cast<float>((passes >> order) & 1); };
    // Every LOD below zero has the same effect as zero.
    return std::make_shared<const Sampler>(Sampler{.state = state.number(),
                                                   .min_lod = std::max(0.0F, desc.min_lod),
                                                   .max_lod = std::max(0.0F, desc.max_lod),
                                                   .anisotropy = static_cast<float>(desc.anisotropy),
                                                   .border = {color, color, color, alpha},
                                                   .comparison = {outcome(0), outcome(1), outcome(2)}});
}

void ImageLibrary::downsample(Texture& texture, uint32_t level, uint32_t layer, uint32_t first_row, uint32_t end_row) {
    const pgfx_texture_desc& desc = texture.desc();
    if (can_average_bytes(desc, level)) {
        for (uint32_t y = first_row; y < end_row; ++y) {
            average_bytes(texture, level, layer, y);
        }
        return;
    }
    const ViewClass image{.format = texture.texels(PGFX_ASPECT_DEFAULT).format,
                          .dimension = desc.dimension == PGFX_DIMENSION_3D ? desc.dimension : PGFX_DIMENSION_2D_ARRAY,
                          .mipmapped = true};
    const ImageView view = describe_view(texture, {.first_level = level - 1, .level_count = 2});
    const DownsampleRoutine routine = state_->table_for(image).downsampler();
    for (uint32_t slice = 0; slice < view.levels[1].depth; ++slice) {
        for (uint32_t y = first_row; y < end_row; ++y) {
            routine(&view, y, layer + slice);
        }
    }
}

bool ImageLibrary::failed() const {
    return state_->failed;
}

} // namespace pgfx::software
