/* A triangle, in C. Whatever a descriptor leaves out is zero, and zero means the default. */
#include <polygfx/polygfx.h>

#include "common/picture.h"
#include "triangle.frag.h"
#include "triangle.vert.h"

#include <stdio.h>
#include <stdlib.h>

static void check(pgfx_result result) {
    if (result != PGFX_OK) {
        fprintf(stderr, "%s\n", pgfx_last_error()->message);
        exit(1);
    }
}

int main(int argc, char** argv) {
    pgfx_device device;
    check(pgfx_open_device(&(pgfx_device_desc){0}, &device));

    const pgfx_texture_desc target_desc = {
        .width = 512, .height = 512, .format = PGFX_FORMAT_RGBA8_SRGB, .usage = PGFX_TEXTURE_ATTACHMENT};
    pgfx_texture target;
    check(pgfx_create_texture(device, &target_desc, &target));

    pgfx_shader_module vertex;
    pgfx_shader_module fragment;
    check(pgfx_create_shader_module(device, &(pgfx_shader_module_desc){triangle_vert, sizeof triangle_vert}, &vertex));
    check(
        pgfx_create_shader_module(device, &(pgfx_shader_module_desc){triangle_frag, sizeof triangle_frag}, &fragment));

    const pgfx_render_pipeline_desc pipeline_desc = {
        .vertex.module = vertex, .fragment.module = fragment, .colors[0].format = target_desc.format};
    pgfx_render_pipeline pipeline;
    check(pgfx_create_render_pipeline(device, &pipeline_desc, &pipeline));

    const pgfx_render_pass_desc pass_desc = {.colors[0] = {.texture = target, .clear.f32 = {0.01F, 0.01F, 0.02F, 1}}};
    pgfx_frame frame;
    pgfx_encoder pass;
    check(pgfx_begin_frame(device, &frame));
    check(pgfx_begin_render_pass(frame, &pass_desc, &pass));
    check(pgfx_set_render_pipeline(pass, pipeline));
    check(pgfx_draw(pass, 3, 1, 0, 0));
    check(pgfx_end_pass(pass));
    check(pgfx_end_frame(frame, NULL));

    const int status = save_png(device, target, argc > 1 ? argv[1] : "triangle.png");

    check(pgfx_destroy_render_pipeline(device, pipeline));
    check(pgfx_destroy_shader_module(device, fragment));
    check(pgfx_destroy_shader_module(device, vertex));
    check(pgfx_destroy_texture(device, target));
    check(pgfx_close_device(device));
    return status;
}
