// A machine that lacks a part of Vulkan gets a reason. CTest runs each case alone, in an environment that hides that
// part.
#include <polygfx/polygfx.hpp>

#include <boost/test/unit_test.hpp>

namespace {

void check_unavailable(const std::string& reason, const std::string& package) {
    std::string logged;
    const auto keep_reason = [](void* user, const pgfx_log_event* event) {
        for (const pgfx_field& field : std::span(event->fields, event->field_count)) {
            if (event->level == PGFX_LOG_ERROR && field.name == std::string_view("reason")) {
                *static_cast<std::string*>(user) += field.value;
            }
        }
    };
    try {
        static_cast<void>(pgfx::Device::open(
            {.backend = "vulkan", .driver_validation = true, .log_callback = keep_reason, .log_user = &logged}));
        BOOST_FAIL("the device opened");
    } catch (const pgfx::Error& error) {
        BOOST_CHECK(error.code() == PGFX_ERROR_UNAVAILABLE);
        BOOST_CHECK_MESSAGE(error.message().find(package) != std::string::npos, error.message());
        BOOST_CHECK_EQUAL(logged, reason);
    }
}

} // namespace

BOOST_AUTO_TEST_SUITE(environment, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(no_loader) {
    check_unavailable("no_loader", "libvulkan1");
}

BOOST_AUTO_TEST_CASE(no_driver) {
    check_unavailable("no_driver", "mesa-vulkan-drivers");
}

BOOST_AUTO_TEST_CASE(no_validation_layer) {
    check_unavailable("no_validation_layer", "vulkan-validationlayers");
}

BOOST_AUTO_TEST_SUITE_END()
