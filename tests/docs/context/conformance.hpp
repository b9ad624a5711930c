// What the fragments of conformance.md take as given.
#pragma once

#include "support/probe.hpp"

using namespace conformance;
