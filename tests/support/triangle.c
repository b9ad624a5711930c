/* A user's program. It draws a triangle over the top left half of 8 x 4 pixels on the default backend, and prints the
 * backend's name and the picture. */
#include <polygfx/glsl.h>
#include <polygfx/polygfx.h>

#include <stdio.h>
#include <stdlib.h>

enum { width = 8, height = 4 };

static const char vertex_source[] =
    "#version 450\n"
    "void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 1 : -1, gl_VertexIndex == 2 ? 1 : -1, 0, 1); }";
static const char fragment_source[] = "#version 450\n"
                                      "layout(location = 0) out uint letter;\n"
                                      "void main() { letter = 35; }";

static void check(pgfx_result result) {
    if (result != PGFX_OK) {
        fprintf(stderr, "%s\n", pgfx_last_error()->message);
        exit(1);
    }
}

static pgfx_shader_module compile(pgfx_device device, pgfx_stages stage, const char* source) {
    const pgfx_glsl_output* output;
    if (pgfx_glsl_compile(&(pgfx_glsl_desc){.source = source, .stage = stage}, &output) != PGFX_OK) {
        fprintf(stderr, "%s\n", output != NULL ? output->messages : "out of memory");
        exit(1);
    }
    pgfx_shader_module module;
    check(pgfx_create_shader_module(device, &(pgfx_shader_module_desc){.code = output->code, .size = output->size},
                                    &module));
    pgfx_glsl_free(output);
    return module;
}

static void draw(pgfx_device device, pgfx_texture target) {
    const pgfx_render_pipeline_desc desc = {.vertex.module = compile(device, PGFX_STAGE_VERTEX, vertex_source),
                                            .fragment.module = compile(device, PGFX_STAGE_FRAGMENT, fragment_source),
                                            .colors[0].format = PGFX_FORMAT_R8_UINT};
    pgfx_render_pipeline pipeline;
    check(pgfx_create_render_pipeline(device, &desc, &pipeline));

    pgfx_frame frame;
    pgfx_encoder pass;
    check(pgfx_begin_frame(device, &frame));
    check(pgfx_begin_render_pass(frame, &(pgfx_render_pass_desc){.colors[0] = {.texture = target, .clear.u32 = {'.'}}},
                                 &pass));
    check(pgfx_set_render_pipeline(pass, pipeline));
    check(pgfx_draw(pass, 3, 1, 0, 0));
    check(pgfx_end_pass(pass));
    check(pgfx_end_frame(frame, NULL));
}

int main(void) {
    pgfx_device device;
    pgfx_device_info info;
    check(pgfx_open_device(&(pgfx_device_desc){.log_level = PGFX_LOG_ERROR}, &device));
    check(pgfx_get_device_info(device, &info));

    const pgfx_texture_desc desc = {
        .width = width, .height = height, .format = PGFX_FORMAT_R8_UINT, .usage = PGFX_TEXTURE_ATTACHMENT};
    pgfx_texture target;
    char rows[height][width];
    check(pgfx_create_texture(device, &desc, &target));
    draw(device, target);
    check(pgfx_read_texture(device, target, NULL, NULL, rows, sizeof rows));
    check(pgfx_close_device(device));

    puts(info.backend);
    for (int y = 0; y < height; ++y) {
        printf("%.*s\n", width, rows[y]);
    }
    return 0;
}
