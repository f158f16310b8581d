#include "engine/cpu/program.h"

#include "engine/cpu/packing.h"

#include <algorithm>
#include <map>

namespace weedscope::cpu {
namespace {

Index endOf(const Place& place)
{
    return addressable(roundUp(place.offset + place.bytes() + slackBytes, 64));
}

// Gives each tensor the first gap among those still to be read, so that a thread's memory stays in its cache.
std::vector<Place> placeTensors(const Graph& graph)
{
    const std::vector<Shape> shapes = tensorShapes(graph);
    std::vector<std::size_t> lastNeededFor(shapes.size());
    for (std::size_t i = 0; i < graph.layers.size(); ++i)
        for (const int tensor : graph.layers[i].tensorsRead())
            lastNeededFor[tensor] = i + 1;

    std::vector<Place> places;
    std::map<Index, std::size_t> liveByOffset;
    for (std::size_t tensor = 0; tensor < shapes.size(); ++tensor) {
        std::erase_if(liveByOffset, [&](const auto& live) { return lastNeededFor[live.second] < tensor; });
        const Shape shape = shapes[tensor];
        Place place{shape, tensor == 0 ? shape.channels : roundUp(shape.channels, channelGrain)};
        for (const auto& [offset, other] : liveByOffset) {
            if (endOf(place) <= offset)
                break;
            place.offset = endOf(places[other]);
        }
        liveByOffset[place.offset] = tensor;
        places.push_back(place);
    }
    return places;
}

Step compileLayer(const Layer& layer, const std::vector<Place>& places, std::size_t tensor, const Kernels& kernels)
{
    Step step;
    step.operation = layer.operation;
    step.window = layer.window;
    step.padValue = layer.padValue;
    for (const int input : layer.inputs)
        step.inputs.push_back(places[input]);
    if (layer.shortcut)
        step.shortcut = places[*layer.shortcut];
    step.output = places[tensor];
    step.makesScores = tensor + 1 == places.size();
    step.products = layer.operation == Operation::BinaryConvolution ? kernels.binaryProducts : kernels.int8Products;

    // 512-bit vectors are used only where the channels fill them.
    const Index group = kernels.vectorBytes * (step.products == Products::Nibbles ? 2 : 1);
    step.blockChannels =
        step.output.pixelBytes % group == 0 ? kernels.vectorBytes : std::min(kernels.vectorBytes, channelGrain);
    if (layer.isConvolution())
        packConvolution(layer, step);
    packStage(layer, step);
    return step;
}

} // namespace

Program compile(const Graph& graph, const Kernels& kernels)
{
    const std::vector<Place> places = placeTensors(graph);
    Program program{kernels, places[0], {}};
    for (const Layer& layer : graph.layers) {
        const Step& step = program.steps.emplace_back(compileLayer(layer, places, program.steps.size() + 1, kernels));
        // Nibble products keep, after the plane, two 16-bit table positions for each of its bytes.
        const std::int64_t planeBytes = std::int64_t{step.plane.rows} * step.plane.rowBytes + slackBytes;
        program.scratchBytes =
            std::max(program.scratchBytes, addressable(planeBytes * (step.products == Products::Nibbles ? 5 : 1)));
    }
    for (const Place& place : places)
        program.tensorBytes = std::max(program.tensorBytes, endOf(place));
    return program;
}

} // namespace weedscope::cpu
