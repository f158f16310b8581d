#include "engine/training/architecture.h"

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/model/validation.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>

namespace weedscope::training {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr int depthLimit = 16;
constexpr std::int64_t parameterLimit = 250'000'000;

void require(bool holds, const std::string& complaint)
{
    if (!holds)
        throw Error(complaint);
}

json parsed(const std::string& text)
{
    const auto shallow = [](int depth, json::parse_event_t, const json&) {
        require(depth <= depthLimit, fmt::format("it is nested more than {} deep", depthLimit));
        return true;
    };
    try {
        json value = json::parse(text, shallow, true, true);
        require(value.is_object(), "it must be a JSON object");
        return value;
    } catch (const json::exception& error) {
        const std::string_view what = error.what();
        throw Error(fmt::format("it is not JSON: {}", what.substr(what.find(']') + 2)));
    }
}

/// Hands out an object's entries, so that one which is never asked for, such as a misspelt one, can be refused.
class Entries {
public:
    explicit Entries(json object) : m_left(std::move(object))
    {
        require(m_left.is_object(), fmt::format("expected an object, found {}", m_left.type_name()));
    }

    [[nodiscard]] bool has(const char* key) const { return m_left.contains(key); }

    template <class T> T take(const char* key, T usual)
    {
        try {
            T value = has(key) ? m_left[key].get<T>() : std::move(usual);
            m_left.erase(key);
            return value;
        } catch (const json::exception&) {
            throw Error(fmt::format("'{}' cannot be {}", key, m_left[key].dump()));
        }
    }

    template <class T> T number(const char* key, T usual, T low, T high)
    {
        const auto value = take<double>(key, usual);
        require(value >= low && value <= high && static_cast<T>(value) == value,
                fmt::format("'{}' must be a {}number from {} to {}", key, std::is_integral_v<T> ? "whole " : "", low,
                            high));
        return static_cast<T>(value);
    }

    /// The position of the word among the choices; the first is the usual one.
    template <class T> T choice(const char* key, const std::vector<std::string>& choices)
    {
        const auto found = std::ranges::find(choices, take(key, choices[0]));
        require(found != choices.end(), fmt::format("'{}' must be one of: {}", key, fmt::join(choices, ", ")));
        return static_cast<T>(found - choices.begin());
    }

    void finish() const
    {
        if (!m_left.empty())
            throw Error(fmt::format("'{}' has no meaning here", m_left.begin().key()));
    }

private:
    json m_left;
};

Recipe recipeFrom(Entries entries)
{
    Recipe recipe;
    recipe.preprocessing = entries.choice<Preprocessing>("preprocess", {"field", "ipt", "fipt"});
    recipe.method = entries.choice<Method>("optimiser", {"muon", "adam", "sgd"});
    recipe.rate = entries.number("rate", recipe.method == Method::Muon ? 0.05 : 0.001, 0.0, 10.0);
    recipe.tuningRate = entries.number("tuning_rate", 0.3, 0.0, 10.0);
    recipe.momentum = entries.number("momentum", 0.9, 0.0, 0.999);
    recipe.decay = entries.number("decay", 0.0, 0.0, 1.0);
    recipe.signPenalty = entries.number("sign_penalty", 0.0, 0.0, 1.0);
    recipe.dropsOnPlateau = entries.choice<bool>("schedule", {"linear", "plateau"});
    recipe.hingeLoss = entries.choice<bool>("loss", {"cross-entropy", "hinge"});
    recipe.smoothing = entries.number("smoothing", 0.0, 0.0, 0.5);
    recipe.batch = entries.number("batch", 32, 2, 4096);
    recipe.whitens = entries.take("whiten", false);
    recipe.variety = entries.number("variety", 0.5, 0.0, 2.0);
    recipe.mixedShare = entries.number("mixed", 0.0, 0.0, 1.0);
    recipe.strangerShare = entries.number("strangers", 0.0, 0.0, 0.5);
    recipe.smallestCrop = entries.number("smallest_crop", 1.0, 0.5, 1.0);
    entries.finish();
    if (recipe.preprocessing != Preprocessing::Field) {
        recipe.mixedShare = recipe.strangerShare = 0;
        recipe.smallestCrop = 1;
    }
    require(!recipe.hingeLoss || recipe.mixedShare + recipe.strangerShare == 0,
            "the hinge loss takes neither mixed photos nor strangers");
    return recipe;
}

class LayerReader {
public:
    LayerReader(int side, int classes, json each)
        : m_classes(classes)
        , m_each(std::move(each))
        , m_shapes{{side, side, 3}}
    {
    }

    void readList(const json& list)
    {
        require(list.is_array() && !list.empty(), "'layers' must be a list of layers");
        for (const json& entry : list) {
            if (!entry.contains("repeat")) {
                add(entry);
                continue;
            }
            Entries group(entry);
            const int times = group.number("repeat", 1, 1, limits::layers);
            const json inner = group.take("layers", json());
            group.finish();
            for (int i = 0; i < times; ++i)
                readList(inner);
        }
    }

