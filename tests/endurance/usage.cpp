#include "usage.hpp"

#include <malloc.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>

namespace endurance {
namespace {

int64_t count_entries(const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

void add_mappings(Usage& usage) {
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line); ++usage[mappings]) {
        uint64_t begin = 0;
        uint64_t end = 0;
        char rights[5] = {};
        uint64_t inode = 0;
        std::sscanf(line.c_str(), "%" SCNx64 "-%" SCNx64 " %4s %*x %*s %" SCNu64, &begin, &end, rights, &inode);
        const auto kib = static_cast<int64_t>((end - begin) / 1024);
        usage[mapped_kib] += kib;
        usage[code_kib] += rights[2] == 'x' && inode == 0 ? kib : 0;
    }
}

} // namespace

Usage measure_usage() {
    malloc_trim(0); // Freed memory that the allocator keeps is nobody's leak.
    const struct mallinfo2 heap = mallinfo2();
    int64_t all_pages = 0;
    int64_t resident_pages = 0;
    std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
    Usage usage{};
    usage[heap_kib] = static_cast<int64_t>((heap.uordblks + heap.hblkhd) / 1024);
    usage[resident_kib] = resident_pages * sysconf(_SC_PAGESIZE) / 1024;
    add_mappings(usage);
    usage[files] = count_entries("/proc/self/fd");
    usage[threads] = count_entries("/proc/self/task");
    return usage;
}

} // namespace endurance
