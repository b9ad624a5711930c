// The objects of one captured device, and those that stand for them on the device that plays it.
#pragma once

#include <polygfx/polygfx.h>

#include <unordered_map>
#include <unordered_set>

namespace pgfx::tools::replay {

// It knows no kinds: a handle of the wrong one is the frontend's to refuse.
class Objects {
public:
    explicit Objects(pgfx_device device) : device_(device) {}
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;
    ~Objects();

    pgfx_device device() const { return device_; }

    // Takes over `made`, even if it fails.
    template <auto Destroy, class Handle>
    void add(Handle captured, Handle made) {
        insert(captured.id, {made.id, [](pgfx_device device, uint64_t id) { Destroy(device, Handle{id}); }});
    }

    void destroy(uint64_t captured);

    // Zero stays zero, and an unknown handle is a Failure.
    template <class Handle>
    Handle operator[](Handle captured) const {
        return {captured.id != 0 ? find(captured.id).id : 0};
    }

    template <class... Handles>
    void translate(Handles&... handles) const {
        ((handles = (*this)[handles]), ...);
    }

    pgfx_texture_desc describe(pgfx_texture captured) const;
    pgfx_buffer_desc describe(pgfx_buffer captured) const;

    // The captured pipelines with which the frontend drew mipmaps, for a backend that had no way of its own.
    std::unordered_set<uint64_t> mipmap_pipelines;

private:
    struct Entry {
        uint64_t id = 0;
        void (*destroy)(pgfx_device, uint64_t) = nullptr;
    };

    void insert(uint64_t captured, Entry entry);
    const Entry& find(uint64_t captured) const;

    pgfx_device device_;
    std::unordered_map<uint64_t, Entry> entries_;
};

} // namespace pgfx::tools::replay
