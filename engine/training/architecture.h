#pragma once

#include "engine/model/graph.h"

#include <filesystem>

// A network and its recipe, as an architecture file describes them. docs/architectures.md gives the format.
namespace weedscope::training {

inline constexpr int smallestSide = 16;
inline constexpr int largestSide = 448;

enum class Curve : std::uint8_t { None, Relu, Leaky, Tanh };
enum class Preprocessing : std::uint8_t { Field, Ipt, Fipt };
enum class Method : std::uint8_t { Muon, Adam, Sgd };

struct Recipe {
    Preprocessing preprocessing = Preprocessing::Field;
    Method method = Method::Adam;
    double rate = 0;
    /// Multiplies the rate when a model is fine-tuned.
    double tuningRate = 0;
    double momentum = 0;
    double decay = 0;
    double signPenalty = 0;
    bool dropsOnPlateau = false;
    bool hingeLoss = false;
    double smoothing = 0;
    int batch = 0;
    bool whitens = false;
    /// These four belong to the field preprocessing.
    double variety = 0;
    double mixedShare = 0;
    double strangerShare = 0;
    double smallestCrop = 1;
};

/// Becomes one layer of the integer graph. Its steps: the operation, a bias, a batch norm, the shortcut, the curve, and
/// a second batch norm that has no gain.
struct LayerPlan {
    std::string name;
    Operation operation = Operation::Concatenation;
    std::vector<int> inputs;
    std::optional<int> shortcut;
    /// The channels are those of all inputs together.
    Shape input;
    Shape output;
    int window = 1;
    int stride = 1;
    int pad = 0;
    /// A dense layer, or a pool over the whole input.
    bool isGlobal = false;
    bool hasSignWeights = false;
    bool hasBias = false;
    bool hasNorm = false;
    bool hasSecondNorm = false;
    Curve curve = Curve::None;
    /// Multiplies a max pool's result.
    double scale = 1;
    /// The names of its weights and its batch norm in a safetensors file.
    std::vector<std::string> pretrained;

    [[nodiscard]] bool isBinary() const { return operation == Operation::BinaryConvolution; }
    [[nodiscard]] bool hasWeights() const { return isBinary() || operation == Operation::Int8Convolution; }
    [[nodiscard]] std::int64_t fanIn() const { return std::int64_t{window} * window * input.channels; }
};

struct Architecture {
    /// The JSON, complete in itself.
    std::string description;
    std::string title;
    bool isFloat = false;
    int side = 0;
    int epochs = 0;
    int tuningEpochs = 0;
    Recipe recipe;
    std::vector<LayerPlan> layers;

    [[nodiscard]] std::int64_t parameters() const;
    [[nodiscard]] std::int64_t multiplyAdds() const;
    /// Of all tensors of one picture.
    [[nodiscard]] std::int64_t values() const;
    /// Pictures may have any side that is a multiple of this, up to `side`.
    [[nodiscard]] int sideStep() const;
};

/// The file's JSON, merged with that of the file that it is "like": one beside it, or in `library`. Throws FileError.
std::string readDescription(const std::filesystem::path& file, const std::filesystem::path& library);

/// With another size and preprocessing, where they are not 0 and empty.
std::string amended(const std::string& description, int side, const std::string& preprocessing);

/// Throws an Error that names the layer or the entry at fault.
Architecture parseArchitecture(const std::string& description, int classes);

} // namespace weedscope::training