    std::vector<LayerPlan> layers;

private:
    enum class Kind : std::uint8_t { Convolution, Dense, Norm, MaxPool, MeanPool, Join };

    void add(const json& entry)
    {
        require(std::ssize(layers) < limits::layers, fmt::format("it has more than {} layers", limits::layers));
        LayerPlan layer;
        layer.name = std::to_string(layers.size() + 1);
        try {
            const auto kind =
                Entries(entry).choice<Kind>("op", {"convolution", "dense", "norm", "max pool", "mean pool", "join"});
            json whole = kind <= Kind::Norm ? m_each : json::object();
            if (kind == Kind::Norm)
                for (const char* key : {"weights", "inputs", "bias"})
                    whole.erase(key);
            whole.update(entry);
            Entries entries(whole);
            const auto name = entries.take("name", entries.take<std::string>("op", "convolution"));
            layer.name = uniqueName(name);
            readInputs(entries, layer, kind == Kind::Join);
            readOperation(entries, layer, kind);
            if (kind <= Kind::Norm)
                readFinish(entries, layer);
            entries.finish();
            m_latest[name] = static_cast<int>(m_shapes.size());
        } catch (const Error& error) {
            throw Error(fmt::format("layer '{}': {}", layer.name, error.what()));
        }
        m_shapes.push_back(layer.output);
        layers.push_back(std::move(layer));
    }

    [[nodiscard]] std::string uniqueName(const std::string& name) const
    {
        const bool isTaken = std::ranges::find(layers, name, &LayerPlan::name) != layers.end();
        return isTaken ? uniqueName(fmt::format("{}.{}", name, layers.size() + 1)) : name;
    }

    [[nodiscard]] int tensorNamed(const std::string& name) const
    {
        require(m_latest.contains(name), fmt::format("no earlier layer is named '{}'", name));
        return m_latest.at(name);
    }

    void readInputs(Entries& entries, LayerPlan& layer, bool takesSeveral) const
    {
        for (const std::string& name : entries.take("from", std::vector<std::string>()))
            layer.inputs.push_back(tensorNamed(name));
        if (layer.inputs.empty())
            layer.inputs = {static_cast<int>(layers.size())};
        require(takesSeveral || layer.inputs.size() == 1, "only a join takes several inputs");
        layer.input = {m_shapes[layer.inputs[0]].height, m_shapes[layer.inputs[0]].width, 0};
        for (const int tensor : layer.inputs) {
            require(m_shapes[tensor].height == layer.input.height, "its inputs differ in size");
            layer.input.channels += m_shapes[tensor].channels;
            require(layer.input.channels <= limits::channels, "it has too many channels");
        }
        layer.output = layer.input;
    }

    void readOperation(Entries& entries, LayerPlan& layer, Kind kind) const
    {
        if (kind == Kind::Norm || kind == Kind::Join)
            return;
        if (kind <= Kind::Dense) {
            const bool takesSigns = entries.choice<bool>("inputs", {"real", "signs"});
            layer.operation = takesSigns ? Operation::BinaryConvolution : Operation::Int8Convolution;
            layer.hasSignWeights = entries.choice<bool>("weights", {"real", "signs"}) || takesSigns;
            layer.hasBias = entries.take("bias", false);
            layer.output.channels = entries.number("channels", m_classes, 1, limits::channels);
        } else {
            layer.operation = kind == Kind::MaxPool ? Operation::MaxPool : Operation::SumPool;
            layer.scale = kind == Kind::MaxPool ? entries.number("scale", 1.0, 0.001, 1000.0) : 1;
        }
        layer.isGlobal = kind == Kind::Dense || (kind != Kind::Convolution && !entries.has("window"));
        if (layer.isGlobal) {
            layer.window = layer.input.height;
        } else {
            layer.window = entries.number("window", 3, 1, 15);
            layer.stride = entries.number("stride", layer.hasWeights() ? 1 : layer.window, 1, 15);
            layer.pad = entries.number("pad", layer.hasWeights() ? (layer.window - 1) / 2 : 0, 0, layer.window / 2);
        }
        const int room = layer.input.height + 2 * layer.pad - layer.window;
        require(room >= 0,
                fmt::format("only {} pixels are left for its window; use a larger size", layer.input.height));
        layer.output.height = layer.output.width = room / layer.stride + 1;
    }

