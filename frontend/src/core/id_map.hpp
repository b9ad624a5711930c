// A hash table from handles to indices that is cleared in constant time and keeps its memory.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace pgfx::frontend {

class IdMap {
public:
    static constexpr uint32_t absent = UINT32_MAX;

    uint32_t find(uint64_t id) const {
        if (count_ == 0) {
            return absent;
        }
        const Cell& cell = cells_[position(id)];
        return cell.epoch == epoch_ ? cell.value : absent;
    }

    // The id must be absent.
    void insert(uint64_t id, uint32_t value) {
        reserve_more(1);
        cells_[position(id)] = {id, value, epoch_};
        ++count_;
    }

    void reserve_more(size_t count) {
        if (2 * (count_ + count) <= cells_.size()) {
            return;
        }
        const size_t size = std::max(std::bit_ceil(2 * (count_ + count)), size_t{16});
        for (const Cell& cell : std::exchange(cells_, std::vector<Cell>(size))) {
            if (cell.epoch == epoch_) {
                cells_[position(cell.id)] = cell;
            }
        }
    }

    void clear() {
        count_ = 0;
        if (++epoch_ == 0) {
            std::fill(cells_.begin(), cells_.end(), Cell{});
            epoch_ = 1;
        }
    }

private:
    struct Cell {
        uint64_t id = 0;
        uint32_t value = 0;
        uint32_t epoch = 0; // A cell of any other epoch is empty.
    };

    // Fibonacci hashing and linear probing. The table is at most half full.
    size_t position(uint64_t id) const {
        const size_t mask = cells_.size() - 1;
        size_t index = id * 0x9E3779B97F4A7C15U >> std::countl_zero(mask);
        while (cells_[index].epoch == epoch_ && cells_[index].id != id) {
            index = (index + 1) & mask;
        }
        return index;
    }

    std::vector<Cell> cells_;
    size_t count_ = 0;
    uint32_t epoch_ = 1;
};

} // namespace pgfx::frontend
