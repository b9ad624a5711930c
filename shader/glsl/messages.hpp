// Messages in the form that editors know: "FILE:LINE: error: TEXT".
#pragma once

#include <string>
#include <string_view>

namespace pgfx::glsl {

// Throws the Error "FILE: error: TEXT".
[[noreturn]] void refuse(const std::string& file, const std::string& text);

// Rewrites glslang's log, without its tallies. A message that names no place is given `file`.
std::string tidy_log(std::string_view log, const std::string& file);

} // namespace pgfx::glsl
