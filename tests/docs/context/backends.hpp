// What the fragments of backends.md take as given.
#pragma once

#include <polygfx/mock.h>
#include <polygfx/polygfx.hpp>
