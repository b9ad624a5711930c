// Turns a record back into a call, trusting none of its bytes. What is wrong throws an sdk::Error: unsupported, with
// the reason "newer_record", for what a later version may have written; otherwise an invalid argument, "bad_record".
#pragma once

#include <polygfx/sdk/error.hpp>
#include <polygfx/wire/calls.hpp>
#include <polygfx/wire/pointers.hpp>

#include <cstring>
#include <string>
#include <type_traits>

namespace pgfx::wire {

// Finds what a Placer kept.
class Places {
public:
    // Exactly `size` bytes at a multiple of `alignment`; anything else is refused.
    virtual Bytes find(uint64_t place, uint64_t size) = 0;

protected:
    ~Places() = default;
};

// The header at the start of `bytes`, which need hold no more of the record. Its size is at least its own.
RecordHeader read_header(Bytes bytes);

// Checks that a list can be walked: known opcodes, whole records, and uploads and uses within their arrays.
void check_commands(const pgfx_command_list& list);

// Reads the record at the start of `bytes`, which lie at a multiple of `alignment`. The call's pointers are views of
// them, so nothing is copied but descriptors.
//
//     wire::Reader(bytes).visit([](const auto& call) { ... });
class Reader {
public:
    explicit Reader(Bytes bytes, Places* places = nullptr);

    [[nodiscard]] const RecordHeader& header() const { return header_; }

    // Refuses a record of another call.
    template <class Call>
    Call decode() {
        begin(id_of<Call>);
        Call call;
        call.fields(*this);
        expect_zeros(record_.subspan(position_), "a field after the last");
        return call;
    }

    // Calls visitor(Call&) with whichever call this is.
    decltype(auto) visit(auto&& visitor) {
        switch (header_.call) {
#define PGFX_WIRE_CASE(number, Type, name)                                                                             \
    case CallId::name: {                                                                                               \
        auto call = decode<Type>();                                                                                    \
        return visitor(call);                                                                                          \
    }
            PGFX_WIRE_CALLS(PGFX_WIRE_CASE)
#undef PGFX_WIRE_CASE
        }
        refuse_call();
    }

    // The rest is for a call's `fields` and for for_each_pointer.
    void operator()(auto&... fields) { (get(fields), ...); }
    void text(const char*& text);
    template <class Item>
    void list(const Item*& items, uint32_t count, uint32_t stride) {
        items = static_cast<const Item*>(packed_list(count, stride, sizeof(Item)));
    }
    void blob(const void*& data, uint64_t size);
    static void drop(const void* /*pointer*/) {}

private:
    template <class Field>
    void get(Field& field) {
        if constexpr (std::is_class_v<Field>) {
            image(&field, sizeof field);
            field = without_pointers(field);
            for_each_pointer(field, *this);
        } else {
            field = static_cast<Field>(word(sizeof field));
        }
    }
    void get(const char*& field) { text(field); }
    void get(Bytes& bulk);
    void get(pgfx_command_list& list);
    void get(std::vector<pgfx_field>& fields);
    void get(pgfx_adapter_info& adapter);

    void begin(CallId expected);
    uint64_t word(size_t width = sizeof(uint64_t));
    Bytes take(uint64_t size);
    void image(void* destination, size_t size);
    const void* packed_list(uint32_t count, uint32_t stride, size_t item_size);
    void expect_zeros(Bytes bytes, const char* what) const;
    [[noreturn]] void refuse(const std::string& fault) const;
    [[noreturn]] void refuse_as_newer(const std::string& what) const;
    [[noreturn]] void refuse_call() const;

    RecordHeader header_;
    Bytes record_;
    size_t position_ = 0;
    Places* places_ = nullptr;
};

} // namespace pgfx::wire
