#include "replay/command_player.hpp"

#include "support/failure.hpp"

#include <polygfx/cpp/handle.hpp>
#include <polygfx/sdk/command_reader.hpp>
#include <polygfx/sdk/regions.hpp>

namespace pgfx::tools::replay {
namespace {

// One operator for each command. Outside a frame or a pass the handle is zero, which the frontend refuses.
class CommandPlayer {
public:
    CommandPlayer(const Objects& objects, const pgfx_command_list& list, Timestamps timestamps)
        : objects_(objects), device_(objects.device()), list_(list), timestamps_(timestamps) {}

    uint64_t play_frame() {
        pgfx_frame begun{};
        check(pgfx_begin_frame(device_, &begun));
        frame_ = FrameOwner(begun);
        play();
        uint64_t number = 0;
        check(pgfx_end_frame(frame_, &number));
        frame_.release();
        return number;
    }

    pgfx_render_bundle play_bundle(const pgfx_render_bundle_desc& desc) {
        pgfx_encoder begun{};
        check(pgfx_begin_render_bundle(device_, &desc, &begun));
        encoder_ = EncoderOwner(begun);
        play();
        pgfx_render_bundle bundle{};
        check(pgfx_end_render_bundle(encoder_, &bundle));
        encoder_.release();
        return bundle;
    }

    void operator()(const pgfx_cmd_write_buffer& write) {
        const auto data = list_.bytes(write.data);
        if (objects_.describe(write.buffer).memory != PGFX_MEMORY_READBACK) {
            check(pgfx_write_buffer(device_, objects_[write.buffer], write.offset, data.data(), data.size()));
            return;
        }
        // A switch refills a readback buffer with a write, where a program has only a copy.
        const pgfx_buffer_desc desc{.size = data.size(), .data = data.data()};
        pgfx_buffer made{};
        check(pgfx_create_buffer(device_, &desc, &made));
        const Object<pgfx_buffer, pgfx_destroy_buffer> source(device_, made);
        const pgfx_buffer_copy copy{made, 0, objects_[write.buffer], write.offset, data.size()};
        check(pgfx_copy_buffer(frame_, &copy));
    }

    void operator()(const pgfx_cmd_write_texture& write) {
        const auto data = list_.bytes(write.data);
        check(pgfx_write_texture(device_, objects_[write.texture], &write.region, &write.layout, data.data(),
                                 data.size()));
    }

    void operator()(const pgfx_cmd_fill_buffer& fill) {
        const bool to_the_end = fill.size % 4 != 0 && objects_.describe(fill.buffer).size - fill.offset == fill.size;
        check(pgfx_fill_buffer(frame_, objects_[fill.buffer], fill.offset, to_the_end ? 0 : fill.size, fill.value));
    }

    // The API has no such call: the frontend zeroes what is new or discarded, and will do so here too. Only a window's
    // image, which is an attachment, becomes new again unseen.
    void operator()(const pgfx_cmd_clear_texture& clear) {
        const pgfx_texture_desc desc = objects_.describe(clear.texture);
        if ((desc.usage & PGFX_TEXTURE_ATTACHMENT) == 0 || sdk::has_depth(desc.format)) {
            return;
        }
        for (uint32_t layer = 0; layer < clear.layer_count; ++layer) {
            const pgfx_color_attachment target{objects_[clear.texture], clear.level, clear.first_layer + layer};
            begin_pass(pgfx_begin_render_pass, pgfx_render_pass_desc{.colors = {target}});
            end_pass();
        }
    }

    void operator()(pgfx_cmd_copy_buffer command) {
        objects_.translate(command.copy.source, command.copy.destination);
        check(pgfx_copy_buffer(frame_, &command.copy));
    }

    void operator()(pgfx_cmd_copy_buffer_to_texture command) {
        objects_.translate(command.copy.buffer, command.copy.texture);
        check(pgfx_copy_buffer_to_texture(frame_, &command.copy));
    }

    void operator()(pgfx_cmd_copy_texture_to_buffer command) {
        objects_.translate(command.copy.buffer, command.copy.texture);
        check(pgfx_copy_texture_to_buffer(frame_, &command.copy));
    }

