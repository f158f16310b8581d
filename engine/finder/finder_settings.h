#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weedscope {

struct Interval {
    int least = 0;
    int most = 0;

    bool operator==(const Interval&) const = default;
};

/// Hue is in degrees, and passes through red where its least is above its most. The others are percentages.
struct HsvRange {
    Interval hue = {0, 360};
    Interval saturation = {0, 100};
    Interval value = {0, 100};

    bool operator==(const HsvRange&) const = default;
};

/// What the finder takes for a candidate. Lengths are pixels of the mask. The defaults are the preset `plants`.
struct FinderSettings {
    static constexpr int mostRanges = 4;
    static constexpr Interval greenLimits = {1, 255};
    static constexpr Interval soilLimits = {0, 9};
    static constexpr Interval hueLimits = {0, 180};
    static constexpr Interval detailLimits = {160, 4096};
    static constexpr Interval medianLimits = {1, 7};
    static constexpr Interval closingLimits = {1, 63};
    static constexpr Interval smallestLimits = {1, 1000};
    static constexpr Interval elongationLimits = {0, 2000};
    static constexpr Interval stackLimits = {1, 4};
    static constexpr Interval boxLimits = {1, 1024};

    /// The preset that these began as, which also names what is found.
    std::string preset = "plants";
    /// Each is searched by itself. With none, excess green is thresholded instead.
    std::vector<HsvRange> ranges = {};
    /// The least 2G - R - B, each from 0 to 255.
    int excessGreen = 15;
    /// It must also lie this many standard deviations above that of the picture's soil; 0 to pay the soil no heed.
    int aboveSoil = 3;
    /// With excess green, the least hue in degrees: yellow soil and straw, below 60, have excess green too.
    int leastHue = 75;
    /// The mask takes every Nth pixel, so that its longer side is at most this.
    int detail = 1024;
    /// The sides of the two filters, which are odd; 1 for none.
    int median = 3;
    int closing = 7;
    /// A box whose longer side is shorter is dropped.
    int smallest = 10;
    /// A box is dropped if its longer side is over this percentage of its shorter; 0 for any shape.
    int elongation = 0;
    /// A box about N times as tall as wide is cut into N, up to this many: signs on one post touch.
    int stack = 1;
    /// Past this many in a picture, the smallest are dropped.
    int mostBoxes = 128;

    bool operator==(const FinderSettings&) const = default;
};

/// "plants" and "signs".
std::vector<std::string> finderPresets();

/// A preset and then any changes to it, as "plants,green=15,closing=9". Throws Error.
FinderSettings parseFinder(std::string_view text);
/// Names every setting, so that a stored run means the same after a preset has changed.
std::string finderText(const FinderSettings& settings);
/// The preset, and only what differs from it.
std::string shortFinderText(const FinderSettings& settings);

} // namespace weedscope
