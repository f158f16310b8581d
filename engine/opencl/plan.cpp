#include "engine/opencl/plan.h"

#include "engine/opencl/fusion.h"
#include "engine/opencl/steps.h"

#include <algorithm>
#include <array>

namespace weedscope::opencl {
namespace {

auto buffersOf(Step& step)
{
    return std::array{&step.input, &step.shortcut, &step.output, &step.signs};
}

// Lets a tensor take the buffer of one that is no longer read. A plane keeps its own, for its border's sake.
void shareBuffers(Plan& plan)
{
    std::vector<std::size_t> lastStep(plan.buffers.size());
    for (std::size_t i = 0; i < plan.steps.size(); ++i)
        for (const std::optional<int>* buffer : buffersOf(plan.steps[i]))
            if (*buffer)
                lastStep[**buffer] = i;

    std::vector<BufferPlan> shared = {plan.buffers[Plan::pictures], plan.buffers[Plan::scores]};
    std::vector<std::size_t> busyUntil(shared.size(), plan.steps.size());
    std::map<int, int> numbers = {{Plan::pictures, Plan::pictures}, {Plan::scores, Plan::scores}};
    const auto take = [&](int buffer, std::size_t step) {
        const BufferPlan& wanted = plan.buffers[buffer];
        const auto free =
            std::ranges::find_if(busyUntil, [&](std::size_t last) { return last < step && !wanted.border; });
        const auto number = static_cast<int>(free - busyUntil.begin());
        if (free == busyUntil.end()) {
            shared.push_back(wanted);
            busyUntil.emplace_back();
        }
        shared[number].pictureBytes = std::max(shared[number].pictureBytes, wanted.pictureBytes);
        busyUntil[number] = wanted.border ? plan.steps.size() : lastStep[buffer];
        return number;
    };
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
        for (std::optional<int>* buffer : buffersOf(plan.steps[i])) {
            if (!*buffer)
                continue;
            if (!numbers.contains(**buffer))
                numbers[**buffer] = take(**buffer, i);
            *buffer = numbers[**buffer];
        }
    }
    plan.buffers = shared;
}

class Planner {
public:
    Planner(const Graph& graph, const Tuning& tuning)
        : m_graph(graph)
        , m_tuning(tuning)
        , m_fusions(fuse(graph, tuning.lanes()))
        , m_plan{tuning.lanes(), tuning.isTask(), tensorShapes(graph), {}, {}}
    {
        m_tensorBuffers[0] = addBuffer({graph.input.size()});
        m_tensorBuffers[lastTensor()] = addBuffer({graph.scoreCount() * sizeof(std::int32_t)});
    }

    Plan plan() &&
    {
        for (int layer = 0; layer < lastTensor(); ++layer)
            if (!m_fusions[layer + 1].isFolded)
                addLayer(layer);
        for (const auto& [tensor, step] : m_lastWriters)
            m_plan.steps[step].completes = tensor;
        shareBuffers(m_plan);
        return std::move(m_plan);
    }

private:
    [[nodiscard]] int lastTensor() const { return static_cast<int>(m_graph.layers.size()); }

    int addBuffer(BufferPlan buffer)
    {
        m_plan.buffers.push_back(buffer);
        return static_cast<int>(m_plan.buffers.size()) - 1;
    }

    int bufferOf(int tensor)
    {
        if (!m_tensorBuffers.contains(tensor))
            m_tensorBuffers[tensor] = addBuffer({m_plan.shapes[tensor].size()});
        return m_tensorBuffers[tensor];
    }

    void add(Step step, int layer, int input)
    {
        step.layer = layer;
        step.input = input;
        m_plan.steps.push_back(std::move(step));
    }

