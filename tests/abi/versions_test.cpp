// Any minor version works with any other. Another version is played by structs that are shorter or longer than ours,
// followed by bytes that must be neither read nor written.
#include "small_backend.hpp"

#include <polygfx/polygfx.h>

#include <host.hpp>

#include <boost/test/unit_test.hpp>

namespace {

constexpr uint32_t later_minor = PGFX_ABI_VERSION + 5;
constexpr uint64_t untouched = 0xABABABABABABABAB;

template <class Struct>
struct Grown {
    Struct known;
    uint64_t added = 0;
    uint64_t guard = untouched;

    static constexpr size_t size = sizeof(Struct) + sizeof(uint64_t);
};

// Opens the backend through the public API, makes a buffer and runs a frame.
pgfx_device_info use_through_the_frontend(pgfx_backend_entry_function entry, const char* name) {
    const auto check = [](pgfx_result result) { BOOST_TEST_REQUIRE(result == PGFX_OK, pgfx_last_error()->message); };
    check(pgfx_register_backend(entry));
    const pgfx_device_desc desc{.backend = name};
    const pgfx_buffer_desc buffer_desc{.size = 48};
    pgfx_device device{};
    pgfx_device_info info{};
    pgfx_buffer buffer{};
    pgfx_frame frame{};
    SmallBackend::last_buffer = {};
    check(pgfx_open_device(&desc, &device));
    check(pgfx_get_device_info(device, &info));
    check(pgfx_create_buffer(device, &buffer_desc, &buffer));
    check(pgfx_begin_frame(device, &frame));
    check(pgfx_end_frame(frame, nullptr));
    check(pgfx_destroy_buffer(device, buffer));
    check(pgfx_close_device(device));
    BOOST_TEST(SmallBackend::last_buffer.size == 48U);
    return info;
}

const pgfx_backend* older_plugin(const pgfx_host* host) {
    static pgfx_backend table;
    table = *small_entry(host);
    table.name = "older";
    table.size = offsetof(pgfx_backend, create_sampler);
    // Beyond its table's end: seen, it would be refused for lack of destroy_sampler.
    table.create_sampler = [](auto...) { return PGFX_OK; };
    return &table;
}

const pgfx_backend* newer_plugin(const pgfx_host* host) {
    static Grown<pgfx_backend> grown{.added = untouched};
    pgfx_backend& table = grown.known;
    table = *small_entry(host);
    table.name = "newer";
    table.size = grown.size;
    table.abi_version = later_minor;
    table.list_adapters = [](pgfx_adapter_callback callback, void* user) {
        const Grown<pgfx_adapter_info> adapter{SmallBackend::adapter(), untouched};
        callback(user, &adapter.known, adapter.size);
        return PGFX_OK;
    };
    table.open_device = [](const pgfx_open_desc* desc, size_t desc_size, pgfx_backend_device** device,
                           pgfx_adapter_info* adapter, size_t adapter_size) {
        const pgfx_result result = small_entry(nullptr)->open_device(desc, desc_size, device, adapter, adapter_size);
        adapter->features |= PGFX_FEATURE_ALL + 1;
        return result;
    };
    return &table;
}

} // namespace

BOOST_AUTO_TEST_SUITE(versions)

BOOST_AUTO_TEST_CASE(an_older_plugin_works) {
    BOOST_TEST(std::string(use_through_the_frontend(older_plugin, "older").adapter.name) == "Small");
}

BOOST_AUTO_TEST_CASE(a_newer_plugin_works_without_the_features_that_we_do_not_know) {
    BOOST_TEST(use_through_the_frontend(newer_plugin, "newer").adapter.features == 0U);
    std::string listed;
    const auto note = [](void* text, const pgfx_backend_info* backend) {
        if (backend->abi_version == later_minor && backend->adapter_count == 1) {
            *static_cast<std::string*>(text) += backend->adapters[0].name;
        }
    };
    BOOST_TEST(pgfx_list_backends(nullptr, note, &listed) == PGFX_OK);
    BOOST_TEST(listed == "Small");
}

