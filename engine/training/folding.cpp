#include "engine/training/folding.h"

#include "engine/model/validation.h"
#include "engine/training/channel_passes.h"

#include <fmt/core.h>

namespace weedscope::training {
namespace {

using torch::Tensor;

Tensor exact(const Tensor& tensor)
{
    return tensor.detach().to(torch::kDouble);
}

template <class T> std::vector<T> rounded(const Tensor& values)
{
    const Tensor whole = values.round().to(c10::CppTypeToScalarType<T>::value).contiguous();
    return {whole.data_ptr<T>(), whole.data_ptr<T>() + whole.numel()};
}

/// What a tensor's bytes stand for in each channel: (byte - zero) * unit.
struct Encoding {
    Tensor unit;
    Tensor zero;

    [[nodiscard]] Encoding repeated(std::int64_t times) const { return {unit.repeat(times), zero.repeat(times)}; }
};

struct Value {
    int tensor = 0;
    Encoding encoding;
};

/// The span of each channel's values.
class Range {
public:
    void include(const Tensor& values)
    {
        const Tensor rows = values.reshape({-1, values.size(-1)});
        m_extremes.push_back(exact(torch::stack({rows.amin(0), rows.amax(0)})));
    }

    /// By the mean of the batches' extremes, so that a rare outlier is clipped instead of coarsening the rest.
    [[nodiscard]] Encoding encoding() const { return spanning(torch::stack(m_extremes).mean(0), 0); }

    /// Clips nothing of the sample: from the peaks on, the rare large value is what names a rare species.
    [[nodiscard]] Encoding wideEncoding() const
    {
        const Tensor all = torch::cat(m_extremes);
        return spanning(torch::stack({all.amin(0), all.amax(0)}), 0.05);
    }

private:
    static Encoding spanning(const Tensor& extremes, double margin)
    {
        const Tensor span = (extremes[1] - extremes[0]).clamp_min(1e-2);
        const Tensor unit = span * (1 + 2 * margin) / 255;
        return {unit, (span * margin - extremes[0]) / unit};
    }

