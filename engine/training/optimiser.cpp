#include "engine/training/optimiser.h"

namespace weedscope::training {
namespace {

using torch::Tensor;

constexpr double squareMomentum = 0.99;
constexpr double adamRateOfMuon = 0.16;

// The matrix that brings the singular values of a wide update near 1. The Newton-Schulz steps run on the small Gram
// matrix, so the update itself is multiplied only twice.
Tensor orthogonaliser(const Tensor& update)
{
    Tensor gram = torch::mm(update, update.t());
    const Tensor size = gram.norm() + 1e-30;
    gram /= size;
    Tensor result;
    constexpr int steps = 3;
    for (int step = 0; step < steps; ++step) {
        const Tensor factor = torch::addmm(gram, gram, gram, -4.7750, 2.0315);
        factor.diagonal() += 3.4445;
        result = step == 0 ? factor : torch::mm(factor, result);
        if (step + 1 < steps)
            gram = torch::mm(torch::mm(factor, gram), factor);
    }
    return result / size.sqrt();
}

} // namespace

Optimiser::Optimiser(Network& network, bool isTuning) : m_recipe(network.architecture.recipe)
{
    for (std::size_t layer = 0; layer < network.units.size(); ++layer) {
        const LayerPlan& plan = network.architecture.layers[layer];
        Unit& unit = network.units[layer];
        for (const auto& [name, tensor] : unit.named()) {
            if (!tensor->requires_grad())
                continue;
            const bool isWeights = tensor == &unit.weights;
            Parameter parameter{*tensor,
                                m_recipe.method,
                                m_recipe.rate,
                                isWeights,
                                isWeights && plan.hasSignWeights,
                                torch::zeros_like(*tensor),
                                {}};
            const bool isDirection = isWeights && plan.hasNorm && layer > 0;
            if (parameter.method == Method::Muon && !isDirection) {
                parameter.method = Method::Adam;
                parameter.rate *= adamRateOfMuon;
            }
            if (isTuning && layer + 1 < network.units.size())
                parameter.rate *= m_recipe.tuningRate;
            if (parameter.method == Method::Adam)
                parameter.square = torch::zeros_like(*tensor);
            m_parameters.push_back(std::move(parameter));
        }
    }
}

void Optimiser::turn(Parameter& parameter, double rate) const
{
    const Tensor& weights = parameter.value;
    const Tensor& update = weights.grad();
    torch::add_out(parameter.mean, update, parameter.mean, m_recipe.momentum);
    update.add_(parameter.mean, m_recipe.momentum);
    weights.mul_((weights.view(-1).dot(weights.view(-1)) / weights.size(0)).rsqrt());
    weights.addmm_(orthogonaliser(update), update, 1, -rate);
}

void Optimiser::adapt(Parameter& parameter, double rate, double steps) const
{
    const Tensor& gradient = parameter.value.grad();
    parameter.mean.lerp_(gradient, 1 - m_recipe.momentum);
    parameter.square.lerp_(gradient.square(), 1 - squareMomentum);
    const Tensor spread = (parameter.square / (1 - std::pow(squareMomentum, steps))).sqrt_().add_(1e-8);
    if (parameter.isWeights && m_recipe.decay > 0)
        parameter.value.mul_(1 - rate * m_recipe.decay);
    parameter.value.addcdiv_(parameter.mean, spread, -rate / (1 - std::pow(m_recipe.momentum, steps)));
}

void Optimiser::descend(Parameter& parameter, double rate) const
{
    const Tensor& gradient = parameter.value.grad();
    if (parameter.isWeights && m_recipe.decay > 0)
        gradient.add_(parameter.value, m_recipe.decay);
    torch::add_out(parameter.mean, gradient, parameter.mean, m_recipe.momentum);
    parameter.value.add_(parameter.mean, -rate);
}

void Optimiser::apply(std::int64_t step, double share)
{
    const torch::NoGradGuard noGradients;
    for (Parameter& parameter : m_parameters) {
        // A layer that nothing reads has none.
        if (!parameter.value.grad().defined())
            continue;
        // The gradient of the penalty times the sum of 1 - w^2.
        if (parameter.isSigns && m_recipe.signPenalty > 0)
            parameter.value.grad().add_(parameter.value, -2 * m_recipe.signPenalty);
        const double rate = parameter.rate * share;
        if (parameter.method == Method::Muon)
            turn(parameter, rate);
        else if (parameter.method == Method::Adam)
            adapt(parameter, rate, static_cast<double>(step + 1));
        else
            descend(parameter, rate);
        if (parameter.isSigns && parameter.method != Method::Muon)
            parameter.value.clamp_(-1, 1);
        parameter.value.mutable_grad().reset();
    }
}

std::vector<Tensor> Optimiser::state() const
{
    std::vector<Tensor> tensors;
    for (const Parameter& parameter : m_parameters) {
        tensors.push_back(parameter.mean);
        if (parameter.square.defined())
            tensors.push_back(parameter.square);
    }
    return tensors;
}

} // namespace weedscope::training
