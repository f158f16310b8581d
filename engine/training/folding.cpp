#include "engine/training/folding.h"

#include "engine/model/validation.h"
#include "engine/training/channel_passes.h"
#include "engine/training/encodings.h"
#include "engine/training/restoring.h"

namespace weedscope::training {
namespace {

using torch::Tensor;

/// The bytes that go into a tanh's table reach this far to either side.
constexpr double tanhReach = 3.2;

template <class T> std::vector<T> rounded(const Tensor& values)
{
    const Tensor whole = values.round().to(c10::CppTypeToScalarType<T>::value).contiguous();
    return {whole.data_ptr<T>(), whole.data_ptr<T>() + whole.numel()};
}

/// In each channel, x * scale + bias.
struct Linear {
    Tensor scale;
    Tensor bias;

    [[nodiscard]] Linear then(const Linear& next) const { return {scale * next.scale, bias * next.scale + next.bias}; }
};

Linear linearOf(const Norm& norm)
{
    Tensor scale = (exact(norm.variance) + normEpsilon).rsqrt();
    if (norm.gain.defined())
        scale *= exact(norm.gain);
    const Tensor bias = -exact(norm.mean) * scale;
    return {scale, norm.bias.defined() ? bias + exact(norm.bias) : bias};
}

/// An OutputStage in real numbers, in units of the output's bytes.
struct RealStage {
    Tensor scale;
    Tensor bias;
    Tensor offset;
    Tensor shortcutScale;
};

// A channel that hardly varies has a huge bias, which its offset cancels, and which would cost every channel of the
// layer its precision. Whatever of a bias lies beyond the sums' reach never changes the ReLU's side, so it moves to the
// offset.
void moveExcessBias(RealStage& real, const Tensor& reach, int leak)
{
    const Tensor excess = real.bias - real.bias.clamp(-reach, reach);
    real.bias = real.bias - excess;
    real.offset = real.offset + torch::max(excess, excess * std::ldexp(1, -leak));
}

// Gives the layer the stage at the finest precision that its 16-bit scales and 32-bit sums allow, less some spare bits.
void setStage(Layer& layer, RealStage real, int spareBits = 0)
{
    OutputStage& stage = layer.stage;
    std::vector<double> largestSums(layer.outChannels());
    for (int c = 0; c < layer.outChannels(); ++c)
        largestSums[c] = static_cast<double>(largestSum(layer, c));
    const Tensor sums = torch::tensor(largestSums, torch::kDouble);
    const Tensor reach = sums * real.scale.abs() + 255 * real.shortcutScale.abs();
    moveExcessBias(real, reach, stage.leakShift);
    const auto largest = (reach + real.bias.abs() + real.offset.abs() + 1).max().item<double>();
    const auto widest = torch::max(real.scale.abs(), real.shortcutScale.abs()).max().item<double>();
    // Rounding may add a half to each scale.
    const double room = std::max(1.0, 0x1p31 - sums.max().item<double>() - 256);
    stage.shift =
        std::clamp(std::ilogb(std::min({room / largest, 32767 / widest, 0x1p31})) - spareBits, 0, limits::shift);
    const double one = std::ldexp(1, stage.shift);
    stage.scale = rounded<std::int16_t>(real.scale * one);
    stage.bias = rounded<std::int32_t>(real.bias * one);
    stage.offset = rounded<std::int32_t>(((real.offset + 0.5) * one).floor());
    if (layer.shortcut)
        stage.shortcutScale = rounded<std::int16_t>(real.shortcutScale * one);
}

std::vector<std::uint8_t> tanhTable()
{
    return rounded<std::uint8_t>(((torch::arange(256.0) - middleByte) * (tanhReach / middleByte)).tanh() / tanhUnit +
                                 middleByte);
}

class LayerFolder {
public:
    LayerFolder(const Network& network, std::size_t index, const std::vector<Encoding>& encodings)
        : m_plan(network.architecture.layers[index])
        , m_unit(network.units[index])
        , m_kernel(m_plan.hasWeights() ? network.kernel(index) : Kernel())
        , m_input(inputEncoding(m_plan, encodings))
        , m_output(m_plan.curve == Curve::Tanh
                       ? Encoding::uniform(m_plan.output.channels, tanhReach / middleByte, middleByte)
                       : encodings[index + 1])
        , m_shortcut(m_plan.shortcut ? encodings[*m_plan.shortcut] : Encoding::uniform(m_plan.output.channels, 0, 0))
    {
        layer.name = m_plan.name;
        layer.operation = m_plan.operation;
        layer.inputs = m_plan.inputs;
        layer.shortcut = m_plan.shortcut;
        layer.window = {m_plan.window, m_plan.window, m_plan.stride, m_plan.stride,
                        m_plan.pad,    m_plan.pad,    m_plan.pad,    m_plan.pad};
        layer.stage = OutputStage::identity(m_plan.output.channels);
        layer.stage.leakShift = m_plan.curve == Curve::Leaky ? leakShift : 0;
        if (m_plan.curve == Curve::Tanh)
            layer.stage.table = tanhTable();
        if (m_plan.pad > 0 && (layer.operation == Operation::Int8Convolution || layer.operation == Operation::SumPool))
            layer.padValue = static_cast<std::uint8_t>(m_input.zero[0].item<double>());

        if (m_plan.isBinary())
            foldBinary();
        else if (m_plan.hasWeights())
            foldInt8();
        else if (layer.operation != Operation::MaxPool && !handsOnItsBytes())
            setStage(layer, stageAfter({m_input.unit / (m_plan.window * m_plan.window), -m_input.zero * m_input.unit}));
    }

