#define SPV_ENABLE_UTILITY_CODE
#include "shader/ir/spirv/module.hpp"

#include "shader/ir/lower.hpp"

#include <spirv-tools/libspirv.hpp>

namespace pgfx::ir::spirv {
namespace {

constexpr size_t header_words = 5;
constexpr size_t max_quoted_bytes = 120;
constexpr size_t max_named_words = 32768;

bool is_terminator(spv::Op opcode) {
    return (opcode >= spv::OpBranch && opcode <= spv::OpUnreachable) || opcode == spv::OpTerminateInvocation;
}

Instruction decode(std::span<const uint32_t> words, uint32_t position) {
    Instruction instruction{.opcode = static_cast<spv::Op>(words[0] & spv::OpCodeMask), .position = position};
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(instruction.opcode, &has_result, &has_type);
    size_t next = 1;
    instruction.type = has_type ? words[next++] : 0;
    instruction.result = has_result ? words[next++] : 0;
    instruction.operands = words.subspan(next);
    return instruction;
}

/// The line of the disassembly that holds an instruction. Only strings can span lines, and those are quoted.
std::string line_of(const std::string& listing, uint32_t position) {
    std::string line;
    bool quoted = false;
    for (size_t index = 0; index < listing.size() && line.size() < max_quoted_bytes; ++index) {
        const char letter = listing[index];
        index += letter == '\\' ? 1 : 0;
        quoted = quoted != (letter == '"');
        if (letter == '\n' && !quoted) {
            if (position-- == 0) {
                break;
            }
        } else if (position == 0) {
            line += letter >= ' ' && letter <= '~' ? letter : '?';
        }
    }
    return line;
}

} // namespace

Module::Module(std::span<const uint32_t> words) : words_(words), positions_(words[3]) {
    instructions_.reserve(words.size() / 4);
    Id label = 0;
    Id function = 0;
    for (size_t offset = header_words; offset < words.size(); offset += words[offset] >> spv::WordCountShift) {
        const auto position = static_cast<uint32_t>(instructions_.size());
        const Instruction& instruction =
            instructions_.emplace_back(decode(words.subspan(offset, words[offset] >> spv::WordCountShift), position));
        positions_[instruction.result] = position;
        label = instruction.opcode == spv::OpLabel ? instruction.result : label;
        function = instruction.opcode == spv::OpFunction ? instruction.result : function;
        if (is_terminator(instruction.opcode)) {
            ends_[label] = position;
        } else if (instruction.opcode == spv::OpFunctionEnd) {
            ends_[function] = position;
        }
        note_decoration(instruction);
    }
}

void Module::note_decoration(const Instruction& instruction) {
    const auto optional = [&](size_t index) { return index < instruction.operands.size() ? instruction[index] : 0; };
    if (instruction.opcode == spv::OpDecorate) {
        decorations_[instruction[0]].push_back({whole, instruction[1], optional(2)});
    } else if (instruction.opcode == spv::OpMemberDecorate) {
        decorations_[instruction[0]].push_back({instruction[1], instruction[2], optional(3)});
    } else if (instruction.opcode == spv::OpGroupDecorate || instruction.opcode == spv::OpGroupMemberDecorate) {
        const bool members = instruction.opcode == spv::OpGroupMemberDecorate;
        const std::vector<Decoration> group = decorations_[instruction[0]];
        for (size_t index = 1; index < instruction.operands.size(); index += members ? 2 : 1) {
            for (const Decoration& entry : group) {
                decorations_[instruction[index]].push_back(
                    {members ? instruction[index + 1] : whole, entry.kind, entry.value});
            }
        }
    }
}

std::span<const Instruction> Module::block(Id label) const {
    return std::span(instructions_).subspan(positions_[label] + 1, ends_.at(label) - positions_[label]);
}

std::span<const Instruction> Module::function(Id id) const {
    return std::span(instructions_).subspan(positions_[id] + 1, ends_.at(id) - positions_[id] - 1);
}

std::vector<Id> Module::successors(Id label) const {
    const Instruction& last = block(label).back();
    std::vector<Id> labels;
    if (last.opcode == spv::OpBranch) {
        labels = {last[0]};
    } else if (last.opcode == spv::OpBranchConditional) {
        labels = {last[1], last[2]};
    } else if (last.opcode == spv::OpSwitch) {
        for (size_t index = 1; index < last.operands.size(); index += 2) {
            labels.push_back(last[index]);
        }
    }
    return labels;
}

std::optional<uint32_t> Module::decoration(Id id, spv::Decoration kind, uint32_t member) const {
    if (const auto found = decorations_.find(id); found != decorations_.end()) {
        for (const Decoration& entry : found->second) {
            if (entry.kind == static_cast<uint32_t>(kind) && entry.member == member) {
                return entry.value;
            }
        }
    }
    return std::nullopt;
}

void Module::refuse(const Instruction& instruction, std::string_view reason) const {
    // Making names distinct takes quadratic time, so a large module is quoted with numbers.
    const uint32_t names = words_.size() <= max_named_words ? SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES : 0;
    std::string listing;
    spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
        .Disassemble(words_.data(), words_.size(), &listing, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | names);
    std::string message = "'" + line_of(listing, instruction.position);
    throw Unsupported(message.append("' is not supported").append(reason.empty() ? "" : ": ").append(reason));
}

} // namespace pgfx::ir::spirv
