/* Opens the backend "plain", and prints a buffer that it has written, filled and copied within. */
#include <polygfx/polygfx.h>

#include <stdio.h>
#include <stdlib.h>

static void check(pgfx_result result) {
    if (result != PGFX_OK) {
        fprintf(stderr, "%s\n", pgfx_last_error()->message);
        exit(1);
    }
}

int main(void) {
    pgfx_device device;
    pgfx_device_info info;
    pgfx_buffer buffer;
    pgfx_frame frame;
    char text[17] = "";
    check(pgfx_open_device(&(pgfx_device_desc){.backend = "plain"}, &device));
    check(pgfx_get_device_info(device, &info));
    check(pgfx_create_buffer(device, &(pgfx_buffer_desc){.size = 16}, &buffer));
    check(pgfx_write_buffer(device, buffer, 0, "one ", 4));

    check(pgfx_begin_frame(device, &frame));
    check(pgfx_write_buffer(device, buffer, 4, "two ", 4));
    check(pgfx_fill_buffer(frame, buffer, 8, 4, 0x01010101U * '.'));
    check(pgfx_copy_buffer(
        frame, &(pgfx_buffer_copy){
                   .source = buffer, .source_offset = 4, .destination = buffer, .destination_offset = 12, .size = 4}));
    check(pgfx_end_frame(frame, NULL));

    check(pgfx_read_buffer(device, buffer, 0, text, 16));
    printf("%s: %s\n", info.backend, text);
    check(pgfx_destroy_buffer(device, buffer));
    check(pgfx_close_device(device));
    return 0;
}
