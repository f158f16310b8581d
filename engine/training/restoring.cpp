#include "engine/training/restoring.h"

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/core/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace weedscope::training {
namespace {

using torch::Tensor;
/// With single precision, numbers are written in half the digits.
using Record = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

Record listOf(const Tensor& tensor)
{
    const Tensor values = tensor.detach().to(torch::kFloat).contiguous();
    return std::vector<float>(values.data_ptr<float>(), values.data_ptr<float>() + values.numel());
}

Tensor tensorOf(const Record& list)
{
    return torch::tensor(list.get<std::vector<float>>());
}

Tensor weightsOf(const Layer& layer, const LayerPlan& plan, const Record& saved)
{
    const Tensor whole = torch::tensor(at::ArrayRef<std::int8_t>(layer.weights), torch::kInt8).to(torch::kFloat);
    // Only the signs were kept. Their sizes are spread, so that they do not all come to flip in the same step.
    if (plan.hasSignWeights)
        return whole.sign() * (torch::rand_like(whole) + 0.5) / std::sqrt(plan.fanIn());
    const Tensor steps = tensorOf(saved.at("steps"));
    return whole.view({steps.numel(), -1, plan.input.channels}) * steps.view({-1, 1, 1}) /
           tensorOf(saved.at("input_units"));
}

void copyClasses(const Tensor& into, const Tensor& from, const std::vector<std::string>& classes,
                 const std::vector<std::string>& known)
{
    const Tensor rows = from.view({std::ssize(known), -1});
    for (std::int64_t row = 0; row < std::ssize(classes); ++row)
        if (const auto found = std::ranges::find(known, nameKey(classes[row]), nameKey); found != known.end())
            into[row].view(-1).copy_(rows[found - known.begin()]);
}

/// Eight bytes give the length of a JSON header, which places each tensor in the bytes after it.
class Safetensors {
public:
    explicit Safetensors(std::string bytes) : m_bytes(std::move(bytes))
    {
        std::uint64_t length = 0;
        std::memcpy(&length, m_bytes.data(), std::min(m_bytes.size(), sizeof length));
        if (m_bytes.size() > sizeof length && length <= std::min(m_bytes.size() - sizeof length, 16 * mebibyte))
            m_header = Record::parse(std::string_view(m_bytes).substr(sizeof length, length), nullptr, false);
        if (!m_header.is_object())
            throw Error("this is not a safetensors file, or it is cut short");
        m_start = sizeof length + length;
    }

    [[nodiscard]] Tensor read(const std::string& name, const std::vector<std::int64_t>& shape) const
    {
        static const std::map<std::string, torch::Dtype> types = {
            {"F32", torch::kFloat}, {"F16", torch::kHalf}, {"BF16", torch::kBFloat16}};
        if (!m_header.contains(name))
            throw Error(fmt::format("it has no tensor '{}', so it is of another network", name));
        const Record& entry = m_header[name];
        if (const auto found = entry.at("shape").get<std::vector<std::int64_t>>(); found != shape)
            throw Error(fmt::format("its tensor '{}' is {}, and the architecture needs {}", name, fmt::join(found, "x"),
                                    fmt::join(shape, "x")));
        const auto type = entry.at("dtype").get<std::string>();
        if (!types.contains(type))
            throw Error(fmt::format("its tensor '{}' is of type {}; F32, F16 and BF16 are read", name, type));
        const Tensor tensor = torch::empty(shape, types.at(type));
        const auto [first, last] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
        if (first > last || last - first != tensor.nbytes() || last > m_bytes.size() - m_start)
            throw Error(fmt::format("it is cut short in tensor '{}'", name));
        std::memcpy(tensor.data_ptr(), m_bytes.data() + m_start + first, tensor.nbytes());
        return tensor.to(torch::kFloat);
    }

private:
    std::string m_bytes;
    Record m_header;
    std::size_t m_start = 0;
};

void loadLayer(const Safetensors& file, const LayerPlan& plan, const Unit& unit)
{
    const std::int64_t channels = plan.output.channels;
    const Tensor weights =
        file.read(plan.pretrained[0] + ".weight", {channels, plan.input.channels, plan.window, plan.window});
    unit.weights.copy_(weights.permute({0, 2, 3, 1}).flatten(1));
    if (plan.hasBias)
        unit.bias.copy_(file.read(plan.pretrained[0] + ".bias", {channels}));
    if (plan.hasNorm)
        for (const auto& [name, tensor] :
             {std::pair(".weight", unit.norm.gain), std::pair(".bias", unit.norm.bias),
              std::pair(".running_mean", unit.norm.mean), std::pair(".running_var", unit.norm.variance)})
            tensor.copy_(file.read(plan.pretrained[1] + name, {channels}));
}

} // namespace

std::string trainingRecord(Network& network, const std::vector<WeightUnits>& weightUnits)
{
    Record layers = Record::array();
    for (std::size_t i = 0; i < network.units.size(); ++i) {
        Record saved = Record::object();
        // The first layer's weights reach the graph through the colour transform, which cannot be undone.
        for (const auto& [name, tensor] : network.units[i].named())
            if (name != "weights" || i == 0)
                saved[name] = listOf(*tensor);
        if (weightUnits[i].steps.defined())
            saved.update({{"steps", listOf(weightUnits[i].steps)}, {"input_units", listOf(weightUnits[i].inputUnits)}});
        layers.push_back(std::move(saved));
    }
    return Record{{"architecture", network.architecture.description}, {"layers", std::move(layers)}}.dump();
}

void restore(Network& network, const Model& model, const std::vector<std::string>& classes)
{
    const torch::NoGradGuard noGradients;
    const Record record = Record::parse(model.training, nullptr, false);
    for (std::size_t i = 0; i < network.units.size(); ++i) {
        const LayerPlan& plan = network.architecture.layers[i];
        try {
            const Record& saved = record.at("layers").at(i);
            for (const auto& [name, tensor] : network.units[i].named()) {
                const Tensor values = name == "weights" && i > 0 ? weightsOf(model.graph.layers.at(i), plan, saved)
                                                                 : tensorOf(saved.at(name));
                if (i + 1 == network.units.size() && name != "shift")
                    copyClasses(*tensor, values, classes, model.classes);
                else
                    tensor->copy_(values.view_as(*tensor));
            }
        } catch (const std::exception&) {
            throw Error(fmt::format("layer '{}' of the model does not fit its architecture at {} pixels", plan.name,
                                    network.architecture.side));
        }
    }
}

void loadPretrained(Network& network, const std::filesystem::path& file)
{
    const torch::NoGradGuard noGradients;
    std::string bytes = readFile(file, 1024 * mebibyte);
    try {
        const Safetensors tensors(std::move(bytes));
        const std::vector<LayerPlan>& layers = network.architecture.layers;
        for (std::size_t i = 0; i < layers.size(); ++i)
            if (!layers[i].pretrained.empty())
                loadLayer(tensors, layers[i], network.units[i]);
    } catch (const Error& error) {
        throw FileError(file, error.what());
    } catch (const Record::exception&) {
        throw FileError(file, "its header is damaged");
    }
}

} // namespace weedscope::training
