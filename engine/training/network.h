#pragma once

#include "engine/training/architecture.h"
#include "engine/training/functions.h"

#include <functional>
#include <map>

namespace weedscope::training {

/// The first layer sees a pixel as (value - pixelZero) / pixelUnit, and pads with pixelZero.
inline constexpr int pixelZero = 128;
inline constexpr float pixelUnit = 64;

/// What one layer has learnt. A tensor for which its plan has no use is undefined.
struct Unit {
    /// [out, window * window * in]
    torch::Tensor weights;
    torch::Tensor bias;
    /// Added to each input channel before its sign is taken.
    torch::Tensor shift;
    /// Of the first layer, whose weights apply to this transform of a patch followed by a 1.
    torch::Tensor colours;
    Norm norm;
    Norm secondNorm;

    /// The tensors that are defined, by a name that files keep.
    [[nodiscard]] std::map<std::string, torch::Tensor*> named();
};

/// The weights and bias that a layer's inputs really meet. The bias may be undefined.
struct Kernel {
    torch::Tensor weights;
    torch::Tensor bias;
};

/// The network in floating point, as it is trained.
struct Network {
    /// The sample is uint8 [image, y, x, 3], and gives the colour statistics that the first layer starts from.
    Network(Architecture plan, const torch::Tensor& sample);

    /// Every tensor from the picture to the logits, each [image, y, x, channel]. While gradients are enabled, batch
    /// norms use the batch's moments and update their running ones.
    [[nodiscard]] std::vector<torch::Tensor> trace(const torch::Tensor& images,
                                                   torch::Dtype type = torch::kFloat) const;
    [[nodiscard]] torch::Tensor logits(const torch::Tensor& images, torch::Dtype type = torch::kFloat) const;
    [[nodiscard]] Kernel kernel(std::size_t layer) const;

    [[nodiscard]] std::vector<torch::Tensor> tensors();
    void moveTo(torch::Device device);
    [[nodiscard]] torch::Device device() const { return units.front().weights.device(); }

    Architecture architecture;
    std::vector<Unit> units;
};

} // namespace weedscope::training
