#include <polygfx/shader/module.hpp>

#include "capabilities.hpp"
#include "entry_point.hpp"
#include "limits.hpp"
#include "validate.hpp"

namespace pgfx::shader {

Module::Module(std::span<const std::byte> code) : words_(read_words(code)) {
    const Instructions instructions(words_);
    // First, so that a capability which the validator doesn't know either is unsupported rather than invalid.
    requirements_ = find_requirements(instructions);
    check_limits(instructions);
    validate(words_);
    entry_points_ = reflect_entry_points(words_, instructions, requirements_, {}, std::nullopt);
}

std::shared_ptr<const EntryPoint> Module::specialize(size_t index, std::span<const pgfx_constant> constants) const {
    if (constants.empty()) {
        return entry_points_.at(index);
    }
    return reflect_entry_points(words_, Instructions(words_), requirements_, constants, index).at(0);
}

} // namespace pgfx::shader
