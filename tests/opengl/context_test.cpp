// The context class, and what a machine that lacks a part of OpenGL is told.
#include "context.hpp"

#include <polygfx/glsl.hpp>
#include <polygfx/polygfx.hpp>
#include <polygfx/sdk/driver_thread.hpp>
#include <polygfx/sdk/error.hpp>

#include <boost/test/unit_test.hpp>

namespace pgfx::opengl {
namespace {

using Pixel = std::array<uint8_t, 4>;

EGLDisplay headless() {
    const Egl& egl = Egl::load();
    return egl.open_headless(egl.headless_adapters().front());
}

Pixel clear_and_read(const Functions& gl) {
    constexpr GLfloat color[] = {0.25F, 0.75F, 0, 1};
    GLuint names[2] = {};
    gl.GenTextures(1, &names[0]);
    gl.BindTexture(GL_TEXTURE_2D, names[0]);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    gl.GenFramebuffers(1, &names[1]);
    gl.BindFramebuffer(GL_FRAMEBUFFER, names[1]);
    gl.FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, names[0], 0);
    gl.ClearBufferfv(GL_COLOR, 0, color);
    Pixel pixel{};
    gl.ReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
    return pixel;
}

Pixel clear_and_read(const pgfx::Device& device) {
    const pgfx::Texture target = device.create_texture({.width = 1, .usage = PGFX_TEXTURE_ATTACHMENT});
    pgfx::Frame frame = device.begin_frame();
    frame.begin_render_pass({.colors = {{.texture = target, .clear = {{0.25F, 0.75F, 0, 1}}}}}).end();
    frame.end();
    return target.read<Pixel>()[0];
}

constexpr Pixel cleared{64, 191, 0, 255};

template <class Function>
std::string failure_of(Function function) {
    try {
        function();
    } catch (const sdk::Error& error) {
        return std::string(error.reason()) + ": " + error.what();
    }
    return "none";
}

// See faulty_egl.cpp.
void set_fault(const char* name) {
    setenv("POLYGFX_TEST_FAULT", name, 1);
}

auto has_code(pgfx_result code) {
    return [code](const pgfx::Error& error) { return error.code() == code; };
}

pgfx::ComputePipeline empty_pipeline(const pgfx::Device& device) {
    const auto code = pgfx::glsl::compile({.source = "#version 450\nvoid main() {}", .stage = PGFX_STAGE_COMPUTE}).code;
    return device.create_compute_pipeline({.compute = {device.create_shader_module(code)}});
}

// Opening must fail with exactly one event above the debug level, which gives the reason.
void check_unavailable(const char* backend, const std::string& reason, const std::string& detail) {
    std::vector<std::string> events;
    const auto keep = [](void* user, const pgfx_log_event* event) {
        std::string text = event->level == PGFX_LOG_ERROR ? "error " : "other ";
        for (const pgfx_field& field : std::span(event->fields, event->field_count)) {
            text += field.name == std::string_view("reason") ? field.value : "";
        }
        static_cast<std::vector<std::string>*>(user)->push_back(text);
    };
    try {
        static_cast<void>(pgfx::Device::open(
            {.backend = backend, .log_level = PGFX_LOG_INFO, .log_callback = keep, .log_user = &events}));
        BOOST_ERROR("the device opened, though it should fail with " + reason);
    } catch (const pgfx::Error& error) {
        BOOST_CHECK(error.code() == PGFX_ERROR_UNAVAILABLE);
        BOOST_CHECK_MESSAGE(error.message().find(detail) != std::string::npos, error.message());
        BOOST_TEST(events == std::vector{"error " + reason}, boost::test_tools::per_element());
    }
}

} // namespace

BOOST_AUTO_TEST_SUITE(context)

