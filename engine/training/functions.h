#pragma once

#include "engine/training/torch.h"

// The differentiable steps that LibTorch lacks, or is slow at on a processor. Tensors are [image, y, x, channel].
namespace weedscope::training {

inline constexpr double normMomentum = 0.05;
inline constexpr double normEpsilon = 1e-5;

/// +1 or -1. The gradient passes straight through.
torch::Tensor weightSigns(const torch::Tensor& weights);

/// +1 or -1. The gradient passes as a triangle from -1.5 to 1.5.
torch::Tensor activationSigns(const torch::Tensor& values);

bool suitsLookUps(const torch::Tensor& input, const torch::Tensor& weights, std::int64_t stride);

/// Convolves activationSigns(input + shift), padded with +1, with weightSigns(weights [out, 3 * 3 * in]), by look-ups.
torch::Tensor binaryConvolution(const torch::Tensor& input, const torch::Tensor& shift, const torch::Tensor& weights,
                                std::int64_t stride);

/// A batch norm's running moments, and its parameters if it has any.
struct Norm {
    torch::Tensor mean;
    torch::Tensor variance;
    torch::Tensor gain;
    torch::Tensor bias;
};

bool suitsFusedPasses(const torch::Tensor& input);

/// A batch norm, the shortcut (which may be undefined), a leaky ReLU, and a batch norm without parameters. While
/// gradients are enabled, uses the batch's moments and updates the running ones.
torch::Tensor activate(const torch::Tensor& input, const torch::Tensor& shortcut, const Norm& first,
                       const Norm& second);

} // namespace weedscope::training
