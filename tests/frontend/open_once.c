/* open-once BACKEND FRAMES_IN_FLIGHT: opens a device, and prints the backend and any reason from the log's event. */
#include <polygfx/polygfx.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_event(void* user, const pgfx_log_event* event) {
    (void)user;
    printf("%s", event->name);
    for (uint32_t index = 0; index < event->field_count; ++index) {
        const pgfx_field field = event->fields[index];
        if (strcmp(field.name, "backend") == 0 || strcmp(field.name, "reason") == 0) {
            printf(" %s", field.value);
        }
    }
}

int main(int count, char** arguments) {
    if (count != 3) {
        return 2;
    }
    const pgfx_device_desc desc = {.backend = arguments[1],
                                   .frames_in_flight = (uint32_t)strtoul(arguments[2], NULL, 10),
                                   .log_level = PGFX_LOG_INFO,
                                   .log_callback = print_event};
    pgfx_device device;
    return pgfx_open_device(&desc, &device) == PGFX_OK && pgfx_close_device(device) == PGFX_OK ? 0 : 1;
}
