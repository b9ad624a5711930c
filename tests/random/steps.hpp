// The things that a program does. Each step makes a few calls that are right but for the mischief of its dice.
#pragma once

#include "run.hpp"

namespace random_programs {

// steps_device.cpp
void open_devices(Run& run);
void close_devices(Run& run);
void ask_about_device(Run& run);
void ask_about_library(Run& run);
void open_another_device(Run& run);
void check_statistics(Run& run);
void switch_backend(Run& run);
void mend_loss(Run& run);
void manage_owners(Run& run);
void manage_surface(Run& run);

// steps_resources.cpp
enum class Noise { any, tame, depths };

// More bytes than any buffer or level holds.
constexpr size_t most_bytes = 1 << 20;
const uint8_t* noise(Run& run, Noise kind);
Noise noise_for(const Texture& texture, pgfx_aspect aspect);

struct Range {
    uint64_t offset = 0;
    uint64_t size = 0;
};

Range random_range(Run& run, uint64_t total, uint32_t alignment);
pgfx_texture_region random_region(Run& run, const Texture& texture);
pgfx_data_layout random_layout(Run& run, const Texture& texture, const pgfx_texture_region& region);
Buffer obtain_buffer(Run& run, pgfx_buffer_usage usage, uint64_t least_size);
void make_texture(Run& run, pgfx_texture_desc desc);
bool write_range(Run& run, const Buffer& buffer, Range range, Noise kind);
void read_all(Run& run, const Buffer& buffer);
void read_all(Run& run, const Texture& texture);
void create_buffer(Run& run);
void create_texture(Run& run);
void write_buffer(Run& run);
void write_texture(Run& run);
void read_buffer(Run& run);
void read_texture(Run& run);
void generate_mipmaps(Run& run);
void create_query_set(Run& run);
void destroy_something(Run& run);

// steps_bindings.cpp
Layout obtain_layout(Run& run, Recipe recipe);
void make_group(Run& run, const Layout& layout);
void create_sampler(Run& run);
void create_layout(Run& run);
void create_group(Run& run);

// steps_pipelines.cpp
constexpr uint32_t most_vertex_stride = 16;
void make_render_pipeline(Run& run, size_t target);
void create_render_pipeline(Run& run);
void create_compute_pipeline(Run& run);
void inspect_module(Run& run);

// steps_frames.cpp
void begin_frame(Run& run);
void end_frame(Run& run);
void cancel_frame(Run& run);
void wait(Run& run);
void copy_buffer(Run& run);
void fill_buffer(Run& run);
void copy_buffer_to_texture(Run& run);
void copy_texture_to_buffer(Run& run);
void copy_texture(Run& run);
void write_timestamp(Run& run);
void resolve_queries(Run& run);
void mark_frame(Run& run);
void acquire_window(Run& run);

// steps_passes.cpp
void begin_render_pass(Run& run);
void begin_compute_pass(Run& run);
void begin_bundle(Run& run);
void end_encoder(Run& run);
void cancel_encoder(Run& run);

// steps_draws.cpp
void change_bindings(Run& run);
void change_state(Run& run);
void mark_encoder(Run& run);
void toggle_query(Run& run);
void draw(Run& run);
void execute_bundle(Run& run);
void dispatch(Run& run);

} // namespace random_programs
