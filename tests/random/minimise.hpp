// Shrinks a failing program.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace random_programs {

// Runs the program with just these steps. It throws a Failure, crashes or passes.
using Trial = std::function<void(const std::vector<uint32_t>& steps)>;

// Leaves out steps for as long as the program fails in the same way. Each trial runs in a child process, so no driver
// may have been started in this one.
std::vector<uint32_t> minimise(uint32_t length, const Trial& trial);

} // namespace random_programs
