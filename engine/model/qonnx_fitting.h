#pragma once

#include "engine/model/graph.h"

#include <span>

// From the real numbers of a QONNX file to the integers of a stage.
namespace weedscope::qonnx {

/// The largest step of which all the values are multiples, none of them more than `most` times.
std::optional<double> commonStep(std::span<const double> values, int most);

/// What a channel's byte is to be: the number of thresholds that `sign` times its sum reaches.
struct Staircase {
    int sign = 1;
    /// Rising. One past the largest sum is never reached.
    std::vector<std::int64_t> thresholds;
};

/// Gives the layer a stage that is right for every possible sum, but may go higher after the last threshold. False if
/// the thresholds are too uneven for any.
bool fitStaircases(Layer& layer, const std::vector<Staircase>& channels);

/// slope * x + intercept.
struct Line {
    double slope = 1;
    double intercept = 0;
};

/// Gives the last layer a stage whose scores are the lines' values, if those are whole or `roundsDown`, and returns 1.
/// Otherwise they are those times the factor that it returns, which is as large as fits. Throws Error.
double fitScores(Layer& layer, const std::vector<Line>& channels, bool roundsDown);

} // namespace weedscope::qonnx
