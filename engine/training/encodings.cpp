#include "engine/training/encodings.h"

namespace weedscope::training {
namespace {

using torch::Tensor;

/// What the layers that read a tensor ask of its encoding.
struct Needs {
    /// A layer pads with one byte in all channels.
    bool sharedZero = false;
    /// Weights of +1 and -1 stay so only if a byte counts the same in all channels.
    bool sharedUnit = false;
    /// Of a binary layer, which takes the sign of the value plus this.
    Tensor signShift;
};

std::vector<Needs> needsOf(const Network& network)
{
    const std::vector<LayerPlan>& layers = network.architecture.layers;
    std::vector<Needs> needs(layers.size() + 1);
    for (std::size_t i = layers.size(); i-- > 0;) {
        const LayerPlan& layer = layers[i];
        Needs& input = needs[layer.inputs[0]];
        if (layer.operation == Operation::MaxPool) {
            // It hands on its input's bytes.
            input.sharedZero |= needs[i + 1].sharedZero;
            input.sharedUnit |= needs[i + 1].sharedUnit;
            if (needs[i + 1].signShift.defined())
                input.signShift = needs[i + 1].signShift / layer.scale;
        } else if (layer.isBinary()) {
            input.signShift = exact(network.units[i].shift);
        } else {
            input.sharedZero |= layer.pad > 0;
            input.sharedUnit |= layer.hasSignWeights;
        }
    }
    return needs;
}

// For each tensor, [batch, lowest or highest, channel].
std::vector<Tensor> extremesOn(const Network& network, const std::vector<Tensor>& sample)
{
    std::vector<std::vector<Tensor>> batches(network.units.size() + 1);
    for (const Tensor& images : sample) {
        const std::vector<Tensor> trace = network.trace(images);
        for (std::size_t i = 0; i < trace.size(); ++i)
            batches[i].push_back(torch::stack({trace[i].amin({0, 1, 2}), trace[i].amax({0, 1, 2})}));
    }
    std::vector<Tensor> extremes;
    extremes.reserve(batches.size());
    for (const std::vector<Tensor>& each : batches)
        extremes.push_back(exact(torch::stack(each)));
    return extremes;
}

Encoding spanning(const Tensor& extremes, const Needs& needs, bool isRelu)
{
    // Between binary layers a rare outlier is clipped, instead of coarsening the rest. Elsewhere nothing of the sample
    // is: the rare large value is what names a rare species.
    const bool clips = needs.signShift.defined();
    Tensor low = clips ? extremes.select(1, 0).mean(0) : extremes.select(1, 0).amin(0);
    Tensor high = clips ? extremes.select(1, 1).mean(0) : extremes.select(1, 1).amax(0);
    const bool isCentred = needs.sharedZero && !isRelu;
    if (isCentred) {
        high = torch::max(high, -low);
        low = -high;
    }
    if (isRelu)
        low = torch::zeros_like(low);
    // A channel that was all but silent would get a huge scale, which costs the whole layer its precision.
    const Tensor span = torch::max(high - low, (high - low).mean() / 3).clamp_min(1e-2);
    Tensor unit = span * (clips ? 1 : 1.05) / 255;
    if (needs.sharedUnit)
        unit = torch::full_like(unit, unit.max().item<double>());
    // Saturating at byte 0 is the ReLU.
    if (isRelu || isCentred)
        return {unit, torch::full_like(unit, isRelu ? 0 : middleByte)};
    Tensor zero = 127.5 - (low + high) / 2 / unit;
    if (needs.signShift.defined()) {
        // Moves by less than a byte, so that the sign changes exactly between two bytes.
        const Tensor crossing = zero - needs.signShift / unit;
        zero += crossing.floor().clamp(0, 254) + 0.5 - crossing;
    }
    return {unit, zero};
}

} // namespace

Encoding inputEncoding(const LayerPlan& layer, const std::vector<Encoding>& tensors)
{
    std::vector<Tensor> units;
    std::vector<Tensor> zeros;
    for (const int tensor : layer.inputs) {
        units.push_back(tensors[tensor].unit);
        zeros.push_back(tensors[tensor].zero);
    }
    return {torch::cat(units), torch::cat(zeros)};
}

std::vector<Encoding> chooseEncodings(const Network& network, const std::vector<Tensor>& sample)
{
    const std::vector<Needs> needs = needsOf(network);
    const std::vector<Tensor> extremes = extremesOn(network, sample);
    std::vector<Encoding> encodings = {Encoding::uniform(3, 1 / pixelUnit, pixelZero)};
    for (std::size_t tensor = 1; tensor < network.units.size(); ++tensor) {
        const LayerPlan& layer = network.architecture.layers[tensor - 1];
        const Needs& asked = needs[tensor];
        const bool onlyJoins = layer.operation == Operation::Concatenation && !layer.hasNorm && !asked.sharedZero &&
                               !asked.sharedUnit && !asked.signShift.defined();
        if (onlyJoins || layer.operation == Operation::MaxPool) {
            const Encoding input = inputEncoding(layer, encodings);
            encodings.push_back({input.unit * layer.scale, input.zero});
        } else if (layer.curve == Curve::Tanh) {
            encodings.push_back(Encoding::uniform(layer.output.channels, tanhUnit, middleByte));
        } else {
            encodings.push_back(spanning(extremes[tensor], asked, layer.curve == Curve::Relu));
        }
    }
    return encodings;
}

} // namespace weedscope::training
