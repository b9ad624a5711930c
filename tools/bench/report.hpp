// The benchmark's results, as a table or as JSON. A ratio is a backend's median time over the first backend's.
#pragma once

#include "bench/race.hpp"

namespace pgfx::tools::bench {

void print_table(const std::vector<Entrant>& entrants, const std::vector<Race>& races, const Settings& settings);
void print_json(const std::vector<Entrant>& entrants, const std::vector<Race>& races, const Settings& settings);

} // namespace pgfx::tools::bench
