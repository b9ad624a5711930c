// Reading a frame's command list, record by record and by type.
#pragma once

#include <polygfx/commands.h>
#include <polygfx/sdk/error.hpp>

#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace pgfx::sdk {

// A record that comes with a list of uses.
template <class Record>
concept Scoped = requires(const Record& record) { record.scope.use_count; };

// Makes one visitor of several lambdas.
template <class... Lambdas>
struct Overloaded : Lambdas... {
    using Lambdas::operator()...;
};
template <class... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

namespace detail {

[[noreturn]] inline void refuse_command(pgfx_opcode opcode) {
    throw Error(PGFX_ERROR_UNSUPPORTED, "unknown_command",
                "the backend has no code for opcode " + std::to_string(opcode) + " (" + pgfx_opcode_name(opcode) + ")");
}

template <class Record, class Visitor>
void visit_as(const pgfx_command& command, Visitor& visitor) {
    if constexpr (std::is_invocable_v<Visitor&, const Record&>) {
        visitor(reinterpret_cast<const Record&>(command));
    } else {
        refuse_command(command.opcode);
    }
}

} // namespace detail

// Calls visitor(const pgfx_cmd_NAME&). A visitor needs only the overloads that its backend's features bring; a record
// that it doesn't take throws, so that nothing is dropped in silence.
template <class Visitor>
void visit(const pgfx_command& command, Visitor&& visitor) {
    switch (command.opcode) {
#define PGFX_SDK_CASE(upper, value, lower)                                                                             \
    case PGFX_OP_##upper:                                                                                              \
        return detail::visit_as<pgfx_cmd_##lower>(command, visitor);
        PGFX_COMMANDS(PGFX_SDK_CASE)
#undef PGFX_SDK_CASE
    default:
        detail::refuse_command(command.opcode);
    }
}

// These two read the bytes after a record, so it must be the one in the list and not a copy.
inline std::span<const uint32_t> dynamic_offsets(const pgfx_cmd_set_bind_group& record) {
    return {reinterpret_cast<const uint32_t*>(&record + 1), record.offset_count};
}

inline std::span<const std::byte> push_constant_bytes(const pgfx_cmd_set_push_constants& record) {
    return {reinterpret_cast<const std::byte*>(&record + 1), record.size};
}

// A view of a list: a range of pgfx_command. It is cheap to copy, and good for as long as what the list points to.
class CommandReader {
public:
    class Iterator {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = pgfx_command;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        explicit Iterator(const std::byte* position) : position_(position) {}

        const pgfx_command& operator*() const { return *operator->(); }
        const pgfx_command* operator->() const { return reinterpret_cast<const pgfx_command*>(position_); }
        bool operator==(const Iterator&) const = default;

        Iterator& operator++() {
            position_ += (*this)->size;
            return *this;
        }

        Iterator operator++(int) {
            const Iterator before = *this;
            ++*this;
            return before;
        }

    private:
        const std::byte* position_ = nullptr;
    };

    CommandReader() = default;
    explicit CommandReader(const pgfx_command_list& list) : list_(list) {}

    [[nodiscard]] Iterator begin() const { return Iterator(commands()); }
    [[nodiscard]] Iterator end() const { return Iterator(commands() + list_.command_bytes); }
    [[nodiscard]] bool empty() const { return list_.command_bytes == 0; }

    // Visits every record in order.
    template <class Visitor>
    void for_each(Visitor&& visitor) const {
        for (const pgfx_command& command : *this) {
            sdk::visit(command, visitor);
        }
    }

    [[nodiscard]] std::span<const pgfx_use> uses(pgfx_scope scope) const {
        return {list_.uses + scope.first_use, scope.use_count};
    }

    [[nodiscard]] std::span<const std::byte> bytes(pgfx_upload upload) const {
        return {static_cast<const std::byte*>(list_.uploads) + upload.offset, static_cast<size_t>(upload.size)};
    }

    // A zero byte follows it, so data() is also a C string.
    [[nodiscard]] std::string_view text(pgfx_upload upload) const {
        return {static_cast<const char*>(list_.uploads) + upload.offset, static_cast<size_t>(upload.size)};
    }

private:
    [[nodiscard]] const std::byte* commands() const { return static_cast<const std::byte*>(list_.commands); }

    pgfx_command_list list_{};
};

} // namespace pgfx::sdk
