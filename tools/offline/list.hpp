// The list of a batch: a model and its output on each line.
#pragma once

#include "offline/job.hpp"

namespace pgfx::tools {

struct ListEntry {
    size_t line = 0;
    Job job;
    std::string fault; // Why the line can't be used; empty if it can.
};

// "-" is standard input. A line is a JSON object with "model" and "output", or two paths, which may be in double
// quotes, with a tab, comma, semicolon or spaces between them. Blank lines, # comments and a heading of "model" and
// "output" are passed over. A line that repeats an earlier one's output is at fault.
std::vector<ListEntry> read_list(const std::string& path);

} // namespace pgfx::tools
