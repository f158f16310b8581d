// GoogleTest rather than Qt Test, because Debian's LibTorch loads Qt 5.
#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/engines/registry.h"
#include "engine/model/loading.h"
#include "engine/training/float_export.h"
#include "engine/training/folding.h"
#include "engine/training/restoring.h"

#include <gtest/gtest.h>

using torch::Tensor;
using namespace weedscope;
using namespace weedscope::training;

namespace {

const std::vector<std::string> classes = {"a", "b", "c"};

double relativeError(const Tensor& actual, const Tensor& expected)
{
    return ((actual - expected).norm() / (expected - expected.mean(0)).norm()).item<double>();
}

Tensor samplePictures(int side)
{
    torch::manual_seed(1);
    return (torch::rand({32, side, side, 3}) * torch::rand({32, 1, 1, 3}) * 255).to(torch::kUInt8);
}

// With moments that suit the sample, and no parameter left at a value that would hide a mistake.
Network settledNetwork(const std::string& description, const Tensor& sample)
{
    Network network(parseArchitecture(description, 3), sample);
    for (Unit& unit : network.units)
        for (const auto& [name, tensor] : unit.named())
            if (tensor->requires_grad())
                tensor->detach() += torch::randn_like(*tensor) * (name == "weights" ? 0.02 : 0.3);
    for (int pass = 0; pass < 100; ++pass)
        std::ignore = network.logits(sample);
    return network;
}

Tensor logitsOf(const ModelFile& file, const Tensor& sample, const char* engine = "cpu")
{
    const auto scores =
        scoresOf(*openEngine(engine, file), file.model.graph, {sample.data_ptr<std::uint8_t>(), sample.nbytes()});
    return torch::tensor(scores).reshape({sample.size(0), -1}) * file.model.calibration.scoreScale;
}

// The kinds of layer that the bundled architectures join, in small.
const std::string residual =
    R"({"size": 16, "recipe": {"preprocess": "fipt"}, "each": {"activation": "relu"}, "layers": [
    {"name": "stem", "channels": 12, "window": 5, "stride": 2, "bias": true},
    {"op": "max pool", "name": "pooled", "window": 3, "stride": 1, "pad": 1, "scale": 2},
    {"channels": 12, "activation": "none", "norm": false}, {"name": "sum", "channels": 12, "add": "pooled"},
    {"op": "norm", "activation": "leaky", "second_norm": true}, {"name": "new", "channels": 5, "activation": "none"},
    {"op": "join", "from": ["sum", "new"]}, {"op": "mean pool", "window": 3, "stride": 2, "pad": 1},
    {"op": "dense", "channels": 10, "activation": "tanh"},
    {"op": "dense", "norm": false, "bias": true, "activation": "none"}]})";
const std::string signWeights =
    R"({"size": 16, "recipe": {"preprocess": "ipt"}, "each": {"activation": "tanh", "weights": "signs"}, "layers": [
    {"channels": 16}, {"op": "max pool", "window": 2}, {"channels": 16}, {"op": "mean pool"},
    {"op": "dense", "norm": false, "activation": "none"}]})";
const std::string binary =
    R"({"size": 16, "recipe": {"whiten": true}, "each": {"activation": "leaky", "second_norm": true}, "layers": [
    {"name": "stem", "channels": 64, "stride": 2}, {"channels": 64, "inputs": "signs", "add": "stem"},
    {"op": "max pool", "window": 2}, {"channels": 20, "window": 2, "inputs": "signs"}, {"op": "mean pool"},
    {"op": "dense", "norm": false, "activation": "none", "second_norm": false}]})";

class Networks : public testing::TestWithParam<std::string> {};

