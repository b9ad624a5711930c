// The table of features in docs/backends.md, from what the backends report.
#include <polygfx/polygfx.hpp>

#include <boost/test/unit_test.hpp>

#include <fstream>
#include <sstream>

namespace {

struct Column {
    const char* heading;
    const char* backend;
    const char* driver; // A part of the adapter's name or its driver's, for which the page speaks.
};

constexpr Column columns[] = {
    {"`software`", "software", ""},
    {"`vulkan`", "vulkan:adapter=llvmpipe", "Mesa 22.3"},
    {"`opengl` 4.5", "opengl:adapter=llvmpipe:version=4.5", "Mesa 22.3"},
    {"`opengl` 3.3", "opengl:adapter=llvmpipe:version=3.3", "Mesa 22.3"},
    {"`virgl`", "virgl:transport=local", "LLVMPIPE (LLVM 15"},
};

#define FEATURE_ROW(upper, name) {PGFX_FEATURE_##upper, name},
constexpr std::pair<pgfx_features, const char*> rows[] = {PGFX_FEATURES(FEATURE_ROW)};
#undef FEATURE_ROW

pgfx_adapter_info adapter_of(const Column& column) {
    return pgfx::Device::open({.backend = column.backend, .log_level = PGFX_LOG_OFF}).info().adapter;
}

boost::test_tools::assertion_result has_those_drivers(boost::unit_test::test_unit_id) {
    boost::test_tools::assertion_result result = true;
    for (const Column& column : columns) {
        try {
            const pgfx_adapter_info adapter = adapter_of(column);
            if ((std::string(adapter.name) + adapter.driver).find(column.driver) == std::string::npos) {
                result = false;
                result.message() << column.backend << " is not on Debian 12's CPU driver. ";
            }
        } catch (const pgfx::Error& error) {
            result = false;
            result.message() << error.what() << ' ';
        }
    }
    return result;
}

std::string table() {
    std::string text = "| Feature |";
    std::string rule = "|---|";
    std::vector<pgfx_features> features;
    for (const Column& column : columns) {
        text += std::string(" ") + column.heading + " |";
        rule += "---|";
        features.push_back(adapter_of(column).features);
    }
    text += "\n" + rule + "\n";
    for (const auto& [feature, name] : rows) {
        text += std::string("| `") + name + "` |";
        for (const pgfx_features reported : features) {
            text += (reported & feature) != 0 ? " yes |" : " |";
        }
        text += "\n";
    }
    return text + "\n";
}

} // namespace

BOOST_AUTO_TEST_CASE(the_feature_table_is_current, *boost::unit_test::precondition(has_those_drivers)) {
    std::ostringstream file;
    file << std::ifstream(POLYGFX_BACKENDS_PAGE).rdbuf();
    const std::string page = file.str();
    const size_t first = page.find("| Feature |");
    const size_t end = page.find("<!-- End of what is generated. -->");
    BOOST_REQUIRE(first < end && end != std::string::npos);
    const std::string current = std::string(page).replace(first, end - first, table());
    if (std::getenv("POLYGFX_UPDATE_DOCS") != nullptr) {
        std::ofstream(POLYGFX_BACKENDS_PAGE) << current;
    } else {
        BOOST_CHECK_MESSAGE(page == current, "docs/backends.md is stale; run this with POLYGFX_UPDATE_DOCS=1");
    }
}

BOOST_AUTO_TEST_CASE(the_table_has_a_row_for_every_feature) {
    pgfx_features listed = 0;
    for (const auto& [feature, name] : rows) {
        listed |= feature;
    }
    BOOST_CHECK_EQUAL(listed, PGFX_FEATURE_ALL);
}
