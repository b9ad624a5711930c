// Which objects live and what uses them, to hold the caller to the rules of backend.h.
#pragma once

#include <polygfx/commands.h>

#include <array>
#include <functional>
#include <string>
#include <vector>

// X(name) for each kind of object that the mock has.
#define PGFX_MOCK_KINDS(X)                                                                                             \
    X(buffer)                                                                                                          \
    X(texture)                                                                                                         \
    X(sampler)                                                                                                         \
    X(bind_group_layout)                                                                                               \
    X(bind_group)                                                                                                      \
    X(shader_module)                                                                                                   \
    X(render_pipeline)                                                                                                 \
    X(compute_pipeline)                                                                                                \
    X(render_bundle)                                                                                                   \
    X(query_set)

namespace pgfx::mock {

// A handle of any kind.
struct Object {
#define PGFX_KIND_VALUE(name) name,
    enum Kind : uint32_t { PGFX_MOCK_KINDS(PGFX_KIND_VALUE) kind_count };
#undef PGFX_KIND_VALUE

#define PGFX_KIND_CONSTRUCTOR(name)                                                                                    \
    Object(pgfx_##name handle) : kind(name), id(handle.id) {}
    PGFX_MOCK_KINDS(PGFX_KIND_CONSTRUCTOR)
#undef PGFX_KIND_CONSTRUCTOR

    Kind kind;
    uint64_t id;
};

// The objects that a descriptor or a bundle keeps alive, zero handles among them.
std::vector<Object> parts_of(const pgfx_bind_group_desc& desc);
std::vector<Object> parts_of(const pgfx_render_pipeline_desc& desc);
std::vector<Object> parts_of(const pgfx_compute_pipeline_desc& desc);
std::vector<Object> parts_of(const pgfx_command_list& list);

class Lifetimes {
public:
    explicit Lifetimes(std::function<void(const std::string&)> report_violation)
        : report_violation_(std::move(report_violation)) {}

    void create(Object object, std::vector<Object> parts);
    void destroy(Object object, uint64_t finished_frame);

    // These two allocate nothing. Frame 0 is a use outside any frame.
    void use(Object object, uint64_t frame);
    void use_all(const pgfx_command_list& list, uint64_t frame);

    uint64_t count() const { return count_; }

private:
    struct Record {
        uint64_t id = 0;
        uint64_t last_frame = 0;
        uint64_t holders = 0;
        std::vector<Object> parts;
    };

    Record* find(Object object);
    Record* expect(Object object);
    void report(Object object, const std::string& problem);

    std::function<void(const std::string&)> report_violation_;
    std::array<std::vector<Record>, Object::kind_count> records_;
    uint64_t count_ = 0;
};

} // namespace pgfx::mock