BOOST_AUTO_TEST_CASE(each_level_clears_and_loads_only_its_own_functions) {
    for (const Level level : {Level::gl33, Level::gl45}) {
        const Context context({.display = headless(), .level = level});
        const Capabilities& capabilities = context.capabilities();
        BOOST_CHECK(clear_and_read(context.functions()) == cleared);
        BOOST_CHECK(capabilities.level == level);
        BOOST_CHECK_GE(capabilities.major * 10 + capabilities.minor, level == Level::gl45 ? 45 : 33);
        BOOST_CHECK_EQUAL(context.functions().ClipControl == nullptr, level == Level::gl33);
        BOOST_CHECK_EQUAL(context.functions().ObjectLabel == nullptr, level == Level::gl33);
        BOOST_CHECK_EQUAL(capabilities.extensions.empty(), level == Level::gl33);
    }
}

BOOST_AUTO_TEST_CASE(it_passes_between_threads_by_release_then_bind) {
    static_assert(!std::is_copy_constructible_v<Context>);
    Context made({.display = headless()});
    const Context context = std::move(made);
    BOOST_CHECK(!made); // NOLINT(bugprone-use-after-move)
    sdk::DriverThread other("test");
    BOOST_CHECK_EQUAL(failure_of([&] { other.call([&] { context.bind(); }); }),
                      "egl_make_current: the context can't be made current (EGL_BAD_ACCESS)");
    context.release();
    other.call([&] { context.bind(); });
    BOOST_CHECK(other.call([&] { return clear_and_read(context.functions()); }) == cleared);
    other.call([&] { context.release(); });
    context.bind();
    BOOST_CHECK(clear_and_read(context.functions()) == cleared);
}

BOOST_AUTO_TEST_CASE(a_window_that_egl_refuses_is_named_as_the_cause) {
    unsigned long window = 0;
    const std::string failure = failure_of([&] { return Context({.display = headless(), .window = &window}); });
    BOOST_CHECK_MESSAGE(failure.starts_with("window_create: ") && failure.find("(EGL_BAD_") != std::string::npos,
                        failure);
}

BOOST_AUTO_TEST_CASE(devices_and_the_programs_own_context_outlive_each_other) {
    const Egl& egl = Egl::load();
    EGLDisplay display = egl.GetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    BOOST_REQUIRE(egl.Initialize(display, nullptr, nullptr));
    Context own({.display = display});
    EGLContext current = egl.GetCurrentContext();
    pgfx::Device first = pgfx::Device::open({.backend = "opengl"});
    const pgfx::Device second = pgfx::Device::open({.backend = "opengl:version=3.3"});
    BOOST_CHECK(clear_and_read(first) == cleared);
    first = {};
    BOOST_CHECK(egl.GetCurrentContext() == current);
    BOOST_CHECK(clear_and_read(own.functions()) == cleared);
    own = {};
    egl.Terminate(display);
    BOOST_CHECK(clear_and_read(second) == cleared);
}

BOOST_AUTO_TEST_CASE(an_adapter_is_chosen_by_name_or_position) {
    const std::string name = pgfx::Device::open({.backend = "opengl:adapter=0"}).info().adapter.name;
    const std::string by_name = "opengl:adapter=" + name.substr(0, 4);
    BOOST_CHECK_EQUAL(pgfx::Device::open({.backend = by_name.c_str()}).info().adapter.name, name);
    check_unavailable("opengl:adapter=none of them", "no_adapter", "0 is " + name);
}

BOOST_AUTO_TEST_SUITE_END()

