#include "engine/opencl/fusion.h"

#include <algorithm>

namespace weedscope::opencl {
namespace {

// The layers that read a tensor, each as often as it does.
struct Readers {
    std::vector<int> asInput;
    std::vector<int> asShortcut;

    [[nodiscard]] std::size_t count() const { return asInput.size() + asShortcut.size(); }
};

std::vector<Readers> readersOf(const Graph& graph)
{
    std::vector<Readers> readers(graph.layers.size() + 1);
    for (int i = 0; i < std::ssize(graph.layers); ++i) {
        for (const int input : graph.layers[i].inputs)
            readers[input].asInput.push_back(i);
        if (graph.layers[i].shortcut)
            readers[*graph.layers[i].shortcut].asShortcut.push_back(i);
    }
    return readers;
}

bool onlyCopies(const Layer& layer)
{
    return layer.operation == Operation::Concatenation && layer.stage == OutputStage::identity(layer.outChannels());
}

} // namespace

std::vector<Fusion> fuse(const Graph& graph, int lanes)
{
    const std::vector<Shape> shapes = tensorShapes(graph);
    const std::vector<Readers> readers = readersOf(graph);
    const auto joins = [&](int layer) { return graph.layers[layer].operation == Operation::Concatenation; };
    const auto isBinary = [&](int layer) { return graph.layers[layer].operation == Operation::BinaryConvolution; };
    const auto canMove = [&](int tensor) { return tensor > 0 && !joins(tensor - 1) && readers[tensor].count() == 1; };

    std::vector<Fusion> fusions(shapes.size());
    fusions.front().home = 0;
    fusions.back().home = static_cast<int>(graph.layers.size());
    for (int tensor = 1; tensor < std::ssize(graph.layers); ++tensor) {
        const Layer& layer = graph.layers[tensor - 1];
        const Readers& own = readers[tensor];
        const int first = layer.inputs[0];
        const bool repeats = std::ranges::count(layer.inputs, first) == std::ssize(layer.inputs);
        Fusion& fusion = fusions[tensor];
        fusion.home = tensor;
        if (onlyCopies(layer) && repeats && shapes[first].channels % lanes == 0 && own.asInput.empty() &&
            std::ranges::none_of(own.asShortcut, joins)) {
            fusion = {.home = first, .isFolded = true};
        } else if (onlyCopies(layer) && std::ranges::all_of(layer.inputs, canMove)) {
            fusion.isFolded = true;
            for (int channel = 0; const int input : layer.inputs) {
                fusions[input] = {.home = tensor, .firstChannel = channel};
                channel += shapes[input].channels;
            }
        } else if (const auto reader = std::ranges::find_if(own.asInput, isBinary);
                   reader != own.asInput.end() && layer.inputs.size() == 1) {
            // Not with several inputs, whose kernels could share a byte of signs.
            fusion.signsFor = *reader;
            if (own.count() == 1)
                fusion.home.reset();
        }
    }
    return fusions;
}

} // namespace weedscope::opencl
