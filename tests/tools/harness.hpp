// Running the polygfx command as a user would, in a folder that lasts for one test.
#pragma once

#include "image/image.hpp"
#include "support/json.hpp"

#include <boost/test/unit_test.hpp>

#include <string>
#include <vector>

namespace pgfx::tools::test {

using Words = std::vector<std::string>;

struct Outcome {
    int status = 0; // 128 and up for a signal.
    std::string output;
    std::string errors;

    // The output of a run that must have succeeded.
    JsonNode json() const;
};

// A program that runs beside the test, with its output in files. One that is dropped while it runs is asked to end.
class Process {
public:
    explicit Process(Words words, const std::string& input = "/dev/null");
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    std::string output_so_far() const;
    Outcome finish();

private:
    int id_ = 0;
    std::string output_;
    std::string errors_;
};

// The words that run the command. A leading NAME=VALUE sets a variable of the environment.
Words polygfx_words(const Words& arguments);

inline Outcome polygfx(const Words& arguments) {
    return Process(polygfx_words(arguments)).finish();
}

// The run must have ended with `status` and one line on standard error, which holds each of `phrases`.
void check_refusal(const Outcome& outcome, int status, const Words& phrases);

void write_text(const std::string& path, std::string_view contents);
std::string read_text(const std::string& path);

// The fixture: a new, empty working directory.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const std::string& folder() const { return folder_; }

private:
    std::string previous_;
    std::string folder_;
};

// A precondition that skips, with the backend's own reason, if it is unavailable or was not built. Any other failure to
// open lets the test run, and fail.
struct Available {
    std::string backend;

    boost::test_tools::assertion_result operator()(boost::unit_test::test_unit_id) const;
};

inline auto needs(const std::string& backend) {
    return boost::unit_test::precondition(Available{backend});
}

} // namespace pgfx::tools::test