BOOST_AUTO_TEST_CASE(a_plugin_reads_what_an_older_host_lacks_as_zero_and_writes_no_further_than_it_asks) {
    const OpenSmallBackend backend(test_host);
    const pgfx_buffer_desc desc{.size = 48, .label = "beyond the end"};
    BOOST_TEST(backend.table.create_buffer(backend.device, {1}, &desc, offsetof(pgfx_buffer_desc, label)) == PGFX_OK);
    BOOST_TEST((SmallBackend::last_buffer.size == 48 && SmallBackend::last_buffer.label == nullptr));

    const pgfx_open_desc open{};
    pgfx_backend_device* device = nullptr;
    pgfx_adapter_info adapter{.limits = {.buffer_bytes = untouched}};
    BOOST_TEST_REQUIRE(backend.table.open_device(&open, sizeof open, &device, &adapter,
                                                 offsetof(pgfx_adapter_info, limits)) == PGFX_OK);
    backend.table.close_device(device);
    BOOST_TEST((adapter.name == std::string("Small") && adapter.limits.buffer_bytes == untouched));
}

BOOST_AUTO_TEST_CASE(a_plugin_serves_a_newer_host_and_zeroes_what_it_does_not_know) {
    static const Grown<pgfx_host> host{{Grown<pgfx_host>::size, later_minor, test_host.log, test_host.report_error}};
    const OpenSmallBackend backend(host.known);
    const Grown<pgfx_open_desc> open{};
    pgfx_backend_device* device = nullptr;
    Grown<pgfx_adapter_info> adapter{.added = untouched};
    BOOST_TEST_REQUIRE(backend.table.open_device(&open.known, open.size, &device, &adapter.known, adapter.size) ==
                       PGFX_OK);
    backend.table.close_device(device);
    BOOST_TEST((adapter.known.kind == PGFX_ADAPTER_TEST && adapter.added == 0 && adapter.guard == untouched));

    last_report.clear();
    OpenSmallBackend::try_open("bad");
    BOOST_TEST(last_report.starts_with("bad_option"));
}

BOOST_AUTO_TEST_CASE(a_plugin_never_calls_a_host_of_another_major_version) {
    static bool called = false;
    static const pgfx_host other{sizeof other, PGFX_MAKE_VERSION(2U, 0U), [](auto...) { called = true; },
                                 [](auto...) { called = true; }};
    BOOST_TEST(small_entry(&other)->abi_version == PGFX_ABI_VERSION);
    BOOST_TEST(OpenSmallBackend::try_open("bad") == PGFX_ERROR_INVALID_ARGUMENT);
    BOOST_TEST(!called);
}

BOOST_AUTO_TEST_CASE(the_library_serves_older_and_newer_programs) {
    BOOST_TEST_REQUIRE(pgfx_register_backend(small_entry) == PGFX_OK);
    const pgfx_device_desc older{.backend = "small", .frames_in_flight = 99};
    pgfx_device device{};
    BOOST_TEST_REQUIRE(pgfx_open_device_sized(&older, offsetof(pgfx_device_desc, frames_in_flight), &device) ==
                       PGFX_OK);

    pgfx_device_info info{.frames_in_flight = 99};
    BOOST_TEST(pgfx_get_device_info_sized(device, &info, offsetof(pgfx_device_info, frames_in_flight)) == PGFX_OK);
    BOOST_TEST((info.backend == std::string("small") && info.frames_in_flight == 99));
    Grown<pgfx_device_info> grown{.added = untouched};
    BOOST_TEST(pgfx_get_device_info_sized(device, &grown.known, grown.size) == PGFX_OK);
    BOOST_TEST((grown.known.frames_in_flight == 2 && grown.added == 0 && grown.guard == untouched));

    Grown<pgfx_buffer_desc> newer{{.size = 16}};
    pgfx_buffer buffer{};
    BOOST_TEST(pgfx_create_buffer_sized(device, &newer.known, newer.size, &buffer) == PGFX_OK);
    BOOST_TEST(pgfx_destroy_buffer(device, buffer) == PGFX_OK);
    newer.added = 1;
    BOOST_TEST(pgfx_create_buffer_sized(device, &newer.known, newer.size, &buffer) == PGFX_ERROR_UNSUPPORTED);
    BOOST_TEST(pgfx_close_device(device) == PGFX_OK);
}

BOOST_AUTO_TEST_SUITE_END()
