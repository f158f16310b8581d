#include "engine/model/normalisation.h"

#include "engine/core/error.h"
#include "engine/core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <vector>

namespace weedscope {
namespace {

using Triple = std::array<float, 3>;

std::optional<Triple> tripleOf(std::string_view text)
{
    std::vector<float> numbers;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t comma = std::min(text.find(',', start), text.size());
        const std::string_view digits = trimmed(text.substr(start, comma - start));
        const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), numbers.emplace_back());
        if (failure != std::errc() || end != digits.end() || !(std::abs(numbers.back()) <= 1e6))
            return std::nullopt;
        start = comma + 1;
    }
    if (numbers.size() != 1 && numbers.size() != 3)
        return std::nullopt;
    return Triple{numbers.front(), numbers[numbers.size() / 2], numbers.back()};
}

std::string textOf(const Triple& values)
{
    return std::ranges::count(values, values[0]) == 3 ? fmt::format("{:g}", values[0])
                                                      : fmt::format("[{:g}]", fmt::join(values, ", "));
}

} // namespace

Normalisation Normalisation::parse(std::string_view text)
{
    const std::string folded = caseFolded(trimmed(text));
    for (const auto& [name, value] : namedNormalisations)
        if (folded == name)
            return value;
    const bool blue = folded.starts_with("bgr:");
    const std::string_view numbers = std::string_view(folded).substr(blue ? 4 : 0);
    const std::size_t slash = numbers.find('/');
    const std::optional<Triple> means = tripleOf(numbers.substr(0, slash));
    const std::optional<Triple> deviations =
        slash == std::string_view::npos ? std::nullopt : tripleOf(numbers.substr(slash + 1));
    if (!means || !deviations || std::ranges::min(*deviations) < 1e-6)
        throw Error(fmt::format("'{}' is not a normalisation; give {}", text, normalisationChoices));
    Normalisation result{*means, *deviations, blue};
    // PyTorch quotes both as fractions of 255, and no network wants a deviation of less than one grey level.
    if (std::ranges::max(*deviations) < 1 && std::ranges::max(*means) <= 1)
        for (Triple* values : {&result.mean, &result.deviation})
            for (float& value : *values)
                value *= 255;
    return result;
}

std::string Normalisation::formula() const
{
    std::string text = mean == rawPixels.mean ? "pixel" : fmt::format("(pixel - {})", textOf(mean));
    if (deviation != rawPixels.deviation)
        text += '/' + textOf(deviation);
    else if (mean == rawPixels.mean)
        text += ", 0 to 255";
    return blueFirst ? text + ", in the order blue, green, red" : text;
}

} // namespace weedscope
