#include "harness.hpp"

#include "support/devices.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

namespace pgfx::tools::test {

namespace fs = std::filesystem;

JsonNode Outcome::json() const {
    BOOST_REQUIRE_MESSAGE(status == 0, "status " << status << ": " << errors);
    return JsonNode::parse(output);
}

Words polygfx_words(const Words& arguments) {
    const auto command = std::ranges::find_if(arguments, [](const auto& word) { return word.find('=') == word.npos; });
    Words words = {"env", "-u", "POLYGFX_LOG", "-u", "POLYGFX_BACKEND", "-u", "POLYGFX_BACKEND_PATH"};
    words.insert(words.end(), arguments.begin(), command);
    words.emplace_back(POLYGFX_COMMAND);
    words.insert(words.end(), command, arguments.end());
    return words;
}

Process::Process(Words words, const std::string& input) {
    static int count = 0;
    output_ = "stdout-" + std::to_string(++count);
    errors_ = "stderr-" + std::to_string(count);
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors_.c_str(), O_WRONLY | O_CREAT, 0600);
    const int error = posix_spawnp(&id_, pointers[0], &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    BOOST_REQUIRE_MESSAGE(error == 0, words[0] << " can't be run");
}

Process::~Process() {
    if (id_ != 0) {
        kill(id_, SIGTERM);
        waitpid(id_, nullptr, 0);
    }
}

std::string Process::output_so_far() const {
    return read_text(output_);
}

Outcome Process::finish() {
    int status = 0;
    BOOST_REQUIRE(waitpid(std::exchange(id_, 0), &status, 0) > 0);
    Outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text(output_),
                       read_text(errors_)};
    fs::remove(output_);
    fs::remove(errors_);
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
        open_device(backend);
    } catch (const Error& error) {
        result = error.code() != PGFX_ERROR_UNAVAILABLE;
        result.message() << error.what();
    }
    return result;
}

} // namespace pgfx::tools::test
