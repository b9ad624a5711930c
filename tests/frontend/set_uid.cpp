// A set-uid process ignores the variables that name files.
//
// The kernel marks a program as set-uid (AT_SECURE) whenever it starts with real and effective users that differ. So a
// child gives up its real user before it runs open_once.c, and no file ever has the set-uid bit.
#include "rig.hpp"

#include <scratch_folder.hpp>

#include <boost/test/unit_test.hpp>

#include <fcntl.h>
#include <unistd.h>

namespace pgfx::test {
namespace {

bool change_real_user() {
    constexpr uid_t nobody = 65534;
    return geteuid() != nobody && setreuid(nobody, geteuid()) == 0;
}

boost::test_tools::assertion_result can_change_real_user(boost::unit_test::test_unit_id /*test*/) {
    boost::test_tools::assertion_result result(in_child([] { return change_real_user() ? "yes" : "no"; }) == "yes");
    result.message() << "only root can start a program as another real user";
    return result;
}

struct Launcher : ScratchFolder {
    // What open_once.c prints with this as its only variable.
    std::string run(bool set_uid, const std::string& variable, const char* backend, const char* frames = "1") const {
        const std::string output = write("output", "");
        const std::string failure = in_child([&] {
            const char* const environment[] = {variable.c_str(), nullptr};
            if (dup2(open(output.c_str(), O_WRONLY), STDOUT_FILENO) >= 0 && (!set_uid || change_real_user())) {
                execle(OPEN_ONCE, OPEN_ONCE, backend, frames, nullptr, environment);
            }
            return "the program did not start";
        });
        std::string line;
        std::getline(std::ifstream(output), line);
        return failure + line;
    }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(set_uid, Launcher, *boost::unit_test::precondition(can_change_real_user))

// The open is refused once the string is chosen, so `auto` loads no driver.
BOOST_AUTO_TEST_CASE(the_backend_variable_is_ignored) {
    BOOST_CHECK_EQUAL(run(false, "POLYGFX_BACKEND=mock", "", "99"), "open_failed mock bad_value");
    BOOST_CHECK_EQUAL(run(true, "POLYGFX_BACKEND=mock", "", "99"), "open_failed auto bad_value");
}

BOOST_AUTO_TEST_CASE(the_backend_path_is_ignored) {
    const char* variable = "POLYGFX_BACKEND_PATH=" POLYGFX_TEST_BACKENDS;
    BOOST_CHECK_EQUAL(run(false, variable, "mock-minimal"), "device_opened mock-minimal");
    BOOST_CHECK_EQUAL(run(true, variable, "mock-minimal"), "open_failed mock-minimal unknown_backend");
}

BOOST_AUTO_TEST_CASE(the_layers_are_ignored) {
    BOOST_CHECK_EQUAL(run(false, "POLYGFX_LAYERS=nonesuch", "mock"), "open_failed mock unknown_layer");
    BOOST_CHECK_EQUAL(run(true, "POLYGFX_LAYERS=nonesuch", "mock"), "device_opened mock");
}

BOOST_AUTO_TEST_CASE(no_capture_is_written) {
    const std::string file = path("capture.pgfx");
    BOOST_CHECK_EQUAL(run(true, "POLYGFX_CAPTURE=" + file, "mock"), "device_opened mock");
    BOOST_CHECK(!std::filesystem::exists(file));
    run(false, "POLYGFX_CAPTURE=" + file, "mock");
    BOOST_CHECK(std::filesystem::exists(file));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