    void operator()(pgfx_cmd_copy_texture command) {
        objects_.translate(command.copy.source, command.copy.destination);
        check(pgfx_copy_texture(frame_, &command.copy));
    }

    void operator()(const pgfx_cmd_generate_mipmaps& command) {
        check(pgfx_generate_mipmaps(device_, objects_[command.texture]));
    }

    void operator()(const pgfx_cmd_push_debug_group& push) {
        const char* name = list_.text(push.name).data(); // NOLINT(bugprone-suspicious-stringview-data-usage)
        check(encoder_ ? pgfx_push_debug_group(encoder_, name) : pgfx_push_frame_debug_group(frame_, name));
    }

    void operator()(const pgfx_cmd_pop_debug_group& /*pop*/) {
        check(encoder_ ? pgfx_pop_debug_group(encoder_) : pgfx_pop_frame_debug_group(frame_));
    }

    void operator()(const pgfx_cmd_set_bind_group& set) {
        check(pgfx_set_bind_group(encoder_, set.index, objects_[set.group], sdk::dynamic_offsets(set).data(),
                                  set.offset_count));
    }

    void operator()(const pgfx_cmd_set_push_constants& set) {
        check(pgfx_set_push_constants(encoder_, set.offset, sdk::push_constant_bytes(set).data(), set.size));
    }

    void operator()(const pgfx_cmd_begin_render_pass& begin) {
        pgfx_render_pass_desc desc{.depth = begin.depth};
        std::ranges::copy(begin.colors, desc.colors);
        objects_.translate(desc.depth.texture);
        for (pgfx_color_attachment& color : desc.colors) {
            objects_.translate(color.texture, color.resolve);
        }
        begin_pass(pgfx_begin_render_pass, desc);
    }

    void operator()(const pgfx_cmd_end_render_pass& /*end*/) { end_pass(); }

    void operator()(const pgfx_cmd_set_render_pipeline& set) {
        check(pgfx_set_render_pipeline(encoder_, objects_[set.pipeline]));
    }

    void operator()(const pgfx_cmd_set_vertex_buffer& set) {
        check(pgfx_set_vertex_buffer(encoder_, set.slot, objects_[set.buffer], set.offset));
    }

    void operator()(const pgfx_cmd_set_index_buffer& set) {
        check(pgfx_set_index_buffer(encoder_, objects_[set.buffer], set.format, set.offset));
    }

    void operator()(const pgfx_cmd_set_viewport& set) { check(pgfx_set_viewport(encoder_, &set.viewport)); }

    void operator()(const pgfx_cmd_set_scissor& set) { check(pgfx_set_scissor(encoder_, &set.scissor)); }

    void operator()(const pgfx_cmd_set_stencil_reference& set) {
        check(pgfx_set_stencil_reference(encoder_, set.reference));
    }

    void operator()(const pgfx_cmd_set_blend_constant& set) { check(pgfx_set_blend_constant(encoder_, set.color)); }

    void operator()(const pgfx_cmd_draw& draw) {
        const auto [count, instances, first, first_instance] = draw.arguments;
        check(pgfx_draw(encoder_, count, instances, first, first_instance));
    }

    void operator()(const pgfx_cmd_draw_indexed& draw) {
        const auto [count, instances, first, base_vertex, first_instance] = draw.arguments;
        check(pgfx_draw_indexed(encoder_, count, instances, first, base_vertex, first_instance));
    }

    void operator()(const pgfx_cmd_draw_indirect& draw) {
        check(pgfx_draw_indirect(encoder_, objects_[draw.buffer], draw.offset, draw.count, draw.stride));
    }

    void operator()(const pgfx_cmd_draw_indexed_indirect& draw) {
        check(pgfx_draw_indexed_indirect(encoder_, objects_[draw.buffer], draw.offset, draw.count, draw.stride));
    }

    void operator()(const pgfx_cmd_execute_bundle& execute) {
        check(pgfx_execute_bundle(encoder_, objects_[execute.bundle]));
    }

    void operator()(const pgfx_cmd_begin_compute_pass& /*begin*/) {
        begin_pass(pgfx_begin_compute_pass, pgfx_compute_pass_desc{});
    }

    void operator()(const pgfx_cmd_end_compute_pass& /*end*/) { end_pass(); }

