#pragma once

#include "engine/training/network.h"

namespace weedscope::training {

/// The recipe's method. Muon takes only weights whose size does not matter, because a batch norm follows them, and
/// leaves the rest to Adam.
class Optimiser {
public:
    /// A network that is fine-tuned takes smaller steps in all but its last layer.
    Optimiser(Network& network, bool isTuning);

    /// Applies and clears the gradients, at a share of the recipe's rate. Steps count from zero.
    void apply(std::int64_t step, double share);

    /// What a checkpoint must keep beside the network.
    [[nodiscard]] std::vector<torch::Tensor> state() const;

private:
    struct Parameter {
        torch::Tensor value;
        Method method = Method::Adam;
        double rate = 0;
        bool isWeights = false;
        bool isSigns = false;
        torch::Tensor mean;
        torch::Tensor square;
    };

    void turn(Parameter& parameter, double rate) const;
    void adapt(Parameter& parameter, double rate, double steps) const;
    void descend(Parameter& parameter, double rate) const;

    Recipe m_recipe;
    std::vector<Parameter> m_parameters;
};

} // namespace weedscope::training
