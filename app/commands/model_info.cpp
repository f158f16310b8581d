#include "app/commands/commands.h"
#include "app/console/console.h"
#include "engine/model/float_network.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace weedscope::commands {
namespace {

using namespace console;

Json layersOf(const Graph& graph)
{
    const std::vector<Shape> shapes = tensorShapes(graph);
    const auto nameOf = [&](int tensor) { return tensor == 0 ? "image" : graph.layers[tensor - 1].name; };
    Json layers;
    for (const Layer& layer : graph.layers) {
        const Shape output = shapes[layers.size() + 1];
        const Window& window = layer.window;
        const MultiplyAdds work = multiplyAdds(layer, output);
        Cells inputs(layer.inputs.size());
        std::ranges::transform(layer.inputs, inputs.begin(), nameOf);
        layers.push_back({{"name", layer.name},
                          {"kind", kindOf(layer, shapes[layer.inputs[0]])},
                          {"inputs", inputs},
                          {"shortcut", layer.shortcut ? Json(nameOf(*layer.shortcut)) : Json()},
                          {"window", {window.height, window.width}},
                          {"stride", {window.strideY, window.strideX}},
                          {"padding", {window.padTop, window.padLeft, window.padBottom, window.padRight}},
                          {"output", {output.height, output.width, output.channels}},
                          {"weights", layer.weights.size()},
                          {"binary_macs", work.binary},
                          {"int8_macs", work.int8}});
    }
    return layers;
}

Json layersOf(const FloatNetwork& network)
{
    Json layers = Json::array();
    for (const FloatNetwork::WeightedLayer& layer : network.layers)
        layers.push_back({{"name", layer.name},
                          {"kind", layer.kind},
                          {"output", layer.output},
                          {"weights", layer.weights},
                          {"float_macs", layer.multiplyAdds}});
    return layers;
}

Json assumptionsOf(const Model& model)
{
    Json assumed = Json::object();
    for (const auto& [key, value] : model.provenance)
        if (key.starts_with(assumedPrefix))
            assumed[key.substr(assumedPrefix.size())] = value;
    return assumed;
}

std::string asTable(const ModelFile& file, const Json& layers)
{
    const Model& model = file.model;
    const MultiplyAdds work = multiplyAdds(model.graph);
    const auto millions = [](std::int64_t count) { return static_cast<double>(count) / 1e6; };
    std::vector<Cells> facts = {
        {"file", file.path},
        {"classes", fmt::format("{}", fmt::join(model.classes, ", "))},
        {"input", fmt::format("{} x {} RGB", model.graph.input.width, model.graph.input.height)},
        {"multiply-adds",
         model.floatNetwork
             ? fmt::format("{:.2f} million float", millions(model.floatNetwork->multiplyAdds()))
             : fmt::format("{:.2f} million binary, {:.2f} million int8", millions(work.binary), millions(work.int8))}};
    for (const auto& [key, value] : model.provenance)
        facts.push_back({key, value});

    const auto sizes = [](const Json& list) { return fmt::format("{}", fmt::join(list.get<std::vector<int>>(), "x")); };
    std::vector<Cells> rows = {{"Layer", "Kind", "Window", "Stride", "Shortcut", "Output", "Weights", "Multiply-adds"}};
    if (model.floatNetwork) {
        rows = {{"Layer", "Kind", "Output", "Weights", "Multiply-adds"}};
        for (const Json& layer : layers)
            rows.push_back({layer["name"], layer["kind"], sizes(layer["output"]), cellText(layer["weights"]),
                            cellText(layer["float_macs"])});
        return tableText(facts) + '\n' + tableText(rows);
    }
    for (const Json& layer : layers)
        rows.push_back(
            {layer["name"], layer["kind"], sizes(layer["window"]), sizes(layer["stride"]), cellText(layer["shortcut"]),
             sizes(layer["output"]), cellText(layer["weights"]),
             std::to_string(layer["binary_macs"].get<std::int64_t>() + layer["int8_macs"].get<std::int64_t>())});
    return tableText(facts) + '\n' + tableText(rows);
}

} // namespace

int modelInfo(const Options& options)
{
    const ModelFile file = openModel(options.model, options.normalisation);
    const Graph& graph = file.model.graph;
    const FloatNetwork* network = file.model.floatNetwork.get();
    const Json layers = network != nullptr ? layersOf(*network) : layersOf(graph);
    const MultiplyAdds work = multiplyAdds(graph);
    if (options.format == Format::Json)
        print(jsonText({{"file", file.path.string()},
                        {"hash", file.hash},
                        {"classes", file.model.classes},
                        {"input", {graph.input.height, graph.input.width}},
                        {"score_scale", file.model.calibration.scoreScale},
                        {"binary_macs", work.binary},
                        {"int8_macs", work.int8},
                        {"float_macs", network != nullptr ? network->multiplyAdds() : 0},
                        {"bit_exact", network == nullptr},
                        {"assumed", assumptionsOf(file.model)},
                        {"provenance", file.model.provenance},
                        {"layers", layers}}) +
              '\n');
    else
        print(options.format == Format::Csv ? csvText(layers) : asTable(file, layers));
    return AllDone;
}

} // namespace weedscope::commands
