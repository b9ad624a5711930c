// Steps that make, write, read and destroy buffers and textures.
#include "steps.hpp"

#include <polygfx/sdk/regions.hpp>

#include <bit>
#include <future>

namespace random_programs {
namespace {

namespace sdk = pgfx::sdk;

constexpr size_t most_of_a_kind = 14;
constexpr uint8_t untouched = 0xCD;
constexpr size_t margin = 16; // Behind what a read may fill.

std::vector<uint32_t> make_noise(Noise kind) {
    Dice dice;
    std::vector<uint32_t> words(most_bytes / 2);
    for (uint32_t& word : words) {
        word = dice.word();
        if (kind != Noise::any) {
            word = kind == Noise::tame ? word % (most_tame_word + 1) : std::bit_cast<uint32_t>(word % 257 / 256.0F);
        }
    }
    return words;
}

// From another thread, a write lands after the open pass.
void on_any_thread(Run& run, const std::function<void()>& body) {
    if (!run.pool<Encoder>().live.empty() && run.dice.one_in(5)) {
        std::async(std::launch::async, body).get();
    } else {
        body();
    }
}

void make_buffer(Run& run, pgfx_buffer_desc desc) {
    run.spoil(desc);
    const bool tame = Buffer{.desc = desc}.is_tame();
    const bool has_data = (desc.memory != PGFX_MEMORY_READBACK && run.dice.one_in(2)) || run.mischief();
    const uint8_t* data = has_data ? noise(run, tame ? Noise::tame : Noise::any) : nullptr;
    desc.data = data;
    desc.label = run.label();
    const Owner owner = run.face();
    pgfx_buffer handle{};
    if (!CREATE(pgfx_create_buffer_sized, owner, desc, handle)) {
        return;
    }
    Buffer buffer;
    while (!CALL(pgfx_get_buffer_desc_sized, {owner.id}, handle, run.maybe_null(&buffer.desc), sizeof desc)) {
    }
    if ((desc.usage & (PGFX_BUFFER_STORAGE | PGFX_BUFFER_STORAGE_TEXEL)) == 0 && !run.unrestrained()) {
        run.model.add(handle.id, desc.size, data);
    }
    run.add(buffer, handle.id, owner.id);
}

pgfx_buffer_desc random_buffer_desc(Run& run, pgfx_buffer_usage usage, uint64_t least_size) {
    const pgfx_buffer_usage more = Buffer{.desc = {.usage = usage}}.is_tame()
                                       ? PGFX_BUFFER_INDEX | PGFX_BUFFER_INDIRECT | PGFX_BUFFER_VERTEX
                                       : PGFX_BUFFER_VERTEX | PGFX_BUFFER_UNIFORM | PGFX_BUFFER_TEXEL;
    return {.size = least_size + run.dice.below(run.dice.one_of({8, 300, 1500, 1500, 6000})),
            .usage = usage | (run.dice.next() & more) | (run.dice.one_in(8) ? PGFX_BUFFER_NO_RECOVERY_COPY : 0),
            .memory = run.dice.up_to(PGFX_MEMORY_STREAM)};
}

pgfx_texture_desc random_shape(Run& run, pgfx_format format) {
    Dice& dice = run.dice;
    pgfx_texture_desc desc{.width = dice.between(1, 13), .height = dice.between(1, 13), .format = format};
    const bool flat_only = pgfx_describe_format(format)->block_side > 1 || sdk::has_depth(format);
    desc.dimension = static_cast<pgfx_dimension>(flat_only && !run.mischief() ? dice.between(3, 6) : dice.below(8));
    if (desc.dimension == PGFX_DIMENSION_1D || desc.dimension == PGFX_DIMENSION_1D_ARRAY) {
        desc.height = 0;
    }
    if (desc.dimension == PGFX_DIMENSION_1D_ARRAY || desc.dimension == PGFX_DIMENSION_2D_ARRAY) {
        desc.layers = dice.between(1, 4);
    } else if (desc.dimension == PGFX_DIMENSION_CUBE || desc.dimension == PGFX_DIMENSION_CUBE_ARRAY) {
        desc.height = desc.width;
        desc.layers = desc.dimension == PGFX_DIMENSION_CUBE ? 0 : 6 * dice.between(1, 2);
    } else if (desc.dimension == PGFX_DIMENSION_3D) {
        desc.depth = dice.between(1, 5);
    }
    desc.levels = dice.one_of({0U, desc.width > 1 ? 2U : 1U, PGFX_ALL_LEVELS});
    return desc;
}

// Reads into memory that is known, so that bytes which should be left alone are compared too.
template <class Read>
std::vector<uint8_t> checked_read(Run& run, size_t room, const Read& read) {
    std::vector<uint8_t> bytes(room + margin, untouched);
    if (read(run.maybe_null(bytes.data()))) {
        run.observe_contents(bytes);
        return bytes;
    }
    if (run.last().result == PGFX_ERROR_INVALID_ARGUMENT) {
        require_same_bytes(std::vector<uint8_t>(bytes.size(), untouched), bytes, "a refused read wrote");
    }
    return {};
}

void read_range(Run& run, const Buffer& buffer, Range range) {
    const pgfx_device device = run.orderly ? pgfx_device{buffer.owner} : run.face();
    const std::vector<uint8_t> bytes = checked_read(run, std::min(range.size, buffer.desc.size), [&](void* data) {
        return CALL(pgfx_read_buffer, device, buffer, range.offset, data, range.size);
    });
    if (!bytes.empty() && run.settings.holds_contents) {
        run.model.check(buffer.id, range.offset, std::span(bytes).first(range.size));
    }
}

void read_region(Run& run, const Texture& texture, pgfx_texture_region region, pgfx_data_layout layout) {
    const pgfx_device device = run.orderly ? pgfx_device{texture.owner} : run.face();
    const uint64_t size = sdk::footprint(texture.desc.format, region, layout).size() - (run.mischief() ? 1 : 0);
    run.spoil(region);
    run.spoil(layout);
    checked_read(run, size, [&](void* data) {
        return CALL(pgfx_read_texture, device, texture, run.maybe_null(&region), run.maybe_null(&layout), data, size);
    });
}

pgfx_aspect first_aspect(pgfx_format format) {
    return sdk::has_depth(format) ? PGFX_ASPECT_DEPTH : PGFX_ASPECT_COLOR;
}

// The mean of equal texels is exact, so level 0 gets one colour in each layer.
bool flatten(Run& run, const Texture& texture) {
    const pgfx_format_info& format = *pgfx_describe_format(texture.desc.format);
    if (format.numeric != PGFX_NUMERIC_UNORM && format.numeric != PGFX_NUMERIC_SRGB) {
        return false;
    }
    const uint32_t layer_bytes = texture.desc.width * texture.desc.height * format.block_bytes;
    const uint32_t channel_bytes = format.block_bytes / (format.layout == PGFX_LAYOUT_PACKED ? 1 : format.channels);
    const uint64_t bits = run.dice.next();
    std::vector<uint8_t> bytes(size_t{layer_bytes} * texture.desc.layers);
    for (size_t index = 0; index < bytes.size(); ++index) {
        bytes[index] = (bits >> (index / layer_bytes * 4 + index % format.block_bytes / channel_bytes) & 1) * 0xFF;
    }
    return CALL(pgfx_write_texture, {texture.owner}, texture, nullptr, nullptr, bytes.data(), bytes.size());
}

template <class T, class Handle>
void destroy(Run& run, const char* name, pgfx_result (*function)(pgfx_device, Handle), size_t keep) {
    const bool is_spare = run.pool<T>().live.size() > keep;
    if (!is_spare && !run.dice.one_in(8)) {
        return;
    }
    const T object = is_spare ? run.pick<T>() : run.misnamed(T{});
    if constexpr (std::is_same_v<T, Buffer> || std::is_same_v<T, Texture>) {
        // A read waits for the frames, so it must not always come first.
        if (run.dice.one_in(3)) {
            read_all(run, object);
        }
    }
    // Destroying the zero handle does nothing, whatever the device.
    const pgfx_device maker = object.id == 0 || object.owner == 0 ? run.device : pgfx_device{object.owner};
    const pgfx_device device = object.id != 0 && run.mischief() ? run.face() : maker;
    if (run.call(name, function, device, object)) {
        run.bury<T>(object.id);
    }
}

#define DESTROY(Type, function, keep) destroy<Type>(run, #function, function, keep)

} // namespace

const uint8_t* noise(Run& run, Noise kind) {
    static const std::vector<uint32_t> pools[] = {make_noise(Noise::any), make_noise(Noise::tame),
                                                  make_noise(Noise::depths)};
    const auto* bytes = reinterpret_cast<const uint8_t*>(pools[static_cast<int>(kind)].data());
    return bytes + run.dice.below(most_bytes / 4) * 4 + (kind == Noise::any ? run.dice.below(4) : 0);
}

// A depth outside 0 to 1 has no defined meaning.
Noise noise_for(const Texture& texture, pgfx_aspect aspect) {
    const pgfx_format format = texture.desc.format;
    const bool is_float_depth = format == PGFX_FORMAT_D32_FLOAT || format == PGFX_FORMAT_D32_FLOAT_S8_UINT;
    return is_float_depth && aspect != PGFX_ASPECT_STENCIL ? Noise::depths : Noise::any;
}

Range random_range(Run& run, uint64_t total, uint32_t alignment) {
    const uint64_t units = total / alignment;
    const uint64_t first = run.dice.one_in(3) ? 0 : run.dice.below(units);
    const uint64_t count = run.dice.one_in(3) ? units - first : 1 + run.dice.below(units - first);
    return {run.wild(first * alignment), run.wild(count * alignment)};
}

pgfx_texture_region random_region(Run& run, const Texture& texture) {
    const pgfx_format format = texture.desc.format;
    const pgfx_aspect aspect =
        sdk::has_stencil(format) && run.dice.one_in(2) ? PGFX_ASPECT_STENCIL : first_aspect(format);
    pgfx_texture_region region = sdk::whole_level(texture.desc, run.dice.below(texture.desc.levels), aspect);
    const auto narrow = [&](uint32_t& start, uint32_t& size, uint32_t unit) {
        if (run.dice.one_in(2)) {
            start = run.dice.below(sdk::divide_up(size, unit)) * unit;
            size = std::min(size - start, unit * run.dice.between(1, size));
        }
    };
    narrow(region.x, region.width, pgfx_describe_format(format)->block_side);
    narrow(region.y, region.height, pgfx_describe_format(format)->block_side);
    narrow(region.z, region.depth, 1);
    return region;
}

pgfx_data_layout random_layout(Run& run, const Texture& texture, const pgfx_texture_region& region) {
    const sdk::Footprint packed = sdk::footprint(texture.desc.format, region);
    const uint32_t block = sdk::block_bytes(texture.desc.format, region.aspect);
    return {run.dice.one_in(2) ? 0 : static_cast<uint32_t>(packed.row_bytes) + block * run.dice.below(4),
            run.dice.one_in(2) ? 0 : packed.rows + run.dice.below(3)};
}

Buffer obtain_buffer(Run& run, pgfx_buffer_usage usage, uint64_t least_size) {
    const bool tame = Buffer{.desc = {.usage = usage}}.is_tame();
    return run.obtain<Buffer>(
        [&](const Buffer& buffer) {
            return (buffer.desc.usage & usage) == usage && buffer.desc.size >= least_size && buffer.is_tame() == tame;
        },
        [&] { make_buffer(run, random_buffer_desc(run, usage, least_size)); });
}

void create_buffer(Run& run) {
    const pgfx_buffer_usage usage =
        run.dice.one_of<uint64_t>({0, 0, PGFX_BUFFER_STORAGE, PGFX_BUFFER_STORAGE | PGFX_BUFFER_STORAGE_TEXEL,
                                   PGFX_BUFFER_INDEX, PGFX_BUFFER_INDIRECT});
    const pgfx_buffer_desc desc = random_buffer_desc(run, usage, 1);
    make_buffer(run, run.dice.one_in(6) ? pgfx_buffer_desc{.size = desc.size, .memory = PGFX_MEMORY_READBACK} : desc);
}

void make_texture(Run& run, pgfx_texture_desc desc) {
    const pgfx_format_info& format = *pgfx_describe_format(desc.format);
    desc.usage |= format.srgb_twin != PGFX_FORMAT_NONE && run.dice.one_in(2) ? PGFX_TEXTURE_SRGB_VIEWS : 0;
    desc.usage |= run.dice.one_in(8) ? PGFX_TEXTURE_NO_RECOVERY_COPY : 0;
    run.spoil(desc);
    const bool has_data = (desc.samples <= 1 && run.dice.one_in(2)) || run.mischief();
    desc.data = has_data ? noise(run, noise_for({.desc = desc}, PGFX_ASPECT_DEFAULT)) : nullptr;
    desc.label = run.label();
    const Owner owner = run.face();
    if (pgfx_texture handle{}; CREATE(pgfx_create_texture_sized, owner, desc, handle)) {
        Texture texture;
        while (!CALL(pgfx_get_texture_desc_sized, {owner.id}, handle, run.maybe_null(&texture.desc), sizeof desc)) {
        }
        run.add(texture, handle.id, owner.id);
    }
}

// A texture of a format outside the plan's is only written, copied and read, which needs no compile.
void create_texture(Run& run) {
    const Texture* sibling = run.dice.one_in(3) ? run.find<Texture>() : nullptr;
    const pgfx_format other = sibling != nullptr ? sibling->desc.format : run.dice.up_to(PGFX_FORMAT_BC7_SRGB);
    pgfx_texture_desc desc = random_shape(run, run.dice.one_in(2) ? run.dice.among(run.plan.formats) : other);
    const bool is_planned = std::ranges::count(run.plan.formats, desc.format) != 0;
    const bool is_flat = desc.height != 0 && desc.depth == 0 && !sdk::has_depth(desc.format);
    desc.usage = PGFX_TEXTURE_SAMPLED;
    desc.usage |= is_planned && is_flat && can(desc.format, PGFX_CAN_FILTER) ? PGFX_TEXTURE_MIPMAPS : 0;
    desc.usage |= run.mischief() ? run.dice.below(32) : 0;
    make_texture(run, desc);
}

bool write_range(Run& run, const Buffer& buffer, Range range, Noise kind) {
    if (buffer.is_tame() && (kind != Noise::tame || range.offset % 4 != 0) && !run.unrestrained()) {
        return false;
    }
    const uint8_t* data = noise(run, kind);
    if (!CALL(pgfx_write_buffer, run.face(), buffer, range.offset, run.maybe_null(data), range.size)) {
        return false;
    }
    run.model.write(buffer.id, range.offset, {data, range.size});
    return true;
}

void write_buffer(Run& run) {
    const Buffer buffer = run.pick<Buffer>([](const Buffer& one) { return one.desc.memory != PGFX_MEMORY_READBACK; });
    const Range range = random_range(run, buffer.desc.size, buffer.is_tame() ? 4 : 1);
    on_any_thread(run, [&] { write_range(run, buffer, range, buffer.is_tame() ? Noise::tame : Noise::any); });
}

void write_texture(Run& run) {
    const Texture texture = run.pick<Texture>([](const Texture& one) { return one.desc.samples == 1; });
    pgfx_texture_region region = random_region(run, texture);
    pgfx_data_layout layout = random_layout(run, texture, region);
    const uint64_t size = run.wild(sdk::footprint(texture.desc.format, region, layout).size());
    run.spoil(region);
    run.spoil(layout);
    const pgfx_texture_region* given = run.maybe_null(&region);
    const uint8_t* data = noise(run, noise_for(texture, given != nullptr ? region.aspect : PGFX_ASPECT_DEFAULT));
    on_any_thread(run, [&] {
        CALL(pgfx_write_texture, run.face(), texture, given, run.maybe_null(&layout), run.maybe_null(data),
             std::min<uint64_t>(size, most_bytes));
    });
}

void read_buffer(Run& run) {
    const Buffer buffer = run.pick<Buffer>();
    read_range(run, buffer, random_range(run, buffer.desc.size, 1));
}

void read_texture(Run& run) {
    const Texture texture = run.pick<Texture>([&, attached = run.dice.one_in(2)](const Texture& one) {
        return one.desc.samples == 1 && (!attached || (one.desc.usage & PGFX_TEXTURE_ATTACHMENT) != 0);
    });
    const pgfx_texture_region region = random_region(run, texture);
    read_region(run, texture, region, random_layout(run, texture, region));
}

void read_all(Run& run, const Buffer& buffer) {
    read_range(run, buffer, {0, buffer.desc.size});
}

void read_all(Run& run, const Texture& texture) {
    for (uint32_t level = 0; level < texture.desc.levels; ++level) {
        read_region(run, texture, sdk::whole_level(texture.desc, level, first_aspect(texture.desc.format)), {});
        if (sdk::has_stencil(texture.desc.format)) {
            read_region(run, texture, sdk::whole_level(texture.desc, level, PGFX_ASPECT_STENCIL), {});
        }
    }
}

void generate_mipmaps(Run& run) {
    const auto has_usage = [](const Texture& one) { return (one.desc.usage & PGFX_TEXTURE_MIPMAPS) != 0; };
    const Texture texture = run.pick<Texture>(has_usage);
    if (!run.exact() || !has_usage(texture) || flatten(run, texture)) {
        CALL(pgfx_generate_mipmaps, run.face(), texture);
    }
}

void create_query_set(Run& run) {
    pgfx_query_set_desc desc{run.dice.up_to(PGFX_QUERY_TIMESTAMP), run.dice.between(1, 12)};
    run.spoil(desc);
    desc.label = run.label();
    const Owner owner = run.face();
    if (pgfx_query_set set{}; CREATE(pgfx_create_query_set_sized, owner, desc, set)) {
        run.add(QuerySet{.desc = desc}, set.id, owner.id);
    }
}

// The fuller a pool is, the likelier it loses an object.
void destroy_something(Run& run) {
    const size_t keep = run.dice.between(2, most_of_a_kind);
    const size_t pipelines = run.unrestrained() ? keep / 2 : keep + 1;
    switch (run.dice.below(20)) {
    case 0:
        return DESTROY(Sampler, pgfx_destroy_sampler, keep / 3);
    case 1:
        return DESTROY(Layout, pgfx_destroy_bind_group_layout, keep);
    case 2:
        return DESTROY(Module, pgfx_destroy_shader_module, keep / 2);
    case 3:
        DESTROY(RenderPipeline, pgfx_destroy_render_pipeline, pipelines);
        return DESTROY(ComputePipeline, pgfx_destroy_compute_pipeline, pipelines / 2);
    case 4:
        return DESTROY(Bundle, pgfx_destroy_render_bundle, keep / 3);
    case 5:
        DESTROY(Surface, pgfx_destroy_surface, run.dice.below(5));
        return DESTROY(QuerySet, pgfx_destroy_query_set, keep / 3);
    default:
        DESTROY(Group, pgfx_destroy_bind_group, keep);
        return run.dice.one_in(2) ? DESTROY(Buffer, pgfx_destroy_buffer, keep + 4)
                                  : DESTROY(Texture, pgfx_destroy_texture, keep + 4);
    }
}

} // namespace random_programs
