#include "engine/bench/check.h"

#include "engine/bench/noise.h"
#include "engine/core/error.h"
#include "engine/reference/reference_engine.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace weedscope {
namespace {

std::optional<Difference> firstDifference(std::span<const std::int32_t> expected, std::span<const std::int32_t> found,
                                          const Layer& layer, Shape shape)
{
    if (found.size() != expected.size())
        throw Error(fmt::format("the engine gave {} values for the layer '{}', which has {}", found.size(), layer.name,
                                expected.size()));
    const auto [ours, theirs] = std::ranges::mismatch(expected, found);
    if (ours == expected.end())
        return std::nullopt;
    const auto at = static_cast<int>(ours - expected.begin());
    const int pixel = at / shape.channels;
    return Difference{{}, layer.name, pixel / shape.width, pixel % shape.width, at % shape.channels, *ours, *theirs};
}

struct Compared {
    std::vector<std::int64_t> equalValues;
    std::optional<Difference> difference;
};

Compared compare(Engine& engine, const Graph& graph, std::span<const std::uint8_t> picture,
                 std::span<const std::int32_t> scoresInBatch)
{
    const std::vector<Shape> shapes = tensorShapes(graph);
    const Tensors expected = referenceTensors(graph, picture);
    const Tensors found = engine.trace(picture);
    Compared compared;
    for (std::size_t tensor = 1; tensor < expected.size(); ++tensor) {
        if (!found.at(tensor).empty())
            compared.difference =
                firstDifference(expected[tensor], found[tensor], graph.layers[tensor - 1], shapes[tensor]);
        if (compared.difference)
            return compared;
        compared.equalValues.push_back(std::ssize(found[tensor]));
    }
    compared.difference = firstDifference(expected.back(), scoresInBatch, graph.layers.back(), shapes.back());
    if (compared.difference)
        compared.difference->onlyInBatch = true;
    return compared;
}

} // namespace

Check::Check(const Graph& graph)
{
    for (const Layer& layer : graph.layers)
        layers.push_back({layer.name});
}

void Check::add(Engine& engine, const Graph& graph, std::span<const std::uint8_t> pixels,
                const std::vector<std::string>& names)
{
    device = engine.device().name;
    const std::size_t size = graph.input.size();
    const std::size_t classes = graph.scoreCount();
    const std::vector<std::int32_t> scores = scoresOf(engine, graph, pixels);
    std::vector<Compared> outcomes(names.size());
    tbb::parallel_for(std::size_t{0}, names.size(), [&](std::size_t i) {
        outcomes[i] =
            compare(engine, graph, pixels.subspan(i * size, size), std::span(scores).subspan(i * classes, classes));
    });
    for (std::size_t i = 0; i < names.size() && !difference; ++i) {
        ++pictures;
        for (std::size_t layer = 0; layer < outcomes[i].equalValues.size(); ++layer)
            layers[layer].equalValues += outcomes[i].equalValues[layer];
        difference = outcomes[i].difference;
        if (difference)
            difference->picture = names[i];
    }
}

void Check::addMadeUpPictures(Engine& engine, const Graph& graph)
{
    std::vector<std::uint8_t> pixels = noisePictures(graph.input, 2);
    pixels.insert(pixels.end(), graph.input.size(), 255);
    pixels.insert(pixels.end(), graph.input.size(), 0);
    add(engine, graph, pixels,
        {"the first picture of noise", "the second picture of noise", "a white picture", "a black picture"});
}

const char* Check::stateOf(const LayerCount& layer) const
{
    if (difference) {
        const LayerCount* differing = &*std::ranges::find(layers, difference->layer, &LayerCount::name);
        if (&layer >= differing)
            return &layer == differing ? "differs" : "not reached";
    }
    return layer.equalValues > 0 ? "equal" : "fused";
}

std::string Check::verdict() const
{
    if (difference)
        return fmt::format("{} differs from the reference. The first value is in the layer '{}', at row {}, column {}, "
                           "channel {}: {} instead of {}, for {}{}.",
                           device, difference->layer, difference->y, difference->x, difference->channel,
                           difference->found, difference->expected, difference->picture,
                           difference->onlyInBatch ? ", in a batch but not alone" : "");
    std::int64_t values = 0;
    std::size_t seen = 0;
    for (const LayerCount& layer : layers) {
        values += layer.equalValues;
        seen += layer.equalValues > 0 ? 1 : 0;
    }
    return fmt::format(
        "{} equals the reference on {} picture{}: {} values in {}.", device, pictures, pictures == 1 ? "" : "s", values,
        seen == layers.size() ? fmt::format("all {} layers", seen)
                              : fmt::format("the {} of its {} layers that it stores", seen, layers.size()));
}

} // namespace weedscope
