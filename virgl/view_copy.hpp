// Views that the host would get wrong, each kept as a resource of its own.
#pragma once

#include "virgl/transfers.hpp"

namespace pgfx::virgl {

class ViewCopy {
public:
    virtual ~ViewCopy() = default;

    [[nodiscard]] virtual uint32_t resource() const = 0;
    // Copies from the source if that has been written since the last time.
    virtual void refresh(Transfers& transfers) = 0;
    // After a shader has stored in the copy.
    virtual void write_back(Transfers& transfers) = 0;
    // Makes the next refresh copy. A source's version doesn't count what the open pass has stored in it.
    void outdate() { version_ = UINT64_MAX; }

protected:
    uint64_t version_ = 0; // The source's, at the last refresh.
};

class TextureViewCopy final : public ViewCopy {
public:
    TextureViewCopy(Queue& queue, Texture& source, const pgfx_texture_view& view);

    [[nodiscard]] uint32_t resource() const override { return copy_.id; }
    void refresh(Transfers& transfers) override;
    void write_back(Transfers& transfers) override;

private:
    [[nodiscard]] sdk::Extent extent(uint32_t level) const;

    Texture& source_;
    pgfx_texture_view view_;
    Texture copy_;
};

class BufferViewCopy final : public ViewCopy {
public:
    BufferViewCopy(Queue& queue, Buffer& source, uint64_t offset, uint64_t size)
        : source_(source), offset_(offset), copy_(queue, {.size = size}) {}

    [[nodiscard]] uint32_t resource() const override { return copy_.resource.id(); }
    void refresh(Transfers& transfers) override;
    void write_back(Transfers& transfers) override { transfers.copy_buffer(copy_, 0, source_, offset_, copy_.size); }

private:
    Buffer& source_;
    uint64_t offset_;
    Buffer copy_;
};

} // namespace pgfx::virgl