TEST_P(Networks, TheIntegerGraphAndTheRestoredNetworkAnswerAsTheNetworkDid)
{
    const Tensor sample = samplePictures(16);
    Network network = settledNetwork(GetParam(), sample);
    const torch::NoGradGuard noGradients;
    const Tensor expected = network.logits(sample);
    Model model = fold(network, {sample});
    model.classes = classes;
    const ModelFile file = modelFromBytes("made.onnx", toOnnx(model));
    // In an untrained network, the few signs that rounding flips count for much. A mistake gives about 1.
    const double tolerance = GetParam() == binary ? 0.3 : 0.12;
    EXPECT_LT(relativeError(logitsOf(file, sample), expected), tolerance);
    EXPECT_TRUE(logitsOf(file, sample).equal(logitsOf(file, sample, "reference")));

    // Classes are matched by name, and a new one starts afresh.
    Network restored(network.architecture, sample.flip(3) / 2);
    restore(restored, file.model, {"C", "new", "a"});
    const Tensor logits = restored.logits(sample);
    EXPECT_LT(relativeError(torch::stack({logits.select(1, 2), logits.select(1, 0)}, 1), expected.slice(1, 0, 3, 2)),
              tolerance);
    EXPECT_GT(relativeError(logits.select(1, 1), expected.select(1, 1)), 0.5);
}

INSTANTIATE_TEST_SUITE_P(Kinds, Networks, testing::Values(residual, signWeights, binary));

TEST(Folding, AConstantUnitCostsItsLayerNoPrecision)
{
    const Tensor sample = samplePictures(16);
    Network network = settledNetwork(residual, sample);
    network.units[4].norm.gain.detach()[0] = 0;
    network.units[4].norm.bias.detach()[0] = -5;
    for (int pass = 0; pass < 200; ++pass)
        std::ignore = network.logits(sample);
    const torch::NoGradGuard noGradients;
    EXPECT_LT(relativeError(logitsOf({{}, {}, fold(network, {sample})}, sample), network.logits(sample)), 0.12);
}

TEST(FloatExport, OpenCvAnswersAsTheNetworkDid)
{
    const Tensor sample = samplePictures(16);
    const Network network = settledNetwork(residual, sample);
    const torch::NoGradGuard noGradients;
    const ModelFile file =
        modelFromBytes("made.onnx", floatOnnx(network, {{{16, 16, 3}, {}}, classes, {logitsPerScore}, {}}));
    EXPECT_EQ(file.model.classes, classes);
    EXPECT_LT((logitsOf(file, sample) - network.logits(sample)).abs().max().item<double>(), 0.6 * logitsPerScore);
}

TEST(Pretrained, WeightsAreReadByNameInTheirOwnOrderAndType)
{
    const std::string description =
        R"({"size": 16, "each": {"norm": false}, "layers": [{"channels": 2, "window": 2, "pretrained": ["conv"]}, {"op": "dense"}]})";
    Network network(parseArchitecture(description, 3), samplePictures(16));
    const Tensor weights = torch::arange(24).to(torch::kHalf).view({2, 3, 2, 2});
    const std::filesystem::path file = testing::TempDir() + std::to_string(::getpid()) + ".safetensors";
    const auto load = [&](const std::string& shape, std::size_t bytes) {
        const std::string header =
            R"({"conv.weight": {"dtype": "F16", "data_offsets": [0, 48], "shape": )" + shape + "}}";
        const std::uint64_t length = header.size();
        replaceFile(file, std::string(reinterpret_cast<const char*>(&length), sizeof length) + header +
                              std::string(static_cast<const char*>(weights.data_ptr()), bytes));
        loadPretrained(network, file);
    };
    EXPECT_THROW(load("[3, 2, 2, 2]", 48), FileError);
    EXPECT_THROW(load("[2, 3, 2, 2]", 47), FileError);
    load("[2, 3, 2, 2]", 48);
    EXPECT_TRUE(network.units[0].weights[1].slice(0, 0, 4).equal(torch::tensor({12.0F, 16.0F, 20.0F, 13.0F})));
    std::filesystem::remove(file);
}

TEST(Network, HasTheParametersThatItsArchitectureCounts)
{
    for (const char* name : {"deepweeds", "densenet-128-32-binary", "traffic-signs", "vehicles"}) {
        const Architecture architecture =
            parseArchitecture(readDescription(std::string(ARCHITECTURES "/") + name + ".json", ARCHITECTURES), 9);
        std::int64_t count = 0;
        for (const Tensor& tensor : Network(architecture, samplePictures(32)).tensors())
            count += tensor.requires_grad() ? tensor.numel() : 0;
        EXPECT_EQ(count, architecture.parameters()) << name;
    }
}

} // namespace
