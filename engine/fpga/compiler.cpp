#include "engine/fpga/compiler.h"

#include "engine/fpga/layout.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <utility>

namespace weedscope::fpga {
namespace {

using Kind = Pass::Kind;
constexpr int word = Circuit::wordBytes;
// What ws_line_buffer.v keeps free, and what a step reads past its window.
constexpr int lineMarginBytes = 128;

constexpr int partsOf(int amount, int part)
{
    return (amount + part - 1) / part;
}

constexpr int signBytesOf(int channels)
{
    return 2 * partsOf(channels, word);
}

Kind kindOf(Operation operation)
{
    switch (operation) {
    case Operation::Int8Convolution:
        return Kind::Int8;
    case Operation::BinaryConvolution:
        return Kind::Binary;
    case Operation::MaxPool:
        return Kind::Maximum;
    default:
        return Kind::Sum;
    }
}

/// Adds one layer's passes to a program: one for each group of its output channels.
class LayerCompiler {
public:
    LayerCompiler(const Graph& graph, int index, const Layout& layout, const Circuit& circuit, Program& program)
        : m_layer(graph.layers[index])
        , m_index(index)
        , m_makesScores(index + 1 == std::ssize(graph.layers))
        , m_layout(layout)
        , m_circuit(circuit)
        , m_program(program)
    {
    }

    void addPasses()
    {
        require("layers", m_index + 1, Circuit::countedLayers);
        if (m_layer.operation == Operation::BinaryConvolution) {
            require("input channels", std::ssize(m_layer.thresholds), Circuit::signChannels);
            addLoad(Kind::LoadThresholds, m_layer.thresholds,
                    partsOf(static_cast<int>(m_layer.thresholds.size()), word));
        }
        if (!m_layer.stage.table.empty())
            addLoad(Kind::LoadTable, m_layer.stage.table, 256);
        const int group = m_layer.isConvolution() ? m_circuit.channels : word;
        int done = 0;
        for (const int input : m_layer.inputs) {
            const int channels = m_layer.isConvolution() ? m_layer.outChannels() : m_layout.shape(input).channels;
            for (int first = 0; first < channels; first += group)
                for (int plane = 0; plane < (m_makesScores ? 4 : 1); ++plane)
                    addGroup(input, first, done + first, std::min(group, channels - first), plane);
            done += channels;
        }
    }

    void addStore()
    {
        const int bytes = m_layout.bytes(m_index + 1);
        const int words = partsOf(bytes, 8);
        const auto firstWord = static_cast<int>(m_program.resultBytes / 8);
        require("bytes of results up to here", 8LL * (firstWord + words), 8LL * Circuit::largestRows);
        m_program.results.push_back({m_index + 1, m_program.resultBytes, static_cast<std::size_t>(bytes)});
        m_program.resultBytes += 8 * static_cast<std::size_t>(words);
        m_program.work += 8LL * words;
        add({.kind = Kind::Store,
             .isLast = m_makesScores,
             .source = m_layout.channel(m_index + 1, 0).place,
             .tensorBytes = words,
             .target = {false, firstWord}});
    }

private:
    void require(const char* need, std::int64_t amount, std::int64_t limit) const
    {
        if (amount > limit)
            refuse(m_layer, need, amount, limit);
    }

    /// Returns its header and its rows.
    std::span<std::uint8_t> add(Pass pass)
    {
        const std::size_t start = m_program.bytes.size();
        require("rows of program up to here", static_cast<std::int64_t>(start) / m_circuit.rowBytes() + 1 + pass.rows,
                Circuit::largestRows);
        const std::size_t end = start + static_cast<std::size_t>(1 + pass.rows) * m_circuit.rowBytes();
        require("bytes of shared memory up to here",
                static_cast<std::int64_t>(end + m_program.pictureBytes + Circuit::burstBytes + m_program.resultBytes),
                static_cast<std::int64_t>(m_circuit.sharedBytes));
        m_program.bytes.resize(end);
        const std::span<std::uint8_t> rows = std::span(m_program.bytes).subspan(start);
        pass.layer = m_index;
        writeHeader(pass, rows);
        m_program.work += std::ssize(rows) / 8 + pass.steps;
        return rows;
    }

