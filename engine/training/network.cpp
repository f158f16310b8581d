#include "engine/training/network.h"

#include "engine/training/channel_passes.h"

namespace weedscope::training {
namespace {

using torch::Tensor;

Tensor channelsFirst(const Tensor& tensor)
{
    return tensor.permute({0, 3, 1, 2});
}

Tensor channelsLast(const Tensor& tensor)
{
    return tensor.permute({0, 2, 3, 1});
}

Tensor scaledPixels(const Tensor& images, torch::Dtype type)
{
    return images.to(type).sub_(pixelZero).mul_(1 / pixelUnit);
}

// Each pixel keeps its luma and takes the mean chroma within two pixels, since finer colour tells more of the codec
// than of the plant.
Tensor coarseColour(std::int64_t window)
{
    const Tensor places = torch::arange(window);
    Tensor near = (places.unsqueeze(1) - places).abs().le(2).to(torch::kFloat);
    near /= near.sum(1, true);
    const Tensor luma = torch::tensor({0.299F, 0.587F, 0.114F}).repeat({3, 1});
    return torch::kron(torch::eye(window * window), luma) + torch::kron(torch::kron(near, near), torch::eye(3) - luma);
}

// The first layer learns on scale * (patch - mean).
Tensor colourTransform(const Recipe& recipe, std::int64_t window, const Tensor& sample)
{
    const bool isPlain = recipe.preprocessing == Preprocessing::Ipt;
    const Tensor imageNetMean = torch::tensor({0.485F, 0.456F, 0.406F});
    const Tensor imageNetDeviation = torch::tensor({0.229F, 0.224F, 0.225F});
    Tensor mean =
        (((isPlain ? torch::zeros({3}) : imageNetMean) * 255 - pixelZero) / pixelUnit).repeat(window * window);
    Tensor scale =
        torch::diag((pixelUnit / 255 / (isPlain ? torch::ones({3}) : imageNetDeviation)).repeat(window * window));
    if (recipe.whitens) {
        // Neighbouring pixels are nearly equal, so they are decorrelated. Patterns fainter than this many grey levels
        // are mostly compression noise, and are not amplified.
        constexpr double noiseLevel = 6 / pixelUnit;
        const Tensor patches = scaledPixels(sample, torch::kFloat)
                                   .unfold(1, window, window)
                                   .unfold(2, window, window)
                                   .permute({0, 1, 2, 4, 5, 3})
                                   .reshape({-1, window * window * 3});
        const auto [variances, axes] = torch::linalg_eigh(torch::cov(patches.t()));
        mean = patches.mean(0);
        scale = torch::mm(axes / (variances + noiseLevel * noiseLevel).sqrt(), axes.t());
    }
    if (recipe.preprocessing == Preprocessing::Field)
        scale = torch::mm(scale, coarseColour(window));
    return torch::cat({scale, -torch::mv(scale, mean).unsqueeze(1)}, 1);
}

Unit makeUnit(const LayerPlan& plan, bool startsAtZero)
{
    const std::int64_t channels = plan.output.channels;
    Unit unit;
    if (plan.hasWeights()) {
        const double deviation = startsAtZero ? 0 : std::sqrt((plan.curve == Curve::Relu ? 2.0 : 1.0) / plan.fanIn());
        unit.weights = (torch::randn({channels, plan.fanIn()}) * deviation).requires_grad_();
    }
    if (plan.hasBias)
        unit.bias = torch::zeros({channels}).requires_grad_();
    if (plan.isBinary())
        unit.shift = torch::zeros({plan.input.channels}).requires_grad_();
    if (plan.hasNorm)
        unit.norm = {torch::zeros({channels}), torch::ones({channels}), torch::ones({channels}).requires_grad_(),
                     torch::zeros({channels}).requires_grad_()};
    if (plan.hasSecondNorm)
        unit.secondNorm = {torch::zeros({channels}), torch::ones({channels}), {}, {}};
    return unit;
}

Tensor convolved(const LayerPlan& plan, const Tensor& input, const Kernel& kernel, std::int64_t pad)
{
    const Tensor weights = kernel.weights.to(input.scalar_type());
    const Tensor bias = kernel.bias.defined() ? kernel.bias.to(input.scalar_type()) : Tensor();
    if (plan.isGlobal)
        return torch::linear(input.flatten(1), weights, bias).view({input.size(0), 1, 1, -1});
    const Tensor filters = channelsFirst(weights.reshape({weights.size(0), plan.window, plan.window, -1}));
    const std::array<std::int64_t, 2> strides = {plan.stride, plan.stride};
    const std::array<std::int64_t, 2> pads = {pad, pad};
    return channelsLast(torch::conv2d(channelsFirst(input), filters, bias, strides, pads));
}

Tensor operate(const Network& network, std::size_t layer, const std::vector<Tensor>& tensors)
{
    const LayerPlan& plan = network.architecture.layers[layer];
    const Unit& unit = network.units[layer];
    const Tensor& input = tensors[plan.inputs[0]];
    const std::int64_t window = plan.isGlobal ? input.size(1) : plan.window;
    const std::int64_t pad = plan.pad;
    switch (plan.operation) {
    case Operation::Int8Convolution:
        return convolved(plan, input, network.kernel(layer), pad);
    case Operation::BinaryConvolution:
        if (!plan.isGlobal && window == 3 && pad == 1 && !plan.hasBias &&
            suitsLookUps(input, unit.weights, plan.stride))
            return binaryConvolution(input, unit.shift, unit.weights, plan.stride);
        return convolved(plan,
                         torch::constant_pad_nd(activationSigns(input + unit.shift.to(input.scalar_type())),
                                                {0, 0, pad, pad, pad, pad}, 1),
                         network.kernel(layer), 0);
    case Operation::MaxPool:
        return channelsLast(torch::max_pool2d(channelsFirst(input), window, plan.stride, pad)) * plan.scale;
    case Operation::SumPool:
        return plan.isGlobal ? input.mean({1, 2}, true)
                             : channelsLast(torch::avg_pool2d(channelsFirst(input), window, plan.stride, pad));
    case Operation::Concatenation:
        break;
    }
    std::vector<Tensor> parts;
    parts.reserve(plan.inputs.size());
    for (const int tensor : plan.inputs)
        parts.push_back(tensors[tensor]);
    return parts.size() == 1 ? input : torch::cat(parts, 3);
}

Tensor normalised(const Tensor& values, const Norm& norm)
{
    // One value has no spread.
    const bool learns = torch::GradMode::is_enabled() && values.numel() > values.size(3);
    return channelsLast(torch::batch_norm(channelsFirst(values), norm.gain, norm.bias, norm.mean, norm.variance, learns,
                                          normMomentum, normEpsilon, true));
}

Tensor finish(const LayerPlan& plan, const Unit& unit, Tensor values, const Tensor& shortcut)
{
    if (plan.hasNorm && plan.hasSecondNorm && suitsFusedPasses(values))
        return activate(values, shortcut, unit.norm, unit.secondNorm);
    if (plan.hasNorm)
        values = normalised(values, unit.norm);
    if (shortcut.defined())
        values = values + shortcut;
    if (plan.curve == Curve::Relu)
        values = values.relu();
    else if (plan.curve == Curve::Leaky)
        values = torch::leaky_relu(values, std::ldexp(1, -leakShift));
    else if (plan.curve == Curve::Tanh)
        values = values.tanh();
    return plan.hasSecondNorm ? normalised(values, unit.secondNorm) : values;
}

} // namespace

std::map<std::string, Tensor*> Unit::named()
{
    std::map<std::string, Tensor*> all = {{"weights", &weights},
                                          {"bias", &bias},
                                          {"shift", &shift},
                                          {"colours", &colours},
                                          {"mean", &norm.mean},
                                          {"variance", &norm.variance},
                                          {"gain", &norm.gain},
                                          {"norm_bias", &norm.bias},
                                          {"second_mean", &secondNorm.mean},
                                          {"second_variance", &secondNorm.variance}};
    std::erase_if(all, [](const auto& entry) { return !entry.second->defined(); });
    return all;
}

Network::Network(Architecture plan, const Tensor& sample) : architecture(std::move(plan))
{
    for (const LayerPlan& layer : architecture.layers)
        units.push_back(makeUnit(layer, &layer == &architecture.layers.back() && !layer.hasSignWeights &&
                                            architecture.recipe.method != Method::Sgd));
    units.front().colours = colourTransform(architecture.recipe, architecture.layers.front().window, sample);
}

Kernel Network::kernel(std::size_t layer) const
{
    const LayerPlan& plan = architecture.layers[layer];
    const Unit& unit = units[layer];
    Kernel kernel{plan.hasSignWeights ? weightSigns(unit.weights) : unit.weights, unit.bias};
    // Without this, a sum of thousands of signs would saturate a tanh that no batch norm shields.
    if (plan.hasSignWeights && !plan.isBinary())
        kernel.weights = kernel.weights / std::sqrt(plan.fanIn());
    if (unit.colours.defined()) {
        const Tensor both = torch::mm(kernel.weights, unit.colours);
        kernel = {both.slice(1, 0, -1).contiguous(),
                  plan.hasBias ? both.select(1, -1) + unit.bias : both.select(1, -1).contiguous()};
    }
    return kernel;
}

std::vector<Tensor> Network::trace(const Tensor& images, torch::Dtype type) const
{
    std::vector<Tensor> values = {scaledPixels(images.to(device()), type)};
    for (std::size_t layer = 0; layer < units.size(); ++layer) {
        const LayerPlan& plan = architecture.layers[layer];
        values.push_back(finish(plan, units[layer], operate(*this, layer, values),
                                plan.shortcut ? values[*plan.shortcut] : Tensor()));
    }
    return values;
}

Tensor Network::logits(const Tensor& images, torch::Dtype type) const
{
    return trace(images, type).back().flatten(1).to(torch::kFloat);
}

std::vector<Tensor> Network::tensors()
{
    std::vector<Tensor> all;
    for (Unit& unit : units)
        for (const auto& [name, tensor] : unit.named())
            all.push_back(*tensor);
    return all;
}

void Network::moveTo(torch::Device device)
{
    for (Unit& unit : units)
        for (const auto& [name, tensor] : unit.named())
            *tensor = tensor->detach().to(device).requires_grad_(tensor->requires_grad());
}

} // namespace weedscope::training
