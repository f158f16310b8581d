#pragma once

#include "engine/training/network.h"

namespace weedscope::training {

inline torch::Tensor exact(const torch::Tensor& tensor)
{
    return tensor.detach().to(torch::kCPU, torch::kDouble);
}

/// What a tensor's bytes stand for in each channel: (byte - zero) * unit.
struct Encoding {
    torch::Tensor unit;
    torch::Tensor zero;

    static Encoding uniform(std::int64_t channels, double unit, double zero)
    {
        return {torch::full({channels}, unit, torch::kDouble), torch::full({channels}, zero, torch::kDouble)};
    }
};

/// A tanh's result.
inline constexpr double tanhUnit = 1.0 / 127;
inline constexpr int middleByte = 128;

/// Those of a layer's inputs, channel after channel.
Encoding inputEncoding(const LayerPlan& layer, const std::vector<Encoding>& tensors);

/// One for each tensor before the scores, fitted to the sample and to what the tensor's readers need.
std::vector<Encoding> chooseEncodings(const Network& network, const std::vector<torch::Tensor>& sample);

} // namespace weedscope::training
