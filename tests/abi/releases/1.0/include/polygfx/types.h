/* Every type that programs, the frontend and backends share. */
#ifndef POLYGFX_TYPES_H
#define POLYGFX_TYPES_H

#include <polygfx/base.h>
#include <polygfx/bindings.h>
#include <polygfx/features.h>
#include <polygfx/formats.h>
#include <polygfx/passes.h>
#include <polygfx/pipelines.h>
#include <polygfx/reflection.h>
#include <polygfx/resources.h>

#endif
