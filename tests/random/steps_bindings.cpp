// Steps that make samplers, layouts and bind groups.
#include "steps.hpp"

#include <polygfx/sdk/regions.hpp>

#include <bit>

namespace random_programs {
namespace {

constexpr uint32_t alignment = PGFX_BUFFER_BINDING_ALIGNMENT;

// Lays a list out with gaps now and then. The stride is wrong only where that must be refused.
template <class T>
struct List {
    List(Run& run, const std::vector<T>& elements) : count(elements.size()) {
        const size_t step = sizeof(T) + (run.dice.one_in(4) ? 8 : 0);
        words.assign((step * count + sizeof(T)) / 8, UINT64_MAX);
        for (size_t index = 0; index < count; ++index) {
            std::memcpy(&words[index * step / 8], &elements[index], sizeof(T));
        }
        first = run.maybe_null(reinterpret_cast<const T*>(words.data()));
        stride = step == sizeof(T) && run.dice.one_in(2) ? 0 : step;
        stride = run.mischief() && run.dice.one_in(3) ? sizeof(T) - 4 : stride;
    }

    std::vector<uint64_t> words;
    const T* first = nullptr;
    uint32_t count = 0;
    uint32_t stride = 0;
};

template <class T>
void drop_or_repeat(Run& run, std::vector<T>& elements) {
    if (!elements.empty() && run.mischief()) {
        elements.resize(run.dice.one_in(2) ? elements.size() - 1 : elements.size() + 1, T(elements.front()));
    }
}

void make_layout(Run& run, Recipe recipe) {
    Layout layout{.shape = {recipe}, .entries = entries_of(recipe)};
    const size_t count = layout.entries.size();
    bool spoiled = run.spoil(layout.entries[run.dice.below(count)]);
    drop_or_repeat(run, layout.entries);
    spoiled |= layout.entries.size() != count;
    layout.shape.recipe = spoiled ? Recipe::none : recipe;
    const List<pgfx_layout_entry> list(run, layout.entries);
    const pgfx_bind_group_layout_desc desc{list.first, list.count, list.stride, run.label()};
    const Owner owner = run.face();
    if (pgfx_bind_group_layout handle{}; CREATE(pgfx_create_bind_group_layout_sized, owner, desc, handle)) {
        run.add(layout, handle.id, owner.id);
    }
}

bool is_storage(pgfx_binding_kind kind) {
    return kind == PGFX_BINDING_STORAGE_BUFFER || kind == PGFX_BINDING_STORAGE_TEXEL_BUFFER;
}

Buffer choose_buffer(Run& run, const pgfx_layout_entry& slot, pgfx_bind_entry& entry, uint64_t taken) {
    constexpr pgfx_buffer_usage usages[] = {PGFX_BUFFER_UNIFORM, PGFX_BUFFER_UNIFORM, PGFX_BUFFER_STORAGE,
                                            PGFX_BUFFER_TEXEL, PGFX_BUFFER_STORAGE_TEXEL};
    constexpr uint32_t least_size = 32;
    Buffer buffer = obtain_buffer(run, usages[slot.kind], least_size);
    if (buffer.id == taken) {
        buffer = obtain_buffer(run, usages[slot.kind], buffer.desc.size % 2000 + least_size);
    }
    const uint64_t spare = std::max<uint64_t>(buffer.desc.size, least_size) - least_size;
    const bool of_texels = slot.kind >= PGFX_BINDING_TEXEL_BUFFER;
    entry.offset = run.dice.one_in(2) ? 0 : run.dice.below(spare / alignment + 1) * alignment;
    if (slot.dynamic != 0 || of_texels || run.dice.one_in(2)) {
        entry.size = least_size + run.dice.below(std::min<uint64_t>(spare - entry.offset, 100) / 8 + 1) * 8;
    }
    if (of_texels) {
        entry.format = slot.format != 0 ? slot.format : run.dice.one_of({PGFX_FORMAT_R32_UINT, PGFX_FORMAT_RG8_UINT});
    }
    return buffer;
}

bool suits(const Run& run, const pgfx_texture_desc& desc, const pgfx_layout_entry& slot) {
    const bool stores = slot.kind == PGFX_BINDING_STORAGE_TEXTURE;
    const bool wants_integers = stores || slot.scalar_type == PGFX_SCALAR_UINT;
    const bool has_type = scalar_type_of(desc.format) == (wants_integers ? PGFX_SCALAR_UINT : PGFX_SCALAR_FLOAT) ||
                          (wants_integers && pgfx::sdk::has_stencil(desc.format));
    // llvmpipe compiles a shader again for each mix of sides that are and aren't powers of two.
    const bool is_cheap = (desc.usage & PGFX_TEXTURE_ATTACHMENT) != 0 ||
                          (!std::has_single_bit(desc.width) && !std::has_single_bit(desc.height));
    return is_cheap && (desc.usage & (stores ? PGFX_TEXTURE_STORAGE : PGFX_TEXTURE_SAMPLED)) != 0 && has_type &&
           std::ranges::count(run.plan.formats, desc.format) != 0 && desc.dimension >= PGFX_DIMENSION_2D &&
           (desc.dimension == PGFX_DIMENSION_3D) == (slot.dimension == PGFX_DIMENSION_3D) &&
           (desc.samples > 1) == (slot.multisampled != 0);
}

Texture choose_texture(Run& run, const pgfx_layout_entry& slot, pgfx_texture_view& view) {
    const bool stores = slot.kind == PGFX_BINDING_STORAGE_TEXTURE;
    const bool wants_integers = slot.scalar_type == PGFX_SCALAR_UINT;
    const auto make = [&] {
        make_texture(run, {.width = run.dice.one_of({6U, 7U, 10U}),
                           .height = run.dice.one_of({3U, 6U, 7U}),
                           .depth = slot.dimension == PGFX_DIMENSION_3D ? 3U : 0,
                           .layers = slot.dimension == PGFX_DIMENSION_3D || slot.multisampled ? 0 : run.dice.below(4),
                           .levels = slot.multisampled != 0 ? 0 : run.dice.below(3),
                           .samples = slot.multisampled != 0 ? 4U : 1U,
                           .format = run.plan.formats[stores ? 2 : wants_integers],
                           .usage = PGFX_TEXTURE_SAMPLED | (stores ? PGFX_TEXTURE_STORAGE : 0) |
                                    (slot.multisampled != 0 ? PGFX_TEXTURE_ATTACHMENT : 0)});
    };
    const Texture texture = run.obtain<Texture>([&](const Texture& one) { return suits(run, one.desc, slot); }, make);
    const pgfx_texture_desc& desc = texture.desc;
    view.dimension = slot.dimension != 0 ? slot.dimension : PGFX_DIMENSION_2D;
    view.aspect = wants_integers && pgfx::sdk::has_stencil(desc.format) ? PGFX_ASPECT_STENCIL : PGFX_ASPECT_DEFAULT;
    if ((desc.usage & PGFX_TEXTURE_SRGB_VIEWS) != 0 && run.dice.one_in(3)) {
        view.format = pgfx_describe_format(desc.format)->srgb_twin;
    }
    if (run.dice.one_in(2)) {
        view.first_level = run.dice.below(desc.levels);
        view.level_count = run.dice.below(2);
        view.first_layer = run.dice.below(desc.layers);
        view.layer_count = run.dice.below(2);
    }
    return texture;
}

// Returns false for an entry that would leave the plan's restraint.
bool fill_entry(Run& run, const pgfx_layout_entry& slot, Group& group, std::vector<pgfx_bind_entry>& entries) {
    pgfx_bind_entry entry{.binding = slot.binding};
    Buffer buffer;
    Texture texture;
    Sampler sampler;
    if (slot.kind <= PGFX_BINDING_STORAGE_TEXEL_BUFFER) {
        buffer = choose_buffer(run, slot, entry, entries.empty() ? 0 : entries.back().buffer.id);
    } else if (slot.kind != PGFX_BINDING_SAMPLER) {
        texture = choose_texture(run, slot, entry.view);
    }
    if (slot.kind == PGFX_BINDING_SAMPLER || slot.kind == PGFX_BINDING_TEXTURE_SAMPLER || run.mischief()) {
        sampler = run.obtain<Sampler>({}, [&] { create_sampler(run); });
    }
    if (slot.dynamic != 0) {
        group.dynamic_room.push_back(buffer.desc.size - std::min(buffer.desc.size, entry.offset + entry.size));
    }
    run.spoil(entry);
    entry.buffer = buffer;
    entry.texture = texture;
    entry.sampler = sampler;
    entries.push_back(entry);
    const bool is_compressed = pgfx_describe_format(texture.desc.format)->block_side > 1;
    return run.unrestrained() || !((is_storage(slot.kind) && buffer.is_tame()) || (run.exact() && is_compressed));
}

} // namespace

void create_sampler(Run& run) {
    Dice& dice = run.dice;
    const auto address = static_cast<pgfx_address_mode>(mix(run.plan.seed, 0) % PGFX_ADDRESS_BORDER);
    pgfx_sampler_desc desc{PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST, address, address};
    if (!run.exact() && dice.one_in(3)) {
        desc = {.address_u = dice.up_to(PGFX_ADDRESS_BORDER),
                .border = dice.up_to(PGFX_BORDER_WHITE),
                .has_max_lod = dice.one_in(2),
                .compare = dice.one_in(6) ? dice.up_to(PGFX_COMPARE_ALWAYS) : PGFX_COMPARE_DEFAULT};
    }
    const bool spoiled = run.spoil(desc);
    desc.label = run.label();
    const Owner owner = run.face();
    if (pgfx_sampler sampler{}; CREATE(pgfx_create_sampler_sized, owner, desc, sampler)) {
        if (spoiled && run.exact()) {
            CALL(pgfx_destroy_sampler, owner, sampler);
        } else {
            run.add(Sampler{}, sampler.id, owner.id);
        }
    }
}

Layout obtain_layout(Run& run, Recipe recipe) {
    return run.obtain<Layout>([&](const Layout& layout) { return layout.shape == Shape{recipe}; },
                              [&] { make_layout(run, recipe); });
}

void create_layout(Run& run) {
    make_layout(run, static_cast<Recipe>(run.dice.between(1, static_cast<uint32_t>(Recipe::images))));
}

void make_group(Run& run, const Layout& layout) {
    Group group{.shape = layout.shape};
    std::vector<pgfx_bind_entry> entries;
    for (const pgfx_layout_entry& slot : layout.entries) {
        if (slot.kind > PGFX_BINDING_STORAGE_TEXTURE || !fill_entry(run, slot, group, entries)) {
            return;
        }
    }
    drop_or_repeat(run, entries);
    const List<pgfx_bind_entry> list(run, entries);
    const pgfx_bind_group_desc desc{layout, list.first, list.count, list.stride, run.label()};
    const Owner owner = run.face();
    run.print_list(entries.data(), entries.size(), sizeof(pgfx_bind_entry));
    if (pgfx_bind_group handle{}; CREATE(pgfx_create_bind_group_sized, owner, desc, handle)) {
        run.add(group, handle.id, owner.id);
    }
}

void create_group(Run& run) {
    make_group(run, run.pick<Layout>());
}

} // namespace random_programs
