#include "engine/model/facts.h"

#include "engine/core/files.h"
#include "engine/model/float_network.h"

#include <charconv>
#include <cmath>

namespace weedscope {

std::string ModelFacts::text(const std::string& key) const
{
    const auto entry = provenance.find(key);
    return entry != provenance.end() ? entry->second : "";
}

std::optional<double> ModelFacts::number(const std::string& key) const
{
    const std::string digits = text(key);
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

ModelFacts readModelFacts(const std::filesystem::path& file)
{
    const Model model = loadModel(file).model;
    ModelFacts facts{"float", model.classes, model.graph.input, {}, {}, 0, stampOf(file).bytes, model.provenance};
    if (model.floatNetwork) {
        for (const FloatNetwork::WeightedLayer& layer : model.floatNetwork->layers) {
            // Channels come first, and a dense layer has nothing else.
            const auto size = [&](std::size_t axis) {
                return axis < layer.output.size() ? static_cast<int>(layer.output[axis]) : 1;
            };
            facts.layers.push_back({layer.name,
                                    layer.kind,
                                    {size(1), size(2), size(0)},
                                    static_cast<std::size_t>(layer.weights),
                                    layer.multiplyAdds});
        }
        facts.multiplyAdds = model.floatNetwork->multiplyAdds();
        return facts;
    }
    const std::vector<Shape> shapes = tensorShapes(model.graph);
    for (const Layer& layer : model.graph.layers) {
        const Shape output = shapes[facts.layers.size() + 1];
        const MultiplyAdds work = multiplyAdds(layer, output);
        facts.layers.push_back({layer.name, kindOf(layer, shapes[layer.inputs[0]]), output, layer.weights.size(),
                                work.binary + work.int8});
    }
    facts.work = multiplyAdds(model.graph);
    facts.multiplyAdds = facts.work.binary + facts.work.int8;
    facts.arithmetic = facts.work.binary > facts.work.int8 ? "binary" : "int8";
    return facts;
}

} // namespace weedscope
