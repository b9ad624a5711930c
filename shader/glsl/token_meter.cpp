#include "token_meter.hpp"

#include <algorithm>

namespace pgfx::glsl {
namespace {

constexpr uint32_t most_macro_tokens = 1'000'000;
constexpr uint32_t most_parsed_tokens = 1'000'000;
constexpr uint32_t most_open_brackets = 256;
constexpr uint32_t deepest_expression = 2048;

// glslang's calls carry no pointer of ours.
thread_local TokenMeter* current_meter = nullptr;

} // namespace

TokenMeter::TokenMeter() {
    current_meter = this;
}

TokenMeter::~TokenMeter() {
    current_meter = nullptr;
}

TokenMeter* TokenMeter::current() {
    return current_meter;
}

bool TokenMeter::admit_in_macro() {
    return require(++in_macros_, most_macro_tokens, "tokens of macros to expand");
}

bool TokenMeter::admit_parsed(Token token, char bracket) {
    follow(token, bracket);
    const Level& level = levels_.back();
    return require(++parsed_, most_parsed_tokens, "tokens") &&
           require(levels_.size() - 1, most_open_brackets, "brackets inside each other") &&
           require(level.operators + level.inner, deepest_expression, "operators in one expression");
}

void TokenMeter::restart() {
    levels_.assign(1, {});
    in_macros_ = 0;
    parsed_ = 0;
}

void TokenMeter::follow(Token token, char bracket) {
    Level& level = levels_.back();
    const uint32_t depth = std::max(level.deepest, level.operators + level.inner);
    if (token == Token::opening) {
        level.operators += bracket == '[' ? 1 : 0;
        levels_.push_back({.is_list = bracket == '{' || (bracket == '(' && after_name_)});
    } else if (token == Token::closing && levels_.size() > 1) {
        levels_.pop_back();
        levels_.back().inner = bracket == '}' ? 0 : std::max(levels_.back().inner, depth + 1);
    } else if (token == Token::semicolon || (token == Token::comma && level.is_list)) {
        level = {.is_list = level.is_list, .deepest = depth};
    } else if (token != Token::word) {
        ++level.operators;
    }
    after_name_ = token == Token::word || bracket == ']';
}

bool TokenMeter::require(uint64_t count, uint32_t limit, const char* what) {
    if (count > limit && excess_.empty()) {
        excess_ = "the shader has more than " + std::to_string(limit) + " " + what;
    }
    return excess_.empty();
}

} // namespace pgfx::glsl
