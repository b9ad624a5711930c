#include "frame/zeroing.hpp"

#include "core/arguments.hpp"
#include "core/runs.hpp"

namespace pgfx::frontend {

BufferZeroing::BufferZeroing(const Buffer& buffer, ByteRange used, bool overwritten)
    : defined_bytes(buffer.defined_bytes) {
    if (used.end <= defined_bytes) {
        return;
    }
    const auto word_end = [&](uint64_t offset) { return std::min(align_up(offset, 4), buffer.desc.size); };
    const uint64_t end = word_end(used.end);
    const uint64_t gap_end = overwritten ? std::max(word_end(used.begin), defined_bytes) : end;
    ranges[0] = {defined_bytes, gap_end};
    if (end != used.end && gap_end != end) {
        ranges[1] = {used.end / 4 * 4, end};
    }
    defined_bytes = end;
}

// Within a frame only a discard makes anything undefined, and each subresource needs one clear for each time that it
// is.
size_t Zeroing::most_insertions(const Use& use, bool seen) {
    const pgfx_use& range = use.listed;
    if (range.kind == PGFX_RESOURCE_BUFFER) {
        return use.effect.end > static_cast<const Buffer&>(*use.effect.resource).defined_bytes ? 2 : 0;
    }
    if (range.kind == PGFX_RESOURCE_TEXTURE) {
        return (seen ? 0 : static_cast<const Texture&>(*use.effect.resource).undefined_count) +
               (use.effect.discards ? size_t{range.level_count} * range.layer_count : 0);
    }
    const auto first = static_cast<const QuerySet&>(*use.effect.resource).defined.begin() + range.first_layer;
    const bool may_split =
        !use.effect.overwrites && std::find(first, first + range.layer_count, false) != first + range.layer_count;
    return may_split ? range.layer_count : 0;
}

const ByteBuffer& Zeroing::run(bool cancelled) {
    for (const Step& step : frame_.main_.steps) {
        step_begin_ = step.begin;
        if (cancelled && !step.is_write) {
            drop(step);
        } else {
            prepare(step);
        }
    }
    step_begin_ = frame_.main_.commands.size();
    for (Texture* image : frame_.window_images_) {
        const Use shown = texture_use(*image, PGFX_ACCESS_COPY_READ, {PGFX_ASPECT_COLOR, 0, 1, 0, 1});
        prepare_texture(*image, shown.listed, shown.effect);
    }
    if (!rewriting_) {
        return frame_.main_.commands;
    }
    copy_up_to(frame_.main_.commands.size());
    return frame_.rewritten_;
}

void Zeroing::prepare(const Step& step) {
    for (uint32_t index = step.scope.first_use; index < step.scope.first_use + step.scope.use_count; ++index) {
        // Copies, since an insertion adds uses.
        const pgfx_use use = frame_.uses_[index];
        const Effect effect = frame_.effects_[index];
        if (use.kind == PGFX_RESOURCE_BUFFER) {
            prepare_buffer(static_cast<Buffer&>(*effect.resource), use, effect);
        } else if (use.kind == PGFX_RESOURCE_TEXTURE) {
            prepare_texture(static_cast<Texture&>(*effect.resource), use, effect);
        } else if (effect.overwrites) {
            std::fill_n(static_cast<QuerySet&>(*effect.resource).defined.begin() + use.first_layer, use.layer_count,
                        true);
        }
    }
    if (frame_.main_.commands.at<pgfx_command>(step.begin).opcode == PGFX_OP_RESOLVE_QUERIES) {
        split_resolve(step);
    }
}

void Zeroing::prepare_buffer(Buffer& buffer, const pgfx_use& use, const Effect& effect) {
    if ((use.access & PGFX_ACCESS_WRITES) != 0) {
        buffer.note_write(effect.origin, effect.begin, effect.end);
    }
    const BufferZeroing zeroing(buffer, {effect.begin, effect.end}, effect.overwrites);
    for (const auto [begin, end] : zeroing.ranges) {
        if (begin != end) {
            insert(pgfx_cmd_fill_buffer{.buffer = {buffer.id}, .offset = begin, .size = end - begin},
                   {buffer_use(buffer, PGFX_ACCESS_COPY_WRITE)});
        }
    }
    buffer.defined_bytes = zeroing.defined_bytes;
}

// What a pass writes has no other use in it, so the order of a step's uses doesn't matter.
void Zeroing::prepare_texture(Texture& texture, const pgfx_use& use, const Effect& effect) {
    if ((use.access & PGFX_ACCESS_WRITES) != 0) {
        texture.note_write(effect.origin, use, effect.overwrites);
    }
    if (texture.undefined_count == 0 && !effect.discards) {
        return;
    }
    for (uint32_t level = use.first_level; level < use.first_level + use.level_count && !effect.overwrites; ++level) {
        clear_level(texture, use, level);
    }
    texture.set_defined(use, !effect.discards);
}

void Zeroing::clear_level(Texture& texture, const pgfx_use& use, uint32_t level) {
    const auto defined = [&](uint32_t layer) { return texture.is_defined(use.aspect, level, layer); };
    for_each_run(use.first_layer, use.layer_count, defined, [&](uint32_t first, uint32_t count, bool is_defined) {
        if (!is_defined) {
            insert(pgfx_cmd_clear_texture{.texture = {texture.id},
                                          .aspect = use.aspect,
                                          .level = level,
                                          .first_layer = first,
                                          .layer_count = count},
                   {texture_use(texture, PGFX_ACCESS_COPY_WRITE, {use.aspect, level, 1, first, count})});
        }
    });
}

// The results of queries that were never written are filled with zeros instead.
void Zeroing::split_resolve(const Step& step) {
    const auto whole = frame_.main_.commands.at<pgfx_cmd_resolve_queries>(step.begin);
    auto& set = static_cast<QuerySet&>(*frame_.effects_[step.scope.first_use].resource);
    auto& buffer = static_cast<Buffer&>(*frame_.effects_[step.scope.first_use + 1].resource);
    const auto defined = [&](uint32_t query) -> bool { return set.defined[query]; };
    for_each_run(whole.first_query, whole.query_count, defined, [&](uint32_t first, uint32_t count, bool is_defined) {
        const uint64_t offset = whole.offset + (first - whole.first_query) * sizeof(uint64_t);
        const Use destination = buffer_use(buffer, PGFX_ACCESS_COPY_WRITE);
        if (!is_defined) {
            insert(pgfx_cmd_fill_buffer{.buffer = whole.buffer, .offset = offset, .size = count * sizeof(uint64_t)},
                   {destination});
        } else if (count != whole.query_count) {
            insert(pgfx_cmd_resolve_queries{.set = whole.set,
                                            .first_query = first,
                                            .query_count = count,
                                            .buffer = whole.buffer,
                                            .offset = offset},
                   {query_use(set, PGFX_ACCESS_COPY_READ, first, count), destination});
        } else {
            return;
        }
        drop(step);
    });
}

void Zeroing::copy_up_to(size_t position) {
    rewriting_ = true;
    if (position > copied_) {
        frame_.rewritten_.append(frame_.main_.commands.data() + copied_, position - copied_);
        copied_ = position;
    }
}

void Zeroing::drop(const Step& step) {
    copy_up_to(step.begin);
    copied_ = step.end;
}

template <class Command>
void Zeroing::insert(Command command, std::initializer_list<Use> uses) {
    copy_up_to(step_begin_);
    command = stamped(command);
    command.scope = {static_cast<uint32_t>(frame_.uses_.size()), static_cast<uint32_t>(uses.size())};
    frame_.rewritten_.append(&command, sizeof command);
    for (const Use& use : uses) {
        frame_.add_use(use);
    }
}

} // namespace pgfx::frontend