    void operator()(const pgfx_cmd_set_compute_pipeline& set) {
        check(pgfx_set_compute_pipeline(encoder_, objects_[set.pipeline]));
    }

    void operator()(const pgfx_cmd_dispatch& dispatch) {
        check(pgfx_dispatch(encoder_, dispatch.arguments.x, dispatch.arguments.y, dispatch.arguments.z));
    }

    void operator()(const pgfx_cmd_dispatch_indirect& dispatch) {
        check(pgfx_dispatch_indirect(encoder_, objects_[dispatch.buffer], dispatch.offset));
    }

    void operator()(const pgfx_cmd_begin_query& begin) {
        check(pgfx_begin_query(encoder_, objects_[begin.set], begin.query));
    }

    void operator()(const pgfx_cmd_end_query& /*end*/) { check(pgfx_end_query(encoder_)); }

    void operator()(const pgfx_cmd_write_timestamp& write) {
        if (timestamps_ == Timestamps::written) {
            check(pgfx_write_timestamp(frame_, objects_[write.set], write.query));
        }
    }

    void operator()(const pgfx_cmd_resolve_queries& resolve) {
        check(pgfx_resolve_queries(frame_, objects_[resolve.set], resolve.first_query, resolve.query_count,
                                   objects_[resolve.buffer], resolve.offset));
    }

private:
    using FrameOwner = Unique<pgfx_frame, pgfx_cancel_frame>;
    using EncoderOwner = Unique<pgfx_encoder, pgfx_cancel_encoder>;

    void play() {
        for (auto next = list_.begin(); next != list_.end();) {
            if (!play_drawn_mipmaps(next)) {
                sdk::visit(*next++, [&](const auto& command) { play_command(command); });
            }
        }
    }

    void play_command(const auto& command) {
        if constexpr (requires { command.reserved; }) {
            if (command.reserved != 0) {
                fail("the command {} has a field that this version of polygfx does not know",
                     pgfx_opcode_name(command.header.opcode));
            }
        }
        (*this)(command);
    }

    // The frontend drew one pass for each level and layer. The first becomes the call that the program made, so that
    // this backend gives the bytes of a direct run. Moves past such a pass, or gives false.
    bool play_drawn_mipmaps(sdk::CommandReader::Iterator& next) {
        if (next->opcode != PGFX_OP_BEGIN_RENDER_PASS || objects_.mipmap_pipelines.empty()) {
            return false;
        }
        const auto end = std::ranges::find(next, list_.end(), PGFX_OP_END_RENDER_PASS, &pgfx_command::opcode);
        const auto set = std::ranges::find(next, end, PGFX_OP_SET_RENDER_PIPELINE, &pgfx_command::opcode);
        if (end == list_.end() || set == end ||
            !objects_.mipmap_pipelines.contains(
                reinterpret_cast<const pgfx_cmd_set_render_pipeline&>(*set).pipeline.id)) {
            return false;
        }
        const pgfx_color_attachment& target = reinterpret_cast<const pgfx_cmd_begin_render_pass&>(*next).colors[0];
        if (target.level == 1 && target.layer == 0) {
            check(pgfx_generate_mipmaps(device_, objects_[target.texture]));
        }
        next = std::next(end);
        return true;
    }

    template <class Desc>
    void begin_pass(pgfx_result (*begin)(pgfx_frame, const Desc*, pgfx_encoder*), const Desc& desc) {
        pgfx_encoder begun{};
        check(begin(frame_, &desc, &begun));
        encoder_ = EncoderOwner(begun);
    }

    void end_pass() {
        check(pgfx_end_pass(encoder_));
        encoder_.release();
    }

    const Objects& objects_;
    pgfx_device device_;
    sdk::CommandReader list_;
    Timestamps timestamps_;
    FrameOwner frame_;
    EncoderOwner encoder_;
};

} // namespace

uint64_t play_frame(const Objects& objects, const pgfx_command_list& list, Timestamps timestamps) {
    return CommandPlayer(objects, list, timestamps).play_frame();
}

pgfx_render_bundle play_bundle(const Objects& objects, const pgfx_render_bundle_desc& desc,
                               const pgfx_command_list& list) {
    return CommandPlayer(objects, list, Timestamps::written).play_bundle(desc);
}

} // namespace pgfx::tools::replay
