#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// The one step from integer scores to what people read, shared by every engine.
namespace weedscope {

/// Below this confidence, the other classes together are likelier than the one named.
inline constexpr double defaultUnsureBelow = 0.5;

/// How a model's scores become probabilities.
struct Calibration {
    /// A score times this is a logit.
    double scoreScale = 1;
    /// The fixed score of "unlike the training photos", which takes its share of the probability like one more class.
    std::optional<double> strangerScore = {};

    bool operator==(const Calibration&) const = default;
};

struct Prediction {
    int label = 0;
    double confidence = 0;
};

/// One for each class. What they lack of 1 is the chance that the picture is a stranger.
std::vector<double> probabilities(std::span<const std::int32_t> scores, const Calibration& calibration);

/// The class with the highest score; the first of them on a tie.
Prediction predict(std::span<const std::int32_t> scores, const Calibration& calibration);

} // namespace weedscope
