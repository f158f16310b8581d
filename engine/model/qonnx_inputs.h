#pragma once

#include "engine/model/qonnx_fitting.h"

#include <array>

// The ways in which a layer can read a tensor. Each gives nothing where it would not be exact.
namespace weedscope::qonnx {

/// The real value of each byte of one channel. It only rises, or only falls.
using Table = std::array<double, 256>;

bool isPadded(const Window& window);

struct Signs {
    /// Each channel's value, over -1 and +1.
    std::vector<Line> lines;
    std::vector<std::uint8_t> thresholds;
};

std::optional<Signs> asSigns(const std::vector<Table>& channels, std::optional<double> padValue);

struct LinearBytes {
    /// Each channel's value, over its byte.
    std::vector<Line> lines;
    std::uint8_t padByte = 0;
    /// What each channel's bytes must go through first; empty if nothing.
    std::vector<std::vector<std::uint8_t>> tables = {};
};

std::optional<LinearBytes> asTheyAre(const std::vector<Table>& channels, std::optional<double> padValue);
std::optional<LinearBytes> lookedUp(const std::vector<Table>& channels, std::optional<double> padValue);

/// Gives a convolution the integer weights for these real ones and inputs. Returns each output's value over its sum.
std::optional<std::vector<Line>> setWeights(Layer& layer, std::span<const float> weights,
                                            const std::vector<Line>& inputs);

} // namespace weedscope::qonnx
