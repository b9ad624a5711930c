#include <polygfx/wire/writer.hpp>

#include <algorithm>
#include <cstring>

namespace pgfx::wire {

void Writer::copy_to(std::byte* destination) const {
    write_to([&](Bytes piece) { destination = std::copy(piece.begin(), piece.end(), destination); });
}

void Writer::text(const char* text) {
    blob(text, text != nullptr ? std::strlen(text) + 1 : 0);
}

void Writer::blob(const void* data, uint64_t size) {
    word(size);
    append(bytes_at(data, size));
    pad_to(sizeof(uint64_t));
}

void Writer::put(Bytes& bulk) {
    const uint64_t place = placer_ != nullptr && !bulk.empty() ? placer_->place(bulk) : 0;
    word(bulk.size());
    word(place);
    if (place != 0 || bulk.empty()) {
        return;
    }
    pad_to(alignment);
    borrowed_.push_back({own_.size(), bulk});
    borrowed_bytes_ += bulk.size();
    pad_to(sizeof(uint64_t));
}

void Writer::put(pgfx_command_list& list) {
    for (Bytes part : parts_of(list)) {
        put(part);
    }
}

void Writer::put(std::vector<pgfx_field>& fields) {
    word(fields.size());
    for (const pgfx_field& field : fields) {
        text(field.name);
        text(field.value);
    }
}

void Writer::begin(Placer* placer) {
    own_.assign(sizeof(RecordHeader), std::byte{});
    borrowed_.clear();
    borrowed_bytes_ = 0;
    placer_ = placer;
}

void Writer::finish(CallId call, uint32_t device) {
    pad_to(alignment);
    const RecordHeader header{call, device, size()};
    std::memcpy(own_.data(), &header, sizeof header);
}

void Writer::word(uint64_t value) {
    append(bytes_at(&value, sizeof value));
}

void Writer::append(Bytes bytes) {
    own_.insert(own_.end(), bytes.begin(), bytes.end());
}

void Writer::pad_to(size_t multiple) {
    own_.resize(own_.size() + (multiple - size() % multiple) % multiple);
}

} // namespace pgfx::wire