    void addLayer(int index)
    {
        const Layer& layer = m_graph.layers[index];
        const Shape output = m_plan.shapes[index + 1];
        for (int first = 0; const int tensor : layer.inputs) {
            const Shape input = m_plan.shapes[tensor];
            const int source = layer.isConvolution() ? planeFor(index) : bufferOf(tensor);
            Step step = (layer.isConvolution() ? convolutionStep : poolStep)(layer, input, output, m_tuning);
            const int count = layer.isConvolution() ? output.channels : input.channels;
            addStage(step, layer.stage, first, count, m_fusions[index + 1].signsFor);
            addShortcutAndOutput(step, index, first);
            add(std::move(step), index, source);
            first += count;
        }
    }

    // The buffer that a convolution reads, made by a step of its own where no earlier kernel has made it.
    int planeFor(int index)
    {
        const Layer& layer = m_graph.layers[index];
        const int tensor = layer.inputs[0];
        const Shape input = m_plan.shapes[tensor];
        if (layer.operation == Operation::BinaryConvolution) {
            if (!m_signBuffers.contains(index)) {
                Step step = poolStep(Layer(), input, input, m_tuning);
                addStage(step, OutputStage::identity(input.channels), 0, input.channels, index);
                step.form.define("MAKES_SCORES", false);
                add(std::move(step), index, bufferOf(tensor));
            }
            return m_signBuffers[index];
        }
        const Shape plane = planeOf(input, layer.window);
        if (plane == input)
            return bufferOf(tensor);
        Step step = borderStep(input, layer.window, m_tuning);
        const int buffer = addBuffer({plane.size(), layer.padValue});
        step.output = buffer;
        add(std::move(step), index, bufferOf(tensor));
        return buffer;
    }

    void addStage(Step& step, const OutputStage& stage, int first, int count, std::optional<int> signsFor)
    {
        step.form.define("LEAK_SHIFT", stage.leakShift);
        step.form.define("SHIFT", stage.shift);
        step.form.define("HAS_TABLE", !stage.table.empty());
        std::span<const std::uint8_t> thresholds;
        if (signsFor) {
            addSigns(step, *signsFor);
            thresholds = m_graph.layers[*signsFor].thresholds;
        }
        step.stage = packStage(stage, first, count, thresholds, m_plan.lanes);
    }

    void addSigns(Step& step, int index)
    {
        const Layer& reader = m_graph.layers[index];
        const Shape input = m_plan.shapes[reader.inputs[0]];
        Shape plane = planeOf(input, reader.window);
        plane.channels = 4 * unitsPerPixel(reader, input.channels);
        step.signs = m_signBuffers[index] = addBuffer({plane.size(), 0xFF});
        step.form.define("SIGNS_PITCH", plane.channels);
        step.form.define("SIGNS_WIDTH", plane.width);
        step.form.define("SIGNS_BORDER_ROWS", plane.height - input.height);
        step.form.define("SIGNS_FIRST", reader.window.padTop * plane.width + reader.window.padLeft);
    }

    void addShortcutAndOutput(Step& step, int index, int first)
    {
        if (const std::optional<int> shortcut = m_graph.layers[index].shortcut) {
            const int home = *m_fusions[*shortcut].home;
            step.shortcut = bufferOf(home);
            step.form.define("SHORTCUT_PITCH", m_plan.shapes[home].channels);
            step.form.define("SHORTCUT_FIRST", first);
        }
        step.form.define("MAKES_SCORES", index + 1 == lastTensor());
        if (const Fusion& fusion = m_fusions[index + 1]; fusion.home) {
            step.output = bufferOf(*fusion.home);
            step.form.define("OUT_PITCH", m_plan.shapes[*fusion.home].channels);
            step.form.define("OUT_FIRST", fusion.firstChannel + first);
            m_lastWriters[*fusion.home] = m_plan.steps.size();
        }
    }

    const Graph& m_graph;
    Tuning m_tuning;
    std::vector<Fusion> m_fusions;
    Plan m_plan;
    std::map<int, int> m_tensorBuffers;
    std::map<int, int> m_signBuffers;         ///< By the layer that reads them.
    std::map<int, std::size_t> m_lastWriters; ///< A step for each tensor.
};

} // namespace

Plan makePlan(const Graph& graph, const Tuning& tuning)
{
    return Planner(graph, tuning).plan();
}

} // namespace weedscope::opencl
