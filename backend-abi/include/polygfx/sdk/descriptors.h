/* The passing of structs whose size depends on the version. A struct of the other side may be shorter or longer than
 * ours, but always has the fields of version 1.0. */
#ifndef POLYGFX_SDK_DESCRIPTORS_H
#define POLYGFX_SDK_DESCRIPTORS_H

#include <string.h>

/* Copies what both versions know, and zeroes the rest of the destination. It reads an input into a struct of ours, and
 * writes a struct of ours to an output. */
static inline void pgfx_copy_sized(void* destination, size_t destination_size, const void* source, size_t source_size) {
    memset(destination, 0, destination_size);
    memcpy(destination, source, source_size < destination_size ? source_size : destination_size);
}

#endif
