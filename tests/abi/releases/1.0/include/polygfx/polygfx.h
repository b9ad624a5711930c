/* The C API of polygfx. C++ programs will prefer <polygfx/polygfx.hpp>.
 *
 * Every call is validated. A refused call changes nothing, and pgfx_last_error says why. Any thread may call any
 * function, except that one pass or bundle is recorded by one thread at a time. The caller's data is free on return.
 *
 * A function whose name ends in _sized takes the size of a struct, so that a program keeps working with any later
 * library. Call it through the inline function of the shorter name. */
#ifndef POLYGFX_POLYGFX_H
#define POLYGFX_POLYGFX_H

#include <polygfx/device.h>
#include <polygfx/frame.h>
#include <polygfx/objects.h>
#include <polygfx/owners.h>
#include <polygfx/statistics.h>
#include <polygfx/surfaces.h>
#include <polygfx/switching.h>

#endif
