// Stands in for libFuzzer in an ordinary build: runs a target once on each file named, and on those in each folder.
#include "fuzz.hpp"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

namespace {

void run(const std::filesystem::path& path) {
    std::printf("%s\n", path.c_str());
    std::fflush(stdout);
    std::ifstream file(path, std::ios::binary);
    pgfx::fuzz::expect(file.is_open(), "the input can be read");
    const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
}

} // namespace

[[gnu::weak]] int LLVMFuzzerInitialize(int* /*argument_count*/, char*** /*arguments*/) {
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t* /*data*/, size_t size, size_t /*capacity*/) {
    return size;
}

int main(int argument_count, char** arguments) {
    LLVMFuzzerInitialize(&argument_count, &arguments);
    for (const std::string_view argument : std::vector<std::string_view>(arguments + 1, arguments + argument_count)) {
        if (std::filesystem::is_directory(argument)) {
            for (const std::filesystem::path& path : std::filesystem::directory_iterator(argument)) {
                run(path);
            }
        } else if (!argument.starts_with('-')) {
            run(argument);
        }
    }
}