    void addLoad(Kind kind, const std::vector<std::uint8_t>& values, int entries)
    {
        constexpr int valuesInARow = 256;
        const auto count = static_cast<int>(values.size());
        const std::span<std::uint8_t> rows =
            add({.kind = kind, .rows = partsOf(count, valuesInARow), .steps = entries});
        for (int i = 0; i < count; ++i)
            rows[(1 + i / valuesInARow) * m_circuit.rowBytes() + i % valuesInARow] = values[i];
    }

    [[nodiscard]] Pass windowsOver(Shape input, int channels) const
    {
        const Window& window = m_layer.window;
        const Shape output = m_layout.shape(m_index + 1);
        Pass pass{.kind = kindOf(m_layer.operation),
                  .channels = channels,
                  .padValue = m_layer.padValue,
                  .outputHeight = output.height,
                  .outputWidth = output.width,
                  .windowHeight = window.height};
        const bool binary = pass.kind == Kind::Binary;
        const int pixelBytes = binary ? signBytesOf(input.channels) : input.channels;
        pass.rowBytes = input.width * pixelBytes;
        pass.tensorBytes = input.height * pass.rowBytes;
        require("bytes of offset for its padded input",
                std::int64_t{input.height + window.padTop + window.padBottom} * pass.rowBytes +
                    std::int64_t{input.width + window.padLeft + window.padRight} * pixelBytes,
                Circuit::largestOffset - m_circuit.pongBytes - lineMarginBytes);
        require("output rows or columns", std::max(output.height, output.width), 8191);
        pass.firstRow = -window.padTop * pass.rowBytes;
        pass.rowStride = output.height > 1 ? window.strideY * pass.rowBytes : 0;
        pass.firstColumn = -window.padLeft * pixelBytes;
        pass.columnStride = output.width > 1 ? window.strideX * pixelBytes : 0;
        pass.windowBytes = window.width * pixelBytes;
        pass.stepBytes = binary ? word : pass.kind == Kind::Int8 ? m_circuit.int8Bytes : pixelBytes;
        // The stage takes a clock for each 16 channels, and cannot make the windows wait.
        pass.steps =
            std::max(partsOf(pass.windowBytes, pass.stepBytes), partsOf(partsOf(channels, word), window.height));
        require("steps in a row of its window", pass.steps, Circuit::largestPassRows);
        if (m_layer.isConvolution()) {
            pass.rows = partsOf(window.height * pass.steps, word / pass.stepBytes);
            require("rows of weights at once", pass.rows,
                    output.height * output.width > 1 ? m_circuit.ringRows - 1 : Circuit::largestPassRows);
        }
        return pass;
    }

    void prepareSigns(Pass& pass, Shape input)
    {
        const int linesBytes =
            pass.windowHeight * pass.rowBytes + m_layer.window.padRight * signBytesOf(input.channels);
        require("bytes of line buffer", std::min(pass.tensorBytes, linesBytes), m_circuit.lineBytes - lineMarginBytes);
        pass.makesSigns = !std::exchange(m_signsAreKept, pass.tensorBytes <= m_circuit.lineBytes - lineMarginBytes);
        pass.inputChannels = input.channels;
        pass.padValue = 0xFF;
        // Spare signs and their weights are both +1, so they count as equal.
        pass.excess = 2 * 8 * word * pass.rows - static_cast<int>(m_layer.fanIn());
        require("signs, with the spare ones", pass.excess, Circuit::largestRows);
        m_program.work += pass.tensorBytes;
    }

