// What the fragments of command-line.md take as given.
#pragma once

#include <polygfx/imgui.hpp>

#include <imgui.h>

extern pgfx::Device device;
extern pgfx::Surface surface;
extern pgfx::Frame frame;
