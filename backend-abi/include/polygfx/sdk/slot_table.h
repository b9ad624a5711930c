/* A backend's objects of one kind, found by the ids of the handles that the frontend chose:
 *
 *     pgfx_slot_table buffers = {0};
 *     pgfx_slot_table_insert(&buffers, handle.id, buffer);
 *     Buffer* found = pgfx_slot_table_find(&buffers, handle.id);
 *     free(pgfx_slot_table_remove(&buffers, handle.id));
 *     pgfx_slot_table_release(&buffers);
 *
 * Nothing here takes a lock, and calls about different slots may run on any threads at once, as the ABI's concurrent
 * functions need. Calls about one slot must be ordered, as the ABI orders them: creation, uses, destruction. */
#ifndef POLYGFX_SDK_SLOT_TABLE_H
#define POLYGFX_SDK_SLOT_TABLE_H

#include <polygfx/base.h>

#include <stdlib.h>

/* Each chunk is twice as long as the one before, so a short fixed directory covers every slot and nothing moves. */
enum { PGFX_SLOT_TABLE_FIRST_BITS = 5, PGFX_SLOT_TABLE_CHUNKS = PGFX_SLOT_BITS - PGFX_SLOT_TABLE_FIRST_BITS + 1 };

/* All zeros is an empty table. */
typedef struct pgfx_slot_table {
    void** chunks[PGFX_SLOT_TABLE_CHUNKS];
} pgfx_slot_table;

typedef struct pgfx_slot_place {
    uint32_t chunk;
    uint32_t chunk_length;
    uint32_t index;
} pgfx_slot_place;

static inline pgfx_slot_place pgfx_slot_table_locate(uint64_t id) {
    const uint32_t position = PGFX_SLOT(id) + (1U << PGFX_SLOT_TABLE_FIRST_BITS);
    const uint32_t top_bit = 31U - (uint32_t)__builtin_clz(position);
    const pgfx_slot_place place = {top_bit - PGFX_SLOT_TABLE_FIRST_BITS, 1U << top_bit, position - (1U << top_bit)};
    return place;
}

/* The slot must be empty. False if there was no memory; nothing has then changed. */
static inline pgfx_bool pgfx_slot_table_insert(pgfx_slot_table* table, uint64_t id, void* object) {
    const pgfx_slot_place place = pgfx_slot_table_locate(id);
    void** slots = __atomic_load_n(&table->chunks[place.chunk], __ATOMIC_ACQUIRE);
    if (slots == NULL) {
        void** fresh = (void**)calloc(place.chunk_length, sizeof(void*));
        if (fresh == NULL) {
            return 0;
        }
        if (__atomic_compare_exchange_n(&table->chunks[place.chunk], &slots, fresh, 0, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE)) {
            slots = fresh;
        } else {
            free((void*)fresh); /* Another thread was first, and `slots` is now its chunk. */
        }
    }
    slots[place.index] = object;
    return 1;
}

/* Null for the zero handle, which stands for an absent stage, attachment or layout, and for an empty slot. */
static inline void* pgfx_slot_table_find(const pgfx_slot_table* table, uint64_t id) {
    const pgfx_slot_place place = pgfx_slot_table_locate(id);
    void** slots = __atomic_load_n(&table->chunks[place.chunk], __ATOMIC_ACQUIRE);
    return id != 0 && slots != NULL ? slots[place.index] : NULL;
}

/* Empties a slot that holds an object, and gives that object for the caller to free. */
static inline void* pgfx_slot_table_remove(pgfx_slot_table* table, uint64_t id) {
    const pgfx_slot_place place = pgfx_slot_table_locate(id);
    void** slot = __atomic_load_n(&table->chunks[place.chunk], __ATOMIC_ACQUIRE) + place.index;
    void* object = *slot;
    *slot = NULL;
    return object;
}

/* Frees the table's own memory and leaves it empty. The frontend has destroyed every object by close_device. */
static inline void pgfx_slot_table_release(pgfx_slot_table* table) {
    for (uint32_t chunk = 0; chunk < PGFX_SLOT_TABLE_CHUNKS; ++chunk) {
        free((void*)table->chunks[chunk]);
        table->chunks[chunk] = NULL;
    }
}

#endif
