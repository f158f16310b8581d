#pragma once

#include <array>
#include <string>
#include <string_view>

namespace weedscope {

/// How a network from elsewhere wants its pixels: (pixel - mean) / deviation, with pixels from 0 to 255.
struct Normalisation {
    /// In the order of the network's channels. A grey network takes the first.
    std::array<float, 3> mean = {0, 0, 0};
    std::array<float, 3> deviation = {1, 1, 1};
    bool blueFirst = false;

    /// A name from `namedNormalisations`, or "MEAN/DEVIATION" with one number or three in each, after "bgr:" if blue
    /// comes first. Throws Error.
    static Normalisation parse(std::string_view text);
    /// Such as "pixel/255".
    [[nodiscard]] std::string formula() const;
    bool operator==(const Normalisation&) const = default;
};

struct NamedNormalisation {
    const char* name;
    Normalisation value;
};

inline constexpr Normalisation rawPixels;
inline constexpr Normalisation unitPixels = {{0, 0, 0}, {255, 255, 255}};
inline constexpr std::array<NamedNormalisation, 5> namedNormalisations = {{
    {"imagenet", {{123.675F, 116.28F, 103.53F}, {58.395F, 57.12F, 57.375F}}},
    {"unit", unitPixels},
    {"signed", {{127.5F, 127.5F, 127.5F}, {127.5F, 127.5F, 127.5F}}},
    {"raw", rawPixels},
    {"caffe", {{103.939F, 116.779F, 123.68F}, {1, 1, 1}, true}},
}};

/// What --normalise takes, for help and messages.
inline constexpr const char* normalisationChoices =
    "imagenet, unit (0 to 1), signed (-1 to 1), raw (0 to 255), caffe, or MEAN/DEVIATION such as 124,116,104/58,57,57";

} // namespace weedscope
