#include "assembly.hpp"

#include "shader/ir/lower.hpp"

namespace pgfx::virgl::tgsi {
namespace {

// Upper bounds: an operand has a token of its own, one for an indirect index and two for a second dimension.
constexpr uint32_t tokens_per_line = 6;
constexpr uint32_t tokens_per_operand = 4;

constexpr size_t most_immediates = 1024;

} // namespace

std::string indexed(std::string_view file, size_t index) {
    return std::string(file) + '[' + std::to_string(index) + ']';
}

void Assembly::declare(const std::string& line) {
    declarations_.append(line).append("\n");
    tokens_ += tokens_per_line;
}

void Assembly::emit(std::string_view opcode, const std::vector<std::string>& operands) {
    instructions_ += opcode;
    const char* separator = " ";
    for (const std::string& operand : operands) {
        instructions_.append(separator).append(operand);
        separator = ", ";
    }
    instructions_ += '\n';
    tokens_ += 2 + tokens_per_operand * static_cast<uint32_t>(operands.size());
}

void Assembly::move(const Scalar& to, const Scalar& from) {
    if (to.name != from.name || to.component != from.component) {
        emit("MOV", {to.destination(), from.source()});
    }
}

Scalar Assembly::compute(std::string_view opcode, std::initializer_list<Scalar> sources) {
    Scalar result = scratch();
    std::vector<std::string> operands = {result.destination()};
    for (const Scalar& source : sources) {
        operands.push_back(source.source());
    }
    emit(opcode, operands);
    return result;
}

// Floats go as their bits too, so no digit is lost and no locale matters.
Scalar Assembly::integer(uint32_t bits) {
    const uint32_t component = known_immediates_.size() % 4;
    const auto [known, is_new] = known_immediates_.try_emplace(bits);
    if (is_new) {
        if (component == 0) {
            open_immediate_ = immediates_.size();
            immediates_.emplace_back();
        }
        immediates_[open_immediate_][component] = bits;
        known->second = {indexed("IMM", open_immediate_), component};
    }
    return known->second;
}

std::string Assembly::integers(const std::array<uint32_t, 4>& values) {
    immediates_.push_back(values);
    return indexed("IMM", immediates_.size() - 1);
}

Scalar Assembly::take_temporary() {
    if (free_.empty()) {
        return {indexed("TEMP", end_temporary_++)};
    }
    Scalar temporary = free_.back();
    free_.pop_back();
    return temporary;
}

void Assembly::release_scratch() {
    free_.insert(free_.end(), scratch_.begin(), scratch_.end());
    scratch_.clear();
}

std::string Assembly::finish(std::string_view processor) const {
    if (immediates_.size() > most_immediates) {
        throw ir::Unsupported("the shader needs " + std::to_string(immediates_.size()) +
                              " vectors of constants, and a VirGL host takes " + std::to_string(most_immediates));
    }
    std::string text = std::string(processor) + '\n' + declarations_;
    text +=
        "DCL TEMP[" + std::to_string(first_temporary_) + ".." + std::to_string(end_temporary_) + "]\nDCL ADDR[0..1]\n";
    for (size_t index = 0; index < immediates_.size(); ++index) {
        const char* separator = " UINT32 {";
        text += indexed("IMM", index);
        for (const uint32_t bits : immediates_[index]) {
            text.append(separator).append(std::to_string(bits));
            separator = ", ";
        }
        text += "}\n";
    }
    return text + instructions_ + "END\n";
}

uint32_t Assembly::token_count() const {
    return tokens_ + tokens_per_line * (static_cast<uint32_t>(immediates_.size()) + 4);
}

} // namespace pgfx::virgl::tgsi
