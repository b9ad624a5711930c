// The table that the SDK makes of a class.
#include <polygfx/sdk.hpp>

#include <boost/test/unit_test.hpp>

#include <functional>
#include <vector>

namespace {

using namespace pgfx;

std::string reported;
std::string logged;

const pgfx_host host{sizeof host, PGFX_ABI_VERSION,
                     [](void*, const pgfx_log_event* event) { logged = event->fields[0].value; },
                     [](const char* reason, const char*) { reported = reason; }};

struct Partial {
    static constexpr pgfx_option_info options[] = {{"size", "A number."}};

    explicit Partial(const pgfx_open_desc& desc) { static_cast<void>(sdk::Options(desc).integer("size", 1, 9)); }
    [[nodiscard]] pgfx_adapter_info adapter() const { return {.name = "partial", .driver = "none"}; }
    void create_buffer(pgfx_buffer, const pgfx_buffer_desc& desc) { last_buffer = desc; }
    void destroy_buffer(pgfx_buffer) { action(); }
    void begin_frame(uint64_t) { action(); }
    bool wait_frame(uint64_t frame, uint64_t) { return frame == 1; }

    pgfx_buffer_desc last_buffer{};
    std::function<void()> action;
};

PGFX_DEFINE_BACKEND_ENTRY(partial_entry, Partial, "partial", "Has a few methods.");

struct Opened {
    Opened() {
        const pgfx_open_desc desc{};
        BOOST_REQUIRE(table.open_device(&desc, sizeof desc, &device, &adapter, sizeof adapter.name) == PGFX_OK);
    }
    ~Opened() { table.close_device(device); }
    [[nodiscard]] Partial& backend() const { return *reinterpret_cast<Partial*>(device); }

    const pgfx_backend& table = *partial_entry(&host);
    pgfx_backend_device* device = nullptr;
    pgfx_adapter_info adapter{.driver = "untouched"};
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(backend_table, Opened)

BOOST_AUTO_TEST_CASE(has_the_methods_of_the_class_and_no_others) {
    BOOST_CHECK(table.size == sizeof table && table.name == std::string("partial") && table.option_count == 1);
    BOOST_CHECK(table.create_buffer != nullptr && table.destroy_buffer != nullptr);
    BOOST_CHECK(table.create_texture == nullptr && table.generate_mipmaps == nullptr);
}

BOOST_AUTO_TEST_CASE(writes_an_output_only_up_to_its_size) {
    BOOST_CHECK_EQUAL(adapter.name, "partial");
    BOOST_CHECK_EQUAL(adapter.driver, "untouched");
}

BOOST_AUTO_TEST_CASE(reads_a_short_descriptor_with_zeros) {
    const pgfx_buffer_desc desc{.size = 5, .usage = PGFX_BUFFER_INDEX};
    table.create_buffer(device, {1}, &desc, sizeof desc.size);
    BOOST_CHECK(backend().last_buffer.size == 5 && backend().last_buffer.usage == 0);
}

BOOST_AUTO_TEST_CASE(turns_each_kind_of_exception_into_a_result) {
    const auto outcome = [&](const auto& exception) {
        backend().action = [&] { throw exception; }; // NOLINT(bugprone-throw-keyword-missing)
        const pgfx_result result = table.begin_frame(device, 1);
        return std::pair(result, reported);
    };
    using Outcome = std::pair<pgfx_result, std::string>;
    BOOST_CHECK(outcome(sdk::Error(PGFX_ERROR_UNSUPPORTED, "mine", "No.")) == Outcome(PGFX_ERROR_UNSUPPORTED, "mine"));
    BOOST_CHECK(outcome(std::bad_alloc()) == Outcome(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory"));
    BOOST_CHECK(outcome(std::logic_error("No.")) == Outcome(PGFX_ERROR_DEVICE_LOST, "backend_exception"));
    BOOST_CHECK(outcome(42) == Outcome(PGFX_ERROR_DEVICE_LOST, "backend_exception"));
}

BOOST_AUTO_TEST_CASE(logs_an_exception_that_has_no_result_to_become) {
    backend().action = [] { throw sdk::Error(PGFX_ERROR_DEVICE_LOST, "while_destroying", "No."); };
    table.destroy_buffer(device, {1});
    BOOST_CHECK_EQUAL(logged, "while_destroying");
}

BOOST_AUTO_TEST_CASE(gives_not_ready_for_a_wait_that_ran_out) {
    BOOST_CHECK(table.wait_frame(device, 1, 0) == PGFX_OK);
    BOOST_CHECK(table.wait_frame(device, 2, 0) == PGFX_NOT_READY);
}

BOOST_AUTO_TEST_CASE(refuses_a_bad_number_in_an_option) {
    for (const char* value : {"", "0", "10", "-1", "1.5", "2x", " 2", "99999999999999999999999"}) {
        const pgfx_field option{"size", value};
        const pgfx_open_desc desc{.options = &option, .option_count = 1};
        pgfx_backend_device* other = nullptr;
        const pgfx_result result = table.open_device(&desc, sizeof desc, &other, &adapter, sizeof adapter);
        BOOST_CHECK_MESSAGE(result == PGFX_ERROR_INVALID_ARGUMENT && reported == "bad_option" && !other, value);
    }
}

BOOST_AUTO_TEST_CASE(does_not_keep_a_host_of_another_major_version) {
    const pgfx_host stranger{.size = 8, .abi_version = PGFX_MAKE_VERSION(2U, 0U)};
    BOOST_CHECK(partial_entry(&stranger) == &table);
    sdk::Log().info("event", {{"to", "the first host"}});
    BOOST_CHECK_EQUAL(logged, "the first host");
}

BOOST_AUTO_TEST_SUITE_END()
