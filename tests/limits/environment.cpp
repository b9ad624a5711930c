// The backend that POLYGFX_BACKEND names, in the processes that real programs have. Drivers read their environment
// once, so each case is a child process.
#include "comma_locale.hpp"
#include "painter.hpp"
#include "rig.hpp"
#include "scratch_folder.hpp"

#include <boost/test/unit_test.hpp>

#include <fcntl.h>
#include <unistd.h>

namespace pgfx::test {

BOOST_AUTO_TEST_SUITE(environment)

// The superuser can write to any folder, so the cache that can't be written lies under a file.
BOOST_FIXTURE_TEST_CASE(no_display_no_home_and_no_cache_are_passed_over_in_silence, ScratchFolder) {
    const std::string unwritable = write("file", "") + "/folder";
    for (const char* home : {static_cast<const char*>(nullptr), unwritable.c_str()}) {
        const std::string output = write("output", "");
        BOOST_CHECK_EQUAL(in_child([&] {
                              for (const char* name :
                                   {"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XDG_CACHE_HOME", "HOME"}) {
                                  unsetenv(name);
                              }
                              if (home != nullptr) {
                                  setenv("HOME", home, 1);
                                  setenv("XDG_CACHE_HOME", home, 1);
                              }
                              const int file = ::open(output.c_str(), O_WRONLY);
                              dup2(file, STDOUT_FILENO);
                              dup2(file, STDERR_FILENO);
                              return paint(Device::open({}));
                          }),
                          "right");
        std::ifstream said(output);
        for (std::string line; std::getline(said, line);) {
            // Mesa prints this itself, and only a change to the program's environment would stop it.
            const bool is_mesas = line.starts_with("Failed to create " + unwritable + " for shader cache");
            BOOST_CHECK_MESSAGE(is_mesas, "it printed: " << line);
        }
    }
}

BOOST_FIXTURE_TEST_CASE(a_decimal_comma_changes_no_shader_and_no_option, ScratchFolder) {
    BOOST_CHECK_EQUAL(in_child([&] {
                          setenv("XDG_CACHE_HOME", path("cache").c_str(), 1);
                          const CommaLocale locale;
                          const uint32_t size =
                              Device::open({.backend = "mock:texture_size=4096"}).limits().texture_size;
                          return CommaLocale::decimal_point() + std::to_string(size) + paint(Device::open({}));
                      }),
                      ",4096right");
}

BOOST_FIXTURE_TEST_CASE(its_compiler_and_the_software_backends_load_in_either_order, ScratchFolder) {
    using Order = std::pair<const char*, const char*>;
    for (const auto& order : {Order("software:cache=off", nullptr), Order(nullptr, "software:cache=off")}) {
        BOOST_CHECK_EQUAL(in_child([&] {
                              setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
                              const Device first = Device::open({.backend = order.first});
                              std::string outcomes = paint(first);
                              outcomes += paint(Device::open({.backend = order.second}));
                              return outcomes + paint(Device::open({.backend = order.first}));
                          }),
                          "rightrightright");
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
