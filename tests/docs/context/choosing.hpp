// What the fragments of choosing.md take as given.
#pragma once

#include <polygfx/polygfx.hpp>

extern pgfx::Device device;
void draw_frame(const pgfx::Device& device);
void recompute(const std::vector<pgfx::BackendChange::Lost>& lost);
