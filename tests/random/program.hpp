// Runs the program of a plan everywhere, with every check.
#pragma once

#include "journal.hpp"
#include "plan.hpp"

namespace random_programs {

// The proxies must be set up, with the mock last. Gives the calls of the first run, or throws a Failure. With `prints`
// it prints the calls of each run.
std::vector<Event> check_program(const Plan& plan, bool prints);

} // namespace random_programs