    void readFinish(Entries& entries, LayerPlan& layer) const
    {
        layer.hasNorm = entries.take("norm", true);
        layer.curve = entries.choice<Curve>("activation", {"none", "relu", "leaky", "tanh"});
        layer.hasSecondNorm = entries.take("second_norm", false);
        layer.pretrained = entries.take("pretrained", std::vector<std::string>());
        if (entries.has("add")) {
            layer.shortcut = tensorNamed(entries.take<std::string>("add", ""));
            require(m_shapes[*layer.shortcut] == layer.output, "what it adds has another size or number of channels");
        }
        require(layer.hasNorm || layer.operation == Operation::Int8Convolution, "it needs its batch norm");
        require(!layer.hasSecondNorm || layer.curve == Curve::Leaky, "a second norm can follow only a leaky ReLU");
        require(layer.pretrained.empty() ||
                    (layer.hasWeights() && layer.pretrained.size() == (layer.hasNorm ? 2U : 1U)),
                "'pretrained' names its weights, and then its batch norm if it has one");
    }

    int m_classes;
    json m_each;
    std::vector<Shape> m_shapes;
    std::map<std::string, int> m_latest;
};

void checkWhole(const Architecture& architecture, int classes)
{
    const LayerPlan& first = architecture.layers.front();
    const LayerPlan& last = architecture.layers.back();
    require(first.operation == Operation::Int8Convolution && !first.isGlobal,
            "the first layer must be a convolution of real inputs");
    require(last.hasWeights() && last.output == Shape{1, 1, classes} && last.curve == Curve::None,
            "the last layer must be dense, with no 'channels' and no activation");
    require(!architecture.isFloat || std::ranges::none_of(architecture.layers, &LayerPlan::isBinary),
            "a float network takes no signs of inputs");
    require(architecture.parameters() <= parameterLimit && architecture.multiplyAdds() <= limits::operations,
            fmt::format("at {} pixels it has {} parameters and {} multiply-adds; the limits are {} and {}",
                        architecture.side, architecture.parameters(), architecture.multiplyAdds(), parameterLimit,
                        limits::operations));
}

json describedIn(const fs::path& file, const fs::path& library, int depth)
{
    const std::string text = readFile(file, mebibyte);
    json own;
    std::string like;
    try {
        require(depth < depthLimit, "it is \"like\" itself");
        own = parsed(text);
        like = Entries(own).take<std::string>("like", "");
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
    if (like.empty())
        return own;
    const fs::path beside = file.parent_path() / (like + ".json");
    json merged =
        describedIn(isThere(beside) && beside != file ? beside : library / (like + ".json"), library, depth + 1);
    own.erase("like");
    merged.merge_patch(own);
    return merged;
}

} // namespace

std::int64_t Architecture::parameters() const
{
    std::int64_t count = 0;
    for (const LayerPlan& layer : layers)
        count += layer.output.channels *
                     ((layer.hasWeights() ? layer.fanIn() : 0) + (layer.hasBias ? 1 : 0) + (layer.hasNorm ? 2 : 0)) +
                 (layer.isBinary() ? layer.input.channels : 0);
    return count;
}

std::int64_t Architecture::multiplyAdds() const
{
    std::int64_t count = 0;
    for (const LayerPlan& layer : layers)
        count += layer.hasWeights() ? layer.fanIn() * static_cast<std::int64_t>(layer.output.size()) : 0;
    return count;
}

std::int64_t Architecture::values() const
{
    std::size_t count = 0;
    for (const LayerPlan& layer : layers)
        count += layer.output.size();
    return static_cast<std::int64_t>(count);
}

int Architecture::sideStep() const
{
    int step = side;
    for (const LayerPlan& layer : layers) {
        const bool isUnpadded = !layer.isGlobal && layer.output.height * layer.stride != layer.input.height;
        if (isUnpadded || (layer.isGlobal && layer.hasWeights() && layer.window > 1))
            return side;
        if (layer.isGlobal && !layer.hasWeights())
            step = side / layer.window;
    }
    return step;
}

std::string readDescription(const fs::path& file, const fs::path& library)
{
    return describedIn(file, library, 0).dump();
}

std::string amended(const std::string& description, int side, const std::string& preprocessing)
{
    json whole = parsed(description);
    if (side > 0)
        whole["size"] = side;
    if (!preprocessing.empty())
        whole.merge_patch({{"recipe", {{"preprocess", preprocessing}}}});
    return whole.dump();
}

Architecture parseArchitecture(const std::string& description, int classes)
{
    Entries entries(parsed(description));
    Architecture architecture;
    architecture.description = description;
    architecture.title = entries.take<std::string>("title", "untitled");
    entries.take<std::string>("about", "");
    architecture.isFloat = entries.choice<bool>("arithmetic", {"integer", "float"});
    architecture.side = entries.number("size", 128, smallestSide, largestSide);
    architecture.epochs = entries.number("epochs", 60, 1, 100'000);
    architecture.tuningEpochs = entries.number("tuning_epochs", 10, 1, 100'000);
    architecture.recipe = recipeFrom(Entries(entries.take("recipe", json::object())));
    LayerReader reader(architecture.side, classes, entries.take("each", json::object_t()));
    reader.readList(entries.take("layers", json()));
    entries.finish();
    architecture.layers = std::move(reader.layers);
    checkWhole(architecture, classes);
    return architecture;
}

} // namespace weedscope::training