    Layer layer;
    WeightUnits weightUnits;

private:
    [[nodiscard]] bool handsOnItsBytes() const
    {
        return layer.operation == Operation::Concatenation && !m_plan.hasNorm && m_output.unit.equal(m_input.unit) &&
               m_output.zero.equal(m_input.zero);
    }

    // From the layer's sums to its bytes, given how the sums become the operation's real result.
    [[nodiscard]] RealStage stageAfter(Linear sums) const
    {
        if (m_kernel.bias.defined())
            sums.bias = sums.bias + exact(m_kernel.bias);
        if (m_plan.hasNorm)
            sums = sums.then(linearOf(m_unit.norm));
        // This scale is positive, so it passes through the ReLU.
        Linear toBytes{1 / m_output.unit, m_output.zero};
        if (m_plan.hasSecondNorm)
            toBytes = linearOf(m_unit.secondNorm).then(toBytes);
        return {sums.scale * toBytes.scale, (sums.bias - m_shortcut.zero * m_shortcut.unit) * toBytes.scale,
                toBytes.bias, m_shortcut.unit * toBytes.scale};
    }

    void foldBinary()
    {
        layer.weights = rounded<std::int8_t>(m_kernel.weights);
        layer.thresholds =
            rounded<std::uint8_t>((m_input.zero - exact(m_unit.shift) / m_input.unit).ceil().clamp(0, 255));
        const Tensor ones = torch::ones_like(m_output.unit);
        setStage(layer, stageAfter({ones, ones * 0}));
    }

    // In place of the whole matrix in doubles, which for the largest dense layers would take gigabytes.
    RealStage setWeights(const Tensor& steps)
    {
        constexpr std::int64_t rowsAtOnce = 64;
        const std::int64_t taps = m_plan.fanIn() / m_plan.input.channels;
        const Tensor units = m_input.unit.repeat(taps);
        const Tensor zeros = m_input.zero.repeat(taps);
        std::vector<Tensor> offsets;
        layer.weights.clear();
        for (std::int64_t row = 0; row < steps.numel(); row += rowsAtOnce) {
            const Tensor wanted = exact(m_kernel.weights.slice(0, row, row + rowsAtOnce)) * units /
                                  steps.slice(0, row, row + rowsAtOnce).unsqueeze(1);
            // Rounding the running total carries each error on to the next weight, so that their sum stays true and a
            // filter for fine texture does not come to respond to brightness.
            const Tensor whole =
                wanted.cumsum(1).round().diff(1, 1, torch::zeros({wanted.size(0), 1}, torch::kDouble)).clamp(-127, 127);
            const std::vector<std::int8_t> bytes = rounded<std::int8_t>(whole);
            layer.weights.insert(layer.weights.end(), bytes.begin(), bytes.end());
            offsets.push_back(torch::mv(whole, zeros));
        }
        weightUnits = {steps, m_input.unit};
        return stageAfter({steps, -torch::cat(offsets) * steps});
    }

    void foldInt8()
    {
        const Tensor largest = m_kernel.weights.abs().view({m_plan.output.channels, -1, m_plan.input.channels}).amax(1);
        const Tensor widest = (exact(largest) * m_input.unit).amax(1).clamp_min(1e-12);
        if (m_plan.hasSignWeights && !m_unit.colours.defined()) {
            setStage(layer, setWeights(widest));
            return;
        }
        // A large layer's scales are small whole numbers. So they are rounded up first and the weights are fitted to
        // them, which leaves no error in the scale. A bit is kept spare, so that the second stage can keep the first's
        // shift.
        const RealStage trial = setWeights(widest / 127);
        setStage(layer, trial, 1);
        const Tensor scales = (trial.scale.abs() * std::ldexp(1, layer.stage.shift)).clamp_min(1e-12);
        setStage(layer, setWeights(widest / 127 * scales.ceil() / scales));
    }

    const LayerPlan& m_plan;
    const Unit& m_unit;
    Kernel m_kernel;
    Encoding m_input;
    Encoding m_output;
    Encoding m_shortcut;
};

} // namespace

Model fold(Network& network, const std::vector<Tensor>& sample)
{
    const torch::NoGradGuard noGradients;
    std::vector<Encoding> encodings = chooseEncodings(network, sample);
    encodings.push_back(Encoding::uniform(network.architecture.layers.back().output.channels, logitsPerScore, 0));
    network.moveTo(torch::kCPU);

    Model model;
    model.graph.input = network.architecture.layers.front().input;
    model.calibration.scoreScale = logitsPerScore;
    std::vector<WeightUnits> weightUnits;
    for (std::size_t index = 0; index < network.units.size(); ++index) {
        LayerFolder folded(network, index, encodings);
        model.graph.add(std::move(folded.layer));
        weightUnits.push_back(folded.weightUnits);
    }
    validate(model.graph);
    model.training = trainingRecord(network, weightUnits);
    return model;
}

} // namespace weedscope::training
