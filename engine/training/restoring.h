#pragma once

#include "engine/model/model.h"
#include "engine/training/network.h"

// Filling a network with what another has learnt.
namespace weedscope::training {

/// An int8 weight stands for itself times its output channel's step, over its input channel's unit.
struct WeightUnits {
    torch::Tensor steps;
    torch::Tensor inputUnits;
};

/// For Model::training: the architecture, and all of the network that its integer graph does not hold.
std::string trainingRecord(Network& network, const std::vector<WeightUnits>& weightUnits);

/// Into a network of the model's architecture, on the processor. `classes` are the network's: those that the model has
/// too keep their weights in the last layer. Throws Error.
void restore(Network& network, const Model& model, const std::vector<std::string>& classes);

/// Reads the layers that have 'pretrained' names from a safetensors file. Throws FileError.
void loadPretrained(Network& network, const std::filesystem::path& file);

} // namespace weedscope::training
