#pragma once

#include "engine/model/model.h"
#include "engine/training/network.h"

namespace weedscope::training {

/// An integer score is this much of a logit, until the model is calibrated.
inline constexpr double logitsPerScore = 1.0 / 256;

/// Folds a network's batch norms into an integer graph, and keeps with it what restore() needs. Each channel's byte
/// range is fitted to the values that it takes on the sample, batches of uint8 [image, y, x, 3]. Leaves the network on
/// the processor, and the classes unnamed.
Model fold(Network& network, const std::vector<torch::Tensor>& sample);

} // namespace weedscope::training
