// Turns a call into a record.
#pragma once

#include <polygfx/wire/calls.hpp>
#include <polygfx/wire/pointers.hpp>

#include <type_traits>

namespace pgfx::wire {

// Keeps bulk data (a write's bytes; a list's commands, uploads and uses) somewhere other than in the record.
class Placer {
public:
    // A number other than 0, by which the reader's Places finds these bytes; or 0 to leave them in the record.
    virtual uint64_t place(Bytes bulk) = 0;

protected:
    ~Placer() = default;
};

// Holds one record at a time. Bulk data is not copied, so the call's pointers must outlive the use of the record. A
// writer that is used again allocates only to grow. It is for one thread at a time.
//
//     writer.encode(wire::BeginFrame{7});
//     writer.write_to([&](wire::Bytes piece) { ... });   // writer.size() bytes in all
class Writer {
public:
    template <class Call>
    void encode(Call call, uint32_t device = 0, Placer* placer = nullptr) {
        begin(placer);
        call.fields(*this);
        finish(id_of<Call>, device);
    }

    [[nodiscard]] uint64_t size() const { return own_.size() + borrowed_bytes_; }

    // Calls sink(Bytes) for each piece of the record, in order.
    void write_to(auto&& sink) const {
        size_t done = 0;
        for (const Borrowed& borrowed : borrowed_) {
            sink(Bytes(own_).subspan(done, borrowed.after - done));
            sink(borrowed.bytes);
            done = borrowed.after;
        }
        sink(Bytes(own_).subspan(done));
    }

    // There must be room for size() bytes.
    void copy_to(std::byte* destination) const;

    // The rest is for a call's `fields` and for for_each_pointer.
    void operator()(auto&... fields) { (put(fields), ...); }
    void text(const char* text);
    void list(const auto* items, uint32_t count, uint32_t /*stride*/) { blob(items, count * sizeof *items); }
    void blob(const void* data, uint64_t size);
    static void drop(const void* /*pointer*/) {}

private:
    struct Borrowed {
        size_t after = 0; // This many of our own bytes come first.
        Bytes bytes;
    };

    template <class Field>
    void put(Field& field) {
        if constexpr (std::is_class_v<Field>) {
            const Field image = without_pointers(field);
            blob(&image, sizeof image);
            for_each_pointer(field, *this);
        } else {
            word(field);
        }
    }
    void put(const char*& field) { text(field); }
    void put(Bytes& bulk);
    void put(pgfx_command_list& list);
    void put(std::vector<pgfx_field>& fields);

    void begin(Placer* placer);
    void finish(CallId call, uint32_t device);
    void word(uint64_t value);
    void append(Bytes bytes);
    void pad_to(size_t multiple);

    std::vector<std::byte> own_;
    std::vector<Borrowed> borrowed_;
    uint64_t borrowed_bytes_ = 0;
    Placer* placer_ = nullptr;
};

} // namespace pgfx::wire
