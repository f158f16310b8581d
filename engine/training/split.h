#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace weedscope::training {

/// What stays together, on one side of the split.
enum class Grouping : std::uint8_t { Moments, Hours, Random };

/// Photos that follow each other within this time are of one moment.
inline constexpr std::int64_t momentSeconds = 30;

struct Origin {
    int label = 0;
    /// The same for copies of a file, and for its tiles.
    std::string hash;
    /// In seconds.
    std::optional<std::int64_t> taken;
};

/// Positions among the photos.
struct Split {
    std::vector<std::size_t> training;
    std::vector<std::size_t> validation;
    /// The classes that had no group to spare, so that their latest photos were set aside.
    std::vector<int> cutClasses;
};

/// The time in a name such as IMG_20170101_120000.jpg or 2017-01-01 12.00.00.png.
std::optional<std::int64_t> timeInName(const std::string& name);

/// Sets aside about a share of every class, in whole groups. Each class needs two photos, and keeps some on each side.
Split splitForValidation(std::span<const Origin> photos, Grouping grouping, double share, std::uint32_t seed);

} // namespace weedscope::training
