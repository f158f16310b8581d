#include "engine/finder/finder_settings.h"

#include "engine/core/error.h"
#include "engine/core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace weedscope {
namespace {

struct Number {
    std::string_view name;
    int FinderSettings::* member;
    Interval limits;
    bool odd = false;
};

constexpr std::array numbers = {
    Number{"soil", &FinderSettings::aboveSoil, FinderSettings::soilLimits},
    Number{"hue", &FinderSettings::leastHue, FinderSettings::hueLimits},
    Number{"detail", &FinderSettings::detail, FinderSettings::detailLimits},
    Number{"median", &FinderSettings::median, FinderSettings::medianLimits, true},
    Number{"closing", &FinderSettings::closing, FinderSettings::closingLimits, true},
    Number{"smallest", &FinderSettings::smallest, FinderSettings::smallestLimits},
    Number{"elongation", &FinderSettings::elongation, FinderSettings::elongationLimits},
    Number{"stack", &FinderSettings::stack, FinderSettings::stackLimits},
    Number{"boxes", &FinderSettings::mostBoxes, FinderSettings::boxLimits},
};

FinderSettings presetNamed(std::string_view name)
{
    if (name == "plants")
        return {};
    if (name != "signs")
        throw Error(fmt::format("the finder has no preset '{}'; there are {}", name, fmt::join(finderPresets(), ", ")));
    // Signs turn purple in shade, and a red wide enough for all of them joins them to bark and bricks. So each of three
    // reds is strict in one way: in saturation, in brightness, or in keeping clear of orange.
    return {.preset = "signs",
            .ranges = {{{260, 20}, {25, 100}, {4, 100}},
                       {{260, 20}, {8, 100}, {20, 100}},
                       {{260, 0}, {15, 100}, {4, 100}},
                       {{195, 250}, {35, 100}, {4, 100}}},
            .detail = 2048,
            .closing = 5,
            .smallest = 16,
            .elongation = 160,
            .stack = 2};
}

std::vector<std::string_view> split(std::string_view text, char mark)
{
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(mark, start), text.size());
        parts.push_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

int numberIn(std::string_view text, Interval limits, std::string_view name, bool odd = false)
{
    int value = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (fault != std::errc() || end != text.data() + text.size() || value < limits.least || value > limits.most ||
        (odd && value % 2 == 0))
        throw Error(fmt::format("the finder's {} is '{}', and must be {} number from {} to {}", name, text,
                                odd ? "an odd" : "a whole", limits.least, limits.most));
    return value;
}

HsvRange rangeIn(std::string_view text)
{
    const std::vector<std::string_view> parts = split(text, ':');
    const auto interval = [&](std::size_t place, int most, const char* name) {
        const std::vector<std::string_view> ends = parts.size() == 3 ? split(parts[place], '-') : parts;
        if (parts.size() != 3 || ends.size() != 2)
            throw Error(
                fmt::format("the finder's hsv is '{}'; write hue, saturation and value as 70-170:20-100:10-100", text));
        const int least = numberIn(ends[0], {0, most}, name);
        return Interval{least, numberIn(ends[1], {place == 0 ? 0 : least, most}, name)};
    };
    return {interval(0, 360, "hue"), interval(1, 100, "saturation"), interval(2, 100, "value")};
}

std::string colourText(const FinderSettings& settings)
{
    std::string text = settings.ranges.empty() ? fmt::format(",green={}", settings.excessGreen) : "";
    for (const auto& [hue, saturation, value] : settings.ranges)
        text += fmt::format(",hsv={}-{}:{}-{}:{}-{}", hue.least, hue.most, saturation.least, saturation.most,
                            value.least, value.most);
    return text;
}

std::string textBeyond(const FinderSettings& settings, const FinderSettings* preset)
{
    std::string text = settings.preset;
    if (preset == nullptr || colourText(settings) != colourText(*preset))
        text += colourText(settings);
    for (const Number& number : numbers)
        if (preset == nullptr || settings.*number.member != preset->*number.member)
            text += fmt::format(",{}={}", number.name, settings.*number.member);
    return text;
}

} // namespace

std::vector<std::string> finderPresets()
{
    return {"plants", "signs"};
}

FinderSettings parseFinder(std::string_view text)
{
    const std::string folded = caseFolded(text);
    std::vector<std::string_view> parts = split(folded, ',');
    FinderSettings settings = presetNamed(parts[0]);
    parts.erase(parts.begin());
    std::vector<HsvRange> ranges;
    bool green = false;
    for (const std::string_view part : parts) {
        const std::vector<std::string_view> sides = split(part, '=');
        const std::string_view name = sides.size() == 2 ? sides[0] : "";
        if (const auto* number = std::ranges::find(numbers, name, &Number::name); number != numbers.end()) {
            settings.*number->member = numberIn(sides[1], number->limits, name, number->odd);
        } else if (name == "green") {
            settings.excessGreen = numberIn(sides[1], FinderSettings::greenLimits, name);
            green = true;
        } else if (name == "hsv") {
            ranges.push_back(rangeIn(sides[1]));
        } else {
            throw Error(fmt::format(
                "the finder has no setting '{}'; write NAME=VALUE with green, soil, hue, hsv, detail, median, "
                "closing, smallest, elongation, stack or boxes",
                part));
        }
    }
    if (std::ssize(ranges) > (green ? 0 : FinderSettings::mostRanges))
        throw Error(fmt::format("the finder takes either green or up to {} of hsv", FinderSettings::mostRanges));
    if (green || !ranges.empty())
        settings.ranges = ranges;
    return settings;
}

std::string finderText(const FinderSettings& settings)
{
    return textBeyond(settings, nullptr);
}

std::string shortFinderText(const FinderSettings& settings)
{
    const FinderSettings preset = presetNamed(settings.preset);
    return textBeyond(settings, &preset);
}

} // namespace weedscope
