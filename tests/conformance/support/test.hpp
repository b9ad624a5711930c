// What a case is given: the device, its shaders, and the checks. A failed check lets the case go on.
#pragma once

#include "support/image.hpp"

#include <memory>

namespace conformance {

// Where a case's findings go.
class Reporter {
public:
    virtual ~Reporter() = default;
    virtual void fail(const std::string& message) = 0;
    // The path for one of the running case's pictures.
    virtual std::string picture_path(const char* kind) = 0;
    virtual void wrote_picture(const std::string& path) = 0;
};

// Thrown to end a case that needs what the backend does not claim.
struct Skip {
    std::string reason;
};

// The stages of a render pipeline in GLSL; "#version 450" is implied. An empty one is absent.
struct Shaders {
    std::string vertex = plain_vertex;
    std::string control;
    std::string evaluation;
    std::string fragment = plain_fragment;

    // Passes on a Vertex: its position, and its colour at location 0.
    static const char* const plain_vertex;
    // Covers the viewport with draw(3) and no buffer, at depth 0. Its colour is (u, v, 0, 1), from the top left.
    static const char* const cover_vertex;
    static const char* const plain_fragment;
};

// A fragment shader whose main function is `body`, with the input `color` and the output `result`.
std::string fragment(const std::string& body, const std::string& declarations = "");

// The same over the whole viewport.
Shaders cover(const std::string& body, const std::string& declarations = "");

// One lives as long as its worker process, so cases share the device and whatever was compiled for it.
class Test {
public:
    Test(std::string backend, Reporter& reporter);
    ~Test();

    const std::string backend;
    const pgfx::Device device;

    // Another device on the same backend. Its owner calls expect_silence, if it asks for driver validation.
    [[nodiscard]] pgfx::Device open_device(pgfx_device_desc desc) const;

    // Each throws Skip unless the backend claims all of these.
    void require(pgfx_features features) const;
    void require(pgfx_format format, pgfx_format_abilities abilities) const;

    // SPIR-V 1.3, unless another minor version is given.
    static Words compile(pgfx_stages stage, const std::string& source, uint32_t minor_version = 3);
    const pgfx::ShaderModule& shader(pgfx_stages stage, const std::string& source);

    // If the descriptor has no attributes, the vertex shader's inputs 0 and 1 are the two fields of a Vertex.
    pgfx::RenderPipeline pipeline(const Shaders& shaders, pgfx_render_pipeline_desc desc);
    pgfx::ComputePipeline compute_pipeline(const std::string& source, pgfx_compute_pipeline_desc desc = {});

    // The same, kept for later cases, with derived layouts and at most one colour target.
    const pgfx::RenderPipeline& shared_pipeline(const Shaders& shaders, pgfx_format format, pgfx_topology topology);
    const pgfx::ComputePipeline& shared_compute_pipeline(const std::string& source);

    [[nodiscard]] pgfx::Buffer buffer(pgfx_buffer_usage usage, pgfx::Bytes data) const;

    // Each records one frame and ends it.
    void frame(FunctionRef<void(pgfx::Frame&)> record) const;
    void compute(FunctionRef<void(pgfx::ComputePass&)> record) const;
    void dispatch(const std::string& source, pgfx::List<pgfx_bind_entry> bindings, uint32_t x = 1, uint32_t y = 1,
                  uint32_t z = 1);

    // Each check says whether it passed. `what` names the thing checked, or for expect() the fact that should hold.
    bool expect(bool holds, const std::string& what);
    bool expect_equal(double actual, double expected, const std::string& what, double tolerance = 0);
    bool expect_bytes(pgfx::Bytes actual, pgfx::Bytes expected, const std::string& what);
    bool expect_words(const Words& actual, const Words& expected, const std::string& what);
    // On failure it writes the actual picture, the expected one, and one that marks where they differ.
    bool expect_image(const Image& actual, Pattern expected, const std::string& what, Tolerance tolerance = {});
    // The call must throw this code, with each of `mentions` in its message.
    bool expect_refused(const std::string& what, FunctionRef<void()> call, pgfx::List<const char*> mentions = {},
                        pgfx_result code = PGFX_ERROR_INVALID_ARGUMENT);
    // Waits for the device, whose driver's validation must have said nothing.
    bool expect_silence(const pgfx::Device& checked);

private:
    struct Caches;

    void write_pictures(const Image& actual, const Image& expected, const Image& difference);

    Reporter& reporter_;
    std::unique_ptr<Caches> caches_;
};

} // namespace conformance
