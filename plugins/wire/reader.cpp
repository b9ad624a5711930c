#include "faults.hpp"

#include <polygfx/sdk/regions.hpp>
#include <polygfx/wire/reader.hpp>

namespace pgfx::wire {

using std::to_string;

RecordHeader read_header(Bytes bytes) {
    RecordHeader header;
    if (bytes.size() < sizeof header) {
        throw_bad("a record of " + to_string(bytes.size()) + " bytes has no room for its header");
    }
    std::memcpy(&header, bytes.data(), sizeof header);
    if (header.size < sizeof header || header.size % alignment != 0) {
        throw_bad("a record's size is " + to_string(header.size) + ", which is no positive multiple of 16");
    }
    return header;
}

Reader::Reader(Bytes bytes, Places* places) : header_(read_header(bytes)), places_(places) {
    if (header_.size > bytes.size()) {
        refuse("claims " + to_string(header_.size) + " bytes, of which " + to_string(bytes.size()) + " are there");
    }
    record_ = bytes.first(header_.size);
}

void Reader::text(const char*& text) {
    const Bytes bytes = take(word());
    if (!bytes.empty() && bytes.back() != std::byte{}) {
        refuse("has a text that does not end in a zero byte");
    }
    text = bytes.empty() ? nullptr : reinterpret_cast<const char*>(bytes.data());
}

void Reader::blob(const void*& data, uint64_t size) {
    const Bytes bytes = take(word());
    if (bytes.size() != size) {
        refuse("has " + to_string(bytes.size()) + " bytes where its descriptor says " + to_string(size));
    }
    data = bytes.empty() ? nullptr : bytes.data();
}

void Reader::get(Bytes& bulk) {
    const uint64_t size = word();
    const uint64_t place = word();
    if (size == 0) {
        bulk = {};
    } else if (place == 0) {
        position_ = sdk::align_up(position_, alignment);
        bulk = take(size);
    } else {
        bulk = places_ != nullptr ? places_->find(place, size) : Bytes{};
        if (bulk.size() != size || reinterpret_cast<uintptr_t>(bulk.data()) % alignment != 0) {
            refuse("refers to " + to_string(size) + " bytes at place " + to_string(place) + ", which are not there");
        }
    }
}

void Reader::get(pgfx_command_list& list) {
    Bytes commands;
    Bytes uploads;
    Bytes uses;
    (*this)(commands, uploads, uses);
    if (uses.size() % sizeof(pgfx_use) != 0) {
        refuse("has " + to_string(uses.size()) + " bytes of uses, which is no whole number of them");
    }
    list = {.commands = commands.data(),
            .command_bytes = commands.size(),
            .uploads = uploads.data(),
            .upload_bytes = uploads.size(),
            .uses = reinterpret_cast<const pgfx_use*>(uses.data()),
            .use_count = uses.size() / sizeof(pgfx_use)};
}

void Reader::get(std::vector<pgfx_field>& fields) {
    for (uint64_t left = word(); left != 0; --left) {
        pgfx_field field{};
        (*this)(field.name, field.value);
        if (field.name == nullptr) {
            refuse("has a pair of texts with no name");
        }
        fields.push_back(field);
    }
}

// An adapter describes and commands nothing, so what a later version adds to it is dropped, not refused.
void Reader::get(pgfx_adapter_info& adapter) {
    const Bytes bytes = take(word());
    std::copy_n(bytes.begin(), std::min(bytes.size(), sizeof adapter), reinterpret_cast<std::byte*>(&adapter));
    adapter.name[sizeof adapter.name - 1] = '\0';
    adapter.driver[sizeof adapter.driver - 1] = '\0';
    adapter.options[sizeof adapter.options - 1] = '\0';
}

void Reader::begin(CallId expected) {
    if (header_.call != expected) {
        refuse(std::string("stands where ") + call_name(expected) + " was expected");
    }
    position_ = sizeof header_;
}

// Past the record's end a word is zero: that is how a field added later reads from an earlier record.
uint64_t Reader::word(size_t width) {
    uint64_t value = 0;
    if (position_ < record_.size()) {
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
    }
    if (width < sizeof value && value > UINT32_MAX) {
        refuse("has " + to_string(value) + " in a field of 32 bits");
    }
    return value;
}

Bytes Reader::take(uint64_t size) {
    const size_t left = record_.size() - position_;
    if (size > left) {
        refuse("has a field of " + to_string(size) + " bytes, with " + to_string(left) + " left");
    }
    const Bytes bytes = record_.subspan(position_, size);
    position_ += sdk::align_up(size, sizeof(uint64_t));
    return bytes;
}

void Reader::image(void* destination, size_t size) {
    const Bytes bytes = take(word());
    const size_t known = std::min(bytes.size(), size);
    expect_zeros(bytes.subspan(known), "a field at the end of its descriptor");
    std::copy_n(bytes.begin(), known, static_cast<std::byte*>(destination));
}

const void* Reader::packed_list(uint32_t count, uint32_t stride, size_t item_size) {
    if (stride != 0 && stride != item_size) {
        refuse_as_newer("a list whose items are " + to_string(stride) + " bytes each");
    }
    const void* items = nullptr;
    blob(items, count * item_size);
    return items;
}

void Reader::expect_zeros(Bytes bytes, const char* what) const {
    if (!all_zero(bytes)) {
        refuse_as_newer(what);
    }
}

void Reader::refuse(const std::string& fault) const {
    throw_bad(std::string("a record of ") + call_name(header_.call) + " " + fault);
}

void Reader::refuse_as_newer(const std::string& what) const {
    throw_newer(std::string("a record of ") + call_name(header_.call) + " has " + what);
}

void Reader::refuse_call() const {
    throw_newer("a record is of call number " + to_string(static_cast<uint32_t>(header_.call)));
}

} // namespace pgfx::wire
