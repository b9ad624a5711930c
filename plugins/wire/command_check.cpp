#include "faults.hpp"

#include <polygfx/sdk/command_reader.hpp>
#include <polygfx/wire/reader.hpp>

namespace pgfx::wire {

namespace {

using std::to_string;

[[noreturn]] void refuse(const pgfx_command& command, const std::string& fault) {
    throw_bad(std::string("the command ") + pgfx_opcode_name(command.opcode) + " " + fault);
}

void check_upload(const pgfx_command_list& list, const pgfx_command& command, pgfx_upload upload) {
    if (upload.offset > list.upload_bytes || upload.size > list.upload_bytes - upload.offset) {
        refuse(command, "refers to " + to_string(upload.size) + " bytes at " + to_string(upload.offset) + " of " +
                            to_string(list.upload_bytes) + " uploaded");
    }
}

void check_text(const pgfx_command_list& list, const pgfx_command& command, pgfx_upload text) {
    check_upload(list, command, text);
    const uint64_t end = text.offset + text.size;
    if (end == list.upload_bytes || static_cast<const char*>(list.uploads)[end] != '\0') {
        refuse(command, "has a name that does not end in a zero byte");
    }
}

// The bytes that the record needs, with those that follow it.
template <class Record>
uint64_t needed_size(const pgfx_command& command) {
    if (command.size >= sizeof(Record)) {
        const auto& record = reinterpret_cast<const Record&>(command);
        if constexpr (std::same_as<Record, pgfx_cmd_set_bind_group>) {
            return sizeof record + sdk::dynamic_offsets(record).size_bytes();
        } else if constexpr (std::same_as<Record, pgfx_cmd_set_push_constants>) {
            return sizeof record + record.size;
        }
    }
    return sizeof(Record);
}

template <class Record>
void check_record(const pgfx_command_list& list, const pgfx_command& command) {
    const uint64_t needed = needed_size<Record>(command);
    if (command.size < needed) {
        refuse(command, "has " + to_string(command.size) + " bytes and needs " + to_string(needed));
    }
    if (!all_zero(bytes_at(&command, command.size).subspan(needed))) {
        throw_newer(std::string("the command ") + pgfx_opcode_name(command.opcode) + " has a field after the last");
    }
    [[maybe_unused]] const auto& record = reinterpret_cast<const Record&>(command);
    if constexpr (sdk::Scoped<Record>) {
        if (uint64_t{record.scope.first_use} + record.scope.use_count > list.use_count) {
            refuse(command, "refers to uses beyond the list's " + to_string(list.use_count));
        }
    }
    if constexpr (requires { record.data; }) {
        check_upload(list, command, record.data);
    } else if constexpr (requires { record.name; }) {
        check_text(list, command, record.name);
    }
}

} // namespace

void check_commands(const pgfx_command_list& list) {
    for (Bytes rest = bytes_at(list.commands, list.command_bytes); !rest.empty();) {
        if (rest.size() < sizeof(pgfx_command)) {
            throw_bad("a list of commands ends in the middle of a header");
        }
        const auto& command = *reinterpret_cast<const pgfx_command*>(rest.data());
        if (command.size % sizeof command != 0 || command.size > rest.size()) {
            refuse(command, "claims " + to_string(command.size) + " bytes, with " + to_string(rest.size()) + " left");
        }
        switch (command.opcode) {
#define PGFX_WIRE_CASE(upper, value, lower)                                                                            \
    case PGFX_OP_##upper:                                                                                              \
        check_record<pgfx_cmd_##lower>(list, command);                                                                 \
        break;
            PGFX_COMMANDS(PGFX_WIRE_CASE)
#undef PGFX_WIRE_CASE
        default:
            throw_newer("a command has the opcode " + to_string(command.opcode));
        }
        rest = rest.subspan(command.size);
    }
}

} // namespace pgfx::wire
