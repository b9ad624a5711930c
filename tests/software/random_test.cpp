// Seeded random shaders and draw states, on a backend (by default software) and on lavapipe.
//
//     test-random [-- FIRST_SEED [COUNT [BACKEND]]]
#include "random_support.hpp"

#include <boost/test/unit_test.hpp>
#include <polygfx/glsl.hpp>

namespace pgfx::test {
namespace {

constexpr uint32_t default_seed_count = 320;

uint32_t argument(int index, uint32_t fallback) {
    const auto& suite = boost::unit_test::framework::master_test_suite();
    return index < suite.argc ? std::stoul(suite.argv[index]) : fallback;
}

/// The backend string that opens lavapipe; empty if there is none.
std::string find_lavapipe() {
    std::string found;
    list_backends([&](const pgfx_backend_info& backend) {
        for (const pgfx_adapter_info& adapter : std::span(backend.adapters, backend.adapter_count)) {
            if (std::string_view(backend.name) == "vulkan" && std::string_view(adapter.name).starts_with("llvmpipe")) {
                found = adapter.options[0] == 0 ? "vulkan" : std::string("vulkan:") + adapter.options;
            }
        }
    });
    return found;
}

boost::test_tools::assertion_result has_lavapipe(boost::unit_test::test_unit_id /*unit*/) {
    boost::test_tools::assertion_result result(!find_lavapipe().empty());
    result.message() << "the reference is lavapipe (mesa-vulkan-drivers), through the vulkan backend";
    return result;
}

void check_seeds(std::vector<std::string> (*compare)(const Devices&, uint32_t)) {
    const auto& suite = boost::unit_test::framework::master_test_suite();
    const Devices devices{Device::open({.backend = suite.argc > 3 ? suite.argv[3] : "software"}),
                          Device::open({.backend = find_lavapipe().c_str()})};
    const uint32_t first = argument(1, 0);
    const uint32_t end = first + argument(2, default_seed_count);
    for (uint32_t batch = first / batch_size; batch * batch_size < end; ++batch) {
        BOOST_TEST_CHECKPOINT("the batch from seed " << batch * batch_size);
        const std::vector<std::string> differences = compare(devices, batch);
        BOOST_CHECK_MESSAGE(differences.empty(),
                            differences.size() << " in this batch; " << (differences.empty() ? "" : differences[0]));
    }
}

} // namespace

std::vector<uint32_t> compile(pgfx_stages stage, const std::string& source, uint32_t minor_version) {
    const std::string text = "#version 450\n" + source;
    return glsl::compile({.source = text.c_str(), .stage = stage, .spirv_version = PGFX_MAKE_VERSION(1, minor_version)})
        .code;
}

BOOST_AUTO_TEST_CASE(random_shaders_agree_with_lavapipe, *boost::unit_test::precondition(has_lavapipe)) {
    check_seeds(compare_shaders);
}

BOOST_AUTO_TEST_CASE(random_draws_agree_with_lavapipe, *boost::unit_test::precondition(has_lavapipe)) {
    check_seeds(compare_draws);
}

} // namespace pgfx::test
