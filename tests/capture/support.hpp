// What the tests of captures share.
#pragma once

#include "../tools/harness.hpp"
#include "replay/survey.hpp"

#include <sstream>

namespace pgfx::tools::test {

inline replay::Survey survey_of(const std::string& contents) {
    std::istringstream file(contents);
    return replay::survey_capture({file});
}

// Empty if it does not fail.
inline std::string failure_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "";
}

inline void check_contains(const std::string& text, std::string_view phrase) {
    BOOST_CHECK_MESSAGE(text.find(phrase) != std::string::npos, '"' << text << "\" should say: " << phrase);
}

} // namespace pgfx::tools::test
