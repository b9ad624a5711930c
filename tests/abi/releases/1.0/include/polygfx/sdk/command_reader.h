/* Reading a frame's command list, record by record and by type:
 *
 *     for (const pgfx_record* record = pgfx_first_record(list); record; record = pgfx_next_record(list, record)) {
 *         switch (record->header.opcode) {
 *         case PGFX_OP_DRAW:
 *             draw(&record->draw.arguments);
 *             break;
 *
 * What these functions give points into the list, and is good for as long as that. Any thread may call them. */
#ifndef POLYGFX_SDK_COMMAND_READER_H
#define POLYGFX_SDK_COMMAND_READER_H

#include <polygfx/commands.h>

/* Any record. Only the member that the opcode names is there, so copy that member and never the union. */
typedef union pgfx_record {
    pgfx_command header;
#define PGFX_SDK_MEMBER(upper, value, lower) pgfx_cmd_##lower lower;
    PGFX_COMMANDS(PGFX_SDK_MEMBER)
#undef PGFX_SDK_MEMBER
} pgfx_record;

/* Null if the list is empty. */
static inline const pgfx_record* pgfx_first_record(const pgfx_command_list* list) {
    return list->command_bytes != 0 ? (const pgfx_record*)list->commands : NULL;
}

/* Null after the last. */
static inline const pgfx_record* pgfx_next_record(const pgfx_command_list* list, const pgfx_record* record) {
    const char* next = (const char*)record + record->header.size;
    return next != (const char*)list->commands + list->command_bytes ? (const pgfx_record*)(const void*)next : NULL;
}

/* The first of `scope.use_count` uses. */
static inline const pgfx_use* pgfx_scope_uses(const pgfx_command_list* list, pgfx_scope scope) {
    return scope.use_count != 0 ? list->uses + scope.first_use : NULL;
}

/* The first of `upload.size` bytes. A text is a C string. */
static inline const void* pgfx_upload_bytes(const pgfx_command_list* list, pgfx_upload upload) {
    return (const char*)list->uploads + upload.offset;
}

/* These two read the bytes after a record, so it must be the one in the list and not a copy. */
static inline const uint32_t* pgfx_dynamic_offsets(const pgfx_cmd_set_bind_group* record) {
    return (const uint32_t*)(record + 1);
}

static inline const void* pgfx_push_constant_bytes(const pgfx_cmd_set_push_constants* record) {
    return record + 1;
}

#endif
