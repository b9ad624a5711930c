// What the fragments of windows.md take as given.
#pragma once

#include <polygfx/polygfx.hpp>
