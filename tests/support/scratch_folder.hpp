// A fixture: an empty folder that is removed with all that it holds.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

class ScratchFolder {
public:
    ScratchFolder() : root_(std::filesystem::canonical(std::filesystem::temp_directory_path()) / "polygfx-XXXXXX") {
        if (mkdtemp(root_.data()) == nullptr) {
            throw std::runtime_error("can't make " + root_);
        }
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() { std::filesystem::remove_all(root_); }

    std::string path(const std::string& name) const { return root_ + "/" + name; }

    // Makes the folders on the way, and gives the file's path.
    std::string write(const std::string& name, const std::string& bytes) const {
        std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
        std::ofstream(path(name), std::ios::binary) << bytes;
        return path(name);
    }

private:
    std::string root_;
};
