#include "engine/model/facts.h"

#include "engine/core/files.h"
#include "engine/model/model.h"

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
    ModelFacts facts{"float", model.classes, model.graph.input, {}, {}, stampOf(file).bytes, model.provenance};
    if (model.floatNetwork)
        return facts;
    const std::vector<Shape> shapes = tensorShapes(model.graph);
    for (const Layer& layer : model.graph.layers) {
        const Shape output = shapes[facts.layers.size() + 1];
        facts.layers.push_back({layer.name, kindOf(layer, shapes[layer.inputs[0]]), output, layer.weights.size(),
                                multiplyAdds(layer, output)});
    }
    facts.work = multiplyAdds(model.graph);
    facts.arithmetic = facts.work.binary > facts.work.int8 ? "binary" : "int8";
    return facts;
}

} // namespace weedscope
