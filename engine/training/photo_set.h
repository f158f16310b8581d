#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace weedscope::training {

/// Square RGB photos, in memory.
struct PhotoSet {
    int side = 0;
    std::vector<std::uint8_t> pixels;
    std::vector<int> labels;

    [[nodiscard]] std::size_t photoBytes() const { return 3UL * side * side; }
    [[nodiscard]] std::span<const std::uint8_t> photo(std::size_t index) const
    {
        return std::span(pixels).subspan(index * photoBytes(), photoBytes());
    }
};

} // namespace weedscope::training