// CTest runs each of these alone, in the environment that it needs.
BOOST_AUTO_TEST_SUITE(environment, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(no_library) {
    check_unavailable("opengl", "egl_load", "libegl1");
}

BOOST_AUTO_TEST_CASE(no_vendor) {
    check_unavailable("opengl", "egl_surfaceless", "libegl-mesa0");
}

BOOST_AUTO_TEST_CASE(driver_of_3_2) {
    check_unavailable("opengl", "version_unsupported", "3.3 (EGL_BAD_MATCH)");
}

BOOST_AUTO_TEST_CASE(driver_of_3_3) {
    check_unavailable("opengl:version=4.5", "version_unsupported", "4.5 (EGL_BAD_MATCH)");
    const pgfx::Device device = pgfx::Device::open({.backend = "opengl"});
    BOOST_CHECK(std::string_view(device.info().adapter.driver).starts_with("OpenGL 3.3"));
    BOOST_CHECK(!device.has(PGFX_FEATURE_COMPUTE));
    BOOST_CHECK(clear_and_read(device) == cleared);
}

BOOST_AUTO_TEST_CASE(faulty_driver) {
    const char* const faults[][3] = {{"eglGetPlatformDisplay", "egl_load", "eglGetPlatformDisplay"},
                                     {"eglInitialize", "egl_init", "EGL_BAD_ALLOC"},
                                     {"eglCreateContext", "egl_context", "EGL_BAD_ALLOC"},
                                     {"eglMakeCurrent", "egl_make_current", "EGL_BAD_ALLOC"},
                                     {"glFenceSync", "gl_library_load", "glFenceSync"},
                                     {"glCheckFramebufferStatus", "fbo_incomplete", "RGBA8"}};
    for (const auto& [function, reason, detail] : faults) {
        set_fault(function);
        check_unavailable("opengl", reason, detail);
    }

    set_fault("glFlush");
    const pgfx::Device device = pgfx::Device::open({.backend = "opengl", .driver_validation = true});
    BOOST_CHECK(clear_and_read(device) == cleared);
    const std::vector<std::string> messages = device.take_validation_messages();
    BOOST_CHECK(!messages.empty() && messages[0].find("glEnable") != std::string::npos);
    BOOST_CHECK(device.take_validation_messages().empty());

    set_fault("glGetGraphicsResetStatus");
    BOOST_CHECK_EXCEPTION((device.begin_frame().end(), device.wait_idle()), pgfx::Error,
                          has_code(PGFX_ERROR_DEVICE_LOST));
}

BOOST_AUTO_TEST_CASE(driver_out_of_memory) {
    const pgfx::Device device = pgfx::Device::open({.backend = "opengl"});
    set_fault("glBufferData");
    BOOST_CHECK_EXCEPTION(static_cast<void>(device.create_buffer({.size = 4})), pgfx::Error,
                          has_code(PGFX_ERROR_OUT_OF_MEMORY));
    set_fault("glLinkProgram");
    BOOST_CHECK_EXCEPTION(empty_pipeline(device), pgfx::Error, has_code(PGFX_ERROR_OUT_OF_MEMORY));
    set_fault("");
    BOOST_CHECK_NO_THROW(empty_pipeline(device));
    BOOST_CHECK(clear_and_read(device) == cleared);
}

BOOST_AUTO_TEST_CASE(gpu_that_hangs) {
    set_fault("glClientWaitSync");
    const pgfx::Device device = pgfx::Device::open({.backend = "opengl", .time_limit_ms = 50});
    BOOST_CHECK_EXCEPTION(clear_and_read(device), pgfx::Error, [](const pgfx::Error& error) {
        return error.code() == PGFX_ERROR_DEVICE_LOST && error.message().find("limit of 50 ms") != std::string::npos;
    });
}

BOOST_AUTO_TEST_CASE(driver_that_needs_a_config) {
    set_fault("needs_config");
    const pgfx::Device device = pgfx::Device::open({.backend = "opengl"});
    BOOST_CHECK_NO_THROW(empty_pipeline(device));
    BOOST_CHECK(clear_and_read(device) == cleared);
}

BOOST_AUTO_TEST_CASE(driver_that_counts_references) {
    set_fault("counts_references");
    const Egl& egl = Egl::load();
    const Platform platform = egl.headless_adapters().front().front();
    EGLDisplay programs = egl.GetPlatformDisplay(platform.kind, platform.native, nullptr);
    BOOST_REQUIRE(egl.Initialize(programs, nullptr, nullptr));
    const pgfx::Device device = pgfx::Device::open({.backend = "opengl"});
    egl.Terminate(programs);
    BOOST_CHECK_NO_THROW(empty_pipeline(device)); // It needs a second context.
}

BOOST_AUTO_TEST_CASE(driver_without_srgb_blocks) {
    BOOST_CHECK(pgfx::Device::open({.backend = "opengl"}).has(PGFX_FEATURE_BC_TEXTURES));
    set_fault("lacks_srgb_blocks");
    BOOST_CHECK(!pgfx::Device::open({.backend = "opengl"}).has(PGFX_FEATURE_BC_TEXTURES));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::opengl
