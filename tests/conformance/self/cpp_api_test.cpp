// What <polygfx/polygfx.hpp> adds to the C API. The suite's cases exercise the calls that it only passes on.
#include <polygfx/polygfx.hpp>

#include <boost/test/unit_test.hpp>

#include <array>

namespace {

static_assert(!std::is_copy_constructible_v<pgfx::Buffer> && std::is_nothrow_move_assignable_v<pgfx::Buffer>);
static_assert(!std::is_copy_constructible_v<pgfx::Frame> && std::is_nothrow_move_assignable_v<pgfx::RenderPass>);
static_assert(!std::is_convertible_v<pgfx::Buffer, pgfx_texture> && !std::is_convertible_v<pgfx_device, pgfx::Device>);
static_assert(sizeof(pgfx::RenderPass) == sizeof(pgfx_encoder));
static_assert(std::is_nothrow_copy_constructible_v<pgfx::Error>);
// A pointer or a nested container would send addresses, and constant data can't be read into.
static_assert(!std::is_convertible_v<const float*, pgfx::Bytes>);
static_assert(!std::is_convertible_v<std::vector<std::vector<int>>, pgfx::Bytes>);
static_assert(!std::is_convertible_v<const std::vector<int>&, pgfx::WritableBytes>);

struct OnMock {
    pgfx::Device device = pgfx::Device::open({.backend = "mock", .log_level = PGFX_LOG_OFF});

    [[nodiscard]] bool is_alive(pgfx_buffer buffer) const {
        pgfx_buffer_desc desc{};
        return pgfx_get_buffer_desc(device, buffer, &desc) == PGFX_OK;
    }
};

BOOST_FIXTURE_TEST_CASE(a_move_hands_over_and_destroys_what_it_replaces, OnMock) {
    pgfx::Buffer first = device.create_buffer({.size = 4});
    pgfx::Buffer second = device.create_buffer({.size = 8});
    const pgfx_buffer replaced = second;
    second = std::move(first);
    pgfx::Buffer& same = second;
    second = std::move(same);
    BOOST_TEST(!is_alive(replaced));
    BOOST_TEST(second.size() == 4U);
}

BOOST_FIXTURE_TEST_CASE(a_handle_goes_out_to_c_and_comes_back, OnMock) {
    const pgfx_buffer handle = device.create_buffer({.size = 4}).release();
    BOOST_TEST(is_alive(handle));
    pgfx::Buffer(device, handle).reset();
    BOOST_TEST(!is_alive(handle));
}

BOOST_FIXTURE_TEST_CASE(an_error_keeps_its_own_code_id_and_message, OnMock) {
    const pgfx::Buffer buffer = device.create_buffer({.size = 4, .label = "tiny"});
    BOOST_CHECK_EXCEPTION(buffer.write(std::array<int, 2>{}), pgfx::Error, [&](const pgfx::Error& error) {
        return !is_alive({}) && // A later failure, which replaces pgfx_last_error.
               error.code() == PGFX_ERROR_INVALID_ARGUMENT && error.id() == "write_out_of_range" &&
               error.message().find("tiny") != std::string_view::npos;
    });
}

BOOST_FIXTURE_TEST_CASE(a_refused_end_leaves_the_frame_owned, OnMock) {
    pgfx::Frame frame = device.begin_frame();
    frame.push_debug_group("open");
    BOOST_CHECK_THROW(frame.end(), pgfx::Error);
    frame.pop_debug_group();
    BOOST_TEST(device.wait_frame(frame.end()));
    BOOST_TEST(!frame);
}

BOOST_FIXTURE_TEST_CASE(initial_data_gives_the_size_or_must_fit_it, OnMock) {
    const std::array<float, 3> data{};
    BOOST_TEST(device.create_buffer({}, data).size() == 12U);
    BOOST_TEST(device.create_buffer({.size = 16}, data).size() == 16U);
    BOOST_CHECK_THROW((void)device.create_buffer({.size = 8}, data), pgfx::Error);
    BOOST_CHECK_THROW((void)device.create_texture({.width = 4}, data), pgfx::Error);
    BOOST_TEST(pgfx::bytes_of(std::span(data)).size() == 12U);
}

BOOST_FIXTURE_TEST_CASE(a_wild_region_is_refused_and_allocates_nothing_large, OnMock) {
    const pgfx::Texture texture = device.create_texture({.width = 5, .height = 3, .layers = 2, .levels = 2});
    BOOST_TEST(texture.packed_size({.x = 1, .level = 1}) == 8U);
    BOOST_CHECK_THROW((void)texture.read({.width = UINT32_MAX, .height = UINT32_MAX}), pgfx::Error);
    BOOST_CHECK_THROW((void)texture.read({.level = 99}), pgfx::Error);
}

BOOST_AUTO_TEST_CASE(an_exception_from_a_visitor_reaches_the_caller) {
    int visits = 0;
    BOOST_CHECK_THROW(
        pgfx::list_backends([&](const pgfx_backend_info&) { throw std::range_error(std::to_string(++visits)); }),
        std::range_error);
    BOOST_TEST(visits == 1);
}

} // namespace