    std::vector<Tensor> m_extremes;
};

struct Ranges {
    Range first;
    Range stem;
    std::vector<Range> blocks;
    Range means;
    Range hidden;
};

Ranges measureRanges(const Network& network, const Tensor& sample)
{
    Ranges ranges;
    ranges.blocks.resize(network.blocks.size());
    for (const Tensor& images : sample.split(32)) {
        const Trace trace = network.forward(images);
        ranges.first.include(torch::mm(stemPatches(images), network.firstWeights().t()).relu());
        ranges.stem.include(trace.stem);
        for (std::size_t i = 0; i < trace.blocks.size(); ++i)
            ranges.blocks[i].include(trace.blocks[i]);
        ranges.means.include(trace.blocks.back().mean({1, 2}));
        ranges.hidden.include(trace.hidden);
    }
    return ranges;
}

/// An OutputStage in real numbers, in units of the output's bytes.
struct RealStage {
    Tensor scale;
    Tensor bias;
    Tensor offset;
    Tensor shortcutScale;
    int leakShift = 0;
};

// A channel that hardly varies has a huge bias, which its offset cancels, and which would cost every channel of the
// layer its precision. Whatever of a bias lies beyond the sums' reach never changes the ReLU's side, so it moves to the
// offset.
void moveExcessBias(RealStage& real, const Tensor& reach)
{
    const Tensor excess = real.bias - real.bias.clamp(-reach, reach);
    real.bias = real.bias - excess;
    real.offset = real.offset + torch::max(excess, excess * std::ldexp(1, -real.leakShift));
}

// Gives the layer the stage at the finest precision that its 16-bit scales and 32-bit sums allow.
void setStage(Layer& layer, RealStage real)
{
    OutputStage& stage = layer.stage = OutputStage::identity(static_cast<int>(real.scale.numel()));
    std::vector<double> largestSums(layer.outChannels());
    for (int c = 0; c < layer.outChannels(); ++c)
        largestSums[c] = static_cast<double>(largestSum(layer, c));
    const Tensor shortcutScale = layer.shortcut ? real.shortcutScale : torch::zeros_like(real.scale);
    const Tensor sums = torch::tensor(largestSums, torch::kDouble);
    const Tensor reach = sums * real.scale.abs() + 255 * shortcutScale.abs();
    moveExcessBias(real, reach);
    const auto largest = (reach + real.bias.abs() + real.offset.abs() + 1).max().item<double>();
    const auto widest = torch::max(real.scale.abs(), shortcutScale.abs()).max().item<double>();
    // Rounding may add a half to each scale.
    const double room = 0x1p31 - sums.max().item<double>() - 256;
    stage.shift = std::clamp(std::ilogb(std::min(room / largest, 32767 / widest)), 0, limits::shift);
    const double one = std::ldexp(1, stage.shift);
    stage.scale = rounded<std::int16_t>(real.scale * one);
    stage.bias = rounded<std::int32_t>(real.bias * one);
    stage.offset = rounded<std::int32_t>(((real.offset + 0.5) * one).floor());
    stage.leakShift = real.leakShift;
    if (layer.shortcut)
        stage.shortcutScale = rounded<std::int16_t>(shortcutScale * one);
}

/// A layer's real result in each channel: sum * scale + bias.
struct Linear {
    Tensor scale;
    Tensor bias;
};

Linear setInt8Weights(Layer& layer, const Tensor& weights, const Encoding& input)
{
    const Encoding columns = input.repeated(weights.size(1) / input.unit.numel());
    const Tensor perByte = exact(weights) * columns.unit;
    const Tensor scale = perByte.abs().amax(1).clamp_min(1e-12) / 127;
    // Rounding the running total carries each error on to the next weight, so that their sum stays true and a filter
    // for fine texture does not come to respond to brightness.
    const Tensor totals = (perByte / scale.unsqueeze(1)).cumsum(1).round();
    const Tensor whole = totals.diff(1, 1, torch::zeros({totals.size(0), 1}, torch::kDouble)).clamp(-127, 127);
    layer.weights = rounded<std::int8_t>(whole);
    return {scale, -torch::mv(whole, columns.zero) * scale};
}

RealStage plainStage(const Linear& linear, const Encoding& output)
{
    return {linear.scale / output.unit, linear.bias / output.unit, output.zero, {}, 0};
}

RealStage activationStage(const Linear& linear, const Activation& activation, const Encoding& output,
                          const Encoding* shortcut = nullptr)
{
    const Tensor moments = exact(activation.moments);
    const Tensor gain = exact(activation.gain) / moments[1];
    // The second batch norm's scale is positive, so it passes through the leaky ReLU.
    const Tensor toBytes = 1 / (moments[3] * output.unit);
    RealStage stage{linear.scale * gain * toBytes,
                    ((linear.bias - moments[0]) * gain + exact(activation.bias)) * toBytes,
                    output.zero - moments[2] * toBytes,
                    {},
                    leakShift};
    if (shortcut != nullptr) {
        stage.shortcutScale = shortcut->unit * toBytes;
        stage.bias -= stage.shortcutScale * shortcut->zero;
    }
    return stage;
}

// Moves the zero by less than a byte, so that the sign that the next block takes changes exactly between two bytes.
Encoding alignedForSign(const Encoding& encoding, const Tensor& shift)
{
    const Tensor crossing = encoding.zero - exact(shift) / encoding.unit;
    return {encoding.unit, encoding.zero + crossing.floor().clamp(0, 254) + 0.5 - crossing};
}

Window square(int side, int stride, int pad = 0)
{
    return {side, side, stride, stride, pad, pad, pad, pad};
}

Layer makeLayer(std::string name, Operation operation, std::vector<int> inputs, Window window = {})
{
    Layer layer;
    layer.name = std::move(name);
    layer.operation = operation;
    layer.inputs = std::move(inputs);
    layer.window = window;
    return layer;
}

class Folder {
public:
    Folder(const Network& network, const Tensor& sample) : m_network(network), m_ranges(measureRanges(network, sample))
    {
        m_graph.input = {static_cast<int>(sample.size(1)), static_cast<int>(sample.size(2)), 3};
    }

    Model fold()
    {
        Value value = addStem();
        for (std::size_t i = 0; i < m_network.blocks.size(); ++i)
            value = addBlock(value, i);
        addHead(value);
        return {std::move(m_graph), {}, {scoreScale}, {}};
    }

private:
    static constexpr double scoreScale = 1.0 / 256;

    Value add(Layer layer, const RealStage& stage, const Encoding& output)
    {
        setStage(layer, stage);
        return {m_graph.add(std::move(layer)), output};
    }

    int addUnscaled(Layer layer, std::int64_t channels)
    {
        layer.stage = OutputStage::identity(static_cast<int>(channels));
        return m_graph.add(std::move(layer));
    }

    [[nodiscard]] Encoding encodingBefore(std::size_t block) const
    {
        const Range& range = block == 0 ? m_ranges.stem : m_ranges.blocks[block - 1];
        return block < m_network.blocks.size() ? alignedForSign(range.encoding(), m_network.blocks[block].shift)
                                               : range.wideEncoding();
    }

