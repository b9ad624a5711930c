#include "virgl/frame.hpp"

namespace pgfx::virgl {
namespace {

// An integer colour as the bytes of a texel.
std::array<uint32_t, 4> pack_integers(const pgfx_format_info& format, const pgfx_clear_color& color) {
    std::array<uint32_t, 4> texel{};
    uint32_t position = 0;
    for (uint32_t channel = 0; channel < format.channels; ++channel) {
        const uint32_t packed_bits = channel < 3 ? 10 : 2;
        const uint32_t bits =
            format.layout == PGFX_LAYOUT_PACKED ? packed_bits : 8 * format.block_bytes / format.channels;
        texel[position / 32] |= (color.u32[channel] & (UINT32_MAX >> (32 - bits))) << (position % 32);
        position += bits;
    }
    return texel;
}

} // namespace

FrameEncoder::FrameEncoder(Queue& queue, ObjectCache& cache, Transfers& transfers, Objects& objects)
    : queue_(queue), transfers_(transfers), objects_(objects), bindings_(queue, cache, transfers),
      default_rasterizer_(cache.state(ObjectKind::rasterizer, default_rasterizer())),
      spare_buffer_(queue, {.size = 16}) {
    queue_.bind(ObjectKind::rasterizer, default_rasterizer_->id());
    queue_.emit(Command::set_sample_mask, UINT32_MAX);
}

void FrameEncoder::encode(const pgfx_command_list& list) {
    list_ = sdk::CommandReader(list);
    scope_stores_ = false;
    ++period_; // The host has finished each frame before it gets the next.
    list_.for_each([this]<class Record>(const Record& command) -> decltype(run(command)) {
        if constexpr (sdk::Scoped<Record>) {
            begin_scope(command.scope);
        }
        run(command);
    });
    transfers_.update_mirrors();
}

// OpenGL orders everything by itself but what shaders store, so a scope that stores has a barrier on either side.
void FrameEncoder::begin_scope(pgfx_scope scope) {
    const bool stores = std::ranges::any_of(
        list_.uses(scope), [](const pgfx_use& use) { return (use.access & PGFX_ACCESS_STORAGE_WRITE) != 0; });
    if (!std::exchange(scope_stores_, stores) && stores) {
        barrier();
    }
    wait_for_readers(list_.uses(scope));
}

// llvmpipe draws on other threads, and loses track of what those still read: a buffer is written too soon, and a
// texture that is then drawn in is read too soon. A barrier makes it finish them.
void FrameEncoder::wait_for_readers(std::span<const pgfx_use> uses) {
    for (const pgfx_use& use : uses) {
        if (use.kind != PGFX_RESOURCE_QUERY_SET && (use.access & PGFX_ACCESS_WRITES) != 0 && read_in(use) == period_) {
            barrier();
        }
    }
    for (const pgfx_use& use : uses) {
        // The host copies some textures, and resolves all, by drawing.
        const bool blitted = use.kind == PGFX_RESOURCE_TEXTURE && ((use.access & PGFX_ACCESS_COPY_READ) != 0 ||
                                                                   objects_.textures[{use.resource}].desc.samples > 1);
        if (blitted || (use.access & (PGFX_ACCESS_SAMPLED | PGFX_ACCESS_STORAGE_READ)) != 0) {
            read_in(use) = period_;
        }
    }
}

uint64_t& FrameEncoder::read_in(const pgfx_use& use) {
    return use.kind == PGFX_RESOURCE_TEXTURE ? objects_.textures[{use.resource}].read_in
                                             : objects_.buffers[{use.resource}].read_in;
}

void FrameEncoder::barrier() {
    queue_.emit(Command::memory_barrier, all_barriers);
    ++period_;
}

void FrameEncoder::end_scope(pgfx_scope scope) {
    for (const pgfx_use& use : list_.uses(scope)) {
        const bool written = (use.access & PGFX_ACCESS_WRITES) != 0;
        if (written && use.kind == PGFX_RESOURCE_TEXTURE) {
            ++objects_.textures[{use.resource}].version;
        } else if (written && use.kind == PGFX_RESOURCE_BUFFER) {
            ++objects_.buffers[{use.resource}].version;
        }
    }
    if (scope_stores_) {
        barrier();
    }
    bindings_.end_scope();
}

void FrameEncoder::run(const pgfx_cmd_write_buffer& command) {
    transfers_.write_buffer(objects_.buffers[command.buffer], command.offset, list_.bytes(command.data));
}

void FrameEncoder::run(const pgfx_cmd_write_texture& command) {
    transfers_.write_texture(objects_.textures[command.texture], command.region, command.layout,
                             list_.bytes(command.data).data());
}

void FrameEncoder::run(const pgfx_cmd_fill_buffer& command) {
    transfers_.fill_buffer(objects_.buffers[command.buffer], command.offset, command.size, command.value);
}

void FrameEncoder::run(const pgfx_cmd_clear_texture& command) {
    transfers_.clear_texture(objects_.textures[command.texture], command.aspect, command.level, command.first_layer,
                             command.layer_count);
    end_scope(command.scope);
}

void FrameEncoder::run(const pgfx_cmd_copy_buffer& command) {
    const pgfx_buffer_copy& copy = command.copy;
    transfers_.copy_buffer(objects_.buffers[copy.source], copy.source_offset, objects_.buffers[copy.destination],
                           copy.destination_offset, copy.size);
}

void FrameEncoder::run(const pgfx_cmd_copy_buffer_to_texture& command) {
    transfers_.copy_to_texture(objects_.buffers[command.copy.buffer], objects_.textures[command.copy.texture],
                               command.copy);
    end_scope(command.scope);
}

void FrameEncoder::run(const pgfx_cmd_copy_texture_to_buffer& command) {
    transfers_.copy_to_buffer(objects_.textures[command.copy.texture], objects_.buffers[command.copy.buffer],
                              command.copy);
}

void FrameEncoder::run(const pgfx_cmd_copy_texture& command) {
    const pgfx_texture_copy& copy = command.copy;
    const pgfx_texture_region& region = copy.region;
    transfers_.copy_texture({objects_.textures[copy.source], region.level, region.x, region.y, region.z},
                            {objects_.textures[copy.destination], copy.level, copy.x, copy.y, copy.z},
                            {region.width, region.height, region.depth}, region.aspect);
    end_scope(command.scope);
}

void FrameEncoder::run(const pgfx_cmd_generate_mipmaps& command) {
    transfers_.generate_mipmaps(objects_.textures[command.texture]);
}

void FrameEncoder::run(const pgfx_cmd_set_bind_group& command) {
    bindings_.set_group(command.index, objects_.groups[command.group], sdk::dynamic_offsets(command));
}

void FrameEncoder::run(const pgfx_cmd_set_push_constants& command) {
    bindings_.set_push_constants(command.offset, sdk::push_constant_bytes(command));
}

void FrameEncoder::run(const pgfx_cmd_begin_render_pass& command) {
    pass_ = &command;
    const pgfx_depth_attachment& depth = command.depth;
    std::array<uint32_t, 2 + PGFX_MAX_COLOR_TARGETS> framebuffer{command.color_count};
    if (Texture* texture = objects_.textures.find(depth.texture)) {
        framebuffer[1] = texture->surface(queue_, texture->desc.format, depth.level, depth.layer);
    }
    for (uint32_t index = 0; index < command.color_count; ++index) {
        const pgfx_color_attachment& color = command.colors[index];
        framebuffer[2 + index] = color.texture.id != 0 ? attach(color) : 0;
    }
    const size_t count = 2 + command.color_count;
    std::copy_n(framebuffer.begin(), count, queue_.add(Command::set_framebuffer, ObjectKind::none, count));

    for (uint32_t index = 0; index < command.color_count; ++index) {
        if (framebuffer[2 + index] != 0 && command.colors[index].load == PGFX_LOAD_CLEAR) {
            clear_color(index, command.colors[index]);
        }
    }
    const uint32_t mask = (depth.load == PGFX_LOAD_CLEAR ? clear_mask::depth : 0) |
                          (depth.stencil_load == PGFX_LOAD_CLEAR ? clear_mask::stencil : 0);
    if (framebuffer[1] != 0 && mask != 0) {
        const auto bits = std::bit_cast<uint64_t>(double{depth.clear});
        queue_.emit(Command::clear, mask, 0, 0, 0, 0, bits, bits >> 32U, depth.stencil_clear);
    }
}

// The host can attach only the first layer of an array as the sRGB twin.
Texture* FrameEncoder::stand_in(const pgfx_color_attachment& color) {
    Texture& texture = objects_.textures[color.texture];
    const bool needed = color.format != texture.desc.format && color.layer != 0;
    return needed ? &texture.stand_in(queue_, color.level, color.layer) : nullptr;
}

uint32_t FrameEncoder::attach(const pgfx_color_attachment& color) {
    Texture& texture = objects_.textures[color.texture];
    Texture* other = stand_in(color);
    if (other == nullptr) {
        return texture.surface(queue_, color.format, color.level, color.layer);
    }
    if (color.load == PGFX_LOAD_KEEP) {
        transfers_.copy_texels({texture, color.level, 0, 0, color.layer}, {*other}, {pass_->width, pass_->height});
    }
    return other->surface(queue_, color.format, 0, 0);
}

void FrameEncoder::finish(const pgfx_color_attachment& color) {
    const sdk::Extent extent{pass_->width, pass_->height};
    const Place drawn{objects_.textures[color.texture], color.level, 0, 0, color.layer};
    if (const Texture* other = stand_in(color)) {
        transfers_.copy_texels({*other}, drawn, extent);
    }
    if (const Texture* resolve = objects_.textures.find(color.resolve)) {
        transfers_.blit(drawn, extent, {*resolve, color.resolve_level, 0, 0, color.resolve_layer}, extent, color.format,
                        blit_mask::color);
    }
}

// The host's clear treats every colour as floats.
void FrameEncoder::clear_color(uint32_t index, const pgfx_color_attachment& color) {
    const pgfx_format_info& format = *pgfx_describe_format(color.format);
    if (format.numeric == PGFX_NUMERIC_UINT || format.numeric == PGFX_NUMERIC_SINT) {
        transfers_.fill_texels(objects_.textures[color.texture], color.level,
                               {0, 0, color.layer, pass_->width, pass_->height, 1}, pack_integers(format, color.clear));
    } else {
        const uint32_t* value = color.clear.u32;
        queue_.emit(Command::clear, clear_mask::first_color << index, value[0], value[1], value[2], value[3], 0, 0, 0);
    }
}

void FrameEncoder::run(const pgfx_cmd_end_render_pass& /*command*/) {
    release_draw_buffers();
    bindings_.end_pass();
    // The host skips a buffer whose id it already has, and ids are used again.
    queue_.add(Command::set_vertex_buffers, ObjectKind::none, 0);
    queue_.emit(Command::set_index_buffer, 0);
    host_indices_ = {};
    queue_.emit(Command::set_framebuffer, 0, 0);

    for (const pgfx_color_attachment& color : std::span(pass_->colors, pass_->color_count)) {
        if (color.texture.id != 0) {
            finish(color);
        }
    }
    end_scope(pass_->scope);
}

void FrameEncoder::run(const pgfx_cmd_set_render_pipeline& command) {
    Pipeline& pipeline = objects_.render_pipelines[command.pipeline];
    // The last state is the vertex elements, and the host has a vertex array for each set of them.
    if (host_holds_buffers_ && pipeline.states.back().words != bindings_.pipeline().states.back().words) {
        release_draw_buffers();
    }
    bindings_.set_pipeline(pipeline);
    vertex_buffers_changed_ = true;
}

void FrameEncoder::run(const pgfx_cmd_set_vertex_buffer& command) {
    vertex_buffers_[command.slot] = {objects_.buffers[command.buffer].resource.id(), to_word(command.offset)};
    vertex_buffers_changed_ = true;
}

void FrameEncoder::run(const pgfx_cmd_set_index_buffer& command) {
    const Buffer& buffer = objects_.buffers[command.buffer];
    indices_ = {buffer.resource.id(), to_word(command.offset)};
    index_bytes_ = buffer.size - command.offset;
    index_size_ = command.format == PGFX_INDEX_UINT16 ? 2 : 4;
    host_indices_ = {};
}

void FrameEncoder::run(const pgfx_cmd_set_viewport& command) {
    const pgfx_viewport& viewport = command.viewport;
    const float half_width = viewport.width / 2;
    const float half_height = viewport.height / 2;
    queue_.emit(Command::set_viewport, 0, half_width, half_height, viewport.max_depth - viewport.min_depth,
                viewport.x + half_width, viewport.y + half_height, viewport.min_depth);
}

void FrameEncoder::run(const pgfx_cmd_set_scissor& command) {
    const uint32_t x = to_word(command.scissor.x);
    const uint32_t y = to_word(command.scissor.y);
    queue_.emit(Command::set_scissor, 0, x | y << 16U,
                (x + command.scissor.width) | (y + command.scissor.height) << 16U);
}

void FrameEncoder::run(const pgfx_cmd_set_stencil_reference& command) {
    queue_.emit(Command::set_stencil_reference, command.reference | command.reference << 8U);
}

void FrameEncoder::run(const pgfx_cmd_set_blend_constant& command) {
    queue_.emit(Command::set_blend_color, command.color[0], command.color[1], command.color[2], command.color[3]);
}

void FrameEncoder::prepare_draw(const DrawNumbers& numbers) {
    bindings_.flush(numbers);
    if (std::exchange(vertex_buffers_changed_, false)) {
        const std::vector<VertexElement>& elements = bindings_.pipeline().elements;
        uint32_t* words = queue_.add(Command::set_vertex_buffers, ObjectKind::none, 3 * elements.size());
        for (const auto& [buffer, stride] : elements) {
            const BufferPlace& place = vertex_buffers_[buffer];
            words = std::ranges::copy(to_words(stride, place.offset, place.resource), words).out;
        }
    }
}

// A draw's buffers stay bound in the host's driver, even once they are destroyed. A new buffer may then get the same
// OpenGL name, and both the host and Mesa skip binding a name that they have. Only another draw unbinds them.
void FrameEncoder::release_draw_buffers() {
    if (!host_holds_buffers_) {
        return;
    }
    const size_t count = bindings_.pipeline().elements.size();
    uint32_t* words = queue_.add(Command::set_vertex_buffers, ObjectKind::none, 3 * count);
    for (size_t index = 0; index < count; ++index) {
        words = std::ranges::copy(to_words(0, 0, spare_buffer_.resource.id()), words).out;
    }
    emit_draw({}, false);
    host_holds_buffers_ = false;
}

// The host ignores a draw's first index.
void FrameEncoder::bind_indices(uint32_t first_index) {
    const BufferPlace place{indices_.resource, indices_.offset + first_index * index_size_};
    if (std::exchange(host_indices_, place) != place) {
        queue_.emit(Command::set_index_buffer, place.resource, index_size_, place.offset);
    }
}

void FrameEncoder::draw(const pgfx_draw_arguments& arguments, uint32_t draw_index) {
    prepare_draw({arguments.first_vertex, arguments.first_instance, draw_index});
    emit_draw({arguments.vertex_count, arguments.instance_count, arguments.first_vertex, 0, arguments.first_instance},
              false);
}

void FrameEncoder::draw(const pgfx_draw_indexed_arguments& arguments, uint32_t draw_index) {
    prepare_draw({to_word(arguments.base_vertex), arguments.first_instance, draw_index});
    bind_indices(arguments.first_index);
    emit_draw(arguments, true);
}

void FrameEncoder::emit_draw(const pgfx_draw_indexed_arguments& arguments, bool indexed, const Indirect* indirect) {
    const Pipeline& pipeline = bindings_.pipeline();
    host_holds_buffers_ = host_holds_buffers_ || indexed || indirect != nullptr || !pipeline.elements.empty();
    const Indirect source = indirect != nullptr ? *indirect : Indirect{};
    const auto words =
        to_words(arguments.first_index, arguments.index_count, pipeline.primitive, indexed, arguments.instance_count,
                 arguments.base_vertex, arguments.first_instance, indexed && pipeline.restart,
                 index_size_ == 2 ? UINT16_MAX : UINT32_MAX, 0, UINT32_MAX, 0, pipeline.patch_control_points, 0,
                 source.resource, source.offset, source.stride, source.count, 0, 0);
    // The command has three lengths: plain, with patches, and indirect.
    const size_t direct_count = pipeline.patch_control_points != 0 ? 14 : 12;
    const size_t count = indirect != nullptr ? words.size() : direct_count;
    std::copy_n(words.begin(), count, queue_.add(Command::draw, ObjectKind::none, count));
}

// The host tells shaders none of a draw's numbers, and its indirect draws ignore the index buffer's offset. Where
// either matters, the arguments are read back and drawn directly.
template <class Arguments, class Record>
void FrameEncoder::draw_indirect(const Record& command) {
    constexpr bool indexed = std::is_same_v<Arguments, pgfx_draw_indexed_arguments>;
    Buffer& buffer = objects_.buffers[command.buffer];
    if (command.count == 0) {
        return;
    }
    if (!bindings_.pipeline().reads_draw_numbers && (!indexed || indices_.offset == 0)) {
        prepare_draw({});
        if (indexed) {
            bind_indices(0);
        }
        const Indirect indirect{buffer.resource.id(), to_word(command.offset), command.stride, command.count};
        emit_draw({}, indexed, &indirect);
        return;
    }
    arguments_.resize(size_t{command.count - 1} * command.stride + sizeof(Arguments));
    transfers_.read_buffer(buffer, command.offset, arguments_);
    for (uint32_t index = 0; index < command.count; ++index) {
        Arguments arguments;
        std::memcpy(&arguments, &arguments_[size_t{index} * command.stride], sizeof arguments);
        // OpenGL's counts are signed, and one error ends the host's context.
        bool valid = arguments.instance_count - 1 < INT32_MAX;
        if constexpr (indexed) {
            valid = valid && (uint64_t{arguments.first_index} + arguments.index_count) * index_size_ <= index_bytes_;
        } else {
            valid = valid && uint64_t{arguments.first_vertex} + arguments.vertex_count <= INT32_MAX;
        }
        if (valid) {
            draw(arguments, index);
        }
    }
}

void FrameEncoder::run(const pgfx_cmd_draw_indirect& command) {
    draw_indirect<pgfx_draw_arguments>(command);
}

void FrameEncoder::run(const pgfx_cmd_draw_indexed_indirect& command) {
    draw_indirect<pgfx_draw_indexed_arguments>(command);
}

void FrameEncoder::run(const pgfx_cmd_end_compute_pass& /*command*/) {
    bindings_.end_pass();
}

void FrameEncoder::run(const pgfx_cmd_set_compute_pipeline& command) {
    bindings_.set_pipeline(objects_.compute_pipelines[command.pipeline]);
}

void FrameEncoder::dispatch(const pgfx_dispatch_arguments& groups, BufferPlace indirect, pgfx_scope scope) {
    bindings_.flush({});
    const auto& size = bindings_.pipeline().workgroup_size;
    queue_.emit(Command::launch_grid, size[0], size[1], size[2], groups.x, groups.y, groups.z, indirect.resource,
                indirect.offset);
    end_scope(scope);
}

void FrameEncoder::run(const pgfx_cmd_dispatch& command) {
    dispatch(command.arguments, {}, command.scope);
}

void FrameEncoder::run(const pgfx_cmd_dispatch_indirect& command) {
    dispatch({}, {objects_.buffers[command.buffer].resource.id(), to_word(command.offset)}, command.scope);
}

void FrameEncoder::run(const pgfx_cmd_begin_query& command) {
    queue_.emit(Command::begin_query, objects_.query_sets[command.set].query(queue_, command.query));
}

void FrameEncoder::run(const pgfx_cmd_end_query& command) {
    queue_.emit(Command::end_query, objects_.query_sets[command.set].query(queue_, command.query));
}

void FrameEncoder::run(const pgfx_cmd_write_timestamp& command) {
    queue_.emit(Command::end_query, objects_.query_sets[command.set].query(queue_, command.query));
}

void FrameEncoder::run(const pgfx_cmd_resolve_queries& command) {
    constexpr uint32_t wait = 1;
    constexpr uint32_t as_64_bits = 3;
    Buffer& buffer = objects_.buffers[command.buffer];
    for (uint32_t index = 0; index < command.query_count; ++index) {
        queue_.emit(Command::query_result_to_buffer,
                    objects_.query_sets[command.set].query(queue_, command.first_query + index), buffer.resource.id(),
                    wait, as_64_bits, command.offset + index * sizeof(uint64_t), 0);
    }
    transfers_.note_written(buffer, command.offset, command.query_count * sizeof(uint64_t));
}

} // namespace pgfx::virgl
