// What the fragments of conformance.md take as given.
#pragma once

#include "support/canvas.hpp"
#include "support/case.hpp"

using namespace conformance;
