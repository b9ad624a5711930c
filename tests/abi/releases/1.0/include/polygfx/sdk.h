/* Helpers for backends written in C: header only, in C99. None of this is part of the ABI. */
#ifndef POLYGFX_SDK_H
#define POLYGFX_SDK_H

#include <polygfx/backend.h>
#include <polygfx/sdk/command_reader.h>
#include <polygfx/sdk/descriptors.h>
#include <polygfx/sdk/slot_table.h>

#endif
