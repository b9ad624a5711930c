#include "harness.hpp"

#include "support/devices.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace pgfx::tools::test {

namespace fs = std::filesystem;

JsonNode Outcome::json() const {
    BOOST_REQUIRE_MESSAGE(status == 0, "status " << status << ": " << errors);
    return JsonNode::parse(output);
}

Outcome polygfx(const Words& arguments) {
    const auto command = std::ranges::find_if(arguments, [](const auto& word) { return word.find('=') == word.npos; });
    Words words = {"env", "-u", "POLYGFX_LOG", "-u", "POLYGFX_BACKEND", "-u", "POLYGFX_BACKEND_PATH"};
    words.insert(words.end(), arguments.begin(), command);
    words.emplace_back(POLYGFX_COMMAND);
    words.insert(words.end(), command, arguments.end());
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    const int error = posix_spawnp(&child, "env", &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    BOOST_REQUIRE(error == 0 && waitpid(child, &status, 0) == child);

    Outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text("stdout"),
                       read_text("stderr")};
    fs::remove("stdout");
    fs::remove("stderr");
    return outcome;
}

void check_refusal(const Outcome& outcome, int status, const Words& phrases) {
    BOOST_TEST_CONTEXT("standard error: " << outcome.errors) {
        BOOST_CHECK_EQUAL(outcome.status, status);
        BOOST_CHECK_EQUAL(std::ranges::count(outcome.errors, '\n'), 1);
        for (const std::string& phrase : phrases) {
            BOOST_CHECK_MESSAGE(outcome.errors.find(phrase) != std::string::npos, "it should say: " << phrase);
        }
    }
}

void write_text(const std::string& path, std::string_view contents) {
    fs::create_directories(fs::absolute(path).parent_path());
    write_file(path, {reinterpret_cast<const uint8_t*>(contents.data()), contents.size()});
}

std::string read_text(const std::string& path) {
    return std::string(as_text(read_file(path)));
}

Scratch::Scratch() : previous_(fs::current_path()), folder_(fs::temp_directory_path() / "polygfx-test-XXXXXX") {
    BOOST_REQUIRE(mkdtemp(folder_.data()) != nullptr);
    fs::current_path(folder_);
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::current_path(previous_, ignored);
    fs::remove_all(folder_, ignored);
}

boost::test_tools::assertion_result Available::operator()(boost::unit_test::test_unit_id) const {
    boost::test_tools::assertion_result result = true;
    try {
        open_device(backend, 0);
    } catch (const Error& error) {
        result = error.code() != PGFX_ERROR_UNAVAILABLE;
        result.message() << error.what();
    }
    return result;
}

} // namespace pgfx::tools::test