    Value addStem()
    {
        Layer first = makeLayer("stem1", Operation::Int8Convolution, {0}, square(3, 2, 1));
        first.padValue = pixelZero;
        const Tensor weights = m_network.firstWeights();
        const Tensor three = torch::ones({3}, torch::kDouble);
        Linear linear = setInt8Weights(first, weights.slice(1, 0, -1), {three / pixelUnit, three * pixelZero});
        linear.bias += exact(weights.select(1, -1));
        // Saturating at byte 0 is the ReLU.
        Encoding positive = m_ranges.first.encoding();
        positive = {positive.unit * (255 - positive.zero) / 255, torch::zeros_like(positive.zero)};
        const Value patches = add(std::move(first), plainStage(linear, positive), positive);

        Layer second = makeLayer("stem2", Operation::Int8Convolution, {patches.tensor}, square(2, 2));
        linear = setInt8Weights(second, m_network.second, positive);
        const Encoding output = encodingBefore(0);
        return add(std::move(second), activationStage(linear, m_network.stemActivation, output), output);
    }

    Value addMean(const std::string& name, const Value& input, int side, const Encoding& output)
    {
        const Linear mean{input.encoding.unit / (side * side), -input.encoding.zero * input.encoding.unit};
        return add(makeLayer(name, Operation::SumPool, {input.tensor}, square(side, side)), plainStage(mean, output),
                   output);
    }

    Value addShortcut(const std::string& name, Value value, const Block& block)
    {
        if (block.stride > 1)
            value = addMean(name + ".pool", value, static_cast<int>(block.stride), value.encoding);
        const std::int64_t repeats = block.weights.size(0) / block.shift.numel();
        if (repeats == 1)
            return value;
        return {
            addUnscaled(makeLayer(name + ".repeat", Operation::Concatenation, std::vector<int>(repeats, value.tensor)),
                        block.weights.size(0)),
            value.encoding.repeated(repeats)};
    }

    Value addBlock(const Value& input, std::size_t index)
    {
        const Block& block = m_network.blocks[index];
        const std::string name = fmt::format("block{}", index + 1);
        const Value shortcut = addShortcut(name, input, block);
        Layer layer =
            makeLayer(name, Operation::BinaryConvolution, {input.tensor}, square(3, static_cast<int>(block.stride), 1));
        layer.shortcut = shortcut.tensor;
        layer.weights = rounded<std::int8_t>(block.weights.ge(0) * 2.0 - 1);
        layer.thresholds = rounded<std::uint8_t>(
            (input.encoding.zero - exact(block.shift) / input.encoding.unit).ceil().clamp(0, 255));
        const Tensor ones = torch::ones({block.weights.size(0)}, torch::kDouble);
        const Encoding output = encodingBefore(index + 1);
        return add(std::move(layer), activationStage({ones, ones * 0}, block.activation, output, &shortcut.encoding),
                   output);
    }

    void addHead(const Value& features)
    {
        const Shape shape = tensorShapes(m_graph).back();
        const Value means = addMean("means", features, shape.height, m_ranges.means.wideEncoding());
        const int peaks = addUnscaled(
            makeLayer("peaks", Operation::MaxPool, {features.tensor}, square(shape.height, 1)), shape.channels);
        const int pooled =
            addUnscaled(makeLayer("pooled", Operation::Concatenation, {means.tensor, peaks}), 2L * shape.channels);

        Layer dense = makeLayer("hidden", Operation::Int8Convolution, {pooled});
        Linear linear = setInt8Weights(dense, m_network.hiddenWeights,
                                       {torch::cat({means.encoding.unit, features.encoding.unit * peakWeight}),
                                        torch::cat({means.encoding.zero, features.encoding.zero})});
        const Encoding encoding = m_ranges.hidden.wideEncoding();
        const Value hidden =
            add(std::move(dense), activationStage(linear, m_network.hiddenActivation, encoding), encoding);

        Layer scores = makeLayer("classes", Operation::Int8Convolution, {hidden.tensor});
        linear = setInt8Weights(scores, m_network.scoreWeights, encoding);
        linear.bias += exact(m_network.scoreBias);
        const Encoding logits{torch::full_like(linear.bias, scoreScale), torch::zeros_like(linear.bias)};
        add(std::move(scores), plainStage(linear, logits), logits);
    }

    const Network& m_network;
    Ranges m_ranges;
    Graph m_graph;
};

} // namespace

Model fold(const Network& network, const Tensor& sample)
{
    const torch::NoGradGuard noGradients;
    return Folder(network, sample).fold();
}

} // namespace weedscope::training