    void addGroup(int input, int firstOfInput, int first, int channels, int plane)
    {
        const OutputStage& stage = m_layer.stage;
        Pass pass = windowsOver(m_layout.shape(input), channels);
        if (pass.kind == Kind::Binary)
            prepareSigns(pass, m_layout.shape(input));
        pass.source = m_layout.channel(input, m_layer.isConvolution() ? 0 : firstOfInput).place;
        const Layout::Channel target = m_layout.channel(m_index + 1, plane * m_layer.outChannels() + first);
        pass.target = target.place;
        pass.targetPixelBytes = target.pixelBytes;
        if (m_layer.shortcut) {
            const Layout::Channel shortcut = m_layout.channel(*m_layer.shortcut, first);
            pass.hasShortcut = true;
            pass.shortcut = shortcut.place;
            pass.shortcutPixelBytes = shortcut.pixelBytes;
        }
        pass.usesTable = !stage.table.empty();
        pass.leakShift = stage.leakShift;
        // The stage gives bytes, so each byte of the scores takes a pass.
        pass.clamps = !m_makesScores;
        pass.shift = std::min(31, stage.shift + 8 * plane);
        m_program.work += std::int64_t{pass.outputHeight} * pass.outputWidth * pass.windowHeight * pass.steps;

        const std::span<std::uint8_t> rows = add(pass);
        for (int channel = 0; channel < channels; ++channel) {
            writeConstants(first + channel, &rows[channel * word]);
            if (m_layer.isConvolution())
                writeWeights(pass, first + channel, rows.subspan(m_circuit.rowBytes() + channel * word));
        }
    }

    void writeConstants(int channel, std::uint8_t* bytes) const
    {
        static_assert(std::endian::native == std::endian::little);
        const OutputStage& stage = m_layer.stage;
        std::memcpy(bytes, &stage.scale[channel], 2);
        if (m_layer.shortcut)
            std::memcpy(bytes + 2, &stage.shortcutScale[channel], 2);
        std::memcpy(bytes + 4, &stage.bias[channel], 4);
        std::memcpy(bytes + 8, &stage.offset[channel], 4);
    }

    /// `column` starts at the channel's word in the first row.
    void writeWeights(const Pass& pass, int channel, std::span<std::uint8_t> column) const
    {
        const bool binary = pass.kind == Kind::Binary;
        // Spare weights are +1 and 0, as the circuit stores them.
        for (int row = 0; row < pass.rows; ++row)
            std::fill_n(&column[static_cast<std::size_t>(row) * m_circuit.rowBytes()], word, binary ? 0xFF : 128);
        const int inChannels = m_layout.shape(m_layer.inputs[0]).channels;
        const int stepsInARow = word / pass.stepBytes;
        const std::int8_t* weight = &m_layer.weights[channel * m_layer.fanIn()];
        for (int y = 0; y < m_layer.window.height; ++y) {
            for (int x = 0; x < m_layer.window.width; ++x) {
                for (int c = 0; c < inChannels; ++c, ++weight) {
                    const int byte = binary ? x * signBytesOf(inChannels) + c / 8 : x * inChannels + c;
                    const std::size_t step = y * pass.steps + byte / pass.stepBytes;
                    std::uint8_t& stored = column[step / stepsInARow * m_circuit.rowBytes() +
                                                  step % stepsInARow * pass.stepBytes + byte % pass.stepBytes];
                    if (!binary)
                        stored = static_cast<std::uint8_t>(*weight + 128);
                    else if (*weight < 0)
                        stored ^= 1 << c % 8;
                }
            }
        }
    }

    const Layer& m_layer;
    int m_index;
    bool m_makesScores;
    const Layout& m_layout;
    const Circuit& m_circuit;
    Program& m_program;
    bool m_signsAreKept = false;
};

} // namespace

Program compile(const Graph& graph, const Circuit& circuit, Results results)
{
    static std::atomic<std::uint64_t> programs = 0;
    const Layout layout(graph, circuit);
    Program program;
    program.serial = ++programs;
    program.pictureBytes = graph.input.size();
    program.work = static_cast<std::int64_t>(program.pictureBytes / 8);
    for (int index = 0; index < std::ssize(graph.layers); ++index) {
        program.layersRun.push_back(layout.isStored(index + 1));
        if (!program.layersRun.back())
            continue;
        LayerCompiler layer(graph, index, layout, circuit, program);
        layer.addPasses();
        if (results == Results::EveryTensor || index + 1 == std::ssize(graph.layers))
            layer.addStore();
    }
    return program;
}

} // namespace weedscope::fpga
