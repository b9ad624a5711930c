/* Opens every backend that its arguments name, all at once. For each it prints a buffer that it has written, filled and
 * copied within. */
#include <polygfx/polygfx.h>

#include <stdio.h>
#include <stdlib.h>

enum { most_devices = 8 };

static void check(pgfx_result result) {
    if (result != PGFX_OK) {
        fprintf(stderr, "%s\n", pgfx_last_error()->message);
        exit(1);
    }
}

static void print_copies(pgfx_device device) {
    pgfx_device_info info;
    pgfx_buffer buffer;
    pgfx_frame frame;
    char text[17] = "";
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
}

int main(int argc, char** argv) {
    const int count = argc - 1 < most_devices ? argc - 1 : most_devices;
    pgfx_device devices[most_devices];
    for (int index = 0; index < count; ++index) {
        check(pgfx_open_device(&(pgfx_device_desc){.backend = argv[index + 1]}, &devices[index]));
    }
    for (int index = 0; index < count; ++index) {
        print_copies(devices[index]);
        check(pgfx_close_device(devices[index]));
    }
    return 0;
}
