#pragma once

#include "engine/model/graph.h"
#include "engine/model/prediction.h"

#include <filesystem>
#include <map>
#include <memory>
#include <string_view>

namespace weedscope {

struct FloatNetwork;

struct Model {
    Graph graph;
    std::vector<std::string> classes;
    Calibration calibration;
    /// Where the model comes from: its data, credit, command and the like.
    std::map<std::string, std::string> provenance;
    /// What the trainer needs beside the graph to train this model further; empty in a model from elsewhere.
    std::string training = {};
    /// Of a float classifier, whose graph then gives only the sizes of the picture and the scores; otherwise null.
    std::shared_ptr<const FloatNetwork> floatNetwork = {};

    bool operator==(const Model&) const = default;
};

/// A model as loaded from disk.
struct ModelFile {
    std::filesystem::path path;
    std::string hash;
    Model model;

    [[nodiscard]] std::string name() const { return path.stem().string(); }
};

/// The bytes of a standard ONNX file.
std::string toOnnx(const Model& model);

/// Throws an Error that names the layer at fault, if there is one.
Model fromOnnx(std::string_view bytes);

/// Throws FileError.
ModelFile loadModel(const std::filesystem::path& file);

} // namespace weedscope
